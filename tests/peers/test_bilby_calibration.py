"""Calibration means what it does in bilby_pipe, in `loglike` and in a result."""

import bilby
import numpy as np
import pytest
from bilby_pipe.data_generation import DataGenerationInput, create_generation_parser
from bilby_pipe.main import parse_args
from pesummary.io import read
from test_bilby_data import MAX_RMS, read_columns, rows

pytestmark = pytest.mark.filterwarnings("ignore")

ENVELOPES = {d: f"../data/calibration/GW150914_{d}_CalEnv.txt" for d in ["H1", "L1"]}
MODEL = ["--calibration-model", "CubicSpline"]


def bilby_job(folder, config, *words):
    """The job and its likelihood. Every channel here is in a local file."""
    typed = [str(word) for word in [config, "--outdir", folder, "--idx", 0, *words]]
    job = DataGenerationInput(*parse_args(typed, create_generation_parser()))
    return job, bilby.gw.GravitationalWaveTransient(job.interferometers, job.waveform_generator)


def brute_force(job, points, count):
    """ln of the likelihood's mean over bilby's prior, a detector at a time."""
    bilby.core.utils.random.seed(1)
    draws = rows(job.calibration_prior.sample(count))
    exact = dict.fromkeys(job.calibration_prior, 0.0)
    total = np.zeros(len(points))
    for ifo in job.interferometers:
        band = ifo.frequency_mask
        weights = 4 / ifo.duration / ifo.power_spectral_density_array[band]
        signals = np.array(
            [
                ifo.get_detector_response(
                    job.waveform_generator.frequency_domain_strain(point), point | exact
                )[band]
                for point in points
            ]
        )
        products = (weights * signals * ifo.frequency_domain_strain[band].conj()).T
        powers = (weights * abs(signals) ** 2).T
        values = []
        for draw in draws:
            curve = ifo.calibration_model.get_calibration_factor(ifo.frequency_array[band], **draw)
            values.append((curve @ products).real - abs(curve) ** 2 @ powers / 2)
        total += np.logaddexp.reduce(values) - np.log(count)
    return total


def test_gw150914_against_an_average_over_the_prior(chorus, shared, truth, monkeypatch):
    cases = shared / "cases"
    monkeypatch.chdir(cases)
    points = read_columns(cases / "reference" / "gw150914_IMRPhenomXPHM.tsv", truth, 20)
    words = [*MODEL, "--spline-calibration-envelope-dict", ENVELOPES]
    job, _ = bilby_job(chorus.folder, "gw150914.ini", *words)
    found = chorus.table("loglike", "gw150914.ini", "-", *words, points=points, cwd=cases)
    expected = brute_force(job, rows(points), 4000)
    np.testing.assert_allclose(found["log_likelihood"], expected, atol=0.1, rtol=0)


def write_envelope(path):
    frequency = np.geomspace(10, 1000, 40)
    size, angle = 1.03 + 0.04 * np.sin(np.log(frequency)), 0.05 * np.cos(2 * np.log(frequency))
    width = 0.02 + frequency / 2e4
    bounds = [size - width, angle - 2 * width, size + 2 * width, angle + width]
    np.savetxt(path, np.transpose([frequency, size, angle, *bounds]))


def test_a_result_holds_bilbys_parameters(chorus, simulation, truth, tmp_path):
    text = simulation.read_text().replace("UniformIn", "bilby.gw.prior.UniformIn")
    simulation.write_text(text.replace("()", "(boundary=None)"))  # as bilby's stricter parser needs
    envelope = tmp_path / "envelope.txt"
    write_envelope(envelope)
    words = [
        *MODEL,
        *["--detectors", "H1", "--detectors", "L1", "--detectors", "V1"],
        *["--minimum-frequency", "{H1: 20, L1: 24, V1: 30}", "--spline-calibration-nodes", 7],
        *["--spline-calibration-envelope-dict", f"{{H1: {envelope}, V1: {envelope}}}"],
        *["--spline-calibration-amplitude-uncertainty-dict", "{L1: 0.1}"],
        *["--spline-calibration-phase-uncertainty-dict", "{L1: 0.08}"],
    ]
    chorus("run", simulation, *words, "--effective-samples", 200, "--sampling-seed", 1)
    path = tmp_path / "outdir" / "simulation_result.hdf5"
    result = bilby.read_in_result(path)
    job, likelihood = bilby_job(tmp_path / "bilby", simulation, *words)

    for name, prior in job.calibration_prior.items():
        assert type(result.priors[name]) is type(prior)
        np.testing.assert_allclose(
            result.priors[name].rescale(np.array([0.2, 0.9])),
            prior.rescale(np.array([0.2, 0.9])),
            atol=1e-9,
        )
    samples = result.posterior[:40]
    points = rows(samples[[*truth, *job.calibration_prior]])
    expected = [likelihood.log_likelihood_ratio(point) for point in points]
    assert np.sqrt(np.mean((samples["log_likelihood"] - expected) ** 2)) < MAX_RMS
    searched = {name: samples[name].to_numpy() for name in result.search_parameter_keys}
    assert "recalib_V1_phase_6" in searched
    np.testing.assert_allclose(
        samples["log_prior"], job.priors.ln_prob(searched, axis=0), atol=1e-3
    )
    assert "recalib_L1_amplitude_0" in read(str(path), disable_prior=True).samples_dict
