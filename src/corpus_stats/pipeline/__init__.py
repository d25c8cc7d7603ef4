"""What each command does, and the order of the stages."""
