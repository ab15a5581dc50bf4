"""GW150914 with IMRPhenomXPHM beside cogwheel: effective samples a CPU second, and agreement.

docs/benchmarks.md lists what the two set-ups share, and where they differ."""

import argparse
import contextlib
import logging
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bilby
import lalsimulation
import numpy as np
import pandas as pd
from cases import (
    CASES,
    PROGRAM,
    Run,
    chorus,
    markdown_header,
    markdown_row,
    numbers,
    require_cases,
    rounded,
    run,
    write_points,
)
from cogwheel import data, likelihood, posterior, sampling, utils
from peers import COMPARED, bilby_job
from threadpoolctl import threadpool_limits

CASE = "gw150914.ini"
OUTDIR = Path("out/cogwheel")
MODEL = "IMRPhenomXPHM"
NYQUIST_HZ = 1024  # cogwheel's default, which sets the spacing of its arrival times
LIVE_POINTS = 1000  # as in cogwheel's README
EFFECTIVE_SAMPLES = (3000, 10000)  # our default, and nautilus's


@dataclass
class CogwheelRun:
    samples: pd.DataFrame  # in bilby's names, with a column of weights
    cpu_seconds: float  # of the sampling
    set_up_seconds: float
    waveforms: int
    log_bayes_factor: float


class FixedNoiseLikelihood(likelihood.MarginalizedExtrinsicLikelihood):  # type: ignore[misc]
    """cogwheel otherwise rescales each noise curve to the data, which bilby and chorus do not."""

    def compute_asd_drift(self, *_: Any, **__: Any) -> np.ndarray:
        return np.ones(len(self.event_data.detector_names))


def load_case() -> Any:
    """As bilby_pipe does. From here on the process keeps to one thread."""
    require_cases()
    logging.disable(logging.WARNING)
    threadpool_limits(1)
    with contextlib.chdir(CASES):
        return bilby_job(Path(CASE))


def event_data(job: Any) -> data.EventData:
    """The windowed strain and the noise curves, as bilby_pipe prepares them."""
    detectors = job.interferometers
    kept = detectors.frequency_array <= NYQUIST_HZ
    strain = np.array([each.frequency_domain_strain for each in detectors])
    whitening = np.array(
        [each.frequency_mask / each.amplitude_spectral_density_array for each in detectors]
    )
    return data.EventData(
        eventname=job.label,
        frequencies=detectors.frequency_array[kept],
        strain=strain[:, kept],
        wht_filter=whitening[:, kept],
        detector_names=[each.name[0] for each in detectors],
        tgps=job.trigger_time,
        tcoarse=job.trigger_time - detectors.start_time,
    )


def make_sampler(job: Any, seed: int) -> sampling.Nautilus:
    """This also compiles cogwheel's numba functions."""
    chirp_mass = job.priors["chirp_mass"]
    distances = {
        "d_luminosity_prior_name": "comoving",
        "d_luminosity_max": job.priors["luminosity_distance"].maximum,
    }
    target = posterior.Posterior.from_event(
        event_data(job),
        (chirp_mass.minimum + chirp_mass.maximum) / 2,
        MODEL,
        "IntrinsicLVCPrior",
        likelihood_class=FixedNoiseLikelihood,
        prior_kwargs={"q_min": job.priors["mass_ratio"].minimum},
        likelihood_kwargs={"coherent_score": {"lookup_table": distances}},
        ref_wf_finder_kwargs={
            "mchirp_range": (chirp_mass.minimum, chirp_mass.maximum),
            "f_ref": job.reference_frequency,
        },
    )
    return sampling.Nautilus(target, run_kwargs={"n_live": LIVE_POINTS, "seed": seed})


def in_bilby_names(samples: pd.DataFrame, job: Any) -> pd.DataFrame:
    """cogwheel measures in-plane spins from the line of sight: they are LAL's at phase 0."""
    theirs = "iota s1x_n s1y_n s1z s2x_n s2y_n s2z m1 m2 f_ref"
    ours = "theta_jn phi_jl tilt_1 tilt_2 phi_12 a_1 a_2"
    angles = [
        lalsimulation.SimInspiralTransformPrecessingWvf2PE(*values, 0.0)
        for values in samples[theirs.split()].to_numpy()
    ]
    return pd.DataFrame(angles, columns=ours.split()).assign(
        mass_1=samples["m1"],
        mass_2=samples["m2"],
        luminosity_distance=samples["d_luminosity"],
        phase=samples["phi_ref"],
        ra=samples["ra"],
        dec=samples["dec"],
        psi=samples["psi"],
        geocent_time=samples["t_geocenter"] + job.trigger_time,
        log_likelihood=samples["lnl"],
        weight=samples[utils.WEIGHTS_NAME],
    )


