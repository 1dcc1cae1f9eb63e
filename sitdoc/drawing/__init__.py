"""A definition as the model sees it, drawn as lines of text or as a picture."""
