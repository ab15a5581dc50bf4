"""Reading a configuration: its syntax, its keys, and what is refused."""

import json
from pathlib import Path

import numpy as np
import pytest

SEED = ("--sampling-seed", 1)
TWO_MODELS = ("--waveform-approximant", "IMRPhenomXPHMST,IMRPhenomTPHM")
PADE = "match_interpolant: bilby_nr.match.match_from_pade_pade_interpolant"


def settings(text):
    """The one-line keys that `check` prints."""
    lines = (line for line in text.splitlines() if line[:1].isalpha())
    return dict(line.split(" = ", 1) for line in lines)


def test_what_check_prints_is_the_same_analysis(chorus, simulation, truth, tmp_path):
    odd = ("--outdir", 'my "runs" #2; [a', "--zero-noise", "False", "--gaussian-noise")
    first = chorus("check", simulation, *odd).stdout
    (tmp_path / "again.ini").write_text(first)
    assert chorus("check", "again.ini").stdout == first
    seed = ("--generation-seed", settings(first)["generation-seed"])
    original = chorus.table("loglike", simulation, "-", *odd, *seed, points=truth)
    assert chorus.table("loglike", "again.ini", "-", points=truth) == original


def test_an_unset_seed_is_drawn_anew(chorus, simulation):
    assert len({settings(chorus("check", simulation).stdout)["sampling-seed"] for _ in "abc"}) > 1


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  # it's a {comment\n\n"),
        lambda text: text.replace("\n  ", "\n  ; a remark\n\t"),
        lambda text: "[analysis]\n---\n" + text.rstrip(),
        lambda text: text.replace("duration = 4", "Duration: 4 ; seconds"),
        lambda text: text.replace("zero-noise = True", "zero_noise"),
        lambda text: text.replace("[H1, L1]", "l1,\n h1,"),
        lambda text: text.replace("= IMRPhenomXPHM", "= 'IMRPhenomXPHM'"),
        lambda text: text.replace("mass_1: 50", "'mass-1' = '2 * 25'"),
        lambda text: text.replace(",\n", "\n"),
        lambda text: "duration = 16\nonline-pe = False\nscheduler-args = a(b\n" + text,
    ],
)
def test_a_file_may_be_typed_in_many_ways(chorus, simulation, retype):
    def described():
        return chorus("check", simulation, *SEED).stdout.split("\n\n")[0]

    clean = described()
    simulation.write_bytes(retype(simulation.read_text()).encode())
    assert described() == clean


