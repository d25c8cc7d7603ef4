"""Records that hold a question and its options, in the layouts that benchmarks use."""
