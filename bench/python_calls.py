"""What Python adds to each call of the library, and what the plug-in saves bilby."""

import logging
import time
from collections.abc import Callable
from typing import Any

import bilby
import numpy as np
import pandas as pd
from cases import ROOT, row

import gwchorus
from gwchorus._library import library
from gwchorus.bilby import MultiModelLikelihood, binary_black_hole

BATCH = 1000
MODEL = "IMRPhenomXPHMST"
TIMED = "waveforms log_likelihoods model_probabilities weights mismatches scores"


class Stopwatch:
    """Times the library within each Python call, so that both see the same load on the machine."""

    def __init__(self) -> None:
        self.inside = 0.0
        for name in [*TIMED.split(), "result_from_points", "result_free"]:
            setattr(library, f"chorus_{name}", self._timed(getattr(library, f"chorus_{name}")))

    def _timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: object) -> Any:
            start = time.process_time()
            value = function(*arguments)
            self.inside += time.process_time() - start
            return value

        return timed

    def measure(self, call: Callable[[Any], object], points: object) -> tuple[float, float]:
        """Median CPU seconds in C, and outside it, over about half a second."""
        timings: list[tuple[float, float]] = []
        while sum(map(sum, timings)) < 0.5 and len(timings) < 500:
            self.inside, start = 0.0, time.process_time()
            call(points)
            timings.append((self.inside, time.process_time() - start - self.inside))
        inside, outside = np.median(timings, axis=0)
        return float(inside), float(outside)


def time_calls(analysis: gwchorus.Analysis, points: pd.DataFrame) -> None:
    truth = points.iloc[0].to_dict()
    few = {name: points[name].to_numpy()[:10] for name in points}
    aligned = points.assign(tilt_1=0.0, tilt_2=0.0)
    calls: dict[str, tuple[Callable[[Any], object], pd.DataFrame, object]] = {
        "waveforms": (lambda p: analysis.waveforms(p, MODEL), points, truth),
        "log_likelihood": (lambda p: analysis.log_likelihood(p, MODEL), points, truth),
        "model_probabilities": (analysis.model_probabilities, points, truth),
        "weights": (gwchorus.weights, points, truth),
        "mismatches": (
            lambda p: gwchorus.mismatches(
                p, "IMRPhenomXHM", "IMRPhenomTHM", aligned=True, threads=1, progress=None
            ),
            aligned,
            aligned.iloc[0].to_dict(),
        ),
        "scores": (lambda p: gwchorus.scores(p, truth), points, few),
    }
    stopwatch = Stopwatch()
    row("call", "batch_c_ms", "batch_ratio", "small_c_us", "small_added_us")
    for name, (call, batch, small) in calls.items():
        small_inside, small_outside = stopwatch.measure(call, small)
        inside, outside = stopwatch.measure(call, batch)
        row(name, 1e3 * inside, 1 + outside / inside, 1e6 * small_inside, 1e6 * small_outside)


def bilby_call_seconds(source: Any, points: pd.DataFrame, **arguments: object) -> float:
    arguments |= {"waveform_approximant": "SEOBNRv5PHM", "reference_frequency": 20.0}
    generator = bilby.gw.WaveformGenerator(
        duration=4,
        sampling_frequency=4096,
        frequency_domain_source_model=source,
        waveform_arguments=arguments,
    )
    detectors = bilby.gw.detector.InterferometerList(["H1", "L1"])
    detectors.set_strain_data_from_zero_noise(4096, 4, points["geocent_time"].min() - 2)
    likelihood = bilby.gw.GravitationalWaveTransient(detectors, generator)
    seconds = []
    for point in points.to_dict("records"):
        start = time.process_time()
        likelihood.log_likelihood_ratio(point)
        seconds.append(time.process_time() - start)
    return float(np.median(seconds))


def time_bilby(points: pd.DataFrame) -> None:
    row("total_mass", "bilby_with_pyseobnr_ms", "bilby_with_chorus_ms", "speed_up")
    for total_mass in (53.5, 100.0):
        scaled = points[:30].drop(columns="chirp_mass").assign(total_mass=total_mass)
        theirs = bilby_call_seconds(
            bilby.gw.source.gwsignal_binary_black_hole, scaled, enable_antisymmetric_modes=False
        )
        ours = bilby_call_seconds(binary_black_hole, scaled)
        row(total_mass, 1e3 * theirs, 1e3 * ours, theirs / ours)


def main() -> None:
    logging.disable(logging.WARNING)
    bilby.core.utils.random.seed(1)
    analysis = gwchorus.Analysis(ROOT / "examples" / "demo.ini", threads=1)
    points = pd.DataFrame(MultiModelLikelihood(analysis).prior_dict().sample(BATCH))
    time_bilby(points)
    time_calls(analysis, points)


if __name__ == "__main__":
    main()
