"""Cues: what they are, where they fire, and how new ones are found."""
