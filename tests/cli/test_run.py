"""`chorus run`: its posteriors, its independence of threads, and its checkpoints."""

import signal
import subprocess

import h5py
import numpy as np
import pytest

# A narrow band and fewer samples, so that a run takes a few seconds.
QUICK = ("--effective-samples", 500, "--maximum-frequency", 256)
TWO_MODELS = ("--waveform-approximant", "IMRPhenomXPHMST,IMRPhenomTPHM")
# For a test that is not about convergence, and leaves the seed to chance.
EITHER = (0, 3)


def read(path):
    with h5py.File(path) as file:
        columns = {name: data[()] for name, data in file["posterior"].items()}
        return columns, file["log_bayes_factor"][()]


def with_priors(path, **priors):
    """Later entries of a prior-dict replace earlier ones."""
    entries = "".join(f"  {name} = {prior},\n" for name, prior in priors.items())
    path.write_text(path.read_text().removesuffix("  }\n") + entries + "  }\n")
    return path


def assert_same(first, second):
    assert first[1] == second[1]
    for name, column in first[0].items():
        np.testing.assert_array_equal(column, second[0][name])


@pytest.mark.slow
def test_weightings_are_consistent_and_hold_the_truth(chorus, simulation, truth, tmp_path):
    chorus("run", simulation, *QUICK, *TWO_MODELS, "--sampling-seed", 1, "--outdir", "out")
    names = ["", "_evidence", "_equal", "_IMRPhenomXPHMST", "_IMRPhenomTPHM"]
    answer, evidence, equal, first, second = (
        read(tmp_path / "out" / f"simulation{name}_result.hdf5") for name in names
    )

    def share_of_second(result):
        return np.mean(result[0]["waveform_approximant"] == b"IMRPhenomTPHM")

    assert share_of_second(equal) == pytest.approx(0.5, abs=0.01)
    odds = np.exp(second[1] - first[1])
    assert share_of_second(evidence) == pytest.approx(odds / (1 + odds), abs=0.01)
    assert evidence[1] == pytest.approx(np.logaddexp(first[1], second[1]) - np.log(2))

    numbers = {name: c for name, c in second[0].items() if name in truth}
    weight = chorus.table("weights", "-", *TWO_MODELS, points=numbers)[
        "weight_IMRPhenomTPHM"
    ].mean()
    assert share_of_second(answer) == pytest.approx(
        np.exp(second[1] - answer[1]) * weight, abs=0.03
    )

    for name in ("mass_1", "mass_2", "luminosity_distance", "geocent_time"):
        low, high = np.percentile(first[0][name], [1, 99])
        assert low < truth[name] < high
    model = ("--waveform-approximant", "IMRPhenomTPHM")
    plain = chorus.table("loglike", simulation, "-", *QUICK, *model, points=numbers)
    assert np.std(plain["log_likelihood"] - second[0]["log_likelihood"]) < 0.05


def test_a_silent_signal_gives_back_the_prior(chorus, simulation, tmp_path):
    with_priors(
        simulation,
        luminosity_distance="Uniform(minimum=1e7, maximum=2e7)",
        mass_1="Constraint(minimum=0, maximum=50)",
    )
    chorus("run", simulation, "--maximum-frequency", 128, "--sampling-seed", 1, "--outdir", "out")
    samples, log_bayes_factor = read(tmp_path / "out" / "simulation_result.hdf5")
    assert log_bayes_factor == pytest.approx(0, abs=0.06)
    assert samples["mass_1"].max() < 50
    uniforms = [
        samples["a_1"] / 0.99,
        samples["a_2"] / 0.99,
        samples["psi"] / np.pi,
        samples["luminosity_distance"] / 1e7 - 1,
        (samples["geocent_time"] - 1239082262.122) / 0.2,
        (np.sin(samples["dec"]) + 1) / 2,
        *((np.cos(samples[name]) + 1) / 2 for name in ("tilt_1", "tilt_2", "theta_jn")),
        *(samples[name] / (2 * np.pi) for name in ("phi_12", "phi_jl", "phase", "ra")),
    ]
    for values in uniforms:
        assert np.abs(np.sort(values) - np.linspace(0, 1, len(values))).max() < 0.045


