"""Edits that add a cue to a pair and keep its label, each with a placebo that does not add it."""