def test_the_command_line_overrides_the_file(chorus, simulation):
    words = [
        "--duration=8",
        "--post_trigger_duration",
        "1",
        "--detectors",
        "V1",
        "--detectors",
        "K1",
    ]
    text = chorus("check", "--zero-noise", simulation, *words).stdout
    assert "# Segment: 8 s from GPS 1239082255.222\n" in text
    assert settings(text)["detectors"] == "V1,K1"


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("durration", "4", "nearest known one is duration"),
        ("duration", "four", "expected a number above 0, not `four`"),
        ("duration", "", "needs a value"),
        ("enforce-signal-duration", "None", "needs a value"),
        ("duration", "4.0001", "even number"),
        ("duration", "1e9", "even number"),
        ("trigger-time", "GW150914", "expected a number"),
        ("trigger-time", "1e12", "no GPS time"),
        ("detectors", "[H1, G1]", "unknown detector G1"),
        ("detectors", "[H1, H1]", "twice"),
        ("minimum-frequency", "600", "band of H1 is empty"),
        ("minimum-frequency", "{H1: 20}", "no entry for L1"),
        ("minimum-frequency", "{H1: 20, L1: 20, wavefrom: 10}", "wavefrom"),
        ("maximum-frequency", "nan", "expected a number"),
        ("gaussian-noise", "True", "zero-noise is True as well"),
        ("gaussian-noise", "maybe", "True or False"),
        ("waveform-approximant", "IMRPhenomXPMH", "nearest known one is IMRPhenomXPHM"),
        ("waveform-approximant", "IMRPhenomXPHM,IMRPhenomXPHM", "twice"),
        ("injection-waveform-approximant", "Nothing", "Nothing"),
        ("waveform-arguments-dict", "{PhenomXPrecVersoin: 320}", "is PhenomXPrecVersion"),
        ("waveform-arguments-dict", "{match_to_weight: matches}", "model-prior-power"),
        ("waveform-arguments-dict", "{match_interpolant: my.own}", "can only be"),
        ("waveform-arguments-dict", "{maximum_frequency: 100}", "band ends at 512"),
        ("waveform-arguments-dict", "{IMRPhenomTPMH: {minimum_frequency: 9}}", "IMRPhenomTPMH"),
        ("waveform-arguments-dict", "{IMRPhenomXPHM: {lmax_nyquist: 1}}", "alone"),
        ("waveform-arguments-dict", "{a: [1}", "bracket"),
        ("sampler-kwargs", "{nlive: 1000,", "never closed"),
        ("psd-dict", "{H1: " + "[" * 40 + "]" * 40 + "}", "limit of 32"),
        ("psd-dict", "{H1: AdV}", "no entry for L1"),
        ("psd-dict", "{H1: absent.txt, L1: AdV}", "absent.txt: No such file"),
        ("mode-array", "[[2, 3]]", "expected a mode"),
        ("calibration-model", "Precomputed", "choose from CubicSpline"),
        ("calibration-model", "CubicSpline", "H1 has no entry in spline-calibration-envelope-dict"),
        ("calibration-marginalization", "True", "needs calibration-model"),
        ("time-reference", "Mars", "choose from geocent"),
        ("result-format", "pickle", "choose from hdf5, json"),
        ("frequency-domain-source-model", "lal_binary_neutron_star", "not supported"),
        ("frequency-domain-source-model", "mine.lal_binary_black_hole", "not supported"),
        ("injection-dict", "{mass_1: 50, mass_2: 30}", "a_1"),
        ("injection-dict", "{mas_1: 50}", "nearest known one is mass_1"),
        ("injection-dict", "{lambda_1: 400}", "lambda_1 is not modelled"),
        ("injection-file", "rows.dat", "injection-dict is set as well"),
        ("model-prior", "absent.json", "No such file"),
        ("model-prior-power", "-1", "0 or more"),
        ("effective-samples", "0", "from 1 to"),
        ("n-simulation", "100", "one simulation"),
        ("label", "../elsewhere", "no `/`"),
    ],
)
def test_bad_input_names_the_file_line_key_and_cause(chorus, simulation, key, value, cause):
    text = simulation.read_text()
    simulation.write_text(f"{text}{key} = {value}\n")
    message = chorus.refusal("check", simulation)
    assert f"simulation.ini, line {len(text.splitlines()) + 1}: " in message
    assert key in message
    assert cause in message


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--deltaT", "5"], "reaches outside the segment"),
        (["--trigger-time", "1239082200"], "is outside the segment"),
        (["--minimum-frequency", "8"], "longer than the segment"),
        (["--waveform-approximant", "IMRPhenomXHM"], "only aligned spins"),
        (["--injection-waveform-approximant", "IMRPhenomD"], "only aligned spins"),
        ([*TWO_MODELS, "--injection-waveform-approximant", "None"], "name the one to inject"),
        (["--injection-dict", "None", "--injection"], "needs injection-dict or injection-file"),
        (["--waveform-approximant", "IMRPhenomXPHM,imrphenomxphm"], "named twice"),
        (["--zero-noise", "False"], "no data for H1"),
        (["--outdir"], "--outdir needs a value"),
        (["--setings-only"], "unknown key setings-only"),
        (["extra"], "usage: chorus check CONFIG"),
    ],
)
def test_keys_that_do_not_fit_together_are_refused(chorus, simulation, words, cause):
    assert cause in chorus.refusal("check", simulation, *words)


