"""The examples, as a user builds and runs them."""

import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT


def output_of(*words, cwd, **env):
    done = subprocess.run(words, cwd=cwd, env=os.environ | env, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def mean_chirp_mass(printed):
    return float(re.search(r"mean chirp mass (\S+)", printed)[1])


def test_the_c_example_builds_through_pkg_config(quick_simulation, tmp_path):
    stage = tmp_path / "stage"
    output_of("meson", "install", "--no-rebuild", "--destdir", stage, cwd=ROOT / "build")
    (description,) = stage.rglob("chorus.pc")
    prefix = next(stage.rglob("chorus.h")).parents[1]
    query = ("pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs", description)
    flags = output_of(*query, cwd=tmp_path).split()
    source = ROOT / "examples" / "analyse.c"
    output_of("gcc", "-Wall", "-Werror", source, *flags, "-o", "analyse", cwd=tmp_path)
    printed = output_of("./analyse", quick_simulation, cwd=tmp_path)
    assert mean_chirp_mass(printed) == pytest.approx(33.5, abs=2)


def test_the_python_example(quick_simulation, tmp_path):
    example = ROOT / "examples" / "analyse.py"
    printed = output_of(
        sys.executable, example, quick_simulation, cwd=tmp_path, PYTHONPATH=str(ROOT / "python")
    )
    assert mean_chirp_mass(printed) == pytest.approx(33.5, abs=2)
    assert "weight_SEOBNRv5PHM" in printed


def test_the_library_exports_its_header_and_nothing_else():
    declared = set(re.findall(r"\b(chorus_\w+)\(", (ROOT / "include" / "chorus.h").read_text()))
    symbols = output_of("gcc-nm", "--dynamic", "--defined-only", "libchorus.so", cwd=ROOT / "build")
    assert {line.split()[-1] for line in symbols.splitlines()} == declared
