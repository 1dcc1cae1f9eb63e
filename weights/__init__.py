"""The trained checkpoints, installed as `sitdoc.weights`."""
