"""What `export` does to a corpus's rows, and the measurements that show whether it helped."""
