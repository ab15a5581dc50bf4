"""New content under an old file name makes another analysis: of runs, campaigns and journals."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
import strain_files
from simulation_files import write_simulation

PUBLISHED_FITS = Path(__file__).parents[2] / "src" / "accuracy" / "published_fits.json"
NR_POINT = dict(total_mass=80, iota=1.1, phase=0.7, psi=0.4, ra=1.3, dec=-0.6)


def write_strain(change):
    strain = strain_files.STRAIN.copy()
    strain[22 * strain_files.RATE] += 1e-26 * change
    strain_files.write_gwosc("strain.hdf5", strain)


def write_noise(change):
    np.savetxt("psd.txt", [[0, 1e-46], [512, 1e-46], [1024, (1 + change) * 1e-46]])


def write_envelope(change):
    row = [1, 0, 0.98, -0.02, 1.02 + 0.01 * change, 0.02]
    np.savetxt("envelope.txt", [[frequency, *row] for frequency in (10, 50, 200, 1000)])


def write_fit(change):
    fits = json.loads(PUBLISHED_FITS.read_text())
    fits["models"]["IMRPhenomTPHM"]["coefficients"][0] += change
    Path("fit.json").write_text(json.dumps(fits))


def write_reference(change):
    write_simulation("simulation.h5")
    with h5py.File("simulation.h5", "r+") as file:
        file["phase_l4_m4/Y"][-1] += change


WRITERS = [write_strain, write_noise, write_envelope, write_fit, write_reference]


@pytest.mark.slow
def test_results_are_not_taken_for_those_of_changed_files(chorus, narrow, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with strain_files.real_data(narrow).open("a") as file:
        file.write(
            "model-prior = fit.json\nsampling-seed = 1\ncalibration-model = CubicSpline\n"
            "spline-calibration-envelope-dict = {H1: envelope.txt}\n"
            "injection-waveform-approximant = NR_hdf5\nnumerical-relativity-file = simulation.h5\n"
        )
    for write in WRITERS:
        write(0)
    Path("points.tsv").write_text(chorus.tsv(NR_POINT | {"luminosity_distance": 2500}))
    campaign = "campaign", narrow, "points.tsv"
    chorus(*campaign, status=(0, 3))
    for write in WRITERS:
        write(1)
        assert "other files" in chorus.refusal(*campaign), write
        assert "different analysis" in chorus.refusal("run", "outdir/row_000/config.ini"), write
        write(0)

    Path("psd.txt").write_text("# saved again\r\n0,1e-46\r\n512,1e-46\r\n1024,1e-46\r\n")
    assert "0 of 1 rows are still" in chorus(*campaign, "--plan-only").stderr
    write_fit(1)
    again = chorus(*campaign, "--plan-only", "--overwrite-outdir", "True")
    assert "1 of 1 rows are still" in again.stderr


def test_a_result_is_not_replaced_by_that_of_another_injection(chorus, narrow, truth, tmp_path):
    words = "run", narrow, "--injection-dict", "None", "--injection-file", "signal.tsv"
    (tmp_path / "signal.tsv").write_text(chorus.tsv(truth))
    chorus(*words, status=(0, 3))
    later = truth | {"geocent_time": truth["geocent_time"] + 1e-3}  # with the very same SNR
    (tmp_path / "signal.tsv").write_text(chorus.tsv(later))
    assert "different analysis" in chorus.refusal(*words)


def test_a_journal_does_not_serve_a_changed_simulation(chorus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = "mismatch", "-", "--model", "IMRPhenomTPHM", "--reference", "simulation.h5"
    for change, held in [(0, 0), (0, 1), (1, 0)]:
        write_reference(change)
        done = chorus(*words, "--resume", "journal", "--threads", 1, stdin="total_mass\n100\n")
        assert f"holds {held} of the 1 rows" in done.stderr
