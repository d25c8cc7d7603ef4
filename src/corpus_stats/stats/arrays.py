"""NumPy's files."""

import threading
from pathlib import Path

import numpy as np

#: A file's header is parsed with `ast`, which two threads of Python 3.11 cannot use at once.
_parsing = threading.Lock()


def mapped(path: Path) -> np.ndarray:
    with _parsing:
        return np.asarray(np.load(path, "r"))


def named(path: Path) -> dict[str, np.ndarray]:
    with _parsing, np.load(path) as saved:
        return dict(saved)
