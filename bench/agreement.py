"""Whether runs agree: between seeds, with bilby's likelihood, and with bilby and dynesty."""

import argparse
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cases import (
    CASES,
    PROGRAM,
    THREE_MODELS,
    Run,
    ask_bilby,
    injection,
    numbers,
    require_cases,
    row,
    run,
    write_points,
)
from scipy.spatial.distance import jensenshannon
from scipy.stats import gaussian_kde

COMPARED = [
    "chirp_mass",
    "mass_ratio",
    "chi_eff",
    "chi_p",
    "a_1",
    "tilt_1",
    "theta_jn",
    "luminosity_distance",
]
# So that sampling noise stays well under a few millibits.
EFFECTIVE_SAMPLES = 6000
SYMMETRIC_MODES = {"waveform_arguments_dict": "{enable_antisymmetric_modes: False}"}


def worst_divergence(first: pd.DataFrame, second: pd.DataFrame) -> tuple[float, str]:
    """In millibits, between SciPy's kernel estimates: independent of `chorus compare`."""

    def divergence(name: str) -> float:
        both = pd.concat([first[name], second[name]])
        grid = np.linspace(both.min(), both.max(), 200)
        densities = (gaussian_kde(samples[name])(grid) for samples in (first, second))
        return float(1e3 * jensenshannon(*densities, base=2) ** 2)

    return max((divergence(name), name) for name in COMPARED)


def report_seeds(name: str, runs: list[Run], models: list[str]) -> None:
    for model in [None, *models] if len(models) > 1 else [None]:
        evidences = [done.field("log_bayes_factor", model) for done in runs]
        pairs = combinations([done.posterior(model) for done in runs], 2)
        shares = [
            [
                done.field(f"meta_data/chorus/models/{m}/posterior_probability", model)
                for m in models
            ]
            for done in runs
        ]
        row(
            name,
            model or "answer",
            f"{np.mean(evidences):.2f}",
            np.ptp(evidences),
            np.ptp(shares, axis=0).max(),
            *max(worst_divergence(*pair) for pair in pairs),
            all(done.converged for done in runs),
        )


def seeds(arguments: argparse.Namespace) -> None:
    row("case", "result", "ln_B", "ln_B_range", "probability_range", "jsd_mbit", "in", "converged")
    for name in arguments.cases or ["SXS_0926", "SXS_1217", "SXS_2074", "CF_78"]:
        is_file = name.endswith(".ini")
        keys: dict[str, Any] = {} if is_file else {"injection_dict": injection(name)}
        keys |= {
            "waveform_approximant": ",".join(arguments.models),
            "effective_samples": EFFECTIVE_SAMPLES,
        }
        runs = [
            run(
                name if is_file else "medium.ini",
                arguments.outdir / f"{Path(name).stem}-{seed}",
                sampling_seed=seed,
                **keys,
            )
            for seed in range(arguments.seed, arguments.seed + arguments.seeds)
        ]
        report_seeds(Path(name).stem, runs, arguments.models)


def likelihood(arguments: argparse.Namespace) -> None:
    row(
        "case",
        "model",
        "loglike_rms",
        "without_worst_5%",
        "stored_mean_difference",
        "reweighting_efficiency",
    )
    for name in arguments.cases or ["gw150914.ini", "medium.ini"]:
        for model in arguments.models:
            done = run(
                name,
                arguments.outdir / f"{Path(name).stem}-{model}",
                waveform_approximant=model,
                sampling_seed=arguments.seed,
            )
            samples = done.posterior()[: arguments.points]
            points = write_points(samples, done.outdir / "points.tsv")
            keys = SYMMETRIC_MODES if model == "SEOBNRv5PHM" else {}
            theirs = ask_bilby("loglike", name, points, model=model, **keys)
            ours = numbers([PROGRAM, "loglike", name, str(points), "--waveform-approximant", model])
            squares = np.sort((ours - theirs) ** 2)
            stored = theirs - samples["log_likelihood"].to_numpy()
            weights = np.exp(stored)
            row(
                Path(name).stem,
                model,
                np.sqrt(squares.mean()),
                np.sqrt(squares[: int(0.95 * len(squares))].mean()),
                stored.mean(),
                weights.mean() ** 2 / (weights**2).mean(),
            )


def dynesty(arguments: argparse.Namespace) -> None:
    done = run(
        "gw150914.ini",
        arguments.outdir / "dynesty",
        sampling_seed=arguments.seed,
        effective_samples=EFFECTIVE_SAMPLES,
    )
    theirs = pd.read_csv(CASES / "reference" / "gw150914_IMRPhenomXPHM.tsv", sep="\t")
    main_modes = [
        samples[samples["theta_jn"] > np.pi / 2] for samples in (done.posterior(), theirs)
    ]
    row("ln_B", "jsd_mbit", "in")
    row(f"{done.field('log_bayes_factor'):.2f}", *worst_divergence(*main_modes))


def main() -> None:
    checks = {check.__name__: check for check in (seeds, likelihood, dynesty)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("cases", nargs="*", help="configurations, or rows of injections.tsv")
    parser.add_argument("--models", nargs="+", default=list(THREE_MODELS))
    parser.add_argument("--seed", type=int, default=1, help="the first")
    parser.add_argument("--seeds", type=int, default=3, help="how many")
    parser.add_argument("--points", type=int, default=200, help="at which bilby is asked")
    parser.add_argument("--outdir", type=Path, default=Path("out/agreement"))
    arguments = parser.parse_args()
    require_cases()
    checks[arguments.check](arguments)


if __name__ == "__main__":
    main()
