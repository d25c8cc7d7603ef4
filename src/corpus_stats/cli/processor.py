"""A setting that NumPy needs on one family of processors, before it is imported."""

import os
import re
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_ZEN_4 = re.compile(r"AuthenticAMD\s+cpu family\s+: 25\s.*\bavx512f\b", re.DOTALL)


def avoid_slow_sorting(cpuinfo: Path = Path("/proc/cpuinfo")) -> None:
    """On AMD's Zen 4, NumPy sorts six times as slowly with AVX-512 as without it.

    Only NumPy's own wheels are told: one that was built for this processor would refuse to load.
    """
    numpy = find_spec("numpy")
    wheel = numpy and numpy.origin and (Path(numpy.origin).parents[1] / "numpy.libs").is_dir()
    if wheel and "NPY_ENABLE_CPU_FEATURES" not in os.environ:
        with suppress(OSError), cpuinfo.open(encoding="ascii", errors="replace") as lines:
            if _ZEN_4.search(lines.read(4096)):
                os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL")
