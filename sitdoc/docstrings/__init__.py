"""Docs as text: reading them, rendering them and putting them into files."""
