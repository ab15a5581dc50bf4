"""SEOBNRv5PHM's settings mean what they mean to bilby and pyseobnr."""

import logging

import bilby
import numpy as np
import pytest

logging.disable(logging.WARNING)
pytestmark = pytest.mark.filterwarnings("ignore")

POINT = {"mass_1": 40.0, "mass_2": 14.0, "a_1": 0.7, "a_2": 0.4, "tilt_1": 1.2, "tilt_2": 2.0}
POINT |= {"phi_12": 1.0, "phi_jl": 2.0, "theta_jn": 1.1, "phase": 0.7, "luminosity_distance": 500.0}
FREQUENCY = np.arange(4 * 2048 + 1) / 4
NOISE = bilby.gw.detector.PowerSpectralDensity(asd_file="aLIGO_O4_high_asd.txt")
WEIGHT = 1 / NOISE.power_spectral_density_interpolated(FREQUENCY)
MAX_DIFFERENCE = 2e-4  # half its square, with nothing optimised

CASES = {
    "defaults": ({}, {}),
    "later reference": ({"reference_frequency": 50.0}, {}),
    "reference below the band": ({"reference_frequency": 10.0}, {}),
    "lower start, longer than the segment": ({"minimum_frequency": 11.0}, {}),
    "unchecked ringdown": ({"lmax_nyquist": 1}, {}),
    "with (5,5)": ({"lmax": 5}, {}),
    "two modes": ({"mode_array": [[2, 2], [4, 4]]}, {}),
    "a mixed mode brings its partner": ({"mode_array": [[2, 2], [4, 3]]}, {}),
    "second body heavier": ({}, {"mass_1": 14.0, "mass_2": 40.0}),
    "nearly twins": ({}, {"mass_2": 39.999, "a_1": 0.0, "a_2": 0.0}),
}


@pytest.mark.parametrize(("arguments", "changes"), CASES.values(), ids=CASES)
def test_waveform_is_bilbys(chorus, simulation, arguments, changes):
    point = POINT | changes
    arguments = {"minimum_frequency": 20.0, "reference_frequency": 20.0} | arguments
    arguments["enable_antisymmetric_modes"] = False
    words = ["--waveform-approximant", "SEOBNRv5PHM", "--sampling-frequency", 4096]
    words += ["--waveform-arguments-dict", arguments]
    ours = chorus.table("waveform", simulation, "-", *words, points=point)
    theirs = bilby.gw.source.gwsignal_binary_black_hole(FREQUENCY, **point, **arguments)
    for name, strain in theirs.items():
        difference = ours[f"{name}_real"] + 1j * ours[f"{name}_imag"] - strain
        share = np.sum(WEIGHT * abs(difference) ** 2) / np.sum(WEIGHT * abs(strain) ** 2)
        assert share / 2 < MAX_DIFFERENCE


@pytest.mark.parametrize(
    "argument", ["enable_antisymmetric_modes: True", "dA_dict: {'2,2': 0.1}", "da6: 3"]
)
@pytest.mark.parametrize("model", ["SEOBNRv5PHM", "seobnrv5phm"])
def test_other_variants_are_refused_by_name(chorus, simulation, model, argument):
    words = [
        "--waveform-approximant",
        model,
        "--waveform-arguments-dict",
        f"{{{argument}}}",
    ]
    assert argument.split(":")[0] in chorus.refusal("check", simulation, *words)
