"""Whether runs find what is known: catalogued events, simulations, and consistent remnants."""

import argparse
import io
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from agreement import COMPARED, EFFECTIVE_SAMPLES, report_seeds, worst_divergence
from cases import (
    CASES,
    PROGRAM,
    SHARED,
    THREE_MODELS,
    TRIGGER_TIME,
    Run,
    as_dictionary,
    injection,
    numbers,
    options,
    require_cases,
    row,
    run,
    write_points,
)
from inputs import write_simulation
from scipy.stats import ks_2samp

ALL_THREE = ",".join(THREE_MODELS)
# The binaries of arXiv:2506.19990, section V.1.
SPECIAL_CASES = ["0838", "0926", "0965", "1197", "1217", "1922", "2000", "2070"]


def events(outdir: Path) -> None:
    table = SHARED / "data" / "posteriors" / "4OGC_PEtable.txt"
    names = table.read_text().splitlines()[0].lstrip("#").split()
    catalogue = pd.read_csv(table, names=names, comment="#", index_col="event")
    row("event", "parameter", "median", "4-OGC low", "4-OGC high", "inside", "converged")
    for name in ("gw150914", "gw151226", "gw170814"):
        done = run(f"{name}.ini", outdir / name, waveform_approximant=ALL_THREE, sampling_seed=1)
        known = catalogue[catalogue.index.str.startswith(name.upper())].iloc[0]
        ours = done.posterior().median()
        medians = {"detmchirp": ours["chirp_mass"], "q": 1 / ours["mass_ratio"]}
        medians |= {"chi_eff": ours["chi_eff"], "distance": ours["luminosity_distance"]}
        for key, median in medians.items():
            low, high = known[key] - known[f"{key}_minus"], known[key] + known[f"{key}_plus"]
            row(name, key, median, low, high, low < median < high, done.converged)


def report_truth(name: str, done: Run) -> None:
    samples = done.posterior()
    for key in ("total_mass", "mass_ratio", "chi_eff", "chi_p"):
        truth = done.field(f"injection_parameters/{key}")
        row(name, key, truth, *np.percentile(samples[key], [50, 5, 95]), done.converged)


def simulations(outdir: Path) -> None:
    row("simulation", "parameter", "truth", "median", "5%", "95%", "converged")
    outdir.mkdir(parents=True, exist_ok=True)
    for name in ("q1.2_dc2dcp2", "GT0901"):
        binary = {"total_mass": 100, "iota": 0.8, "phase": 1, "psi": 0.3, "ra": 0, "dec": -1.2}
        binary |= {"luminosity_distance": 1000, "geocent_time": TRIGGER_TIME}
        keys: dict[str, Any] = {
            "numerical_relativity_file": SHARED / "data" / "nr" / f"{name}.h5",
            "injection_waveform_approximant": "NR_hdf5",
            "minimum_frequency": "{H1: 23, L1: 23, waveform: 20}",
        }
        points = write_points(pd.DataFrame([binary]), outdir / "points.tsv")
        itself = options(
            keys | {"injection_dict": as_dictionary(binary), "waveform_approximant": "NR_hdf5"}
        )
        snr = np.sqrt(2 * numbers([PROGRAM, "loglike", "heavy.ini", str(points), *itself])[0])
        binary["luminosity_distance"] *= snr / 40
        keys |= {"injection_dict": as_dictionary(binary), "waveform_approximant": ALL_THREE}
        report_truth(name, run("heavy.ini", outdir / name, sampling_seed=1, **keys))


def extremes(outdir: Path) -> None:
    noise = {"zero_noise": False, "gaussian_noise": True, "generation_seed": 3}
    cases: dict[str, dict[str, Any]] = {
        "SNR 100": {"injection_dict": injection("SXS_0926", luminosity_distance=192)},
        "pure noise": noise | {"injection": False, "injection_dict": None},
        "one detector": {"detectors": "[H1]", "minimum_frequency": 20},
    }
    for name, keys in cases.items():
        keys |= {"waveform_approximant": THREE_MODELS[0], "effective_samples": EFFECTIVE_SAMPLES}
        runs = [
            run("medium.ini", outdir / f"{name}-{seed}", sampling_seed=seed, **keys)
            for seed in (1, 2)
        ]
        report_seeds(name, runs, [THREE_MODELS[0]])


