"""Finds new places in Taiwan on the web before the maps have them."""
