"""dynesty, through the bilby plug-in with the model as a parameter, against our sampler."""

import argparse
import math
import subprocess
import sys
import time
from pathlib import Path

import bilby
from cases import PROGRAM, ROOT, row, write_points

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


def nest(likelihood: MultiModelLikelihood, outdir: Path, live_points: int) -> gwchorus.Result:
    bilby.core.utils.random.seed(1)
    result: gwchorus.Result = bilby.run_sampler(
        likelihood,
        likelihood.prior_dict(),
        sampler="dynesty",
        sample="acceptance-walk",
        naccept=10,
        maxmcmc=60,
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
    return {name: float(value) for name, value in map(str.split, lines[1:])}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outdir", type=Path, default=ROOT / "out" / "joint_sampling")
    parser.add_argument("--live-points", type=int, default=500)
    arguments = parser.parse_args()
    analysis = load(arguments.outdir)
    ours = analysis.run()
    likelihood = MultiModelLikelihood(analysis)
    start = time.process_time()
    theirs = nest(likelihood, arguments.outdir, arguments.live_points)
    seconds = time.process_time() - start
    samples = likelihood.name_models(theirs.posterior)

    row("quantity", "chorus", "dynesty", "difference", "limit")
    row("cpu_seconds", ours.meta_data["chorus"]["cpu_seconds"], seconds, "", "")
    row("samples", len(ours.posterior), len(samples), "", "")
    error = math.hypot(ours.log_evidence_err, theirs.log_evidence_err)
    pairs = {"ln_bayes_factor": (ours.log_bayes_factor, theirs.log_bayes_factor, 3 * error)}
    for model in analysis.models:
        shares = [(s["waveform_approximant"] == model).mean() for s in (ours.posterior, samples)]
        pairs[f"probability_{model}"] = (shares[0], shares[1], 0.05)
    checks = {name: (a, b, abs(a - b), limit) for name, (a, b, limit) in pairs.items()}
    table = write_points(samples, arguments.outdir / "dynesty.tsv")
    for name, mbit in divergences(analysis.result_path(), table).items():
        checks[f"jsd_mbit_{name}"] = (math.nan, math.nan, mbit, 10)
    for name, cells in checks.items():
        row(name, *cells)
    return int(not all(difference <= limit for *_, difference, limit in checks.values()))


if __name__ == "__main__":
    sys.exit(main())
