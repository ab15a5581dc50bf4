"""How accurate the models are: fitted mismatches and weights, and mismatches themselves."""

import functools
from collections.abc import Sequence

import numpy as np

from gwchorus._arguments import Batch, PathLike, Points, Table, address, as_text, options
from gwchorus._library import call, free_with, library, names_of
from gwchorus._progress import UNWATCHED, Listener, print_line, watched


class _Weigher:
    def __init__(self, models: str | None, model_prior: str, power: float) -> None:
        keys = {"model-prior": model_prior, "model-prior-power": power}
        if models is not None:
            keys["waveform-approximant"] = models
        self.handle = call(library.chorus_weigher_create, options(keys))
        free_with(self, library.chorus_weigher_free, self.handle)
        names = names_of(library.chorus_weigher_model, self.handle)
        self.columns = [f"{kind}_{name}" for kind in ("mismatch", "weight") for name in names]


_built_in_weigher = functools.lru_cache(maxsize=16)(_Weigher)


def weights(
    points: Points,
    models: str | Sequence[str] | None = None,
    *,
    model_prior: PathLike = "published",
    power: float = 4,
) -> Table:
    """`mismatch_MODEL` and `weight_MODEL`, as `chorus weights`; by default for every fitted model.

    `model_prior` may be `uniform`, or a file from `chorus fit`, which is read at each call."""
    create = _built_in_weigher if model_prior in ("published", "uniform") else _Weigher
    weigher = create(None if models is None else as_text(models), as_text(model_prior), power)
    batch = Batch(points)
    values = np.empty((len(weigher.columns), *batch.shape))
    start = address(values)
    call(library.chorus_weights, weigher.handle, batch.c, start, start + values.nbytes // 2)
    return batch.table(weigher.columns, values)


def mismatches(
    points: Points,
    model: str,
    reference: PathLike,
    *,
    progress: Listener = print_line,
    **keys: object,
) -> Table:
    """`mismatch` and `mismatch_std`, as `chorus mismatch`, with keywords for its options.

    A row where a model fails holds NaN. A single point reports no progress."""
    given = {name: value for name, value in keys.items() if value is not None}
    batch = Batch(points)
    values = np.empty((2, *batch.shape))
    start = address(values)
    settings = options({"model": model, "reference": reference, **given})
    with watched(progress) if batch.count > 1 else UNWATCHED as callback:
        call(
            library.chorus_mismatches,
            batch.c,
            settings,
            callback,
            start,
            start + values.nbytes // 2,
        )
    return batch.table(("mismatch", "mismatch_std"), values)
