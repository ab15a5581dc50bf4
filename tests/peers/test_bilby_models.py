"""`waveform` gives what bilby's lal_binary_black_hole gives, with nothing optimised."""

import bilby
import numpy as np
import pytest

DURATION, RATE = 4, 4096
SOURCE = "mass_1 mass_2 luminosity_distance a_1 tilt_1 phi_12 a_2 tilt_2 phi_jl theta_jn phase"
ALIGNED = {"tilt_1": 0, "tilt_2": np.pi}
SPIN_TAYLOR = {"PhenomXPrecVersion": 320, "PhenomXPFinalSpinMod": 4}
ROUNDING = 1e-6  # harmonics are stored in single precision
MULTIBANDING = 2e-3  # LAL's own interpolation, which the fast models leave out


@pytest.mark.parametrize(
    ("model", "spins", "arguments", "tolerance"),
    [
        ("IMRPhenomPv2", {}, {}, ROUNDING),
        ("IMRPhenomHM", ALIGNED, {}, ROUNDING),
        ("SEOBNRv4_opt", ALIGNED, {}, ROUNDING),
        ("SpinTaylorT4", {}, {}, ROUNDING),
        ("IMRPhenomXPHM", {}, {"PhenomXPrecVersion": 104}, ROUNDING),
        ("IMRPhenomXPHM", {}, {}, MULTIBANDING),
        ("IMRPhenomXPHM", {}, SPIN_TAYLOR, MULTIBANDING),
        ("IMRPhenomXO4a", {}, {}, MULTIBANDING),
        ("IMRPhenomXHM", ALIGNED, {}, MULTIBANDING),
    ],
)
def test_waveform(chorus, simulation, truth, model, spins, arguments, tolerance):
    point = truth | spins
    words = ["--waveform-approximant", model, "--waveform-arguments-dict", arguments]
    ours = chorus.table(
        "waveform", simulation, "-", "--sampling-frequency", RATE, *words, points=point
    )
    expected = bilby.gw.source.lal_binary_black_hole(
        bilby.core.utils.create_frequency_series(RATE, DURATION),
        **{name: point[name] for name in SOURCE.split()},
        waveform_approximant=model,
        reference_frequency=20,
        minimum_frequency=20,
        **arguments,
    )
    for name, strain in expected.items():
        difference = ours[f"{name}_real"] + 1j * ours[f"{name}_imag"] - strain
        assert np.linalg.norm(difference) < tolerance * np.linalg.norm(strain)