def test_a_long_signal_may_be_allowed(chorus, simulation):
    simulation.write_text(simulation.read_text().replace("50, mass_2: 30", "8, mass_2: 6"))
    assert "injection-dict: the signal of masses 8 and 6" in chorus.refusal("check", simulation)
    chorus("check", simulation, "--enforce-signal-duration", "False")


def test_a_configuration_must_be_a_small_text_file(chorus, tmp_path):
    (tmp_path / "binary.ini").write_bytes(b"label = a\0b")
    (tmp_path / "large.ini").write_text("#" * 5_000_000)
    assert "absent.ini: No such file" in chorus.refusal("check", "absent.ini")
    assert "not UTF-8 text" in chorus.refusal("check", "binary.ini")
    assert "limit of 4 MiB" in chorus.refusal("check", "large.ini")
    assert "directory" in chorus.refusal("check", ".")


def test_each_model_gets_its_own_arguments_and_start(chorus, simulation):
    arguments = """{PhenomXHMReleaseVersion: 122022, lmax_nyquist: 1,
        IMRPhenomTPHM: {minimum_frequency: 13, mode_array: [[2, 2], [2, -2]]}}"""
    words = ["--waveform-arguments-dict", arguments]
    words += ["--injection-waveform-arguments", "{PhenomXHMReleaseVersion: 122019}"]
    words += ["--minimum-frequency", "{H1: 23, L1: 25, waveform: 18}"]
    text = chorus("check", simulation, *TWO_MODELS, *words).stdout
    assert "# Band: 23 to 512 Hz\n" in text
    assert "# Model: IMRPhenomXPHMST from 18 Hz, PhenomXHMReleaseVersion 122022\n" in text
    assert "# Model: IMRPhenomTPHM from 13 Hz, modes (2,2) (2,-2)\n" in text
    assert "# Injection: IMRPhenomXPHM from 18 Hz, PhenomXHMReleaseVersion 122019\n" in text


@pytest.mark.parametrize(
    ("arguments", "prior", "power"),
    [
        ("None", "uniform", "4"),
        (f"{{{PADE}}}", "published", "4"),
        (f"{{{PADE}, use_best_match: 'True'}}", "published", "inf"),
    ],
)
def test_bilby_nr_chooses_the_prior_on_models(chorus, simulation, arguments, prior, power):
    words = ["--frequency-domain-source-model", "bilby_nr.source.multi_model_binary_black_hole"]
    words += ["--analysis_executable_parser", "bilby_nr.bilby_pipe.create_parser"]
    words += ["--waveform-arguments-dict", arguments]
    found = settings(chorus("check", simulation, *TWO_MODELS, *words).stdout)
    assert (found["model-prior"], found["model-prior-power"]) == (prior, power)


@pytest.mark.parametrize("name", ["rows.dat", "rows.json"])
def test_an_injection_may_be_a_row_of_a_file(chorus, simulation, truth, tmp_path, name):
    columns = {key: [value, value] for key, value in truth.items()} | {"mass_1": [70.0, 50.0]}
    frame = {"injections": {"__dataframe__": True, "content": columns}}
    text = json.dumps(frame) if name.endswith("json") else chorus.tsv(columns).replace("\t", " ")
    (tmp_path / name).write_text(text)
    words = ["loglike", simulation, "-", "--injection-dict", "None", "--injection-file", name]
    expected = chorus.table(*words[:3], points=truth)
    assert chorus.table(*words, "--injection-numbers", "[1]", points=truth) == expected
    assert "has 2 rows" in chorus.refusal(*words)
    assert "has 2 rows" in chorus.refusal(*words, "--injection-numbers", 2)


