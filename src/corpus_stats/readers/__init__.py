"""Files to pairs or predictions. Each format has a file here and a line in formats.py."""
