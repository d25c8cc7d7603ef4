"""Named arrays in one file: a line of JSON, and then their bytes.

Unlike an .npz file, it is mapped and not read, so a job pays only for the parts that it uses.
"""

import json
import mmap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

_ALIGNMENT = 64


def save(path: Path, arrays: Mapping[str, Any]) -> None:
    whole = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    layout = json.dumps({name: (own.dtype.str, own.shape) for name, own in whole.items()})
    with path.open("wb") as stream:
        stream.write(f"{layout}\n".encode())
        for own in whole.values():
            stream.write(bytes(-stream.tell() % _ALIGNMENT))
            stream.write(own.data)


def load(path: Path) -> dict[str, np.ndarray]:
    """They are read-only."""
    with path.open("rb") as stream:
        layout, at = json.loads(stream.readline()), stream.tell()
        data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    found = {}
    for name, (dtype, shape) in layout.items():
        at += -at % _ALIGNMENT
        found[name] = np.ndarray(shape, dtype, data, at)
        at += found[name].nbytes
    return found
