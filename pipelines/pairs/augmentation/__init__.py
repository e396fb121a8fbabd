"""Composes training pages in the layouts that the labelled corpus is short of."""
