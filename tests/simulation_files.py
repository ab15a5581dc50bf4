"""A made-up precessing simulation, in the LVCNR format and the layout before it."""

import h5py
import numpy as np

SUN_S = 4.925490947641267e-06
TIMES = np.arange(-1500.0, 120.0, 2.0)
MASS_RATIO = 0.5
MODES = {(2, 2): 1, (2, 1): 0.1, (3, 3): 0.15, (3, 2): 0.05, (4, 4): 0.04}

CONFIGURATION = """\
detectors = [H1, L1]
trigger-time = 1239082262.222
duration = 4
sampling-frequency = 4096
minimum-frequency = {H1: 23, L1: 23, waveform: 20}
zero-noise = True
waveform-approximant = NR_hdf5
numerical-relativity-file = simulation.h5
"""


def orbital_phase(time):
    remaining = (np.hypot(time, 30) - time) / 2 + 10
    return -0.55 * remaining**0.625 + 0.115 * (np.hypot(time, 30) + time)


def orbital_frequency(time):
    return orbital_phase(time + 0.5) - orbital_phase(time - 0.5)


# In hertz, at one solar mass.
LOWEST_FREQUENCY = orbital_frequency(TIMES[0]) / (np.pi * SUN_S)


def histories():
    """Each vector at every time, in the simulation's frame."""
    phase = orbital_phase(TIMES)
    turn = phase / 12

    def cone(opening, azimuth):
        sine, cosine = np.sin(opening), np.full_like(azimuth, np.cos(opening))
        return np.array([sine * np.cos(azimuth), sine * np.sin(azimuth), cosine])

    normal, first = cone(0.3, turn), cone(0.3 + np.pi / 2, turn)
    separation = np.cos(phase) * first + np.sin(phase) * np.cross(normal, first, axis=0)
    return {
        "LNhat": normal,
        "nhat": separation,
        "position1": 3 * separation,
        "position2": -6 * separation,
        "spin1": 0.7 * cone(1.2, turn + 3),
        "spin2": 0.4 * cone(2.0, 1.3 * turn),
    }


def write_simulation(path, layout=3):
    """`layout` is the Format, or 0 for the early layout."""
    eta = MASS_RATIO / (1 + MASS_RATIO) ** 2
    envelope = 6.3 * eta * orbital_frequency(TIMES) ** (2 / 3) / (1 + np.exp(TIMES / 12))
    with h5py.File(path, "w") as file:

        def spline(name, values):
            group = file.create_group(name)
            group["X" if layout else "knots"] = TIMES
            group["Y" if layout else "data"] = values

        for (ell, m), size in MODES.items():
            for sign in (1, -1):
                spline(f"amp_l{ell}_m{sign * m}", (size + 0.02 * sign) * envelope)
                spline(f"phase_l{ell}_m{sign * m}", ell - sign * m * orbital_phase(TIMES))
        file.attrs.update(eta=eta, f_lower_at_1MSUN=LOWEST_FREQUENCY)
        file.attrs.update(mass1=1 / (1 + MASS_RATIO), mass2=MASS_RATIO / (1 + MASS_RATIO))
        if layout:
            file.attrs.update(Format=layout, Lmax=4)
        for name, vector in histories().items():
            for axis, values in zip("xyz", vector, strict=True):
                if not name.startswith("position"):
                    file.attrs[name + axis] = values[0]
                if layout > 1 and name != "nhat":
                    spline(f"{name}{axis}-vs-time", values)
        if layout > 1:
            spline("Omega-vs-time", orbital_frequency(TIMES))


def polarisations(chorus, points, *options):
    """`waveform` of the file simulation.h5, indexed by point, polarisation and bin."""
    (chorus.folder / "nr.ini").write_text(CONFIGURATION)
    points = {"luminosity_distance": 1} | points
    table = chorus.table("waveform", "nr.ini", "-", *options, points=points)
    strain = [table[f"{name}_real"] + 1j * table[f"{name}_imag"] for name in ("plus", "cross")]
    return np.reshape(strain, (2, table["row"][-1] + 1, -1)).swapaxes(0, 1)


def mismatch(a, b):
    """The worst over points and polarisations, in white noise, with nothing optimised."""
    norms = np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1)
    return np.max(1 - np.sum(a * b.conj(), axis=-1).real / norms)
