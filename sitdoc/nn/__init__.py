"""The Structure-induced Transformer. Modules that need torch are imported on demand."""
