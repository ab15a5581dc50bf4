"""Tables from the `chorus` program, and from the files that it writes."""

import io
import subprocess
from contextvars import ContextVar
from pathlib import Path

import pandas as pd

from gwchorus import BadInputError, ChorusError

PATH = ContextVar("program", default="chorus")

_TEXT_COLUMNS = ("name", "Q", "cutoff", "consistent", "parameter", "model", "message")


def _as_typed(cell: str) -> str:
    """A table marks with an apostrophe the text that a spreadsheet would take for a formula."""
    return cell.removeprefix("'")


def read_table(source: Path | io.StringIO) -> pd.DataFrame:
    texts = dict.fromkeys(_TEXT_COLUMNS, _as_typed)
    missing = ["nan", "-nan"]
    return pd.read_csv(source, sep="\t", converters=texts, keep_default_na=False, na_values=missing)


def ask(*words: object, stdin: str = "", folder: Path | None = None) -> str:
    """What a command prints. One that says it is not converged still answers."""
    done = subprocess.run(
        [PATH.get(), *map(str, words)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=folder,
        check=False,
    )
    if done.returncode not in (0, 3):
        message = done.stderr.strip().rpartition("chorus: ")[2]
        raise (BadInputError if done.returncode == 2 else ChorusError)(message)
    return done.stdout


def table(*words: object, stdin: str = "", folder: Path | None = None) -> pd.DataFrame:
    return read_table(io.StringIO(ask(*words, stdin=stdin, folder=folder)))
