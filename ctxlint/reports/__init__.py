"""One output format a file. Reports see only finished, redacted data."""
