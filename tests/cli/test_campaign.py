"""`campaign`, `pp`, `row` and `collect`, and the scripts for schedulers."""

import csv
import json
import os
import re
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
from simulation_files import write_simulation

NAMES = ["first", "it's <b>$x$ `touch y`"]
MODELS = ["IMRPhenomXPHMST", "IMRPhenomTPHM"]


def read(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.fixture
def points(chorus, truth, tmp_path):
    def write(**columns):
        (tmp_path / "points.tsv").write_text(chorus.tsv(truth | columns))
        return "points.tsv"

    return write


@pytest.mark.slow
def test_a_failed_row_neither_stops_the_others_nor_hides(chorus, narrow, points, tmp_path):
    out = tmp_path / "outdir"
    table = points(name=["bad", *NAMES], a_1=[2, 0.6, 0.6], luminosity_distance=[1, 2000, 2500])
    done = chorus("campaign", narrow, table, "--snr", 15, status=1)
    assert "1 of 3 rows have no results" in done.stderr
    runs = read(out / "runs.tsv")
    assert [run["status"] for run in runs] == ["failed", "converged", "converged"]
    assert "a_1 is 2" in runs[0]["message"]
    assert float(runs[1]["network_snr"]) == pytest.approx(15, rel=1e-5)

    scores = read(out / "scores.tsv")
    assert (scores[0]["name"], scores[0]["score"]) == ("bad", "nan")
    masses = [float(row["score"]) for row in scores if row["parameter"] == "total_mass"]
    alone = chorus.table("score", out / "first" / "first_result.hdf5")
    assert masses[0] == pytest.approx(alone["score"][0])
    average = read(out / "averages.tsv")[0]
    assert (average["Q"], average["runs"]) == ("all", "2")
    assert float(average["IMRPhenomXPHM"]) == pytest.approx(np.mean(masses))

    # Once it is mended, only that row runs. The seed that was drawn is kept.
    table = points(name=["bad", *NAMES], luminosity_distance=[1, 2000, 2500])
    assert "1 of 3 rows are still" in chorus("campaign", narrow, table, "--snr", 15).stderr
    assert "other settings" in chorus.refusal("campaign", narrow, table, "--snr", 16)

    chorus("report", out)
    page = (out / "report.html").read_text()
    assert "&lt;b&gt;$x$" in page
    assert "<b>" not in page
    assert (out / "figures" / "campaign_models_Q2.png").exists()


@pytest.mark.slow
def test_a_killed_campaign_resumes_to_the_same_samples(chorus, narrow, points, tmp_path):
    words = "campaign", narrow, points(name=NAMES), "--sampling-seed", "3", "--outdir"
    chorus(*words, "whole", "--threads", 2)
    with subprocess.Popen([chorus.path, *words, "cut"], cwd=tmp_path) as process:
        while not (tmp_path / "cut" / NAMES[1] / "log.txt").exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGKILL)
    chorus(*words, "cut")
    assert read(tmp_path / "cut" / "scores.tsv") == read(tmp_path / "whole" / "scores.tsv")


@pytest.mark.slow
def test_every_model_and_method_has_its_consistency_test(chorus, narrow, points, tmp_path):
    keys = (
        "--waveform-approximant",
        ",".join(MODELS),
        "--effective-samples",
        100,
        "--sampling-seed",
        1,
    )
    chorus("campaign", narrow, points(name="nan"), *keys, "--cutoff", 70, "--snr", 12)
    out = tmp_path / "outdir"
    rows = {row["model"]: row for row in read(out / "consistency.tsv")}
    assert list(rows) == [*MODELS, "NR-informed", "evidence-informed", "equal-weight"]
    assert {row["consistent"] for row in rows.values()} == {"True"}
    for model, ending in [(MODELS[1], f"_{MODELS[1]}"), ("equal-weight", "_equal")]:
        parts = [
            f"--{p}={out}/nan/nan_70_{p}{ending}_result.hdf5" for p in ("inspiral", "ringdown")
        ]
        assert chorus.table("imrct", *parts)["d2d"] == float(rows[model]["d2d"])
        assert read(out / "averages.tsv")[0][model] == rows[model]["d2d"]

    assert "no campaign here has a row named b" in chorus.refusal("report", out, "--rows", "nan,b")
    chorus("report", out, "--rows", "nan")
    drawn = {path.stem for path in (out / "figures").iterdir()}
    assert {"campaign_methods", "consistency_70", "consistency_70_methods"} < drawn


