"""The examples behind a corpus's findings, as data that its page can filter."""
