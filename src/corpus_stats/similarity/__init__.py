"""The AQuA similarity protocol: its columns, its rubrics and its two proposed measures."""
