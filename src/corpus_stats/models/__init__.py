"""Pairs to predictions. Torch is imported only on use."""
