"""The cached steps of an audit, one to a file."""
