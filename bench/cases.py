"""Runs chorus and bilby on the cases in ../shared, for the benchmarks and the validations."""

import io
import os
import subprocess
import sys
import time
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
class Run:
    """A finished `chorus run`, and what its whole process cost."""

    outdir: Path
    converged: bool
    cpu_seconds: float
    wall_seconds: float
    megabytes: float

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


def run(config: str | Path, outdir: Path, **keys: Any) -> Run:
    """`keys` override the configuration's."""
    keys |= {"outdir": outdir.resolve(), "label": "run", "overwrite_outdir": True}
    outdir.mkdir(parents=True, exist_ok=True)
    start = time.perf_counter()
    with (outdir / "log.txt").open("w") as log:
        words = [PROGRAM, "run", str(config), *options(keys)]
        process = subprocess.Popen(words, cwd=CASES, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, NOT_CONVERGED):
        sys.exit((outdir / "log.txt").read_text())
    return Run(
        outdir,
        process.returncode == 0,
        usage.ru_utime + usage.ru_stime,
        time.perf_counter() - start,
        usage.ru_maxrss / 1024,
    )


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
