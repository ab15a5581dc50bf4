"""The cost of whole runs, in calls of bilby's IMRPhenomXPHMST likelihood on the same case."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from cases import THREE_MODELS, Run, ask_bilby, require_cases, row, run, write_points
from inputs import write_simulation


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


def run_models(config: str | Path, folder: Path, count: int, seed: int, threads: int = 1) -> Run:
    models = ",".join(THREE_MODELS[:count])
    return run(config, folder, waveform_approximant=models, sampling_seed=seed, threads=threads)


def time_cases(names: list[str], counts: list[int], folder: Path, seed: int) -> None:
    for name in names:
        unit = None
        for count in counts:
            done = run_models(f"{name}.ini", folder, count, seed)
            unit = unit or unit_seconds(f"{name}.ini", done)
            report(name, count, done, unit)


def fresh_config(random: np.random.Generator, path: Path) -> str:
    """Writes the configuration of a random binary, and returns a name for it."""
    total, ratio, snr = 20 * 10 ** random.uniform(), random.uniform(0.25, 1), random.uniform(10, 60)
    detectors = write_simulation(path, random, total, ratio, snr)
    return f"M={total:.0f},SNR={snr:.0f},{''.join(detectors)}"


def time_fresh(count: int, folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    config = folder / "fresh.ini"
    costs = []
    for _ in range(count):
        name = fresh_config(random, config)
        done = run_models(config, folder, 3, seed)
        costs.append(report(name, 3, done, unit_seconds(config, done)))
    row("fresh: median", 3, round(np.median(costs)))
    row("fresh: worst", 3, round(max(costs)))


def time_threads(folder: Path, seed: int) -> None:
    one, two = (run_models("gw150914.ini", folder, 3, seed, threads) for threads in (1, 2))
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
