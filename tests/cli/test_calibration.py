"""Calibration envelopes and constants, as users give them."""

import h5py
import numpy as np
import pytest

MODEL = ["--calibration-model", "CubicSpline"]
ENVELOPES = [*MODEL, "--spline-calibration-envelope-dict", "{H1: envelope.txt, L1: envelope.txt}"]


def constants(amplitude, phase):
    return [
        *MODEL,
        *["--spline-calibration-amplitude-uncertainty-dict", {"H1": amplitude, "L1": amplitude}],
        *["--spline-calibration-phase-uncertainty-dict", {"H1": phase, "L1": phase}],
    ]


def envelope(magnitude=1.0, width=0.05, highest_hz=600):
    row = [magnitude, 0, magnitude - width, -width, magnitude + width, width]
    return np.array([[frequency, *row] for frequency in np.geomspace(10, highest_hz, 12)])


@pytest.fixture
def loglike(chorus, simulation, truth):
    def at(*words, **changes):
        table = chorus.table("loglike", simulation, "-", *words, points=truth | changes)
        return table["log_likelihood"][0]

    return at


@pytest.mark.parametrize(
    ("words", "distance_factor"),
    [
        ([], 1.25),
        (["--calibration-correction-type", "template"], 0.8),
        (["--calibration-correction-type", "{H1: Data, L1: 'data'}"], 1.25),
    ],
)
def test_a_known_error_is_a_change_of_distance(loglike, tmp_path, words, distance_factor):
    np.savetxt(tmp_path / "envelope.txt", envelope(1.25, 1e-6))
    moved = {"luminosity_distance": 2000}
    expected = loglike(luminosity_distance=2000 * distance_factor)
    assert loglike(*ENVELOPES, *words, **moved) == pytest.approx(expected, abs=1e-3)


def test_constants_are_a_flat_envelope_and_the_switch_changes_nothing(loglike, tmp_path):
    np.savetxt(tmp_path / "envelope.txt", envelope(), delimiter=",", header="A title\nf,a,p")
    expected = loglike(*constants(0.05, 0.05))
    assert expected < loglike() - 0.1
    words = [*ENVELOPES, "--calibration-correction-type", "template"]
    assert loglike(*words) == pytest.approx(expected, abs=1e-6)
    assert loglike(*words, "--calibration-marginalization", True) == loglike(*words)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (envelope()[:, :3], "line 1: expected 7 columns"),
        (envelope()[::-1], "line 2: the frequencies must increase"),
        (envelope()[:3], "at least 4 rows"),
        (envelope(highest_hz=300), "covers 10 to 300 Hz, but the band is 20 to 512 Hz"),
        (envelope(magnitude=0), "line 1: column 2 cannot be 0"),
        (envelope(width=0), "the two bounds must differ"),
        (envelope() * [1, 1, 1, 1, 57.3, 1, 57.3], "phases are in radians"),
    ],
)
def test_a_bad_envelope_is_refused(chorus, simulation, tmp_path, table, cause):
    np.savetxt(tmp_path / "envelope.txt", table)
    chorus("check", simulation, *ENVELOPES, "--settings-only")
    message = chorus.refusal("check", simulation, *ENVELOPES)
    assert "envelope.txt: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (constants(0.1, 10), "expected radians"),
        (constants(0, 0.1), "expected a fraction above 0"),
        ([*constants(0.1, 0.1), "--spline-calibration-nodes", 3], "from 4 to 32"),
        ([*ENVELOPES, "--calibration-correction-type", "strain"], "expected data or template"),
        ([*ENVELOPES, "--calibration-correction-type", "{H1: data}"], "no entry for L1"),
    ],
)
def test_bad_settings_are_refused(chorus, simulation, words, cause):
    assert cause in chorus.refusal("check", simulation, *words, "--settings-only")


def test_a_weak_signal_leaves_the_curves_near_their_prior(chorus, simulation, tmp_path):
    words = ["--effective-samples", 500, "--sampling-seed", 1]
    chorus("run", simulation, *constants(0.01, 0.02), *words)
    with h5py.File(tmp_path / "outdir" / "simulation_result.hdf5") as result:
        posterior = result["posterior"]
        assert posterior["recalib_L1_frequency_9"][0] == pytest.approx(512)
        for part, sigma in [("amplitude", 0.01), ("phase", 0.02)]:
            values = np.array([posterior[f"recalib_L1_{part}_{knot}"] for knot in range(10)])
            assert np.abs(values.mean(axis=1)).max() < 0.2 * sigma
            assert values.std() == pytest.approx(sigma, rel=0.05)
