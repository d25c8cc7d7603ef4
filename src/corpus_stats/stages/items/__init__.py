"""The stages of a corpus of items with options, which count items and not pairs."""
