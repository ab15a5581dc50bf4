"""Writes tests/unit/data/seobnr.ini: what pyseobnr finds at each stage of a few waveforms.

pyseobnr runs at its defaults but for two sources of its noise: the spins are interpolated between
finer steps, and the sampling rate is 16384 Hz.
"""

import logging
from pathlib import Path

import lal
import numpy as np
import pyseobnr
import quaternion
from pyseobnr.eob.dynamics import pn_evolution_opt
from pyseobnr.eob.dynamics.rhs_precessing import get_rhs_prec
from pyseobnr.eob.fits.EOB_fits import compute_QNM
from pyseobnr.eob.fits.fits_Hamiltonian import dSO
from pyseobnr.eob.fits.IV_fits import InputValueFits
from pyseobnr.eob.fits.MR_fits import MergerRingdownFits
from pyseobnr.generate_waveform import GenerateWaveform
from scipy.interpolate import CubicSpline

MODES = [(2, 2), (2, 1), (3, 3), (3, 2), (4, 4), (4, 3), (5, 5)]
DURATION_S, START_HZ = 8, 20.0
FREQUENCIES_HZ = np.array([20, 24, 30, 40, 60, 90, 140, 220])
VIEW = {"inclination": 1.1, "phi_ref": 0.7}
BINARY = ["mass1", "mass2", "spin1x", "spin1y", "spin1z", "spin2x", "spin2y", "spin2z", "f_ref"]
BINARIES = {
    "precessing": [36, 18, 0.5, -0.6, 0.1, -0.3, 0.7, 0.2, 20],
    "retrograde": [50, 6, 0.3, 0.2, -0.85, 0.1, -0.6, 0.5, 20],
    "aligned": [20, 12, 0, 0, 0.95, 0, 0, 0.9, 20],
    "equal masses": [30, 30, 0.4, 0.1, -0.5, -0.2, 0.6, 0.3, 35],
    "heavy, second body heavier": [40, 110, 0.2, 0.5, 0.4, -0.6, 0.1, 0.3, 20],
}


def pairs(values):
    return np.column_stack([np.real(values), np.imag(values)]).ravel()


def spins_at(model, frequency):
    """The projections on the normal and on L, the spins' product, and the normal."""
    spins = model.splines["everything"](frequency)
    return [*spins[:4], spins[4:7] @ spins[7:10], *spins[10:13]]


def slopes(model, frequency, state):
    """The energy, and Hamilton's equations with radiation reaction."""
    spins = model.splines["everything"](frequency)
    physical = model.eob_pars.p_params
    physical.chi1_v, physical.chi2_v = tuple(spins[4:7]), tuple(spins[7:10])
    physical.chi1_L, physical.chi2_L = spins[2:4]
    physical.update_spins(*spins[:2])
    model.H.calibration_coeffs.dSO = dSO(model.nu, physical.ap, physical.am)
    model.eob_pars.flux_params.f_coeffs = np.zeros_like(model.eob_pars.flux_params.f_coeffs)
    rates = get_rhs_prec(0, state, model.H, model.RR, model.m_1, model.m_2, model.eob_pars)
    return [model.nu * physical.H_val, *rates]


def fits(model, chi):
    arguments = model.m_1, model.m_2, [0, 0, chi[0]], [0, 0, chi[1]]
    merger, ringdown = InputValueFits(*arguments), MergerRingdownFits(*arguments)
    tables = [merger.hsign, merger.hdot, merger.hdotdot, merger.omega, merger.omegadot]
    tables += [ringdown.c1f, ringdown.c2f, ringdown.d1f, ringdown.d2f]
    return [table()[mode] for mode in MODES for table in tables]


def samples(model):
    """The modes, in LAL's sign, and the frame: in the inspiral, the plunge and the ringdown."""
    for name, delay in {"inspiral": -600, "plunge": -6, "ringdown": 15}.items():
        index = int((model.t_attach + delay) / model.delta_T)
        frame = quaternion.as_float_array(model.quatI2J * model.quatP2J[index])
        modes = pairs([-model.imr_full[mode][index] for mode in MODES])
        yield name, [index * model.delta_T, *frame, *modes]


def stages(binary):
    generator = GenerateWaveform(
        dict(zip(BINARY, map(float, binary), strict=True))
        | VIEW
        | {"approximant": "SEOBNRv5PHM", "enable_antisymmetric_modes": False, "lmax": 5}
        | {"f22_start": START_HZ, "f_max": 8192.0, "deltaF": 1 / DURATION_S, "distance": 1.0}
    )
    plus, cross = generator.generate_fd_polarizations()
    shift = np.exp(-2j * np.pi * FREQUENCIES_HZ * float(plus.epoch))
    model = generator.model
    orbit = CubicSpline(model.dynamics[:, 0], model.dynamics[:, 1:])
    frequency = 0.08
    state = np.array([4.2, 0, -0.12, 2.9])
    chi = spins_at(model, model.omega_attach)[:2]
    quasinormal = [compute_QNM(*mode, 0, model.final_spin, model.final_mass) for mode in MODES]
    early = model.t_attach / 3
    return {
        "binary": binary,
        "source": [model.omega_start, model.omega_ref, *model.chi1_v, *model.chi2_v],
        "spins": [frequency, *spins_at(model, frequency)],
        "state": state,
        "slopes": slopes(model, frequency, state),
        "orbit": [early, *orbit(early)[:7] - [0, orbit(0)[1], 0, 0, 0, 0, 0]],
        "attachment": [model.t_attach, model.omega_attach, *chi],
        "remnant": [model.final_mass, model.final_spin, model.r_ISCO],
        "quasinormal": pairs(np.conj(quasinormal)),
        "fits": fits(model, chi),
        **dict(samples(model)),
        "peak": [-model.t[0] / (model.M * lal.MTSUN_SI)],
        "plus": pairs(plus.data.data[FREQUENCIES_HZ * DURATION_S] * shift),
        "cross": pairs(cross.data.data[FREQUENCIES_HZ * DURATION_S] * shift),
    }


def main():
    logging.disable(logging.WARNING)
    pn_evolution_opt.compute_quasiprecessing_PNdynamics_opt.__defaults__ = (1e-12, 1e-14, "RK45")
    lines = [f"# From pyseobnr {pyseobnr.__version__}, by tests/peers/{Path(__file__).name}."]
    for name, binary in BINARIES.items():
        lines += ["", f"[{name}]"]
        for key, values in stages(binary).items():
            lines.append(f"{key}=" + ";".join(f"{value:.11g}" for value in values))
    table = Path(__file__).parents[1] / "unit" / "data" / "seobnr.ini"
    table.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
