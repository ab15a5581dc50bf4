"""Other programs at the jobs of our commands.

A function that takes a table of points does any set-up, and returns the work to be timed. The
others are the work itself."""

import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import bilby
import numpy as np
import pandas as pd
import pycbc.filter
import pycbc.psd
from bilby_nr.match import match_from_pade_pade_interpolant
from bilby_pipe.data_generation import DataGenerationInput, create_generation_parser
from bilby_pipe.main import parse_args
from cases import THREE_MODELS
from pesummary.gw import conversions
from pesummary.gw.conversions import nrutils, tgr
from pesummary.utils.samples_dict import MultiAnalysisSamplesDict
from pesummary.utils.utils import jensen_shannon_divergence_from_samples
from pycbc.types import FrequencySeries

type Work = Callable[[], object]

SPIN_TAYLOR = {
    "PhenomXPrecVersion": 320,
    "PhenomXPFinalSpinMod": 2,
    "PhenomXHMReleaseVersion": 122022,
}
# bilby's source model and its arguments, for each of our models.
SOURCES: dict[str, tuple[Any, dict[str, object]]] = {
    "IMRPhenomXPHMST": (
        bilby.gw.source.lal_binary_black_hole,
        {"waveform_approximant": "IMRPhenomXPHM", **SPIN_TAYLOR},
    ),
    "SEOBNRv5PHM": (
        bilby.gw.source.gwsignal_binary_black_hole,
        {"waveform_approximant": "SEOBNRv5PHM", "enable_antisymmetric_modes": False},
    ),
}
SCORED = ["total_mass", "mass_ratio", "chi_eff", "chi_p"]
COMPARED = [*SCORED, "chirp_mass", "a_1", "tilt_1", "theta_jn", "luminosity_distance"]


def bilby_job(config: Path) -> DataGenerationInput:
    """The data, the noise curves and the priors. The strain must be simulated, or in files."""
    with tempfile.TemporaryDirectory() as outdir:
        words = [str(config), "--outdir", outdir, "--idx", "0"]
        settings, others = parse_args(words, create_generation_parser())
        settings.ignore_gwpy_data_quality_check = True  # it asks a server
        job = DataGenerationInput(settings, others)
        _ = job.priors
        return job


class ForgetfulGenerator(bilby.gw.WaveformGenerator):  # type: ignore[misc]
    """bilby's keeps its last waveform, which would make a repeated point free."""

    def frequency_domain_strain(self, parameters: dict[str, float]) -> Any:
        self._cache["parameters"] = None
        return super().frequency_domain_strain(parameters)


@cache
def likelihood(config: Path, model: str, source: Any = None) -> Any:
    """`source` takes the place of bilby's own source model."""
    job = bilby_job(config)
    generator = ForgetfulGenerator(
        duration=job.duration,
        sampling_frequency=job.sampling_frequency,
        start_time=job.interferometers.start_time,
        frequency_domain_source_model=source or SOURCES[model][0],
        waveform_arguments=job.get_default_waveform_arguments() | SOURCES[model][1],
    )
    return bilby.gw.GravitationalWaveTransient(job.interferometers, generator)


def at_each(points: pd.DataFrame, function: Callable[[Any], object]) -> Work:
    rows = points.to_dict("records")
    return lambda: [function(point) for point in rows]


def log_likelihoods(points: pd.DataFrame, config: Path, model: str, source: Any = None) -> Work:
    return at_each(points, likelihood(config, model, source).log_likelihood_ratio)


def waveforms(points: pd.DataFrame, config: Path, model: str) -> Work:
    return at_each(points, likelihood(config, model).waveform_generator.frequency_domain_strain)


def columns(points: Any, names: str) -> list[np.ndarray]:
    return [np.asarray(points[name]) for name in names.split()]


