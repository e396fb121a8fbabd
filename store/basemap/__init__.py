"""Loads the user's base map and address points, and finds places in the base map."""
