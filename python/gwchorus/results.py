"""Posteriors: reading them, and scoring them against the truth."""

import contextlib
import dataclasses
import importlib.util
import json
import math
import os
from collections.abc import Iterator, Sequence
from typing import Any, Protocol, cast

import numpy as np
import pandas as pd

from gwchorus._arguments import Batch, PathLike, Points, Table, address, c_names, encode, index_of
from gwchorus._library import BadInputError, call, library, names_of

SCORED = ("total_mass", "mass_ratio", "chi_eff", "chi_p")


class Result(Protocol):
    """What every result has, whether it is bilby's or a PlainResult."""

    label: str
    outdir: str
    posterior: pd.DataFrame
    log_bayes_factor: float
    log_evidence: float
    log_evidence_err: float
    injection_parameters: dict[str, float] | None
    meta_data: dict[str, Any]


@dataclasses.dataclass
class PlainResult:
    """Stands in for bilby's where bilby is not installed."""

    posterior: pd.DataFrame = dataclasses.field(repr=False)
    label: str = ""
    outdir: str = ""
    log_bayes_factor: float = math.nan
    log_evidence: float = math.nan
    log_evidence_err: float = math.nan
    injection_parameters: dict[str, float] | None = dataclasses.field(default=None, repr=False)
    meta_data: dict[str, Any] = dataclasses.field(default_factory=dict, repr=False)


@contextlib.contextmanager
def _opened(samples: PathLike | Points) -> Iterator[int]:
    if isinstance(samples, str | os.PathLike):
        handle = call(library.chorus_result_read, encode(samples))
    else:
        batch = Batch(samples)
        handle = call(library.chorus_result_from_points, batch.c)
    try:
        yield handle
    finally:
        library.chorus_result_free(handle)


def _column(handle: int, name: str) -> Any:
    rows = library.chorus_result_row_count(handle)
    if texts := library.chorus_result_texts(handle, encode(name)):
        return [os.fsdecode(text) for text in texts[:rows]]
    numbers = call(library.chorus_result_numbers, handle, encode(name))
    return np.ctypeslib.as_array(numbers, (rows,)).copy()


def read_result(path: PathLike) -> Result:
    """A result file, as a bilby result if bilby is installed."""
    with _opened(path) as handle:
        fields = json.loads(library.chorus_result_fields(handle))
        if "bilby" in fields.get("version", "") and importlib.util.find_spec("bilby"):
            return cast(Result, importlib.import_module("bilby").read_in_result(os.fspath(path)))
        names = names_of(library.chorus_result_column_name, handle)
        posterior = pd.DataFrame({name: _column(handle, name) for name in names})
    known = {field.name for field in dataclasses.fields(PlainResult)}
    return PlainResult(
        posterior, **{k: v for k, v in fields.items() if k in known and v is not None}
    )


def read_columns(
    samples: PathLike | Points, names: Sequence[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of the columns that are stored or can be derived, and the result's other fields."""
    columns = {}
    with _opened(samples) as handle:
        for name in names:
            with contextlib.suppress(BadInputError):
                columns[name] = _column(handle, name)
        return columns, json.loads(library.chorus_result_fields(handle))


def scores(
    samples: PathLike | Points,
    truth: Points | None = None,
    *,
    parameters: Sequence[str] = SCORED,
    prior_file: PathLike | None = None,
) -> Table:
    """Each parameter's `score` and `width`, as `chorus score`.

    A result's path brings its injection and its prior. A table of samples needs `truth`, and
    without `prior_file` its widths are NaN."""
    names = (parameters,) if isinstance(parameters, str) else tuple(parameters)
    known = None if truth is None else Batch(truth)
    values = np.empty((2, len(names)))
    with _opened(samples) as handle:
        call(
            library.chorus_scores,
            handle,
            known and known.c,
            prior_file and encode(prior_file),
            len(names),
            c_names(names),
            address(values[0]),
            address(values[1]),
        )
    if isinstance(samples, pd.DataFrame | str | os.PathLike):
        rows = index_of(names).rename("parameter")
        return pd.DataFrame(values.T, rows, index_of(("score", "width")).view(), copy=False)
    return {"parameter": names, "score": values[0], "width": values[1]}
