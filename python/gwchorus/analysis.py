"""A configuration, loaded as far as waveforms, likelihoods or a run need it."""

import os
import tempfile
import warnings
from pathlib import Path
from typing import Any, Self

import numpy as np
import numpy.typing as npt

from gwchorus._arguments import Batch, Floats, PathLike, Points, Table, address, encode, options
from gwchorus._library import BadInputError, call, free_with, library
from gwchorus._progress import Listener, print_line, watched, watched_rows
from gwchorus.results import Result, read_result

type Strain = npt.NDArray[np.complex128]


class Models:
    """The waveform models of a bilby_pipe configuration. Keywords override or replace the file."""

    _PURPOSE = 0

    def __init__(self, config: PathLike | None = None, **keys: object) -> None:
        if config is None and self._PURPOSE == Models._PURPOSE:
            keys.setdefault("detectors", "H1")  # a configuration needs one, a waveform does not
        path = None if config is None else encode(config)
        self._handle = call(library.chorus_analysis_load, path, options(keys), self._PURPOSE)
        free_with(self, library.chorus_analysis_free, self._handle)
        self._description = about = library.chorus_analysis_describe(self._handle).contents
        self.models = tuple(map(os.fsdecode, about.model_names[: about.model_count]))
        self.frequencies: Floats = np.arange(about.frequency_count) / about.duration_s
        self.settings = os.fsdecode(about.settings)
        for note in os.fsdecode(about.notes).splitlines():
            warnings.warn(note.removeprefix("Note: "), stacklevel=2)

    @classmethod
    def _from_settings(cls, settings: str) -> Self:
        with tempfile.NamedTemporaryFile(suffix=".ini") as file:
            Path(file.name).write_bytes(os.fsencode(settings))
            return cls(file.name)

    def __reduce__(self) -> tuple[Any, ...]:
        """The settings hold any seed that was drawn, so a copy has the same noise."""
        return self._from_settings, (self.settings,)

    def _place_of(self, model: str | None) -> int:
        if model is None and len(self.models) == 1:
            return 0
        if model not in self.models:
            raise BadInputError(f"model must be one of {', '.join(self.models)}, not {model}")
        return self.models.index(model)

    def waveforms(self, points: Points, model: str | None = None) -> dict[str, Strain]:
        """`plus` and `cross` at `frequencies`, a row for each point. NaN where the model fails."""
        batch = Batch(points)
        strain = np.empty((*batch.shape, 2, self._description.frequency_count), np.complex128)
        self._evaluate(library.chorus_waveforms, model, batch, strain)
        return {"plus": strain[..., 0, :], "cross": strain[..., 1, :]}

    def _evaluate(
        self, function: Any, model: str | None, batch: Batch, output: npt.NDArray[Any]
    ) -> None:
        with watched_rows(batch.count) as progress:
            call(function, self._handle, self._place_of(model), batch.c, progress, address(output))


class Likelihood(Models):
    """The models and the data."""

    _PURPOSE = 1

    @property
    def noise_log_likelihood(self) -> float:
        return float(self._description.noise_log_likelihood)

    def log_likelihood(self, points: Points, model: str | None = None) -> Floats:
        """ln of the ratio to noise at each point, on the full grid. -inf where the model fails."""
        batch = Batch(points)
        values = np.empty(batch.shape)
        self._evaluate(library.chorus_log_likelihoods, model, batch, values)
        return values[()]


class Analysis(Likelihood):
    """The models, the data and the priors."""

    _PURPOSE = 2

    @property
    def priors_json(self) -> str:
        """The prior on the binary, as bilby stores a PriorDict."""
        return os.fsdecode(self._description.priors)

    def model_probabilities(self, points: Points) -> Table:
        """This analysis's prior probability of each model, given the binary."""
        batch = Batch(points)
        values = np.empty((len(self.models), *batch.shape))
        call(library.chorus_model_probabilities, self._handle, batch.c, address(values))
        return batch.table(self.models, values)

    def run(self, progress: Listener = print_line) -> Result:
        """Writes the files that `chorus run` does, and returns the answer.

        After Ctrl-C it stops at the end of the round, and the next run carries on from there.
        After NotConvergedError, `result()` still reads what was written."""
        with watched(progress) as callback:
            call(library.chorus_run, self._handle, callback)
        return self.result()

    def result_path(self, name: str = "answer") -> Path:
        """Of `answer`, `evidence`, `equal`, or a model alone. With one model they are the same."""
        names = ("answer", "evidence", "equal", *self.models)
        if name not in names:
            raise BadInputError(f"a result is one of {', '.join(names)}, not {name}")
        place = names.index(name) if len(self.models) > 1 else 0
        return Path(os.fsdecode(self._description.result_paths[place]))

    def result(self, name: str = "answer") -> Result:
        return read_result(self.result_path(name))


def run(
    config: PathLike | None = None, *, progress: Listener = print_line, **keys: object
) -> Result:
    """`chorus run`, with keywords for its options."""
    return Analysis(config, **keys).run(progress)
