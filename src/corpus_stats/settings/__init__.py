"""What flags, study files and Python calls can say, checked in one place."""