@pytest.mark.slow
def test_a_model_can_be_injected_in_place_of_a_simulation(chorus, narrow, tmp_path):
    write_simulation(tmp_path / "my file.h5")
    row = {"numerical_relativity_file": "my file.h5", "total_mass": 83, "iota": 1, "phase": 0}
    row |= {"psi": 0, "ra": 1, "dec": 0, "injection_waveform_arguments": "{minimum_frequency: 19}"}
    chorus("campaign", narrow, "-", "--snr", 10, stdin=chorus.tsv(row))
    assert "{minimum_frequency: 19}" in (tmp_path / "outdir/row_000/config.ini").read_text()
    (simulated,) = read(tmp_path / "outdir/injected.tsv")
    assert [float(simulated[name]) for name in ("a_1", "iota")] == pytest.approx([0.7, 1], abs=1e-4)

    chorus("campaign", narrow, "outdir/injected.tsv", "--outdir", "again")
    assert read(tmp_path / "again/runs.tsv")[0]["injected_model"] == "IMRPhenomXPHM"
    (modelled,) = read(tmp_path / "again/injected.tsv")
    assert modelled.pop("name") == "row_000"
    assert all(float(x) == pytest.approx(float(simulated[n]), 1e-12) for n, x in modelled.items())


def test_a_fault_of_every_row_is_refused_before_any_runs(chorus, narrow, truth, tmp_path):
    del truth["psi"]
    table = chorus.tsv(truth | {"name": ["a", "b"]})
    message = chorus.refusal("campaign", narrow, "-", "--scheduler", "slurm", stdin=table)
    assert re.search("none of the 2 rows.*line 2.*psi", message)
    assert not (tmp_path / "outdir/jobs").exists()


@pytest.mark.parametrize("names", [["a", "A"], ["../up"], [".."], ["scores.tsv"], ["x" * 200]])
def test_names_that_cannot_be_folders(chorus, narrow, points, tmp_path, names):
    assert "points.tsv: line" in chorus.refusal("campaign", narrow, points(name=names))
    assert not (tmp_path / "outdir").exists()


def test_a_table_from_a_spreadsheet(chorus, narrow, truth, tmp_path):
    write_simulation(tmp_path / "a.h5")
    simulated = dict.fromkeys(truth, "") | {n: truth[n] for n in ("theta_jn", "phase", "psi", "ra")}
    simulated |= {"mass_1": 60, "dec": 0, "Numerical Relativity File": "a.h5"}
    columns = {name: [value, truth.get(name, "")] for name, value in simulated.items()}
    text = chorus.tsv(columns | {"Minimum Frequency (Hz)": [22.5, ""]})
    text = re.sub(r"\.(\d)", r",\1", text).replace("\t", ";")
    chorus("campaign", narrow, "-", "--snr", 10, "--plan-only", stdin=text)
    first, second = (
        chorus("check", row / "config.ini", "--injection-file", row / "unscaled.tsv").stdout
        for row in sorted(tmp_path.glob("outdir/row_*"))
    )
    assert "minimum-frequency = 22.5\n" in first
    assert re.search("#   mass_1 = 60\n#   mass_2 = 30\n", first)
    assert "minimum-frequency = 20\n" in second
    assert "#   a_1 = 0.6\n" in second
    twice = text.replace("theta_jn", "minimum_frequency")
    assert "more than one column" in chorus.refusal("campaign", narrow, "-", stdin=twice)


def test_a_row_names_its_own_simulation(chorus, narrow, points, tmp_path):
    table = points(numerical_relativity_file=["my file.h5", "None"])
    chorus("campaign", narrow, table, "--plan-only")
    first, second = (path.read_text() for path in sorted(tmp_path.glob("outdir/*/config.ini")))
    assert 'numerical-relativity-file = "my file.h5"' in first
    assert "injection-waveform-approximant = NR_hdf5" in first
    assert "injection-waveform-approximant = IMRPhenomXPHM" in second


@pytest.mark.slow
def test_pp_ranks_the_truth_and_can_scale_the_likelihood(chorus, narrow, tmp_path):
    words = "pp", narrow, "--sampling-seed", 1, "--outdir"
    table = chorus.table(*words, "true", "--count", 2)
    assert list(table["parameter"])[-3:] == ["geocent_time", "chirp_mass", "combined"]
    with h5py.File(tmp_path / "true/signal_001/signal_001_result.hdf5") as result:
        rank = np.mean(
            result["posterior/chirp_mass"] < result["injection_parameters/chirp_mass"][()]
        )
    assert float(read(tmp_path / "true/runs.tsv")[1]["rank_chirp_mass"]) == pytest.approx(rank)

    chorus(*words, "scaled", "--count", 1, "--scale-likelihood", 1.7)
    with h5py.File(tmp_path / "scaled/signal_000/signal_000_result.hdf5") as result:
        sample = {name: column[0] for name, column in result["posterior"].items()}
    true = chorus.table("loglike", "true/signal_000/config.ini", "-", points=sample)
    assert sample["log_likelihood"] == pytest.approx(1.7 * true["log_likelihood"][0], abs=0.1)

    chorus("report", "scaled")
    assert "scaled by 1.7" in (tmp_path / "scaled/report.html").read_text()


