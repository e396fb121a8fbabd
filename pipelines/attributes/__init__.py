"""Reads what a page says of a place besides its name and address."""
