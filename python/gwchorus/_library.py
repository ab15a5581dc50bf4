"""chorus.h, as ctypes sees it. ctypes releases the GIL for each call."""

import ctypes
import functools
import itertools
import os
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_void_p
from pathlib import Path
from typing import Any


class ChorusError(RuntimeError):
    """An error of the library, with the message that the program would print."""


class BadInputError(ChorusError, ValueError):
    """A setting, a file or a point is wrong."""


class NotConvergedError(ChorusError):
    """A run wrote its results, but one of them is not to be trusted."""


class Error(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", ctypes.c_char * 1024))

    def exception(self) -> ChorusError:
        kind = {2: BadInputError, 3: NotConvergedError}.get(self.status, ChorusError)
        return kind(self.message.decode(errors="replace"))


class Option(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


class Options(ctypes.Structure):
    _fields_ = (("count", c_int), ("items", POINTER(Option)))


class Points(ctypes.Structure):
    _fields_ = (
        ("row_count", c_int),
        ("column_count", c_int),
        ("names", POINTER(c_char_p)),
        ("values", c_void_p),
    )


Report = ctypes.CFUNCTYPE(c_bool, c_char_p, c_void_p)


class Progress(ctypes.Structure):
    _fields_ = (("report", Report), ("context", c_void_p))


class Description(ctypes.Structure):
    _fields_ = (
        ("model_count", c_int),
        ("model_names", POINTER(c_char_p)),
        ("duration_s", c_double),
        ("frequency_count", c_int),
        ("noise_log_likelihood", c_double),
        ("settings", c_char_p),
        ("notes", c_char_p),
        ("priors", c_char_p),
        ("result_count", c_int),
        ("result_paths", POINTER(c_char_p)),
    )


_HANDLE = _ARRAY = c_void_p
_ERROR, _POINTS, _TEXTS = POINTER(Error), POINTER(Points), POINTER(c_char_p)

# What each function returns, and then what it takes.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "analysis_load": (_HANDLE, c_char_p, Options, c_int, _ERROR),
    "analysis_free": (None, _HANDLE),
    "analysis_describe": (POINTER(Description), _HANDLE),
    "run": (c_bool, _HANDLE, Progress, _ERROR),
    "waveforms": (c_bool, _HANDLE, c_int, _POINTS, Progress, _ARRAY, _ERROR),
    "log_likelihoods": (c_bool, _HANDLE, c_int, _POINTS, Progress, _ARRAY, _ERROR),
    "model_probabilities": (c_bool, _HANDLE, _POINTS, _ARRAY, _ERROR),
    "weigher_create": (_HANDLE, Options, _ERROR),
    "weigher_free": (None, _HANDLE),
    "weigher_model": (c_char_p, _HANDLE, c_int),
    "weights": (c_bool, _HANDLE, _POINTS, _ARRAY, _ARRAY, _ERROR),
    "mismatches": (c_bool, _POINTS, Options, Progress, _ARRAY, _ARRAY, _ERROR),
    "result_read": (_HANDLE, c_char_p, _ERROR),
    "result_from_points": (_HANDLE, _POINTS, _ERROR),
    "result_free": (None, _HANDLE),
    "result_fields": (c_char_p, _HANDLE),
    "result_row_count": (c_int, _HANDLE),
    "result_column_name": (c_char_p, _HANDLE, c_int),
    "result_numbers": (POINTER(c_double), _HANDLE, c_char_p, _ERROR),
    "result_texts": (_TEXTS, _HANDLE, c_char_p),
    "scores": (c_bool, _HANDLE, _POINTS, c_char_p, c_int, _TEXTS, _ARRAY, _ARRAY, _ERROR),
}


def _load() -> ctypes.CDLL:
    """An installed package holds the library. In a checkout, `make` builds it."""
    package = Path(__file__).resolve().parent
    installed = package / "libchorus.so"
    path = installed if installed.exists() else package.parents[1] / "build" / installed.name
    try:
        loaded = ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(f"gwchorus cannot load its library: {error}") from error
    for name, (returned, *taken) in _SIGNATURES.items():
        function = getattr(loaded, f"chorus_{name}")
        function.restype, function.argtypes = returned, taken
    return loaded


library = _load()


def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls a function that takes a ChorusError last, and raises that if it fails."""
    error = Error()
    value = function(*arguments, error)
    if not value:
        raise error.exception()
    return value


def free_with(owner: object, free: Callable[[int], None], handle: int) -> None:
    """But not at exit, when another thread may still be using it."""
    finalizer: Any = weakref.finalize(owner, free, handle)
    finalizer.atexit = False


def names_of(name_at: Callable[[int, int], bytes | None], handle: int) -> list[str]:
    """All that a function names, until it gives NULL."""
    names = map(functools.partial(name_at, handle), itertools.count())
    return [
        os.fsdecode(name or b"") for name in itertools.takewhile(lambda n: n is not None, names)
    ]


def version() -> str:
    return os.fsdecode(library.chorus_version())
