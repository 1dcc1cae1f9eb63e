"""Puts the paper's claims to the test, on a small backbone."""
