"""Turns fetched bytes into text with its layout."""
