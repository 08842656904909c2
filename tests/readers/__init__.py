"""Formats, files as people save them, and bad input."""
