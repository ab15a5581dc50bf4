"""The commands that take a configuration and points."""

import numpy as np
import pytest

INTRINSIC = ["mass_1", "mass_2", "a_1", "a_2", "tilt_1", "tilt_2", "phi_12"]


@pytest.fixture
def scattered(truth):
    random = np.random.default_rng(3)
    spread = {"geocent_time": 1e-3, "a_1": 0.05, "a_2": 0.05}
    return {key: random.normal(value, spread.get(key, 0.1), 9) for key, value in truth.items()}


def test_in_zero_noise_the_truth_has_the_highest_likelihood(chorus, simulation, truth, scattered):
    scales = np.array([1, 0.5, 2])
    line = truth | {"luminosity_distance": truth["luminosity_distance"] / scales}
    # LAL's own multibanding is in an injected IMRPhenomXPHM, and not in the template.
    simulation.write_text(simulation.read_text().replace("IMRPhenomXPHM", "IMRPhenomTPHM"))
    power = chorus.table("snr", simulation, "-", points=truth)["network_snr"] ** 2
    found = chorus.table("loglike", simulation, "-", points=line)["log_likelihood"]
    assert found == pytest.approx(power * (scales - scales**2 / 2), abs=1e-3)
    assert (
        max(chorus.table("loglike", simulation, "-", points=scattered)["log_likelihood"]) < found[0]
    )


@pytest.mark.parametrize("command", ["loglike", "waveform", "snr", "place"])
def test_threads_change_nothing(chorus, simulation, scattered, command):
    words = [command, simulation, "-"] + (["--precession-snr", 3] if command == "place" else [])
    one, three = (chorus(*words, "--threads", n, stdin=chorus.tsv(scattered)) for n in [1, 3])
    assert one.stdout == three.stdout
    assert one.stdout.count("\n") >= 10


def test_a_waveform_fills_the_grid_and_is_zero_outside_its_band(chorus, simulation, truth):
    points = {key: truth[key] for key in [*INTRINSIC, "phi_jl", "theta_jn", "phase"]}
    words = ["waveform", simulation, "-", "--maximum-frequency", 200]
    assert "luminosity_distance" in chorus.refusal(*words, stdin=chorus.tsv(points))
    table = chorus.table(*words, points=points | {"luminosity_distance": [100, 200]}).reshape(2, -1)
    assert (table["row"] == [[0], [1]]).all()
    assert (table["frequency"] == np.arange(2049) / 4).all()
    near, far = table["plus_real"] + 1j * table["plus_imag"]
    assert np.flatnonzero(near).tolist() == list(range(80, 801))
    np.testing.assert_allclose(near, 2 * far, rtol=1e-7)


def test_a_face_on_signal_is_circularly_polarised(chorus, simulation, truth):
    point = truth | {"tilt_1": 0, "tilt_2": 0, "theta_jn": 0}
    words = ["waveform", simulation, "-", "--waveform-approximant", "IMRPhenomD"]
    table = chorus.table(*words, points=point)
    assert table["plus_real"].any()
    np.testing.assert_allclose(table["cross_imag"], -table["plus_real"], atol=1e-29)
    assert "only aligned spins" in chorus.refusal(*words, stdin=chorus.tsv(truth))


def test_a_point_where_the_model_fails_has_no_likelihood(chorus, simulation, truth):
    done = chorus("loglike", simulation, "-", stdin=chorus.tsv(truth | {"mass_2": [30, 1e-3]}))
    assert done.stdout.split()[2] == "-inf"
    assert "failed at 1 of 2 points" in done.stderr


def test_several_models_are_refused(chorus, simulation):
    words = ["--waveform-approximant", "IMRPhenomXPHM,IMRPhenomTPHM"]
    assert "takes one model" in chorus.refusal("loglike", simulation, "-", *words)


def test_precession_is_silent_for_aligned_spins_and_along_j(chorus, simulation, truth):
    points = truth | {"tilt_1": [1.2, 0, 1.2], "tilt_2": [2, 0, 2], "theta_jn": [0.9, 0.9, 0]}
    table = chorus.table("snr", simulation, "-", points=points)
    assert 0 < table["precession_snr"][0] < table["network_snr"][0] / np.sqrt(2)
    assert table["precession_snr"][1:].tolist() == [0, 0]


@pytest.mark.parametrize(("network", "precession"), [(40, 10), (15, 0.5), (20, 0)])
def test_placed_points_have_the_snrs_asked_for(chorus, simulation, scattered, network, precession):
    points = {"name": "a binary"} | {key: scattered[key] for key in INTRINSIC} | {"Redshift": 0.1}
    targets = ["--snr", network, "--precession-snr", precession]
    placed = chorus("place", simulation, "-", *targets, stdin=chorus.tsv(points)).stdout
    assert placed.count("a binary\t") == 9
    assert "Redshift" not in placed
    table = chorus.table("snr", simulation, "-", stdin=placed)
    assert table["network_snr"] == pytest.approx(network, rel=1e-6)
    assert table["precession_snr"] == pytest.approx(precession, rel=1e-3)


def test_place_keeps_a_sky_position_that_serves(chorus, simulation, truth):
    placed = chorus.table("place", simulation, "-", "--precession-snr", 2, points=truth)
    assert all(placed[key] == truth[key] for key in ["ra", "dec", "psi", "phi_jl", *INTRINSIC])


def test_place_says_what_a_binary_can_reach(chorus, simulation, truth):
    words = ["place", simulation, "-"]
    weak = chorus.tsv(truth | {"a_1": 0.01, "a_2": 0})
    message = chorus.refusal(*words, "--precession-snr", 25, stdin=weak)
    assert "line 2" in message
    reach = float(message.split("about ")[1].split(",")[0])
    placed = chorus.table(*words, "--precession-snr", reach, stdin=weak)
    assert placed["precession_snr"] == pytest.approx(reach, rel=1e-3)
