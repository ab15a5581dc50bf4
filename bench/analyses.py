"""The cost of whole runs, in calls of bilby's IMRPhenomXPHMST likelihood on the same case."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from cases import (
    PROGRAM,
    THREE_MODELS,
    TRIGGER_TIME,
    Run,
    as_dictionary,
    ask_bilby,
    numbers,
    require_cases,
    row,
    run,
    write_points,
)

FRESH_CONFIG = """
detectors = [{detectors}]
trigger-time = {trigger_time}
duration = {duration}
sampling-frequency = 4096
minimum-frequency = 20
maximum-frequency = 1024
gaussian-noise = True
n-simulation = 1
generation-seed = {seed}
injection = True
injection-waveform-approximant = IMRPhenomXO4a
injection-dict = {injection}
waveform-approximant = IMRPhenomXPHM
enforce-signal-duration = False
prior-dict = {{
  chirp_mass = bilby.gw.prior.UniformInComponentsChirpMass(minimum={lightest}, maximum={heaviest}),
  mass_ratio = bilby.gw.prior.UniformInComponentsMassRatio(minimum=0.125, maximum=1),
  a_1 = Uniform(minimum=0, maximum=0.99),
  a_2 = Uniform(minimum=0, maximum=0.99),
  tilt_1 = Sine(),
  tilt_2 = Sine(),
  phi_12 = Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
  phi_jl = Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
  luminosity_distance = PowerLaw(alpha=2, minimum=10, maximum=15000),
  dec = Cosine(),
  ra = Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
  theta_jn = Sine(),
  psi = Uniform(minimum=0, maximum=np.pi, boundary='periodic'),
  phase = Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
  }}
"""


def unit_seconds(config: str | Path, done: Run) -> float:
    points = write_points(done.posterior()[:200], done.outdir / "points.tsv")
    return float(ask_bilby("unit", config, points)[0])


def report(name: str, model_count: int, done: Run, unit: float) -> float:
    units = done.cpu_seconds / unit
    waveforms = done.field("num_likelihood_evaluations")
    row(
        name,
        model_count,
        round(units),
        1e3 * unit,
        done.cpu_seconds,
        done.wall_seconds,
        round(done.megabytes),
        waveforms,
        done.converged,
    )
    return units


def run_models(config: str | Path, folder: Path, count: int, **keys: Any) -> Run:
    return run(config, folder, waveform_approximant=",".join(THREE_MODELS[:count]), **keys)


def time_cases(names: list[str], counts: list[int], folder: Path, seed: int) -> None:
    for name in names:
        unit = None
        for count in counts:
            done = run_models(f"{name}.ini", folder, count, sampling_seed=seed)
            unit = unit or unit_seconds(f"{name}.ini", done)
            report(name, count, done, unit)


def fresh_config(random: np.random.Generator, path: Path) -> str:
    """Writes the configuration of a random binary, and returns a name for it."""
    total, ratio, snr = 20 * 10 ** random.uniform(), random.uniform(0.25, 1), random.uniform(10, 60)
    binary = {"mass_1": total / (1 + ratio), "mass_2": total * ratio / (1 + ratio)}
    binary |= {name: random.uniform(0, 0.9) for name in ("a_1", "a_2")}
    binary |= {name: np.arccos(random.uniform(-1, 1)) for name in ("tilt_1", "tilt_2", "theta_jn")}
    binary |= {name: random.uniform(0, 2 * np.pi) for name in ("phi_12", "phi_jl", "phase", "ra")}
    binary |= {"psi": random.uniform(0, np.pi), "dec": np.arcsin(random.uniform(-1, 1))}
    binary |= {"luminosity_distance": 1000, "geocent_time": TRIGGER_TIME}
    chirp_mass = total * (ratio / (1 + ratio) ** 2) ** 0.6
    reach = 1.15 if chirp_mass < 15 else 1.7
    detectors = ["H1", "L1", "V1"][: random.integers(2, 4)]
    settings = {
        "detectors": ", ".join(detectors),
        "trigger_time": TRIGGER_TIME,
        "duration": 16 if chirp_mass < 12 else 8 if chirp_mass < 25 else 4,
        "seed": random.integers(1, 10**6),
        "lightest": chirp_mass / reach,
        "heaviest": chirp_mass * reach,
    }
    path.write_text(FRESH_CONFIG.format(injection=as_dictionary(binary), **settings))
    points = path.with_suffix(".tsv")
    points.write_text("\t".join(binary) + "\n" + "\t".join(map(str, binary.values())) + "\n")
    binary["luminosity_distance"] *= numbers([PROGRAM, "snr", str(path), str(points)])[0] / snr
    path.write_text(FRESH_CONFIG.format(injection=as_dictionary(binary), **settings))
    return f"M={total:.0f},SNR={snr:.0f},{''.join(detectors)}"


def time_fresh(count: int, folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    config = folder / "fresh.ini"
    costs = []
    for _ in range(count):
        name = fresh_config(random, config)
        done = run_models(config, folder, 3, sampling_seed=seed)
        costs.append(report(name, 3, done, unit_seconds(config, done)))
    row("fresh: median", 3, round(np.median(costs)))
    row("fresh: worst", 3, round(max(costs)))


def time_threads(folder: Path, seed: int) -> None:
    one, two = (
        run_models("gw150914.ini", folder, 3, sampling_seed=seed, threads=n) for n in (1, 2)
    )
    row("two threads over one", one.wall_seconds / two.wall_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the runs and the fresh binaries")
    parser.add_argument("--cases", nargs="*", default=["gw150914", "medium", "heavy", "gw151226"])
    parser.add_argument("--models", nargs="+", type=int, default=[1, 2, 3], help="how many")
    parser.add_argument("--fresh", type=int, default=10, help="how many random binaries")
    parser.add_argument("--no-threads", action="store_true", help="skip the speed-up")
    arguments = parser.parse_args()
    require_cases()
    row("case", "models", "units", "unit_ms", "cpu_s", "wall_s", "MB", "waveforms", "converged")
    with tempfile.TemporaryDirectory() as folder:
        time_cases(arguments.cases, arguments.models, Path(folder), arguments.seed)
        if arguments.fresh:
            time_fresh(arguments.fresh, Path(folder), arguments.seed)
        if not arguments.no_threads:
            time_threads(Path(folder), arguments.seed)


if __name__ == "__main__":
    main()
