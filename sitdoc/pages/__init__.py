"""The Markdown reference: from outlines of the source to pages in a folder."""
