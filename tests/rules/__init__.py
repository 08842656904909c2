"""A hit and a near miss for each kind of evidence."""
