"""Finds Taiwanese addresses in text and parses them into parts."""
