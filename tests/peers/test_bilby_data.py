"""The same configuration gives bilby_pipe's data, noise and likelihood, and PESummary's SNRs."""

import logging
import re

import bilby
import numpy as np
import pandas as pd
import pytest
from bilby_pipe.data_generation import DataGenerationInput, create_generation_parser
from bilby_pipe.main import parse_args
from bilby_pipe.parser import create_parser

logging.disable(logging.WARNING)
pytestmark = pytest.mark.filterwarnings("ignore")

FRAMES = {d: f"../data/strain/{d[0]}-{d}_LOSC_4_V2-1126259446-32.gwf" for d in ["H1", "L1"]}
FOUR_DETECTORS = [word for name in ["V1", "H1", "K1", "L1"] for word in ["--detectors", name]]
MAX_RMS = 0.05  # in ln L


def bilby_likelihood(folder, config, *words):
    """Every channel here is in a local file, and the check of data quality is off by default."""
    typed = [str(word) for word in [config, "--outdir", folder, "--idx", 0, *words]]
    job = DataGenerationInput(*parse_args(typed, create_generation_parser()))
    return bilby.gw.GravitationalWaveTransient(job.interferometers, job.waveform_generator)


def rows(points):
    return pd.DataFrame(points).to_dict("records")


def rms_difference(chorus, points, config, *words, cwd=None):
    likelihood = bilby_likelihood(chorus.folder, config, *words)
    expected = [likelihood.log_likelihood_ratio(point) for point in rows(points)]
    found = chorus.table("loglike", config, "-", *words, points=points, cwd=cwd)["log_likelihood"]
    return np.sqrt(np.mean((found - expected) ** 2))


def read_columns(path, names, count=None):
    table = pd.read_csv(path, sep="\t", comment="#", float_precision="round_trip", nrows=count)
    return {name: table[name].to_numpy() for name in names}


@pytest.fixture
def cases(shared, monkeypatch):
    monkeypatch.chdir(shared / "cases")
    return shared / "cases"


@pytest.fixture
def posterior(cases, truth):
    return read_columns(cases / "reference" / "gw150914_IMRPhenomXPHM.tsv", truth, 30)


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--data-dict", FRAMES, "--data-format", "gwf"],
        ["--psd-dict", "None", "--psd-length", 3],
        ["--psd-dict", "None", "--psd-length", 3, "--psd-method", "welch", "--psd-start-time", 4.5],
        ["--sampling-frequency", 2048, "--resampling-method", "gwpy"],
    ],
)
def test_gw150914(chorus, cases, posterior, words):
    assert rms_difference(chorus, posterior, "gw150914.ini", *words, cwd=cases) < MAX_RMS


def test_gw170814_is_resampled(chorus, cases, posterior):
    posterior["geocent_time"] = posterior["geocent_time"] + (1186741861.53 - 1126259462.41)
    assert rms_difference(chorus, posterior, "gw170814.ini", cwd=cases) < MAX_RMS


def test_an_injection_into_real_data(chorus, cases, posterior):
    words = ["gw150914.ini", "--injection-dict", rows(posterior)[0]]
    assert rms_difference(chorus, posterior, *words, cwd=cases) < MAX_RMS


@pytest.mark.parametrize("noise", ["zero-noise", "gaussian-noise"])
def test_a_simulation_in_four_detectors(chorus, simulation, truth, noise):
    """With a model that is LAL's own on both sides, so that only the detectors can differ."""
    one_line = simulation.read_text().replace("\n  ", " ").replace("XPHM", "Pv2")
    simulation.write_text(one_line.replace("zero-noise", noise).replace("detectors = [H1, L1]", ""))
    points = truth | {"psi": np.linspace(0, 1, 8), "luminosity_distance": 800}
    words = [simulation, *FOUR_DETECTORS, "--generation-seed", 2**40 + 1, "--prior-dict", "None"]
    assert rms_difference(chorus, points, *words) < MAX_RMS


