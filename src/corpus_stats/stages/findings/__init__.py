"""What a corpus's numbers come to, in sentences: a file for each kind of finding."""
