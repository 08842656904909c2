"""One output format a file. They see only finished, masked data."""
