"""`chorus mismatch` against a search that calls LAL for every template."""

import itertools

import lal
import lalsimulation
import numpy as np
import pytest
from scipy.ndimage import maximum_filter
from scipy.optimize import minimize

STEP_HZ, LOWEST_HZ, HIGHEST_HZ = 0.25, 20, 600
FREQUENCIES = np.arange(LOWEST_HZ, HIGHEST_HZ, STEP_HZ)
PSD = np.array([lalsimulation.SimNoisePSDaLIGOZeroDetHighPower(f) for f in FREQUENCIES])
WIDTHS = np.where(FREQUENCIES == LOWEST_HZ, 0.5, 1)  # the trapezoid rule
TIMES = np.arange(-0.012, 0.012, 0.0002)
SHIFTS = np.exp(2j * np.pi * np.outer(TIMES, FREQUENCIES))


def whitened(model, point, iota, phi_ref, turn=0.0):
    """h+ and hx, as rows of real and imaginary parts."""
    spins = []
    for body, azimuth in ((1, turn), (2, turn + point["phi_12"])):
        size, tilt = point[f"a_{body}"], point[f"tilt_{body}"]
        across = 0.0 if tilt == np.pi else size * np.sin(tilt)
        spins += [across * np.cos(azimuth), across * np.sin(azimuth), size * np.cos(tilt)]
    masses = point["mass_1"] * lal.MSUN_SI, point["mass_2"] * lal.MSUN_SI
    place = 1e9 * lal.PC_SI, iota, phi_ref, 0, 0, 0
    approximant = getattr(lalsimulation, model.removesuffix("ST"))
    arguments = lal.CreateDict()
    if model.endswith("ST"):
        lalsimulation.SimInspiralWaveformParamsInsertPhenomXPrecVersion(arguments, 320)
        lalsimulation.SimInspiralWaveformParamsInsertPhenomXPFinalSpinMod(arguments, 2)
    in_frequency = lalsimulation.SimInspiralImplementedFDApproximants(approximant)
    call = (
        lalsimulation.SimInspiralChooseFDWaveform if in_frequency else lalsimulation.SimInspiralFD
    )
    band = STEP_HZ, LOWEST_HZ, 1024 if in_frequency else 16384, 20
    pair = call(*masses, *spins, *place, *band, arguments, approximant)
    strain = np.array([h.data.data[np.rint(FREQUENCIES / STEP_HZ).astype(int)] for h in pair])
    delay = np.exp(-2j * np.pi * FREQUENCIES * float(pair[0].epoch))
    return np.ascontiguousarray(strain * delay * np.sqrt(WIDTHS / PSD)).view(float)


def orthonormal(rows):
    return np.linalg.qr(rows.T)[0].T


def shifted(signal):
    return (SHIFTS * (signal / np.linalg.norm(signal)).view(complex)).view(float)


def top(series):
    """Of the parabola through the highest sample and its neighbours."""
    peak = np.clip(np.argmax(series), 1, len(series) - 2)
    before, at, after = series[peak - 1 : peak + 2]
    bend = 2 * at - before - after
    return at + (after - before) ** 2 / (8 * bend) if at >= max(before, after) else series.max()


def averaged_mismatch(model, reference, point, starts=3):
    """Equation 3 of arXiv:2409.19404: a scan of both angles, then simplexes from its best peaks."""
    angles = np.array(list(itertools.product(np.arange(20) * np.pi / 10, repeat=2)))
    values = []
    for iota in np.linspace(0, np.pi, 7):

        def template(angle, iota=iota):
            return orthonormal(whitened(model, point, iota, *angle))

        bank = np.concatenate([template(angle) for angle in angles]).astype(np.float32)
        for phase in np.arange(6) * np.pi / 3:
            plus, cross = whitened(reference, point, iota, phase)
            for kappa in np.linspace(0, np.pi / 2, 7):
                signal = shifted(np.cos(kappa) * plus + np.sin(kappa) * cross)
                overlaps = bank @ signal.T.astype(np.float32)
                scan = np.hypot(overlaps[::2], overlaps[1::2]).max(axis=1).reshape(20, 20)
                peaks = np.flatnonzero(scan == maximum_filter(scan, 3, mode="wrap"))
                best = peaks[np.argsort(-scan.flat[peaks])[:starts]]

                def mismatch(angle, signal=signal, template=template):
                    return 1 - top(np.hypot(*(template(angle) @ signal.T)))

                values.append(min(descend(mismatch, start) for start in angles[best]))
    return np.mean(values), np.std(values)


def descend(function, start):
    simplex = start + np.array([[0, 0], [0.15, 0], [0, 0.3]])
    options = {"initial_simplex": simplex, "xatol": 0.05, "fatol": 1e-5}
    return minimize(function, start, method="Nelder-Mead", options=options).fun


def chorus_mismatch(chorus, model, reference, point, *words):
    np.savetxt(chorus.folder / "psd.txt", np.column_stack([FREQUENCIES, PSD]))
    words = "--model", model, "--reference", reference, "--psd", "psd.txt", *words
    return chorus.table("mismatch", "-", *words, points=point)[0]


def test_the_average_is_that_of_a_brute_force_search(chorus):
    point = dict(mass_1=70, mass_2=25, a_1=0.7, a_2=0.4, tilt_1=1.2, tilt_2=2.1, phi_12=1.0)
    row = chorus_mismatch(chorus, "IMRPhenomXP", "IMRPhenomXPHM", point)
    mean, deviation = averaged_mismatch("IMRPhenomXP", "IMRPhenomXPHM", point, starts=1)
    assert row["mismatch"] == pytest.approx(mean, rel=0.02)
    assert row["mismatch_std"] == pytest.approx(deviation, rel=0.05)


@pytest.mark.parametrize("iota", [0.3, 1.4])
def test_the_aligned_mismatch_is_that_of_a_scan_of_the_phase(chorus, iota):
    point = dict(mass_1=72, mass_2=18, a_1=0.6, a_2=0.5, tilt_1=0, tilt_2=np.pi, phi_12=0)
    viewed = point | {"theta_jn": iota, "phase": 0.8}
    row = chorus_mismatch(chorus, "IMRPhenomXHM", "IMRPhenomTHM", viewed, "--aligned")
    signal = shifted(whitened("IMRPhenomTHM", point, iota, 0.8)[0])

    def mismatch(phase):
        plus = whitened("IMRPhenomXHM", point, iota, phase)[0]
        return 1 - top(signal @ plus / np.linalg.norm(plus))

    least = min(map(mismatch, np.linspace(0, 2 * np.pi, 1500)))
    assert row["mismatch"] == pytest.approx(least, rel=0.01)
