"""The stages as plain functions, and their order."""
