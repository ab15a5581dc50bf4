"""Where cogwheel_peer.py's two posteriors differ, a third opinion that rests on neither sampler.

It integrates cogwheel's own prior and likelihood by importance sampling. The two sets of samples
only shape the proposal, so the estimates are unbiased whichever is right."""

import argparse
import contextlib
import sys
from pathlib import Path
from typing import Any

import bilby
import numpy as np
import pandas as pd
from cases import markdown_header, markdown_row
from cogwheel_peer import EFFECTIVE_SAMPLES, OUTDIR, load_case, make_sampler
from scipy import special, stats
from sklearn.mixture import GaussianMixture

COMPONENTS, BROAD_SHARE = 40, 0.08
SHOWN = ["a_1", "a_2"]


def in_cube(samples: pd.DataFrame, prior: Any, frequency: float) -> np.ndarray:
    """cogwheel's sampled coordinates, each from 0 to 1."""
    angles = ["theta_jn", "phi_jl", "tilt_1", "tilt_2", "phi_12", "a_1", "a_2"]
    names = ["iota", "s1x_n", "s1y_n", "s1z", "s2x_n", "s2y_n", "s2z"]
    rows = []
    for point in samples.to_dict("records"):
        masses = {"m1": point["mass_1"], "m2": point["mass_2"]}
        kilograms = (mass * bilby.core.utils.solar_mass for mass in masses.values())
        spins = bilby.gw.conversion.bilby_to_lalsimulation_spins(
            *(point[name] for name in angles), *kilograms, frequency, 0.0
        )
        binary = dict(zip(names, spins, strict=True)) | masses | {"l1": 0.0, "l2": 0.0}
        sampled = prior.inverse_transform(**binary, f_ref=frequency)
        rows.append([sampled[name] for name in prior.sampled_params])
    return np.asarray((np.array(rows) - prior.cubemin) / prior.cubesize)


def propose(cube: np.ndarray, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Draws in the cube and ln of their density, from a mixture of Student's t in its probits."""
    probits = special.ndtri(cube.clip(1e-5, 1 - 1e-5))
    fit = GaussianMixture(COMPONENTS, reg_covar=1e-4, random_state=seed).fit(probits)
    shapes = zip(fit.means_, fit.covariances_, strict=True)
    parts = [stats.multivariate_t(*shape, df=12) for shape in shapes]
    parts.append(stats.multivariate_t(probits.mean(axis=0), np.cov(probits.T), df=6))
    shares = np.append((1 - BROAD_SHARE) * fit.weights_, BROAD_SHARE)
    random = np.random.default_rng(seed)
    chosen = random.choice(len(parts), count, p=shares)
    draws = np.array([parts[index].rvs(random_state=random) for index in chosen])
    density = special.logsumexp([part.logpdf(draws) for part in parts], b=shares[:, None], axis=0)
    return special.ndtr(draws).clip(1e-9, 1 - 1e-9), density - stats.norm.logpdf(draws).sum(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=14000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--outdir", type=Path, default=OUTDIR, help="of cogwheel_peer.py")
    arguments = parser.parse_args()
    job = load_case()
    ours = arguments.outdir / f"chorus_{EFFECTIVE_SAMPLES[-1]}" / "run_result.hdf5"
    samples = {
        "chorus": bilby.read_in_result(ours).posterior,
        "cogwheel": pd.read_csv(arguments.outdir / "cogwheel.tsv", sep="\t"),
    }
    with contextlib.redirect_stdout(sys.stderr):
        target = make_sampler(job, arguments.seed).posterior
    prior = target.prior
    cube = in_cube(pd.concat(samples.values()), prior, job.reference_frequency)
    log_weights, spins = [], []
    for draw, log_density in zip(*propose(cube, arguments.draws, arguments.seed), strict=True):
        point = prior.cubemin + draw * prior.cubesize
        log_posterior, binary, _ = target.lnposterior_pardic_and_metadata(*point)
        log_weights.append(log_posterior - log_density + np.log(prior.cubesize).sum())
        spins.append(
            [np.linalg.norm([binary[f"s{n}{c}"] for c in ("x_n", "y_n", "z")]) for n in "12"]
        )

    limit = job.priors["a_1"].maximum
    weights = np.exp(log_weights) * (np.max(spins, axis=1) <= limit) / (limit**2 * job.deltaT)
    shares = weights / weights.sum()
    means = shares @ spins
    errors = np.sqrt(shares**2 @ (spins - means) ** 2)
    evidence_error = np.sqrt(shares @ shares - 1 / len(shares))
    markdown_header("", "ln Bayes factor", *(f"Mean `{name}`" for name in SHOWN))
    markdown_row(
        "The integral",
        f"{np.log(weights.mean()):.2f} ± {evidence_error:.2f}",
        *(f"{mean:.3f} ± {error:.3f}" for mean, error in zip(means, errors, strict=True)),
    )
    for name, table in samples.items():
        markdown_row(name, "", *(f"{mean:.3f}" for mean in table[SHOWN].mean()))


if __name__ == "__main__":
    main()
