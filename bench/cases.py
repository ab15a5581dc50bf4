"""Runs chorus and bilby on the cases in ../shared, for the benchmarks and the validations."""

import io
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
CASES = SHARED / "cases"
PROGRAM = os.environ.get("CHORUS", str(ROOT / "build" / "chorus"))
THREE_MODELS = ("IMRPhenomXPHMST", "IMRPhenomTPHM", "SEOBNRv5PHM")
TRIGGER_TIME = 1239082262.222
NOT_CONVERGED = 3


@dataclass
class Process:
    """A finished command, and what it cost with all that it started."""

    converged: bool
    cpu_seconds: float
    wall_seconds: float
    megabytes: float


@dataclass
class Run(Process):
    outdir: Path

    def path(self, model: str | None = None) -> Path:
        return self.outdir / f"run_{model + '_' if model else ''}result.hdf5"

    def field(self, name: str, model: str | None = None) -> Any:
        with h5py.File(self.path(model)) as file:
            return file[name][()]

    def posterior(self, model: str | None = None) -> pd.DataFrame:
        with h5py.File(self.path(model)) as file:
            columns = file["posterior"].items()
            return pd.DataFrame(
                {name: data[()] for name, data in columns if data.dtype.kind == "f"}
            )


def require_cases() -> None:
    if not CASES.is_dir():
        sys.exit(f"this needs the cases in {CASES}")


def options(keys: dict[str, Any]) -> list[str]:
    return [
        word for key, value in keys.items() for word in (f"--{key.replace('_', '-')}", str(value))
    ]


def chorus(words: list[str], output: Path, cwd: Path | None = None) -> Process:
    """What it prints goes to `output`, and its messages to a .log file of the same name."""
    log = output.with_suffix(".log")
    with tempfile.NamedTemporaryFile("r") as cost, output.open("w") as out, log.open("w") as err:
        launcher = [sys.executable, "-IS", str(ROOT / "bench" / "launch.py"), cost.name]
        subprocess.run([*launcher, PROGRAM, *words], cwd=cwd, stdout=out, stderr=err, check=False)
        status, *figures = map(float, cost.read().split() or ["1"])
    if status not in (0, NOT_CONVERGED):
        sys.exit(f"chorus {' '.join(words)}\n{log.read_text()}")
    return Process(status == 0, *figures)


def run(config: str | Path, outdir: Path, **keys: Any) -> Run:
    """`keys` override the configuration's. Paths start from the folder of the cases."""
    keys |= {"outdir": outdir.resolve(), "label": "run", "overwrite_outdir": True}
    outdir.mkdir(parents=True, exist_ok=True)
    folder = CASES if CASES.is_dir() else None
    done = chorus(["run", str(config), *options(keys)], outdir / "run.txt", folder)
    return Run(**vars(done), outdir=outdir)


def numbers(words: list[str]) -> np.ndarray:
    """The first column that a program prints, below any header."""
    env = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run(words, cwd=CASES, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    column = pd.read_csv(io.StringIO(done.stdout), sep="\t", header=None).iloc[:, 0]
    return np.asarray(pd.to_numeric(column, errors="coerce").dropna())


def ask_bilby(question: str, config: str | Path, points: Path, **keys: Any) -> np.ndarray:
    peer = str(SHARED / "tools" / "bilby_peer.py")
    return numbers([sys.executable, peer, question, str(config), str(points), *options(keys)])


def write_points(samples: pd.DataFrame, path: Path) -> Path:
    samples.to_csv(path, sep="\t", index=False, float_format="%.17g")
    return path.resolve()


def as_dictionary(parameters: dict[str, float]) -> str:
    return (
        "{" + ", ".join(f"'{name}': {float(value)!r}" for name, value in parameters.items()) + "}"
    )


def injection(name: str, **changes: float) -> str:
    """The `injection-dict` of a row of paper 2's campaign."""
    table = pd.read_csv(
        CASES / "injections.tsv", sep="\t", index_col="name", float_precision="round_trip"
    )
    return as_dictionary(table.loc[name].to_dict() | changes)


def row(*cells: object) -> None:
    print(
        *(f"{cell:.4g}" if isinstance(cell, float) else cell for cell in cells),
        sep="\t",
        flush=True,
    )


def markdown_header(*names: str) -> None:
    markdown_row(*names)
    markdown_row(*["---"] * len(names))


def markdown_row(*cells: object) -> None:
    print(*(f"| {cell}".strip() for cell in cells), "|", flush=True)


def rounded(value: float, digits: int = 2) -> str:
    """As the manual gives figures: 0.012, 1.2 or 1,200."""
    return f"{float(f'{value:.{digits}g}'):,.10g}"
