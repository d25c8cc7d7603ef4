"""Tokenisers, languages and WordNet."""
