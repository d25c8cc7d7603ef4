"""Intervals, tests and fitting over arrays. Nothing here knows of files or workspaces."""
