"""The bilby plug-in: chorus's models as a source model, and its likelihood for any sampler."""

import functools
import json
from collections.abc import Mapping
from typing import Any

import bilby
import numpy as np
import pandas as pd

from gwchorus._arguments import Floats, Points, as_text
from gwchorus._library import BadInputError, ChorusError
from gwchorus.analysis import Analysis, Models, Strain

MODEL_QUANTILE = "model_quantile"

# As in bilby's gwsignal_binary_black_hole.
_DEFAULTS = {
    "waveform_approximant": "SEOBNRv5PHM",
    "reference_frequency": 50.0,
    "minimum_frequency": 20.0,
}


@functools.lru_cache(maxsize=16)
def _models(keys: tuple[tuple[str, str], ...]) -> Models:
    return Models(None, threads=1, **dict(keys))


def _models_for(frequencies: Floats, arguments: dict[str, Any]) -> Models:
    nyquist = float(frequencies[-1])
    keys = {name: arguments.pop(name, default) for name, default in _DEFAULTS.items()}
    keys["maximum_frequency"] = min(arguments.pop("maximum_frequency", None) or nyquist, nyquist)
    keys["duration"] = round((len(frequencies) - 1) / nyquist, 9)
    keys["sampling_frequency"] = 2 * nyquist
    keys["waveform_arguments_dict"] = arguments or None
    return _models(tuple((name, as_text(value)) for name, value in keys.items()))


def binary_black_hole(
    frequency_array: Floats,
    mass_1: float,
    mass_2: float,
    luminosity_distance: float,
    a_1: float,
    tilt_1: float,
    phi_12: float,
    a_2: float,
    tilt_2: float,
    phi_jl: float,
    theta_jn: float,
    phase: float,
    **waveform_arguments: Any,
) -> dict[str, Strain] | None:
    """A `frequency_domain_source_model`, in place of bilby's `lal_binary_black_hole` or
    `gwsignal_binary_black_hole`. With `catch_waveform_errors` a failure gives None."""
    catches = waveform_arguments.pop("catch_waveform_errors", False)
    steps = np.diff(frequency_array)
    if frequency_array[0] != 0 or not steps.size or np.ptp(steps) > 1e-6 * steps[0]:
        raise BadInputError("the frequencies must start at 0 Hz and be evenly spaced")
    models = _models_for(frequency_array, waveform_arguments)
    point = {
        "mass_1": mass_1,
        "mass_2": mass_2,
        "luminosity_distance": luminosity_distance,
        "a_1": a_1,
        "a_2": a_2,
        "tilt_1": tilt_1,
        "tilt_2": tilt_2,
        "phi_12": phi_12,
        "phi_jl": phi_jl,
        "theta_jn": theta_jn,
        "phase": phase,
    }
    strain = models.waveforms(point)
    if not np.isnan(strain["plus"][..., 0]):
        return strain
    if catches:
        return None
    raise ChorusError(f"{models.models[0]} gives no waveform at {point}")


class MultiModelLikelihood(bilby.Likelihood):  # type: ignore[misc]
    """An analysis's likelihood, with the model as a sampled parameter.

    `model_quantile` is uniform from 0 to 1. Each model takes a share of that range equal to its
    prior probability given the binary, equation 6 of arXiv:2409.19404."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self.analysis = analysis
        self.meta_data = {"chorus_settings": analysis.settings}

    def prior_dict(self) -> Any:
        """The analysis's prior as bilby's, with `model_quantile` if there are several models."""
        priors = json.loads(self.analysis.priors_json, object_hook=bilby.utils.decode_bilby_json)
        if len(self.analysis.models) > 1:
            priors[MODEL_QUANTILE] = bilby.prior.Uniform(0, 1, MODEL_QUANTILE)
        return priors

    def models_at(self, points: Points) -> Any:
        """The name of the model that each point's `model_quantile` picks."""
        probabilities = self.analysis.model_probabilities(points)
        edges = np.cumsum([probabilities[model] for model in self.analysis.models], axis=0)[:-1]
        quantile = np.asarray(points[MODEL_QUANTILE] if edges.size else 0)
        return np.array(self.analysis.models)[np.sum(edges <= quantile, axis=0)]

    def name_models(self, posterior: pd.DataFrame) -> pd.DataFrame:
        """The samples with a column `waveform_approximant`."""
        return posterior.assign(waveform_approximant=self.models_at(posterior))

    def noise_log_likelihood(self) -> float:
        return self.analysis.noise_log_likelihood

    def log_likelihood_ratio(self, parameters: Mapping[str, Any] | None = None) -> float:
        point = self.parameters if parameters is None else parameters
        model = str(self.models_at(point)) if len(self.analysis.models) > 1 else None
        return float(self.analysis.log_likelihood(point, model))

    def log_likelihood(self, parameters: Mapping[str, Any] | None = None) -> float:
        return self.log_likelihood_ratio(parameters) + self.noise_log_likelihood()
