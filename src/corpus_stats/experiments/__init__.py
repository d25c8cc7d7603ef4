"""The paper's experiments. Test sets are ordinary corpora, with ordinary predictions."""
