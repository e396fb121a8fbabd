"""Finds the sentences that report events, and the time of day at which each took place."""
