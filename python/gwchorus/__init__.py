"""Multi-model Bayesian inference for merging black holes: a thin binding to libchorus."""

from gwchorus._library import BadInputError, ChorusError, NotConvergedError, version
from gwchorus.accuracy import mismatches, weights
from gwchorus.analysis import Analysis, Likelihood, Models, run
from gwchorus.results import Result, read_result, scores

__version__ = version()

__all__ = [
    "Analysis",
    "BadInputError",
    "ChorusError",
    "Likelihood",
    "Models",
    "NotConvergedError",
    "Result",
    "mismatches",
    "read_result",
    "run",
    "scores",
    "weights",
]
