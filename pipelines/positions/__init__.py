"""Puts addresses on the map, offline."""
