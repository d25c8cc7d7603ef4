"""Generators of minimal pairs that no shortcut can solve."""
