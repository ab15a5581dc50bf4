"""Against a real scheduler: `make test-slurm` and `make test-condor` start one and run these."""

import os
import subprocess
import time

import h5py
import numpy as np

SLURM = "SLURM_CONF" in os.environ
SCHEDULER = "slurm" if SLURM else "condor"
NAMES = ["plain", "two words", "it's $(touch x) `touch x` %j", "=1+1; a&b"]
OUTDIR = "out %j $HOME `touch x` 'dir'"
CHEAP = ("--sampling-seed", 5)
RESOURCES = ("--request-memory", 1.5, "--request-disk", 0.01, "--accounting", "group.test")


def ask(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return value


def wait_for_the_queue():
    listing = ("squeue", "--noheader") if SLURM else ("condor_q", "-af", "ClusterId")
    wait_for(lambda: not ask(*listing))


def first_running_job():
    if SLURM:
        return ask("squeue", "--noheader", "--states=RUNNING", "--format=%i %m").split()[:2]
    running = "JobStatus == 2 && JobUniverse == 5"
    return ask("condor_q", "-const", running, "-af:j", "RequestMemory", "AcctGroup").split()[:3]


def assert_same_samples(first, second):
    with h5py.File(first) as one, h5py.File(second) as other:
        for name, column in one["posterior"].items():
            np.testing.assert_array_equal(column, other["posterior"][name])


def test_a_campaign_survives_an_eviction_with_the_same_samples(chorus, narrow, truth, tmp_path):
    rows = truth | {"name": NAMES, "mass_1": [50, 52, 54, 56]}
    (tmp_path / "points.tsv").write_text(chorus.tsv(rows))
    campaign = "campaign", narrow, "points.tsv", *CHEAP, "--gaussian-noise", "--zero-noise=False"
    chorus(*campaign, "--outdir", "local", timeout=900)
    chorus(*campaign, "--outdir", OUTDIR, "--scheduler", SCHEDULER, *RESOURCES)

    def logs():
        return [path.read_text() for path in (tmp_path / OUTDIR).glob("*/log.txt")]

    wait_for(lambda: any("round  1" in log for log in logs()))
    job, *resources = wait_for(first_running_job)
    assert resources == (["1.50G"] if SLURM else ["1536", "group.test"])
    ask(*(("scontrol", "requeue") if SLURM else ("condor_vacate_job", "-fast")), job)
    wait_for_the_queue()

    if SLURM:
        assert any("REQUEUE" in p.read_text() for p in (tmp_path / OUTDIR).glob("jobs/*/*.out"))
    else:
        assert "2" in ask("condor_history", job, "-af", "NumJobStarts")
    for name in NAMES:
        assert_same_samples(
            *(tmp_path / o / name / f"{name}_result.hdf5" for o in ("local", OUTDIR))
        )
    scores = [(tmp_path / outdir / "scores.tsv").read_text() for outdir in ("local", OUTDIR)]
    assert scores[0] == scores[1]
    assert not list(tmp_path.rglob("x"))


def test_the_collection_runs_after_a_failed_row(chorus, narrow, truth, tmp_path):
    (tmp_path / "points.tsv").write_text(chorus.tsv(truth | {"a_1": [0.6, 2]}))
    chorus("campaign", narrow, "points.tsv", "--scheduler", SCHEDULER, *RESOURCES)
    wait_for_the_queue()
    assert "1 of 2 rows have no results" in (tmp_path / "outdir" / "log.txt").read_text()


def test_a_run(chorus, narrow, tmp_path):
    chorus("run", narrow, *CHEAP, "--outdir", "local", timeout=900)
    two_cores = "--request-cpus", 2, *RESOURCES
    chorus("run", narrow, *CHEAP, "--outdir", OUTDIR, "--scheduler", SCHEDULER, *two_cores)
    wait_for_the_queue()
    assert_same_samples(*(tmp_path / o / "simulation_result.hdf5" for o in ("local", OUTDIR)))


def test_mismatches(chorus, truth, tmp_path):
    (tmp_path / "points.tsv").write_text(chorus.tsv(truth | {"mass_1": [50, 60, 70]}))
    (tmp_path / "resources.ini").write_text("request-disk = 0.01\n")
    mismatch = "mismatch", "points.tsv", "--model", "IMRPhenomXPHM", "--reference", "IMRPhenomTPHM"
    submitted = "--scheduler", SCHEDULER, "--jobs", 2, "--resources", "resources.ini"
    chorus(*mismatch, *submitted, "--outdir", OUTDIR)
    wait_for_the_queue()
    assert "holds 3 of the 3 rows" in (tmp_path / OUTDIR / "log.txt").read_text()
    assert (tmp_path / OUTDIR / "mismatch.tsv").read_text() == chorus(*mismatch).stdout
