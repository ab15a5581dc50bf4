"""dynesty, through the bilby plug-in with the model as a parameter, against our sampler."""

import argparse
import math
import subprocess
import sys
import time
from pathlib import Path

import bilby
import numpy as np
import pandas as pd
from cases import PROGRAM, ROOT, row, write_points
from scipy import cluster, special, stats

import gwchorus
from gwchorus.bilby import MultiModelLikelihood

FREE = ("chirp_mass", "mass_ratio", "a_1", "tilt_1", "theta_jn", "phase", "luminosity_distance")
COMPARED = (*FREE, "chi_eff", "chi_p")

# A heavy, weak signal with seven free parameters, so that nested sampling takes minutes.
FIXED = {
    "a_2": 0.3,
    "tilt_2": 2.0,
    "phi_12": 1.0,
    "phi_jl": 2.0,
    "psi": 0.4,
    "ra": 1.3,
    "dec": -0.6,
    "geocent_time": 1239082262.222,
}
INJECTED = {
    "mass_1": 80,
    "mass_2": 45,
    "a_1": 0.6,
    "tilt_1": 1.2,
    "theta_jn": 0.9,
    "phase": 0.7,
    "luminosity_distance": 3200,
}
PRIORS = """
    chirp_mass: UniformInComponentsChirpMass(minimum=40, maximum=70),
    mass_ratio: UniformInComponentsMassRatio(minimum=0.25, maximum=1),
    a_1: Uniform(minimum=0, maximum=0.9),
    tilt_1: Sine(),
    theta_jn: Sine(),
    phase: Uniform(minimum=0, maximum=2 * np.pi, boundary='periodic'),
    luminosity_distance: PowerLaw(alpha=2, minimum=500, maximum=8000),
"""


def load(outdir: Path) -> gwchorus.Analysis:
    fixed = ", ".join(f"{name}: {value}" for name, value in FIXED.items())
    return gwchorus.Analysis(
        outdir=outdir,
        label="chorus",
        detectors=["H1", "L1"],
        trigger_time=FIXED["geocent_time"],
        duration=2,
        post_trigger_duration=0.5,
        sampling_frequency=512,
        gaussian_noise=True,
        generation_seed=1,
        injection_waveform_approximant="IMRPhenomTPHM",
        injection_dict=INJECTED | FIXED,
        waveform_approximant=["IMRPhenomXPHMST", "IMRPhenomTPHM"],
        prior_dict="{" + PRIORS + fixed + "}",
        effective_samples=6000,
        sampling_seed=1,
    )


def nest(
    likelihood: MultiModelLikelihood, outdir: Path, live_points: int, accepted_steps: int
) -> gwchorus.Result:
    bilby.core.utils.random.seed(1)
    result: gwchorus.Result = bilby.run_sampler(
        likelihood,
        likelihood.prior_dict(),
        sampler="dynesty",
        sample="acceptance-walk",
        naccept=accepted_steps,
        maxmcmc=6 * accepted_steps,
        nlive=live_points,
        seed=1,
        use_ratio=True,
        outdir=str(outdir),
        label="dynesty",
        check_point_plot=False,
        print_method="interval-60",
    )
    return result


def divergences(ours: Path, theirs: Path) -> dict[str, float]:
    words = [PROGRAM, "compare", str(ours), str(theirs), "--parameters", ",".join(COMPARED)]
    lines = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return {name: float(value) for name, value, *_ in map(str.split, lines[1:])}


def integrate(
    likelihood: MultiModelLikelihood, *posteriors: pd.DataFrame
) -> tuple[float, float, float]:
    """A third opinion on ln B, its error and the first model's probability: importance sampling of
    the plain likelihood in the prior's unit cube, from Student's t around clusters of samples."""
    priors, analysis = likelihood.prior_dict(), likelihood.analysis
    random = np.random.default_rng(1)
    components = []
    for posterior in posteriors:
        cube = np.column_stack([priors[name].cdf(posterior[name].to_numpy()) for name in FREE])
        _, labels = cluster.vq.kmeans2(cube / cube.std(axis=0), 8, minit="++", seed=1)
        for part in (cube[labels == label] for label in set(labels)):
            components.append(
                stats.multivariate_t(part.mean(axis=0), 2 * np.cov(part.T), df=4, seed=random)
            )
    draws = np.vstack([component.rvs(4000) for component in components])
    inside = draws[((draws > 0) & (draws < 1)).all(axis=1)]
    log_density = special.logsumexp([c.logpdf(inside) for c in components], 0, 1 / len(components))
    points = {name: priors[name].rescale(inside[:, i]) for i, name in enumerate(FREE)} | FIXED
    chances = analysis.model_probabilities(points)
    terms = np.array(
        [
            chances[m] * np.exp(analysis.log_likelihood(points, m) - log_density)
            for m in analysis.models
        ]
    )
    total = terms.sum()
    error = np.linalg.norm(terms.sum(axis=0)) / total
    return math.log(total / len(draws)), float(error), terms[0].sum() / total


def compare(
    likelihood: MultiModelLikelihood, ours: gwchorus.Result, theirs: gwchorus.Result
) -> bool:
    analysis = likelihood.analysis
    samples = likelihood.name_models(theirs.posterior)
    error = math.hypot(ours.log_evidence_err, theirs.log_evidence_err)
    pairs = {"ln_bayes_factor": (ours.log_bayes_factor, theirs.log_bayes_factor, 3 * error)}
    for model in analysis.models:
        shares = [(s["waveform_approximant"] == model).mean() for s in (ours.posterior, samples)]
        pairs[f"probability_{model}"] = (shares[0], shares[1], 0.05)
    checks = {name: (a, b, abs(a - b), limit) for name, (a, b, limit) in pairs.items()}
    table = write_points(samples, Path(theirs.outdir) / "dynesty.tsv")
    for name, mbit in divergences(analysis.result_path(), table).items():
        checks[f"jsd_mbit_{name}"] = (math.nan, math.nan, mbit, 10)
    row("quantity", "chorus", "dynesty", "difference", "limit")
    for name, cells in checks.items():
        row(name, *cells)
    log_bayes_factor, error, probability = integrate(likelihood, ours.posterior, samples)
    print(f"Direct integration gives ln B = {log_bayes_factor:.2f} +- {error:.2f},")
    print(f"and {analysis.models[0]} a probability of {probability:.3f}.")
    return all(difference <= limit for *_, difference, limit in checks.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outdir", type=Path, default=ROOT / "out" / "joint_sampling")
    parser.add_argument("--live-points", type=int, default=1000)
    parser.add_argument("--accepted-steps", type=int, default=60, help="of dynesty's walks")
    arguments = parser.parse_args()
    likelihood = MultiModelLikelihood(load(arguments.outdir))
    ours = likelihood.analysis.run()
    start = time.process_time()
    theirs = nest(likelihood, arguments.outdir, arguments.live_points, arguments.accepted_steps)
    print(f"dynesty took {time.process_time() - start:.0f} CPU seconds.")
    return 0 if compare(likelihood, ours, theirs) else 1


if __name__ == "__main__":
    sys.exit(main())
