"""The templates of the Markdown reference."""
