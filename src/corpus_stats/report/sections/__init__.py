"""The sections of a corpus's page, a file for each."""
