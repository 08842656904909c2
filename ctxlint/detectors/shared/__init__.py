"""What more than one detector needs."""
