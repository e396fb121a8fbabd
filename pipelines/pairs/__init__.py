"""Gives each address on a page its name, and a confidence."""
