"""A model's outputs as labels and probabilities, matched to pairs."""
