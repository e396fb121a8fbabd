"""Tells whether two listings are one place."""
