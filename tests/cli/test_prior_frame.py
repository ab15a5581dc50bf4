"""Priors in the frame of the detectors, named priors, and cosmologies."""

import json

import h5py
import numpy as np
import pytest

TRIGGER = 1239082262.222
KNOWN_BINARY = (
    "mass_1 = 50, mass_2 = 30, a_1 = 0.6, a_2 = 0.3, tilt_1 = 1.2, tilt_2 = 2, phi_12 = 1"
)


def run(chorus, simulation, label, priors, *words):
    """The posterior, the priors and ln of the Bayes factor."""
    prior = ["--prior-dict", f"{{{KNOWN_BINARY}, {priors}}}"]
    quick = ["--effective-samples", 500, "--sampling-seed", 1]
    chorus("run", simulation, "--label", label, *prior, *quick, *words)
    with h5py.File(chorus.folder / "outdir" / f"{label}_result.hdf5") as result:
        posterior = {name: column[()] for name, column in result["posterior"].items()}
        return posterior, json.loads(result["priors"][()]), result["log_bayes_factor"][()]


@pytest.mark.slow
def test_the_prior_on_time_bounds_the_arrival_in_its_detector(chorus, simulation):
    sky = "zenith = Sine(name='zenith'), azimuth = Uniform(0, 6.2832)"
    frame = ["--time-reference", "H1", "--reference-frame", "H1L1"]
    _, _, at_centre = run(chorus, simulation, "centre", "")
    posterior, priors, wide = run(chorus, simulation, "wide", sky, *frame)
    assert "H1_time" in priors
    assert "geocent_time" not in priors
    assert wide == pytest.approx(at_centre, abs=0.2)
    assert posterior["H1_time"].std() < posterior["geocent_time"].std() / 3

    # The first is integrated with the sky, and the second is narrow enough to be sampled.
    middle = np.median(posterior["H1_time"])
    for width in [0.02, 0.004]:
        window = f"H1_time = Uniform({middle}, {middle + width})"
        half, _, evidence = run(chorus, simulation, f"half_{width}", window, *frame)
        assert half["H1_time"].min() > middle - 1e-6
        assert np.isfinite(half["log_prior"]).all()
        assert evidence == pytest.approx(wide + np.log(0.5 * 0.2 / width), abs=0.25)


def test_geocent_time_gives_way_to_another_reference(chorus, simulation):
    prior = ["--prior-dict", "{geocent_time = Uniform(0, 1)}"]
    done = chorus("check", simulation, *prior, "--time-reference", "L1")
    assert "the prior on geocent_time is not used" in done.stderr


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        (f"H1_time = {TRIGGER}", "needs time-reference = H1, not geocent"),
        ("zenith = Sine(maximum=1)", "zenith: only the isotropic prior"),
        ("azimuth = 2", "azimuth: only the isotropic prior"),
        ("zenith = Sine(), ra = Uniform(0, 1)", "ra is restricted"),
    ],
)
def test_a_prior_in_a_frame_that_is_not_ours_is_refused(chorus, simulation, prior, cause):
    assert cause in chorus.refusal("check", simulation, "--prior-dict", f"{{{prior}}}")


@pytest.mark.parametrize(
    ("name", "duration"), [("high_mass", 4), ("4s", 4), ("8s", 8), ("16s", 16), ("32s", 36)]
)
def test_a_named_prior_suits_its_segment(chorus, simulation, name, duration):
    words = ["--prior-dict", "None", "--prior-file", name, "--duration", duration]
    chorus("check", simulation, *words, "--time-reference", "L1")
    assert "longer than the segment" in chorus.refusal(
        "check", simulation, *words, "--minimum-frequency", 8
    )


@pytest.mark.parametrize(
    ("argument", "key"),
    [
        ("", "Planck15_LAL"),
        (", cosmology='Planck15_LAL'", "WMAP9"),
        (", cosmology=FlatLambdaCDM(H0=67.9, Om0=0.3065)", "Planck15"),
    ],
)
def test_the_cosmology_comes_by_key_by_name_or_spelled_out(chorus, simulation, argument, key):
    prior = f"luminosity_distance = UniformSourceFrame(100, 9000{argument})"
    posterior, _, _ = run(chorus, simulation, "cosmology", prior, "--cosmology", key)
    redshift = posterior["redshift"][0]
    grid = np.linspace(0, redshift, 1000)
    comoving = 299792.458 / 67.9 * np.trapezoid((0.3065 * (1 + grid) ** 3 + 0.6935) ** -0.5, grid)
    assert posterior["luminosity_distance"][0] == pytest.approx((1 + redshift) * comoving, rel=1e-5)