def test_waveforms_are_those_of_the_source_model(chorus, cases, posterior):
    points = {name: values[:3] for name, values in posterior.items()}
    words = ["gw150914.ini", "--waveform-approximant", "IMRPhenomPv2"]
    generator = bilby_likelihood(chorus.folder, *words).waveform_generator
    table = chorus.table("waveform", *words, "-", points=points, cwd=cases).reshape(3, -1)
    for found, point in zip(table, rows(points), strict=True):
        assert (found["frequency"] == generator.frequency_array).all()
        for name, strain in generator.frequency_domain_strain(point).items():
            ours = found[f"{name}_real"] + 1j * found[f"{name}_imag"]
            np.testing.assert_allclose(ours, strain, rtol=1e-6)


def test_every_key_of_bilby_pipe_is_classed_and_has_its_default(chorus, simulation):
    listed = chorus("keys").stdout.split("## In `waveform")[0]
    first_cells = (line.split("|")[1] for line in listed.splitlines() if line.startswith("| `"))
    classed = [name for cell in first_cells for name in re.findall("`(.*?)`", cell)]
    defaults = dict(re.findall(r"^\| `([\w-]+)` \| `(.*?)` \|", listed, re.MULTILINE))
    del defaults["request-cpus"]  # unset, it means every core
    assert len(set(classed)) == len(classed)
    words = []
    for action in create_parser()._actions:
        name = action.dest.replace("_", "-")
        if name in ["help", "version", "ini"]:
            continue
        assert name in classed
        if name in defaults:
            assert defaults[name] in [str(action.default), str(action.default).removesuffix(".0")]
        if f"{name} =" not in simulation.read_text():
            words.append(f"--{name}={action.default}")
    chorus("check", simulation, *words)


def pesummary_precession_snr(points, detectors):
    from pesummary.gw.conversions import opening_angle, precessing_snr, psi_J
    from pycbc.types import FrequencySeries

    def columns(names):
        return [points[name] for name in names.split()]

    reference = np.full_like(points["phase"], 20)
    spins = columns("mass_1 mass_2 phi_jl tilt_1 tilt_2 phi_12 a_1 a_2")
    beta = opening_angle(*spins, reference, points["phase"])
    psds = {
        each.name: FrequencySeries(
            np.where(each.frequency_mask, each.power_spectral_density_array, np.inf)[:8193], 1 / 8
        )
        for each in detectors
    }
    return precessing_snr(
        *columns("mass_1 mass_2"),
        beta,
        psi_J(*columns("psi theta_jn phi_jl"), beta),
        *columns("a_1 a_2 tilt_1 tilt_2 phi_12 theta_jn ra dec geocent_time"),
        *columns("phi_jl luminosity_distance phase"),
        f_low=20.0,
        f_ref=20.0,
        f_final=1024.0,
        df=1 / 8,
        psd=psds,
        debug=False,
    )


@pytest.mark.parametrize("command", ["snr", "place"])
def test_snrs_of_the_injection_campaign(chorus, cases, truth, command):
    pytest.importorskip("pycbc")
    table = chorus.table(command, "medium.ini", "injections.tsv", cwd=cases)
    points = read_columns("injections.tsv", truth)
    if command == "place":
        points = {name: table[name].astype(float) for name in truth}
    likelihood = bilby_likelihood(chorus.folder, "medium.ini")
    network = []
    for point in rows(points):
        signal = likelihood.waveform_generator.frequency_domain_strain(point)
        responses = (
            (d, d.get_detector_response(signal, point)) for d in likelihood.interferometers
        )
        network.append(np.sqrt(sum(d.optimal_snr_squared(h).real for d, h in responses)))
    precession = pesummary_precession_snr(points, likelihood.interferometers)
    assert table["network_snr"] == pytest.approx(network, rel=1e-3)
    assert table["precession_snr"] == pytest.approx(precession, rel=0.02)
    if command == "place":
        assert network == pytest.approx([40] * 35, rel=0.01)
        assert precession == pytest.approx([10] * 35, rel=0.01)
