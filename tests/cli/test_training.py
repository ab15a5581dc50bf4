"""`chorus grid` and `chorus fit`."""

import json

import numpy as np
import pytest


def as_columns(table):
    return {name: table[name] for name in table.dtype.names}


def projections(grid):
    """Equations 10 to 12 of arXiv:2409.19404, from the spins themselves."""
    q = grid["mass_2"] / grid["mass_1"]
    first, second = (grid[f"a_{n}"] * np.exp(1j * grid[f"tilt_{n}"]) for n in (1, 2))
    across = first.imag + q**2 * second.imag * np.exp(1j * grid["phi_12"])
    return {
        "chi_perp": np.abs(across) / (1 + q) ** 2,
        "chi_par": (first.real + q**2 * second.real) / (1 + q) ** 2,
        "chi_eff": (first.real + q * second.real) / (1 + q),
    }


@pytest.mark.parametrize(("parallel", "height"), [("chi_par", 0.544), ("chi_eff", 0.8)])
@pytest.mark.parametrize("density", [1, 2])
def test_physical_spins_land_on_the_ellipses(chorus, parallel, height, density):
    grid = chorus.table("grid", "--parallel", parallel, "--density", density)
    radius = np.linspace(0, 1, 10 * density + 1)[1:]
    angle = np.linspace(-np.pi / 2, np.pi / 2, 24 * density + 1)
    places = np.repeat(np.outer(radius, np.exp(1j * angle)), 3)
    found = projections(grid)
    np.testing.assert_allclose(found["chi_perp"], 0.544 * places.real, rtol=0, atol=1e-12)
    np.testing.assert_allclose(found[parallel], height * places.imag, rtol=0, atol=1e-12)
    assert max(grid["a_1"].max(), grid["a_2"].max()) <= 0.8
    eta = grid["mass_1"] * grid["mass_2"] / grid["total_mass"] ** 2
    assert set(eta.round(12)) == {0.16, 0.1825, 0.205, 0.2275, 0.25}
    assert set(grid["total_mass"]) == {75, 112.5, 150}


def test_the_aligned_grid_is_the_papers(chorus):
    grid = chorus.table("grid", "--kind", "aligned")
    assert len(set(grid[["mass_ratio", "chi_1", "chi_2"]].tolist())) == len(grid) == 2312
    assert set(grid["mass_ratio"]) == set(np.arange(1, 9) / 8)
    assert set(grid["chi_1"]) == set(grid["chi_2"]) == set(np.arange(-8, 9) / 10)
    assert set(grid["total_mass"]) == {90}


def test_verification_points_are_new_and_in_the_region(chorus):
    limits = "--min-mass-ratio", 0.5, "--max-spin", 0.6
    grid, points = chorus.table("grid", *limits), chorus.table("grid", "--verification", *limits)
    assert len(points) == 300
    assert not set(points["chi_perp"]) & set(grid["chi_perp"])
    assert points["mass_ratio"].min() >= 0.5
    assert max(points["a_1"].max(), points["a_2"].max()) <= 0.6


@pytest.mark.slow
def test_a_fit_recovers_a_published_one(chorus, tmp_path):
    model = "IMRPhenomTPHM"
    column = f"mismatch_{model}"
    for name, words in (("training", []), ("verification", ["--verification"])):
        points = as_columns(chorus.table("grid", *words))
        published = chorus.table("weights", "-", points=points)[column]
        (tmp_path / name).write_text(chorus.tsv(points | {column: published}))
    words = "--verification", "verification", "--orders", "4,3,2", "--output", "fit.json"
    quality = chorus.table("fit", "training", *words)[0]
    recovered = chorus.table("weights", "verification", "--model-prior", "fit.json")[column]
    error = np.log10(published / recovered)
    assert np.abs(error).max() < 0.01
    relative = error / np.log10(published)
    assert quality["parameters"] == 220
    assert quality["delta_rel_1"] == pytest.approx(np.linalg.norm(relative) / 300, rel=1e-3)
    assert quality["delta_rel_2"] == pytest.approx(relative.mean(), rel=1e-3)


def smooth(points):
    return 10 ** (-2 - points["mass_ratio"] * points["chi_1"] / 2 + points["chi_2"] ** 2 / 4)


@pytest.fixture
def aligned(chorus):
    """300 aligned binaries, with mismatches that a polynomial of orders 1, 1 and 2 gives."""
    points = as_columns(chorus.table("grid", "--kind", "aligned", "--verification"))
    labels = {"model": "IMRPhenomXHM", "reference": "IMRPhenomTHM", "noise_curve": "O5"}
    return points | labels | {"mismatch": smooth(points)}


POLYNOMIAL = "fit", "-", "--form", "polynomial", "--orders", "search", "--output", "fit.json"


def test_the_search_finds_the_orders_of_noisy_data(chorus, aligned):
    aligned["mismatch"] *= 10 ** np.random.default_rng(3).normal(0, 0.01, 300)
    quality = chorus.table(*POLYNOMIAL, points=aligned)[0]
    assert (quality["order_i"], quality["order_j"], quality["order_k"]) == (1, 1, 2)
    assert quality["rms_error"] == pytest.approx(0.01, rel=0.15)


def test_the_file_holds_its_provenance_and_clips_to_its_domain(chorus, aligned, tmp_path):
    aligned["mismatch"][5] = np.nan
    chorus.table(*POLYNOMIAL, points=aligned)
    file = json.loads((tmp_path / "fit.json").read_text())
    assert (file["version"], file["reference"], file["noise_curve"]) == (1, "IMRPhenomTHM", "O5")
    beyond = {"total_mass": 30, "mass_ratio": 0.01, "chi_1": 0.99, "chi_2": 0.1}
    nearest = beyond | {"mass_ratio": aligned["mass_ratio"].min(), "chi_1": aligned["chi_1"].max()}
    table = chorus.table("weights", "-", "--model-prior", "fit.json", points=beyond)
    assert table["mismatch_IMRPhenomXHM"][0] == pytest.approx(smooth(nearest), rel=1e-4)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mismatch": 0.0}, "line 2: a mismatch must lie between 0 and 1"),
        ({"reference": ["A", "B"] * 150}, "line 3: reference is B, but A before"),
        ({"mismatch": np.nan}, "too few"),
    ],
)
def test_bad_tables_are_refused(chorus, aligned, change, cause):
    assert cause in chorus.refusal(*POLYNOMIAL, stdin=chorus.tsv(aligned | change))


def test_the_output_replaces_only_a_fit(chorus, aligned, tmp_path):
    (tmp_path / "fit.json").write_text("precious")
    assert "is not a fit" in chorus.refusal(*POLYNOMIAL, stdin=chorus.tsv(aligned))
    assert (tmp_path / "fit.json").read_text() == "precious"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ('"polynomial"', '"pade"', "these orders need 48 coefficients"),
        ('"chi_1"', '"chi_3"', "unknown variable chi_3"),
        ("{", "", "line 2"),
    ],
)
def test_a_damaged_fit_is_refused(chorus, aligned, tmp_path, old, new, cause):
    chorus.table(*POLYNOMIAL, "--orders", "1,1,2", points=aligned)
    (tmp_path / "bad.json").write_text((tmp_path / "fit.json").read_text().replace(old, new, 1))
    message = chorus.refusal("weights", "-", "--model-prior", "bad.json")
    assert "bad.json" in message
    assert cause in message