def test_pp_draws_models_from_their_prior(chorus, simulation, tmp_path):
    models = "--waveform-approximant", "IMRPhenomXPHMST,IMRPhenomTPHM,SEOBNRv5PHM"
    chorus("pp", simulation, *models, "--count", 300, "--sampling-seed", 1, "--plan-only")
    rows = [read(path)[0] for path in tmp_path.glob("outdir/*/injection.tsv")]
    weights = chorus.table("weights", "-", points={key: [r[key] for r in rows] for key in rows[0]})
    for model in models[1].split(","):
        chances = weights[f"weight_{model}"]
        drawn = sum(row["injection_waveform_approximant"] == model for row in rows)
        assert abs(drawn - chances.sum()) < 3 * np.sqrt(np.sum(chances * (1 - chances)))


@pytest.mark.slow
def test_pp_ranks_the_injected_model(chorus, narrow, tmp_path):
    keys = "--waveform-approximant", ",".join(MODELS), "--sampling-seed", 1
    table = chorus.table("pp", narrow, *keys, "--count", 1)
    assert table["parameter"][-2] == "waveform_approximant"
    (run,) = read(tmp_path / "outdir/runs.tsv")
    own = float(run[f"probability_{run['injected_model']}"])
    likelier = 0 if own > 0.5 else 1 - own
    assert likelier <= float(run["rank_waveform_approximant"]) <= likelier + own


def test_pp_fails_model_probabilities_that_are_too_sure(chorus, narrow, tmp_path):
    chorus("pp", narrow, "--count", 50, "--plan-only")
    for place, task in enumerate(tmp_path.glob("outdir/*/task.json")):
        even, is_first = (place + 0.5) / 50, place % 2 == 0
        outcome = {
            "status": "converged",
            "task": json.loads(task.read_text()),
            "summary": {"injected_model": MODELS[not is_first], "network_snr": 10 + even},
            "probabilities": dict(zip(MODELS, (0.9, 0.1), strict=True)),
            "ranks": {
                "a_1": even,
                "waveform_approximant": 0.9 * even if is_first else 0.9 + 0.1 * even,
            },
        }
        task.with_name("outcome.json").write_text(json.dumps(outcome))
    chorus("report", "outdir")
    page = (tmp_path / "outdir/report.html").read_text()
    assert "the parameters passes" in page
    assert "the model probabilities FAILS" in page
    first = read(tmp_path / "outdir/models.tsv")[0]
    assert (first["injected"], float(first["expected"])) == ("25", pytest.approx(45))


def test_pp_fails_ranks_that_are_too_extreme(chorus, narrow, tmp_path):
    chorus("pp", narrow, "--count", 100, "--plan-only")
    assert "100 of 100 rows have no results" in chorus("collect", "outdir", status=1).stderr
    for ranks, verdict in [
        (np.linspace(0.005, 0.995, 100), "passes"),
        ([0.01, 0.99] * 50, "FAILS"),
    ]:
        for task, rank in zip(tmp_path.glob("outdir/*/task.json"), ranks, strict=True):
            outcome = {"status": "converged", "ranks": {"a_1": rank}}
            outcome["task"] = json.loads(task.read_text())
            task.with_name("outcome.json").write_text(json.dumps(outcome))
        assert verdict in chorus("collect", "outdir").stderr
        coverage = float(read(tmp_path / "outdir/p_values.tsv")[-1]["coverage"])
        assert coverage == pytest.approx(0.9 if verdict == "passes" else 0)


@pytest.mark.parametrize("scheduler", ["slurm", "condor"])
def test_job_scripts_keep_names_as_text(chorus, narrow, points, tmp_path, scheduler):
    keys = "--request-memory", 4, "--accounting", "a.b", "--scheduler-args", "partition=main"
    where = "--outdir", "`touch y` $o 'o'", "--scheduler", scheduler, "--plan-only"
    chorus("campaign", narrow, points(name=NAMES[1:]), *keys, *where)
    (jobs,) = tmp_path.glob("*/jobs/*")
    for script in ("task_0.sh", "last.sh"):
        subprocess.run(["bash", script], cwd=jobs, check=True, env={"PATH": os.defpath})
    assert read(jobs.parents[1] / "runs.tsv")[0]["status"] == "converged"
    assert not list(tmp_path.rglob("y"))
    if scheduler == "slurm":
        assert "--mem=4096M --partition=main" in (jobs / "submit.sh").read_text()
    else:
        assert "accounting_group = a.b\n" in (jobs / "job.sub").read_text()


@pytest.mark.parametrize("key", ["accounting", "request-memory", "scheduler-analysis-time"])
def test_a_bad_resource_is_refused_only_for_a_scheduler(chorus, narrow, points, key):
    words = "campaign", narrow, points(), f"--{key}", "$(a) b", "--plan-only"
    assert key in chorus.refusal(*words, "--scheduler", "condor")
    chorus(*words)


def test_a_folder_that_htcondor_would_misread_is_refused(chorus, narrow):
    assert "macro" in chorus.refusal("run", narrow, "--outdir", "$(a)", "--scheduler", "condor")
