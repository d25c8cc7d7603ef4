"""Where PyTorch computes."""

import torch


def device() -> torch.device:
    """A CUDA GPU where there is one. An empty CUDA_VISIBLE_DEVICES hides it."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
