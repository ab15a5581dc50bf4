"""`report`, `whiten` and `history`. test_campaign.py draws campaigns and consistency tests."""

import re

import numpy as np
import pytest
from simulation_files import SUN_S, polarisations, write_simulation

MPC_S = 1.0292712505433e14


@pytest.fixture
def samples(chorus, truth, tmp_path):
    """Writes a table of samples around the truth."""

    def write(name, spread=0.03):
        random = np.random.default_rng(0)
        columns = {key: value * random.normal(1, spread, 300) for key, value in truth.items()}
        (tmp_path / name).write_text(chorus.tsv(columns | {"geocent_time": truth["geocent_time"]}))
        return name

    return write


def test_an_overlay_is_one_file_whose_labels_stay_text(chorus, samples, tmp_path):
    labels = r"<script>alert(1)</script>,_$\frac{$"
    chorus("report", samples("a.tsv"), samples("b.tsv", 0), "--labels", labels, "--output", "page")
    page = (tmp_path / "page" / "report.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    sources = re.findall(r'(?:src|href)="(.{10})', page)
    assert sources == ["data:image"] * len(list(tmp_path.glob("page/figures/*.png")))
    assert len(sources) == 3


def test_refusals(chorus, samples, tmp_path):
    assert "holds no result" in chorus.refusal("report", ".")
    (tmp_path / "report.html").write_text("mine")
    assert "not a page of chorus" in chorus.refusal("report", samples("a.tsv"), "--output", ".")
    assert (tmp_path / "report.html").read_text() == "mine"


def test_whitened_noise_has_unit_variance(chorus, simulation, truth):
    noisy = "--gaussian-noise", "--zero-noise=False", "--generation-seed", 1
    table = chorus.table("whiten", simulation, "-", *noisy, points=truth)
    np.testing.assert_allclose(table["median"], table["injected"], atol=1e-3)
    assert np.std(table["data"] - table["injected"]) == pytest.approx(1, abs=0.07)
    assert abs(table["time"][np.argmax(np.abs(table["median"]))]) < 0.04


@pytest.mark.parametrize(
    ("frame", "view"), [("l", {"iota": 0, "phase": 0}), ("j", {"theta_jn": 0, "phi_jl": 0})]
)
def test_a_history_has_the_strain_that_is_injected(chorus, tmp_path, frame, view):
    write_simulation(tmp_path / "simulation.h5", 1)
    history = chorus.table("history", "simulation.h5")
    mass, hertz = 90, np.arange(60, 140, 10)
    spectra = polarisations(chorus, view | {"total_mass": mass})[0][:, 4 * hertz]
    injected = np.linalg.norm(spectra, axis=0) * MPC_S / (mass * SUN_S) ** 2
    waves = np.exp(-2j * np.pi * np.outer(hertz * mass * SUN_S, history["time"]))
    waves *= np.sin(np.minimum((history["time"] - history["time"][0]) / 400, np.pi / 2)) ** 2
    own = np.hypot(*(np.abs(waves @ history[f"{name}_{frame}"]) for name in ("plus", "cross")))
    np.testing.assert_allclose(own, injected, rtol=0.005)


def test_a_simulations_spins_are_drawn_around_j(chorus, tmp_path):
    write_simulation(tmp_path / "simulation.h5")
    history = chorus.table("history", "simulation.h5")
    # They were made up on cones around z, which is close to J.
    for body, mass, spin, opening in [(1, 2 / 3, 0.7, 1.2), (2, 1 / 3, 0.4, 2.0)]:
        x, y, z = (history[f"s_{body}{axis}"] for axis in "xyz")
        np.testing.assert_allclose(np.hypot(np.hypot(x, y), z), spin * mass**2, rtol=1e-4)
        np.testing.assert_allclose(np.arctan2(np.hypot(x, y), z), opening, atol=0.05)
    chorus("report", "simulation.h5", "--output", "page")
    assert (tmp_path / "page/figures/simulation_history.png").exists()
