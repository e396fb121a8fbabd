"""Tags the names of places."""