def run_cogwheel(job: Any, seed: int) -> CogwheelRun:
    with contextlib.redirect_stdout(sys.stderr):
        start = time.process_time()
        sampler = make_sampler(job, seed)
        ready = time.process_time()
        sampler._run()  # run() would add a profiler and checkpoints
        end = time.process_time()
    # Its prior is a density on the folded cube, and 1 a second in time.
    volume = np.prod(sampler.posterior.prior.folded_cubesize) / job.deltaT
    return CogwheelRun(
        in_bilby_names(sampler.load_samples(), job),
        end - ready,
        ready - start,
        sampler.posterior.likelihood.waveform_generator.n_slow_evaluations,
        sampler.sampler.log_z + np.log(volume),
    )


def print_speeds(runs: list[Run], theirs: CogwheelRun) -> None:
    their_count = utils.n_effective(theirs.samples["weight"].to_numpy())

    def print_row(name: str, count: float, waveforms: int, seconds: float, evidence: float) -> None:
        costs = (rounded(figure, 3) for figure in (count, waveforms, seconds, count / seconds))
        ratio = count / seconds / (their_count / theirs.cpu_seconds)
        markdown_row(name, *costs, rounded(ratio), f"{evidence:.2f}")

    costs = ["Effective samples", "Waveforms", "CPU seconds", "Samples a second"]
    markdown_header("Program", *costs, "Ratio", "ln Bayes factor")
    print_row(
        "cogwheel", their_count, theirs.waveforms, theirs.cpu_seconds, theirs.log_bayes_factor
    )
    for ours in runs:
        print_row(
            "chorus" if ours.converged else "chorus, not converged",
            ours.field("meta_data/chorus/effective_samples"),
            ours.field("num_likelihood_evaluations"),
            ours.cpu_seconds,
            ours.field("log_bayes_factor"),
        )
    print(f"\ncogwheel's set-up took another {theirs.set_up_seconds:.0f} CPU seconds.\n")


def equally_weighted(samples: pd.DataFrame, job: Any, seed: int) -> pd.DataFrame:
    """By systematic resampling, within the case's prior: cogwheel's spins reach 1."""
    allowed = [samples[name] <= job.priors[name].maximum for name in ("a_1", "a_2")]
    weights = (samples["weight"] * allowed[0] * allowed[1]).to_numpy()
    count = round(utils.n_effective(weights))
    random = np.random.default_rng(seed)
    steps = (np.arange(count) + random.uniform()) / count
    rows = random.permutation(np.searchsorted(np.cumsum(weights), steps * weights.sum()))
    return bilby.gw.conversion.generate_spin_parameters(
        bilby.gw.conversion.generate_mass_parameters(
            samples.iloc[rows].drop(columns="weight").reset_index(drop=True)
        ).assign(reference_frequency=job.reference_frequency)
    )


def print_agreement(ours: Run, theirs: pd.DataFrame) -> None:
    names = [*COMPARED, "ra", "dec"]
    path = write_points(theirs, ours.outdir.parent / "cogwheel.tsv")
    printed = ours.outdir / "compare.tsv"
    chorus(["compare", str(ours.path()), str(path), "--parameters", ",".join(names)], printed)
    markdown_header("Parameter", "chorus", "cogwheel", "Divergence, mbit", "Noise, mbit")
    for name, *millibits in pd.read_csv(printed, sep="\t").itertuples(index=False):
        intervals = [
            "{:.3g} ({:.3g} to {:.3g})".format(*samples[name].quantile([0.5, 0.05, 0.95]))
            for samples in (ours.posterior(), theirs)
        ]
        markdown_row(f"`{name}`", *intervals, *(f"{value:.1f}" for value in millibits))
    differences = numbers([PROGRAM, "loglike", CASE, str(path)]) - theirs["log_likelihood"]
    mean, deviation = differences.mean(), differences.std()
    print(f"\nOur ln L less cogwheel's, at its samples: {mean:.2f} ± {deviation:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of both samplers")
    parser.add_argument("--outdir", type=Path, default=OUTDIR)
    arguments = parser.parse_args()
    job = load_case()
    keys = {"sampling_seed": arguments.seed, "threads": 1}
    runs = [
        run(CASE, arguments.outdir / f"chorus_{count}", effective_samples=count, **keys)
        for count in EFFECTIVE_SAMPLES
    ]
    theirs = run_cogwheel(job, arguments.seed)
    write_points(theirs.samples, arguments.outdir / "cogwheel_weighted.tsv")
    print_speeds(runs, theirs)
    print_agreement(runs[-1], equally_weighted(theirs.samples, job, arguments.seed))


if __name__ == "__main__":
    main()
