"""SEOBNRv5PHM beside pyseobnr: mismatches, speed and robustness. Exits with 1 past a limit."""

import argparse
import io
import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bilby
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pyseobnr.generate_waveform import GenerateWaveform
from scipy.optimize import minimize_scalar

Floats = NDArray[np.float64]
Strain = NDArray[np.complex128]

BUILD = Path(__file__).resolve().parents[1] / "build"
START_HZ, NYQUIST_HZ = 20.0, 2048.0
ARGUMENTS = {"enable_antisymmetric_modes": False, "lmax_nyquist": 1}
MISMATCH_LIMITS = {"median": 2e-6, "99th percentile": 5e-5, "maximum": 3e-4, "unoptimised": 3e-3}
LEAST_SPEED_UP = 30
CONFIGURATION = f"""\
detectors = [H1]
trigger-time = 0
sampling-frequency = {2 * NYQUIST_HZ}
minimum-frequency = {START_HZ}
reference-frequency = {START_HZ}
zero-noise = True
waveform-approximant = SEOBNRv5PHM
"""


def binaries(random: np.random.Generator, total_mass: Floats, mass_ratio: Floats) -> pd.DataFrame:
    """With spins up to 0.99, and every direction isotropic."""
    count = len(total_mass)
    columns = {"mass_1": total_mass / (1 + mass_ratio), "mass_2": total_mass / (1 + 1 / mass_ratio)}
    columns |= {name: random.uniform(0, 0.99, count) for name in ["a_1", "a_2"]}
    for name in ["tilt_1", "tilt_2", "phi_12", "phi_jl", "theta_jn", "phase"]:
        polar = name.startswith(("tilt", "theta"))
        uniform = random.uniform(size=count)
        columns[name] = np.arccos(2 * uniform - 1) if polar else 2 * np.pi * uniform
    return pd.DataFrame(columns)


def special_binaries(random: np.random.Generator, count: int) -> dict[str, pd.DataFrame]:
    def draw() -> pd.DataFrame:
        return binaries(random, random.uniform(20, 200, count), random.uniform(1 / 12, 1, count))

    def equal(table: pd.DataFrame) -> pd.DataFrame:
        half = (table.mass_1 + table.mass_2) / 2
        return table.assign(mass_1=half, mass_2=half)

    def cancel(table: pd.DataFrame) -> pd.DataFrame:
        a_1 = table.a_2 * (table.mass_2 / table.mass_1) ** 2
        return table.assign(a_1=a_1, tilt_1=np.pi - table.tilt_2, phi_12=np.pi)

    up_or_down = np.pi * random.integers(2, size=(2, count))
    return {
        "equal masses": equal(draw()),
        "no spins": draw().assign(a_1=0.0, a_2=0.0),
        "equal masses, no spins": equal(draw()).assign(a_1=0.0, a_2=0.0),
        "aligned spins": draw().assign(tilt_1=up_or_down[0], tilt_2=up_or_down[1]),
        "spins that cancel": cancel(draw()),
        "equal masses, spins that cancel": cancel(equal(draw())),
        "second body heavier": draw().rename(columns={"mass_1": "mass_2", "mass_2": "mass_1"}),
    }


def theirs(point: dict[str, float], duration_s: int) -> Strain:
    strain = bilby.gw.source.gwsignal_binary_black_hole(
        np.linspace(0, NYQUIST_HZ, int(NYQUIST_HZ * duration_s) + 1),
        **point,
        luminosity_distance=1.0,
        waveform_approximant="SEOBNRv5PHM",
        minimum_frequency=START_HZ,
        reference_frequency=START_HZ,
        **ARGUMENTS,
    )
    return np.array([strain["plus"], strain["cross"]])


def ours(point: dict[str, float], duration_s: int) -> Strain:
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as configuration:
        configuration.write(f"{CONFIGURATION}duration = {duration_s}\n")
        configuration.flush()
        text = subprocess.check_output(
            [BUILD / "chorus", "waveform", configuration.name, "-", "--threads", "1"],
            input=pd.DataFrame([point | {"luminosity_distance": 1}]).to_csv(sep="\t", index=False),
            text=True,
        )
    table = pd.read_csv(io.StringIO(text), sep="\t")
    return np.array([table[f"{p}_real"] + 1j * table[f"{p}_imag"] for p in ["plus", "cross"]])


def mismatches(a: Strain, b: Strain, frequency: Floats, weight: Floats) -> tuple[float, float]:
    """Optimised over time and phase, and as it stands."""
    norm = np.sqrt(np.sum(weight * abs(a) ** 2) * np.sum(weight * abs(b) ** 2))
    product = weight * a * b.conj() / norm
    best = minimize_scalar(
        lambda shift_ms: 1 - abs(np.sum(product * np.exp(2e-3j * np.pi * frequency * shift_ms))),
        bounds=(-1, 1),
        options={"xatol": 1e-6},
    )
    return best.fun, 1 - product.sum().real


