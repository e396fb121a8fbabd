"""Reads the files that users keep places in. Each reader yields a `Record` for each row."""
