"""The paper's experiments: test sets are ordinary corpora, and models write ordinary predictions."""
