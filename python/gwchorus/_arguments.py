"""From Python's values to the library's options and points, and back to tables."""

import ctypes
import functools
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from gwchorus import _library

type Floats = npt.NDArray[np.float64]
type PathLike = str | os.PathLike[str]
type Points = pd.DataFrame | pd.Series | Mapping[str, Any] | npt.NDArray[np.void]
type Table = pd.DataFrame | dict[str, Any]


def as_text(value: object, nested: bool = False) -> str:
    """A value as a configuration would spell it."""
    if type(value) in (bool, int, float) or (type(value) is str and not nested):
        return str(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str | os.PathLike):
        return repr(os.fspath(value)) if nested else os.fspath(value)
    if isinstance(value, Mapping | pd.Series):
        return "{" + ", ".join(f"{k!r}: {as_text(v, True)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(as_text(item, True) for item in value) + "]"
    return repr(value)


def encode(text: PathLike) -> bytes:
    """C would drop what follows a null character."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise _library.BadInputError(f"{text!r} holds a null character")
    return encoded


def options(keys: Mapping[str, object]) -> _library.Options:
    return _options(*[(name, as_text(value)) for name, value in keys.items()])


@functools.lru_cache(maxsize=64)
def _options(*texts: tuple[str, str]) -> _library.Options:
    pairs = [_library.Option(encode(name), encode(text)) for name, text in texts]
    return _library.Options(len(pairs), (_library.Option * len(pairs))(*pairs))


@functools.lru_cache(maxsize=64)
def c_names(names: tuple[object, ...]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * len(names))(*(encode(str(name)) for name in names))


def address(array: npt.NDArray[Any]) -> int:
    return int(array.ctypes.data)


def _numbers(column: Any) -> Floats | None:
    """None for text and complex numbers, which no parameter is."""
    try:
        return None if np.iscomplexobj(column) else np.asarray(column, dtype=float)
    except (TypeError, ValueError):
        return None


def _columns(points: Points) -> tuple[tuple[object, ...], Floats]:
    """The names of the numeric columns, and an array with one of them at each first index."""
    if isinstance(points, dict):
        try:
            values = np.array(list(points.values()))
            if values.dtype.kind == "f" and values.ndim <= 2:
                return tuple(points), values.astype(float, copy=False)
        except ValueError:
            pass  # columns of several lengths
    elif isinstance(points, pd.DataFrame) and all(
        t.kind in "fiu" for t in points.dtypes.to_numpy()
    ):
        return tuple(np.asarray(points.columns)), np.ascontiguousarray(points.to_numpy(float).T)
    if isinstance(points, np.ndarray | np.void) and points.dtype.names:
        points = {name: points[name] for name in points.dtype.names}
    if not isinstance(points, Mapping | pd.DataFrame | pd.Series):
        raise TypeError("points must be a DataFrame, a dictionary or an array with named fields")
    found = [(name, v) for name, column in points.items() if (v := _numbers(column)) is not None]
    lengths = {column.shape for _, column in found} - {()}
    if len(lengths) > 1 or any(len(shape) > 1 for shape in lengths):
        raise _library.BadInputError(f"the columns must have one length, not {sorted(lengths)}")
    values = np.empty((len(found), *(lengths.pop() if lengths else ())))
    for index, (_, column) in enumerate(found):
        values[index] = column
    return tuple(name for name, _ in found), values


class Batch:
    """Points, laid out for C. Their `shape` is () for a single one."""

    def __init__(self, points: Points) -> None:
        names, self._values = _columns(points)
        self.shape = self._values.shape[1:]
        self.count: int = self.shape[0] if self.shape else 1
        self.c = _library.Points(self.count, len(names), c_names(names), address(self._values))
        self._index = points.index if isinstance(points, pd.DataFrame) else None

    def table(self, names: Sequence[str], columns: Floats) -> Table:
        """A DataFrame with the same index for a DataFrame, and otherwise a dictionary."""
        if self._index is None:
            return dict(zip(names, columns, strict=True))
        return pd.DataFrame(columns.T, self._index, index_of(tuple(names)).view(), copy=False)


@functools.lru_cache(maxsize=64)
def index_of(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)
