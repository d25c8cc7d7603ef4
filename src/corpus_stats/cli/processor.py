"""Settings of the whole process, which suit a command and which a library must leave alone."""

import atexit
import ctypes
import gc
import os
import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_ZEN_4 = re.compile(r"AuthenticAMD\s+cpu family\s+: 25\s.*\bavx512f\b", re.DOTALL)
#: The options of the GNU C library's `mallopt`.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def tune() -> None:
    """Call it before NumPy, Arrow or Polars is imported."""
    # Imports make many objects and no garbage. Looking for some slows a short command.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    # A thread that is back from Polars or DuckDB would otherwise wait 5 ms for the interpreter.
    sys.setswitchinterval(0.0002)
    avoid_slow_sorting()
    _reuse_memory()


def _reuse_memory() -> None:
    """Let one job have the memory that another has freed, which is quicker and takes less."""
    with suppress(AttributeError, OSError, ValueError):
        told = any(name.startswith(("MALLOC_", "GLIBC_TUNABLES")) for name in os.environ)
        if os.confstr("CS_GNU_LIBC_VERSION") and not told:
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_ARENA_MAX, max(len(os.sched_getaffinity(0)) // 2, 1))
            mallopt(_MMAP_THRESHOLD, 32 * 2**20)
            mallopt(_TRIM_THRESHOLD, 256 * 2**20)
            os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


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
