"""The corpus, the trainer and the metrics."""