def worse_polarisation(point: dict[str, float]) -> Floats:
    chirp_s = bilby.gw.utils.calculate_time_to_merger(START_HZ, point["mass_1"], point["mass_2"], 1)
    duration_s = 2 ** int(np.ceil(np.log2(1.2 * chirp_s + 2)))
    frequency = np.arange(NYQUIST_HZ * duration_s + 1) / duration_s
    noise = bilby.gw.detector.PowerSpectralDensity(asd_file="aLIGO_O4_high_asd.txt")
    weight = 1 / noise.power_spectral_density_interpolated(frequency)
    pairs = zip(ours(point, duration_s), theirs(point, duration_s), strict=True)
    return np.array([mismatches(a, b, frequency, weight) for a, b in pairs]).max(axis=0)


def compare(random: np.random.Generator, count: int = 500) -> bool:
    generic = binaries(random, random.uniform(20, 200, count), random.uniform(1 / 12, 1, count))
    groups = {"generic": generic} | special_binaries(random, max(1, count // 50))
    found = {
        name: np.array([worse_polarisation(point) for point in table.to_dict("records")])
        for name, table in groups.items()
    }
    found["all"] = np.vstack(list(found.values()))
    print("binaries", "count", *MISMATCH_LIMITS, sep="\t")
    for name, values in found.items():
        figures = [*np.percentile(values[:, 0], [50, 99, 100]), values[:, 1].max()]
        print(name, len(values), *(f"{figure:.1e}" for figure in figures), sep="\t")
    return bool(np.all(np.array(figures) <= list(MISMATCH_LIMITS.values())))


def our_calls(table: pd.DataFrame) -> NDArray[np.str_]:
    """Each row's milliseconds, or `failed`."""
    text = subprocess.check_output(
        [BUILD / "bench_seobnr_calls"], input=table.to_numpy().tobytes(), timeout=600
    )
    return np.array(text.decode().split())


def their_milliseconds(point: dict[str, float]) -> float:
    """pyseobnr alone, without the layers of bilby and gwsignal, on 8 s at 2048 Hz."""
    masses_kg = {name: point[name] * bilby.core.utils.solar_mass for name in ["mass_1", "mass_2"]}
    frame = bilby.gw.conversion.bilby_to_lalsimulation_spins(
        **point | masses_kg, reference_frequency=START_HZ
    )
    names = ["inclination", *(f"spin{body}{axis}" for body in "12" for axis in "xyz")]
    parameters = dict(zip(names, frame, strict=True)) | ARGUMENTS
    parameters |= {"mass1": point["mass_1"], "mass2": point["mass_2"], "phi_ref": point["phase"]}
    parameters |= {"f22_start": START_HZ, "f_max": 1024.0, "deltaF": 1 / 8}
    start = time.process_time()
    GenerateWaveform(parameters | {"approximant": "SEOBNRv5PHM"}).generate_fd_polarizations()
    return 1e3 * (time.process_time() - start)


def time_both(random: np.random.Generator, count: int = 40) -> bool:
    print("total_mass\tms\tpyseobnr_ms\tspeed_up")
    ratios = []
    for total_mass in [25, 53.5, 100]:
        table = binaries(random, np.full(count, total_mass), random.uniform(0.25, 1, count))
        our_ms = np.median(our_calls(table).astype(float))
        their_ms = np.median([their_milliseconds(point) for point in table.to_dict("records")])
        ratios.append(their_ms / our_ms)
        print(f"{total_mass}\t{our_ms:.2f}\t{their_ms:.1f}\t{ratios[-1]:.0f}")
    return bool(min(ratios) >= LEAST_SPEED_UP)


def they_succeed(point: dict[str, float]) -> bool:
    try:
        return bool(np.isfinite(theirs(point, 8)).all())
    except (ValueError, IndexError, RuntimeError):
        return False


def survive(random: np.random.Generator, count: int = 20000) -> bool:
    """Draws from the prior of arXiv:2506.19990, section III."""
    bilby.core.utils.random.seed(int(random.integers(2**31)))
    chirp_mass = bilby.gw.prior.UniformInComponentsChirpMass(10, 40).sample(count)
    mass_ratio = bilby.gw.prior.UniformInComponentsMassRatio(0.083, 1).sample(count)
    total_mass = bilby.gw.conversion.chirp_mass_and_mass_ratio_to_total_mass(chirp_mass, mass_ratio)
    table = binaries(random, total_mass, mass_ratio)
    calls = our_calls(table)
    failed = table[calls == "failed"]
    ours_alone = [point for point in failed.to_dict("records") if they_succeed(point)]
    milliseconds = calls[calls != "failed"].astype(float)
    not_finite = np.isnan(milliseconds).sum()
    print("draws\tfailed\tfailed_where_pyseobnr_succeeds\tnot_finite\tmean_ms\tlongest_ms")
    times = f"{np.nanmean(milliseconds):.2f}\t{np.nanmax(milliseconds):.1f}"
    print(len(calls), len(failed), len(ours_alone), not_finite, times, sep="\t")
    for point in ours_alone:
        print(point, file=sys.stderr)
    return not ours_alone and not not_finite


def main() -> None:
    checks = {"mismatch": compare, "speed": time_both, "robustness": survive}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--count", type=int, help="how many binaries to draw")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    logging.disable(logging.ERROR)
    count = [arguments.count] if arguments.count else []
    sys.exit(not checks[arguments.check](np.random.default_rng(arguments.seed), *count))


if __name__ == "__main__":
    main()