@pytest.mark.slow
def test_a_weak_light_signal_is_found_under_a_wide_prior(chorus, simulation, truth, tmp_path):
    binary = truth | {"mass_1": 9, "mass_2": 6, "luminosity_distance": 680}
    lines = simulation.read_text()

    def log_evidence(lightest, heaviest):
        """Of the likelihood alone, over that range of the chirp mass."""
        simulation.write_text(lines)
        with_priors(simulation, chirp_mass=f"UniformInComponentsChirpMass({lightest}, {heaviest})")
        options = ["--injection-dict", binary, "--duration", 16, "--outdir", heaviest]
        chorus("run", simulation, *QUICK, *options, "--sampling-seed", 1)
        samples, log_bayes_factor = read(tmp_path / str(heaviest) / "simulation_result.hdf5")
        assert np.median(samples["chirp_mass"]) == pytest.approx(6.37, abs=0.05)
        return log_bayes_factor + np.log(heaviest**2 - lightest**2)

    assert log_evidence(6, 100) == pytest.approx(log_evidence(6, 7), abs=0.2)


@pytest.mark.slow
def test_a_signal_that_only_the_search_finds_is_a_doubt(chorus, simulation, truth):
    """With the time fixed, each draw has to hit the sky position too."""
    binary = truth | {"mass_1": 9, "mass_2": 6, "a_1": 0, "a_2": 0, "luminosity_distance": 680}
    spins = dict.fromkeys(("a_1", "a_2", "tilt_1", "tilt_2", "phi_12", "phi_jl"), 0)
    late = truth["geocent_time"] + 0.04
    with_priors(simulation, chirp_mass="Uniform(6, 100)", geocent_time=late, **spins)
    options = ["--injection-dict", binary, "--duration", 16, "--sampling-seed", 1]
    done = chorus("run", simulation, *QUICK, *options, status=3)
    assert "the search saw a signal" in done.stderr.splitlines()[-1]


def test_the_search_is_limited_by_what_the_constraints_allow(chorus, quick_simulation):
    usual = "UniformInComponentsMassRatio(minimum=0.2, maximum=1)"
    text = quick_simulation.read_text().replace(usual, "LogUniform(1e-6, 1)")
    options = ["--enforce-signal-duration", False, "--duration", 64, *QUICK]
    quick_simulation.write_text(text.replace("minimum=25", "minimum=1"))
    assert "waveforms to search" in chorus.refusal("run", quick_simulation, *options)

    limits = "mass_1 = Constraint(25, 90), mass_2 = Constraint(20, 90), a_1 = 0,"
    quick_simulation.write_text(quick_simulation.read_text().replace("a_1 = 0,", limits))
    assert "searching" not in chorus("run", quick_simulation, *options).stderr


def test_fixed_parameters_stay_fixed(chorus, simulation, truth, tmp_path):
    fixed = {name: value for name, value in truth.items() if name not in ("mass_1", "mass_2")}
    with_priors(simulation, chirp_mass=33.5, mass_ratio=0.6, **fixed)
    chorus("run", simulation, *QUICK, "--sampling-seed", 1, "--outdir", "out")
    samples, log_bayes_factor = read(tmp_path / "out" / "simulation_result.hdf5")
    for name, value in fixed.items():
        assert np.all(samples[name] == value)
    assert log_bayes_factor == pytest.approx(samples["log_likelihood"][0], abs=0.1)


@pytest.mark.slow
def test_threads_and_kills_change_no_sample(chorus, simulation, tmp_path):
    words = ["run", simulation, *QUICK, "--outdir", "broken"]
    checkpoint = tmp_path / "broken" / "simulation.checkpoint"
    for rounds, stop in ((1, signal.SIGKILL), (3, signal.SIGTERM)):
        command = [chorus.path, *map(str, words)]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
            while f"round {rounds:2d}" not in process.stderr.readline():
                assert process.poll() is None
            process.send_signal(signal.SIGSTOP)
            assert "another run is using" in chorus.refusal(*words)
            process.send_signal(stop)
            process.send_signal(signal.SIGCONT)
        # As a full disk would leave it.
        checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    chorus(*words, "--threads", 3, status=EITHER)
    assert not checkpoint.exists()

    resumed = tmp_path / "broken" / "simulation_result.hdf5"
    with h5py.File(resumed) as file:
        seed, calls = file["meta_data/chorus/seed"][()], file["num_likelihood_evaluations"][()]
    chorus(
        "run",
        simulation,
        *QUICK,
        "--outdir",
        "whole",
        "--sampling-seed",
        seed,
        "--threads",
        1,
        status=EITHER,
    )
    whole = tmp_path / "whole" / "simulation_result.hdf5"
    assert_same(read(resumed), read(whole))
    with h5py.File(whole) as file:
        assert calls < file["num_likelihood_evaluations"][()] - 5000


def test_another_file_is_not_taken_for_a_checkpoint(chorus, simulation, tmp_path):
    (tmp_path / "simulation.checkpoint").write_text("notes")
    assert "not a checkpoint" in chorus.refusal("run", simulation, "--outdir", ".")
    assert (tmp_path / "simulation.checkpoint").read_text() == "notes"
