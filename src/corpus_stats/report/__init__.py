"""Frames to Altair charts to one HTML file."""
