"""The files and the summary of a run, on a prior so narrow that sampling takes little time."""

import json

import h5py
import numpy as np
import pytest

MODELS = ["IMRPhenomXPHMST", "IMRPhenomTPHM"]
KNOWN = "a_1 a_2 tilt_1 tilt_2 phi_12 phi_jl theta_jn ra dec psi"
COLUMNS = """mass_1 mass_2 a_1 a_2 tilt_1 tilt_2 phi_12 phi_jl theta_jn phase psi ra dec
    luminosity_distance geocent_time log_likelihood log_prior waveform_approximant total_mass
    chirp_mass mass_ratio chi_eff chi_p chi_perp chi_par iota spin_1x spin_2z redshift mass_1_source
    H1_optimal_snr L1_matched_filter_snr network_optimal_snr network_matched_filter_snr"""


@pytest.fixture
def run(chorus, simulation, truth):
    """Runs with only the total mass, the distance, the time and the phase unknown."""

    def with_options(*options, command="run", heaviest=90, **settings):
        prior = ", ".join(f"{name}: {truth[name]}" for name in KNOWN.split())
        prior = f"{{{prior}, mass_ratio: 0.6, total_mass: Uniform(65, {heaviest})}}"
        usual = ["--effective-samples", 200, "--sampling-seed", 1, "--threads", 1]
        return chorus(
            *[command, simulation, *usual, "--outdir", "out", "--prior-dict", prior, *options],
            **settings,
        )

    return with_options


@pytest.mark.slow
def test_every_file_holds_every_column_and_field(run, chorus, tmp_path, truth):
    finished = run("--waveform-approximant", ",".join(MODELS))
    assert "default prior stands in for phase, luminosity_distance" in finished.stderr
    summary = finished.stdout
    parts = ["", "_evidence", "_equal", *(f"_{model}" for model in MODELS)]
    paths = [tmp_path / "out" / f"simulation{part}_result.hdf5" for part in parts]
    assert sorted((tmp_path / "out").iterdir()) == sorted(paths)
    for path in paths:
        assert path.name in summary
        with h5py.File(path) as result:
            assert set(COLUMNS.split()) <= set(result["posterior"])
            assert len(result["posterior/mass_1"]) >= 200
            assert np.isfinite(result["posterior/log_prior"]).all()
            assert result["meta_data/chorus/converged"][()]
            assert result["meta_data/chorus/seed"][()] == 1
            assert result["injection_parameters/mass_2"][()] == truth["mass_2"]
            assert json.loads(result["priors"][()])["total_mass"]["kwargs"]["maximum"] == 90
    with h5py.File(paths[0]) as answer:
        lower, median, upper = np.quantile(answer["posterior/total_mass"], [0.05, 0.5, 0.95])
        direct = answer["log_bayes_factor"][()]
    words = next(line for line in summary.splitlines() if line.startswith("total_mass")).split()
    shown = [float(words[i]) for i in (1, 2, 4, 5)]
    assert shown == pytest.approx([median, lower, upper, 80], abs=0.06)
    assert "mean prior weight" in summary
    assert "outside the domain" in summary
    assert "total_mass, 90" not in summary

    chorus("combine", *paths[3:], "--method", "nr", "--output", "again.hdf5")
    with h5py.File(tmp_path / "again.hdf5") as again:
        assert again["log_bayes_factor"][()] == pytest.approx(direct, abs=0.05)
    assert chorus.table("score", "again.hdf5", "--parameters", "total_mass")["score"] > 0.7


@pytest.mark.slow
def test_only_the_same_analysis_replaces_a_result(run, tmp_path):
    path = tmp_path / "out" / "simulation_result.json"
    as_json = ["--result-format", "json"]
    run(*as_json)
    assert set(COLUMNS.split()) <= set(json.loads(path.read_text())["posterior"]["content"])
    run(*as_json, "--sampling-seed", 2)
    before = path.read_bytes()
    assert "overwrite-outdir" in run(*as_json, heaviest=79, status=2).stderr
    assert path.read_bytes() == before

    summary = run(*as_json, "--overwrite-outdir", "True", heaviest=79).stdout
    assert path.read_bytes() != before
    assert "presses on an edge of the prior: the maximum of total_mass, 79." in summary


def test_an_outdir_that_cannot_be_written_is_found_first(run, tmp_path):
    (tmp_path / "out").write_text("a file")
    assert run(status=2).stderr.startswith("chorus: outdir: cannot write in out")


@pytest.mark.slow
def test_imrct_runs_both_parts(run, chorus, tmp_path):
    assert "not inside the band" in run("--cutoff", "60,5", command="imrct", status=2).stderr
    assert not any((tmp_path / "out").iterdir())

    output = run("--cutoff", "kerr", command="imrct").stdout
    row = dict(zip(*map(str.split, output.splitlines()), strict=True))
    assert float(row["cutoff_hz"]) == pytest.approx(135, abs=10)
    assert float(row["ringdown_snr"]) < 6 < float(row["inspiral_snr"])
    assert row["consistent"] == "undecided"

    parts = [f"out/simulation_kerr_{part}_result.hdf5" for part in ("inspiral", "ringdown")]
    again = chorus.table("imrct", "--inspiral", parts[0], "--ringdown", parts[1])
    assert again["d2d"] == float(row["d2d"])
    assert "ends at" in chorus.refusal("imrct", "--inspiral", parts[1], "--ringdown", parts[0])
    assert "different data" in chorus.refusal(
        "combine", *parts, "--method", "equal", "--output", "both.hdf5"
    )
