import os
import subprocess
import sys

import pytest

from corpus_stats.cli import processor

SETTING = "NPY_DISABLE_CPU_FEATURES"
ZEN_4 = ("AuthenticAMD", 25, "sse2 avx2 avx512f avx512dq")


@pytest.fixture
def setting_on(tmp_path, monkeypatch):
    """What NumPy is told on a processor, where it was installed from a wheel or built there."""

    def setting(vendor, family, flags, wheel=True, environment=()):
        site = tmp_path / "site"
        (site / ("numpy.libs" if wheel else "other")).mkdir(parents=True)
        spec = type("Spec", (), {"origin": str(site / "numpy" / "__init__.py")})
        monkeypatch.setattr(processor, "find_spec", lambda name: spec)
        monkeypatch.setattr(os, "environ", dict(environment))
        cpuinfo = tmp_path / "cpuinfo"
        cpuinfo.write_text(f"vendor_id\t: {vendor}\ncpu family\t: {family}\nflags\t\t: {flags}\n")
        processor.avoid_slow_sorting(cpuinfo)
        return os.environ.get(SETTING)

    return setting


def test_on_zen_4_numpy_goes_without_avx_512_and_still_sorts(setting_on):
    usual = dict(os.environ)
    setting = setting_on(*ZEN_4)
    assert "X86_V4" in setting
    script = "import numpy; print(numpy.sort([3, 1, 2]))"
    found = subprocess.check_output([sys.executable, "-c", script], env=usual | {SETTING: setting})
    assert found.strip() == b"[1 2 3]"


@pytest.mark.parametrize(
    "other",
    [("AuthenticAMD", 25, "avx2"), ("AuthenticAMD", 26, "avx512f"), ("GenuineIntel", 6, "avx512f")],
)
def test_other_processors_are_left_alone(setting_on, other):
    assert setting_on(*other) is None


def test_a_numpy_that_was_built_for_the_processor_is_left_alone(setting_on):
    assert setting_on(*ZEN_4, wheel=False) is None


@pytest.mark.parametrize(("name", "left"), [(SETTING, ""), ("NPY_ENABLE_CPU_FEATURES", None)])
def test_a_users_own_choice_stands(setting_on, name, left):
    assert setting_on(*ZEN_4, environment={name: ""}) == left
