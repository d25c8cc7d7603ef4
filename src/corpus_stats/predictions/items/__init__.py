"""Predictions for items with options: a chosen option, a score for each, or a verdict."""