def wide(outdir: Path) -> None:
    """Weak, light binaries under a chirp mass of 5 to 50, and under one that hugs the signal."""
    row("chirp_mass", "snr", "ln_B", "ln_B_wide_less_narrow", "ks_distance", "converged")
    outdir.mkdir(parents=True, exist_ok=True)
    config, random = outdir.resolve() / "light.ini", np.random.default_rng(1)
    prior = config.with_suffix(".prior")
    for index in range(12):
        ratio, chirp_mass, snr = random.uniform([0.25, 6, 9.5], [1, 12, 12])
        write_simulation(config, random, chirp_mass * (1 + ratio) ** 1.2 / ratio**0.6, ratio, snr)
        others = "".join(prior.read_text().splitlines(keepends=True)[1:])
        runs: list[Run] = []
        evidences = []
        for lightest, heaviest in ((5, 50), (chirp_mass / 1.15, chirp_mass * 1.15)):
            law = f"UniformInComponentsChirpMass(minimum={lightest}, maximum={heaviest})"
            prior.write_text(f"chirp_mass = {law}\n{others}")
            folder = outdir / f"wide-{index}-{len(runs)}"
            runs.append(run(config, folder, sampling_seed=1, effective_samples=1000))
            evidences.append(runs[-1].field("log_bayes_factor") + np.log(heaviest**2 - lightest**2))
        row(
            chirp_mass,
            snr,
            runs[0].field("log_bayes_factor"),
            evidences[0] - evidences[1],
            max(
                ks_2samp(*(done.posterior()[name] for done in runs)).statistic for name in COMPARED
            ),
            all(done.converged for done in runs),
        )


def combination(outdir: Path) -> None:
    """Each model is run by itself here, so this also tests the guided start of the direct run."""
    keys = {"injection_dict": injection("SXS_2074"), "effective_samples": EFFECTIVE_SAMPLES}
    direct = run(
        "medium.ini", outdir / "direct", waveform_approximant=ALL_THREE, sampling_seed=1, **keys
    )
    row("result", "ln_B_difference", "jsd_mbit", "in")
    paths = []
    for model in THREE_MODELS:
        alone = run(
            "medium.ini", outdir / model, waveform_approximant=model, sampling_seed=2, **keys
        )
        difference = alone.field("log_bayes_factor") - direct.field("log_bayes_factor", model)
        row(model, difference, *worst_divergence(alone.posterior(), direct.posterior(model)))
        paths.append(alone.path())
    direct.path("combined").unlink(missing_ok=True)
    subprocess.run(
        [PROGRAM, "combine", *paths, "--method", "nr", "--output", direct.path("combined")],
        check=True,
    )
    difference = direct.field("log_bayes_factor", "combined") - direct.field("log_bayes_factor")
    row("combined", difference, *worst_divergence(direct.posterior("combined"), direct.posterior()))


def consistency_test(name: str, outdir: Path, seed: int) -> pd.Series:
    keys = {"injection_dict": injection(name), "sampling_seed": seed, "outdir": outdir.resolve()}
    keys |= {
        "waveform_approximant": THREE_MODELS[0],
        "injection_waveform_approximant": THREE_MODELS[0],
    }
    words = [PROGRAM, "imrct", "medium.ini", "--cutoff", "schwarzschild", *options(keys)]
    done = subprocess.run(words, cwd=CASES, capture_output=True, text=True, check=False)
    test = pd.read_csv(io.StringIO(done.stdout), sep="\t").iloc[0]
    test["converged"] = done.returncode == 0
    return test


def consistency(outdir: Path) -> None:
    row("binary", "d2d_seed_1", "d2d_seed_2", "consistent", "converged")
    for name in (f"SXS_{number}" for number in SPECIAL_CASES):
        first, second = (consistency_test(name, outdir / f"{name}-{seed}", seed) for seed in (1, 2))
        row(
            name,
            first["d2d"],
            second["d2d"],
            first["consistent"],
            first["converged"] and second["converged"],
        )


def main() -> None:
    checks = {
        check.__name__: check
        for check in (events, simulations, extremes, wide, combination, consistency)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--outdir", type=Path, default=Path("out/recoveries"))
    arguments = parser.parse_args()
    require_cases()
    checks[arguments.check](arguments.outdir)


if __name__ == "__main__":
    main()
