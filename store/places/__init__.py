"""Turns mentions and reviewers' decisions into the place table and its change log."""
