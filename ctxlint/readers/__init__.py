"""Bytes to a Recording: the only code that knows a file format."""