@pytest.mark.parametrize("name", ["row.tsv", "row.JSON"])
def test_nothing_that_bears_on_an_injection_is_passed_over(chorus, simulation, truth, name):
    def check(row, *words, status=0):
        text = chorus.tsv(row) if name.endswith("tsv") else json.dumps({"injections": row})
        (simulation.parent / name).write_text(text)
        source = "--injection-dict", "None", "--injection-file", name
        return chorus("check", simulation, *source, *words, status=status)

    shouted = {key.upper(): value for key, value in truth.items()} | {"GEOCENT_TIME": 1239082262.25}
    assert "geocent_time = 1239082262.25\n" in check(shouted).stdout
    assert "not modelled" in check(truth | {"Lambda_1": 300}, status=2).stderr
    arrival = {key.replace("geocent", "H1"): value for key, value in truth.items()}
    assert "give geocent_time" in check(arrival, status=2).stderr

    miscalibrated = truth | {"recalib_H1_amplitude_3": 0.02, "recalib_H1_frequency_3": 60}
    uncertain = ["--calibration-model", "CubicSpline"]
    for part in ("amplitude", "phase"):
        uncertain += [f"--spline-calibration-{part}-uncertainty-dict", "{H1: 0.1, L1: 0.1}"]
    check(miscalibrated)  # without a calibration model, bilby does not apply it either
    check(miscalibrated | {"recalib_H1_amplitude_3": 0}, *uncertain)
    assert "exact calibration" in check(miscalibrated, *uncertain, status=2).stderr


def test_a_check_that_is_asked_for_and_not_made_is_noted(chorus, simulation):
    words = "--coherence-test", "--ignore-gwpy-data-quality-check", "False", "--settings-only"
    real = "--zero-noise", "False", "--data-dict", "{H1: a, L1: b}"
    assert chorus("check", simulation, *real, "--settings-only").stderr == ""
    notes = chorus("check", simulation, *real, *words).stderr
    assert "coherence-test is not run" in notes
    assert "no data-quality flags" in notes


@pytest.mark.parametrize(("tilt", "noted"), [("Sine()", True), ("0", False)])
def test_azimuths_that_are_left_out_are_noted_where_they_matter(chorus, simulation, tilt, noted):
    prior = f"{{tilt_1: {tilt}, chi_2: 0.3}}"
    notes = chorus("check", simulation, "--settings-only", "--prior-dict", prior).stderr
    assert ("phi_12 = 0, phi_jl = 0" in notes) == noted


def test_settings_only_opens_no_file(chorus, simulation):
    words = ["--psd-dict", "{H1: a, L1: b}", "--model-prior", "c", "--prior-file", "d"]
    words += ["--injection-file", "e", "--injection-dict", "None", "--prior-dict", "None"]
    assert "prior-file = d" in chorus("check", simulation, "--settings-only", *words).stdout
    assert "No such file" in chorus.refusal("check", simulation, *words)


def test_damaged_configurations_are_read_or_refused(chorus, simulation):
    """Whatever the damage, the program exits with 0, or with 2 and a message."""
    random = np.random.default_rng(1)
    clean = simulation.read_text()
    for _ in range(60):
        letters = list(clean)
        for place in random.integers(len(clean), size=2):
            letters[place] = random.choice([*"{}[]()'\",:=#\\\n-e9", ""])
        simulation.write_text("".join(letters))
        done = chorus("check", simulation, "--settings-only", status=(0, 2))
        assert done.returncode == 0 or "simulation.ini" in done.stderr


def test_the_page_of_keys_is_current(chorus):
    assert chorus("keys").stdout == (Path(__file__).parents[2] / "docs" / "keys.md").read_text()
    assert "--effective-samples 3000" in chorus("check", "--help").stdout


def test_a_mistyped_command_gets_the_nearest(chorus):
    assert "nearest is loglike" in chorus.refusal("loglik")


def test_published_configurations_pass(chorus, shared):
    paths = sorted((shared / "data" / "configs").glob("*.ini"))
    assert len(paths) == 6
    for path in paths:
        text = chorus("check", path, "--settings-only").stdout
        assert chorus("check", "-", "--settings-only", stdin=text).stdout == text


def test_a_release_that_lal_lacks_is_refused(chorus, simulation):
    words = ["--waveform-arguments-dict", "{PhenomXHMReleaseVersion: 3}"]
    assert "122019 or 122022, not 3" in chorus.refusal("check", simulation, *words)
