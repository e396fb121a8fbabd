"""What is particular to Taiwan: address grammar, place names, cue words and query phrases."""
