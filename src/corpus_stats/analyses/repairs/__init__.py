"""What `export` does to a corpus's examples, and the measurements that show whether it helped."""
