"""Fixtures for every test of the program."""

import io
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]

# A heavy binary in zero noise: it needs no file, and its waveforms are short.
SIMULATION = """\
label = simulation
detectors = [H1, L1]
trigger-time = 1239082262.222
duration = 4
sampling-frequency = 1024
minimum-frequency = 20
zero-noise = True
waveform-approximant = IMRPhenomXPHM
injection-waveform-approximant = IMRPhenomXPHM
injection-dict = {
  mass_1: 50, mass_2: 30, a_1: 0.6, a_2: 0.3, tilt_1: 1.2, tilt_2: 2.0, phi_12: 1.0, phi_jl: 2.0,
  theta_jn: 0.9, phase: 0.7, psi: 0.4, ra: 1.3, dec: -0.6, luminosity_distance: 2500,
  geocent_time: 1239082262.222,
  }
prior-dict = {
  chirp_mass = UniformInComponentsChirpMass(minimum=25, maximum=45),
  mass_ratio = UniformInComponentsMassRatio(minimum=0.2, maximum=1),
  a_1 = Uniform(minimum=0, maximum=0.99),
  a_2 = Uniform(minimum=0, maximum=0.99),
  tilt_1 = Sine(),
  tilt_2 = Sine(),
  phi_12 = Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
  phi_jl = Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
  luminosity_distance = PowerLaw(alpha=2, minimum=100, maximum=10000),
  dec = Cosine(),
  ra = Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
  theta_jn = Sine(),
  psi = Uniform(minimum=0, maximum=np.pi, boundary='periodic'),
  phase = Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
  }
"""


class Chorus:
    """Runs the program in the test's own folder, unless `cwd` names another."""

    def __init__(self, folder):
        self.path = os.environ.get("CHORUS", str(ROOT / "build" / "chorus"))
        self.folder = folder

    def __call__(self, *words, status=0, stdin="", cwd=None, env=None, timeout=300):
        """The finished process, which must exit with `status`, or one of several."""
        done = subprocess.run(
            [self.path, *map(str, words)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=cwd or self.folder,
            env=os.environ | (env or {}),
            timeout=timeout,
            check=False,
        )
        assert done.returncode in np.atleast_1d(status), done.stderr
        return done

    def table(self, *words, points=None, **options):
        """The printed table, as a record array. `points`, a dictionary of columns, is `-`."""
        if points is not None:
            options["stdin"] = self.tsv(points)
        text = io.StringIO(self(*words, **options).stdout)
        return np.genfromtxt(text, names=True, delimiter="\t", dtype=None, encoding=None, ndmin=1)

    def refusal(self, *words, **options):
        """The message for bad input."""
        return self(*words, status=2, **options).stderr

    @staticmethod
    def tsv(columns):
        """A table's text. A single value stands for a column of them."""
        rows = zip(*np.broadcast_arrays(*map(np.atleast_1d, columns.values())), strict=True)
        return "".join("\t".join(map(str, row)) + "\n" for row in [columns, *rows])


@pytest.fixture
def chorus(tmp_path):
    return Chorus(tmp_path)


@pytest.fixture
def simulation(tmp_path):
    """The path of a small configuration."""
    path = tmp_path / "simulation.ini"
    path.write_text(SIMULATION)
    return path


@pytest.fixture
def quick_simulation(simulation):
    """The same, with priors that leave out the spins, for tests that need some run to finish."""
    spins = re.compile(r"^  (a_[12]|tilt_[12]|phi_12|phi_jl) = .*", re.MULTILINE)
    simulation.write_text(spins.sub(r"  \1 = 0,", SIMULATION) + "sampling-seed = 1\nthreads = 1\n")
    return simulation


@pytest.fixture
def truth():
    """The parameters that it injects."""
    entries = SIMULATION.split("{")[1].split("}")[0].strip(" ,\n").split(",")
    return {name.strip(): float(value) for name, value in (e.split(":") for e in entries)}


@pytest.fixture
def narrow(simulation, truth):
    """The same for the quickest of runs: of the binary itself, only the chirp mass is free."""
    fixed = ("a_1", "a_2", "tilt_1", "tilt_2", "phi_12", "phi_jl", "theta_jn")
    entries = "".join(f"  {name} = {truth[name]},\n" for name in fixed)
    simulation.write_text(
        SIMULATION.removesuffix("  }\n")
        + f"{entries}  mass_ratio = 0.6, chirp_mass = Uniform(30, 38),\n"
        + "  luminosity_distance = Uniform(1500, 4000)}\n"
        + "maximum-frequency = 256\neffective-samples = 200\nthreads = 1\n"
    )
    return simulation


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and cases beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "cases").is_dir():
        pytest.skip("../shared is absent")
    return folder
