"""Parsing: from a file to its definitions, and from a definition to its three views."""
