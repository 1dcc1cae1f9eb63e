"""The Jinja templates, installed as `sitdoc.templates`."""
