"""Rows to pairs: which columns, labels and splits a corpus's files hold."""
