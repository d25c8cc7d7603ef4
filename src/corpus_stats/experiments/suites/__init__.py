"""Generators of minimal pairs that no bag of words can solve."""
