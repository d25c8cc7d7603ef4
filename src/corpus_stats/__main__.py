"""Lets `python -m corpus_stats` stand in for the `corpus-stats` command."""

from corpus_stats.cli import main

if __name__ == "__main__":
    main()