def snrs(points: pd.DataFrame, config: Path, model: str) -> Work:
    """The network's by bilby, and the precession SNR by PESummary."""
    theirs = likelihood(config, model)
    band = {"f_low": 20.0, "f_ref": 20.0, "f_final": 1024.0}
    step = 1 / theirs.interferometers.duration
    psds = {}
    for each in theirs.interferometers:
        psd = np.where(each.frequency_mask, each.power_spectral_density_array, np.inf)
        psds[each.name] = FrequencySeries(psd[each.frequency_array <= band["f_final"]], step)

    def network_snr(point: dict[str, float]) -> float:
        strain = theirs.waveform_generator.frequency_domain_strain(point)
        detectors = theirs.interferometers
        squares = [d.optimal_snr_squared(d.get_detector_response(strain, point)) for d in detectors]
        return float(np.sqrt(sum(squares).real))

    def precession_snrs() -> object:
        spins = columns(points, "mass_1 mass_2 phi_jl tilt_1 tilt_2 phi_12 a_1 a_2")
        reference = np.full(len(points), band["f_ref"])
        beta = conversions.opening_angle(*spins, reference, *columns(points, "phase"))
        return conversions.precessing_snr(
            *columns(points, "mass_1 mass_2"),
            beta,
            conversions.psi_J(*columns(points, "psi theta_jn phi_jl"), beta),
            *columns(points, "a_1 a_2 tilt_1 tilt_2 phi_12 theta_jn ra dec geocent_time"),
            *columns(points, "phi_jl luminosity_distance phase"),
            **band,
            df=step,
            psd=psds,
            debug=False,
        )

    network_snrs = at_each(points, network_snr)
    return lambda: (network_snrs(), precession_snrs())


def weights(points: pd.DataFrame) -> Work:
    names = "mass_1 mass_2 a_1 tilt_1 phi_12 a_2 tilt_2 phi_jl theta_jn phase"
    values = columns(points, names)
    return lambda: [match_from_pade_pade_interpolant(model, *values) for model in THREE_MODELS]


def aligned_mismatches(points: pd.DataFrame, model: str, reference: str) -> Work:
    """PyCBC optimises over an overall phase, which is less work than over the orbit's."""
    step, band = 1 / 4, {"minimum_frequency": 20.0, "reference_frequency": 20.0}
    frequencies = np.arange(0, 2048 + step, step)
    psd = pycbc.psd.aLIGOZeroDetHighPower(len(frequencies), step, band["minimum_frequency"])

    def match(point: dict[str, float]) -> object:
        source = partial(bilby.gw.source.lal_binary_black_hole, frequencies, **point, **band)
        pair = [
            FrequencySeries(source(waveform_approximant=name)["plus"], step)
            for name in (model, reference)
        ]
        return pycbc.filter.match(*pair, psd, 20.0, subsample_interpolation=True)

    return at_each(points.drop(columns=["ra", "dec", "psi", "geocent_time"]), match)


def posterior(path: Path) -> Any:
    """PESummary opens a bilby result through bilby, so this is the least that it takes."""
    if path.suffix == ".tsv":
        return pd.read_csv(path, sep="\t", float_precision="round_trip")
    return bilby.read_in_result(path).posterior


def score(path: Path) -> object:
    """No other program has the scores, so this reads the samples and finds their intervals."""
    return posterior(path)[SCORED].quantile([0.05, 0.95])


def compare(*paths: Path) -> object:
    both = [posterior(path) for path in paths]
    return [
        jensen_shannon_divergence_from_samples([each[name].to_numpy() for each in both], base=2)
        for name in COMPARED
    ]


def combine(*paths: Path, output: Path) -> object:
    """With equal weights."""
    tables = {path.stem: posterior(path).select_dtypes("number") for path in paths}
    samples = MultiAnalysisSamplesDict(
        {name: {key: table[key].to_numpy() for key in table} for name, table in tables.items()}
    )
    mixed = pd.DataFrame({key: np.asarray(value) for key, value in samples.combine().items()})
    return bilby.result.Result(posterior=mixed).save_to_file(str(output), overwrite=True)


def consistency(*paths: Path) -> object:
    remnants = []
    for samples in map(posterior, paths):
        masses = columns(samples, "mass_1 mass_2")
        remnants += [
            nrutils.bbh_final_mass_average(*masses, *columns(samples, "chi_1 chi_2")),
            nrutils.bbh_final_spin_average_precessing(
                *masses, *columns(samples, "a_1 a_2 tilt_1 tilt_2 phi_12")
            ),
        ]
    density = tgr.imrct_deviation_parameters_from_final_mass_final_spin(*remnants, vectorize=True)
    return density["final_mass_final_spin_deviations"].minimum_encompassing_contour_level(0, 0)
