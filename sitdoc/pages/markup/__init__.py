"""Reads the markup of existing docs into blocks, and writes those as portable Markdown."""
