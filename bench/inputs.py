"""The benchmarks' inputs, drawn from a seed: configurations, points, results and campaigns."""

import io
import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

import bilby
import h5py
import numpy as np
import pandas as pd
from cases import (
    PROGRAM,
    ROOT,
    THREE_MODELS,
    TRIGGER_TIME,
    as_dictionary,
    chorus,
    run,
    write_points,
)

SIMULATION = """\
detectors = [{detectors}]
trigger-time = {trigger_time}
duration = {duration}
sampling-frequency = 4096
minimum-frequency = 20
maximum-frequency = 1024
gaussian-noise = True
n-simulation = 1
generation-seed = {seed}
injection = True
injection-waveform-approximant = IMRPhenomXO4a
injection-dict = {injection}
waveform-approximant = IMRPhenomXPHM
enforce-signal-duration = False
prior-file = {prior}
request-cpus = 1
"""
# In place of those of the P-P tests' prior, whose spins and angles are the usual ones.
OWN_PRIORS = """\
chirp_mass = bilby.gw.prior.UniformInComponentsChirpMass(minimum={lightest}, maximum={heaviest})
mass_ratio = bilby.gw.prior.UniformInComponentsMassRatio(minimum=0.125, maximum=1)
luminosity_distance = PowerLaw(alpha=2, minimum=10, maximum=15000)
"""


def random_binaries(
    random: np.random.Generator, total_mass: np.ndarray, mass_ratio: np.ndarray
) -> pd.DataFrame:
    """At 1 Gpc, with spins up to 0.9 and every direction isotropic."""
    count = len(total_mass)
    columns = {"mass_1": total_mass / (1 + mass_ratio)}
    columns |= {"mass_2": total_mass * mass_ratio / (1 + mass_ratio)}
    columns |= {name: random.uniform(0, 0.9, count) for name in ("a_1", "a_2")}
    for name in ("tilt_1", "tilt_2", "theta_jn"):
        columns[name] = np.arccos(random.uniform(-1, 1, count))
    for name in ("phi_12", "phi_jl", "phase", "ra"):
        columns[name] = random.uniform(0, 2 * np.pi, count)
    columns["psi"] = random.uniform(0, np.pi, count)
    columns["dec"] = np.arcsin(random.uniform(-1, 1, count))
    return pd.DataFrame(columns).assign(luminosity_distance=1000.0, geocent_time=TRIGGER_TIME)


def write_prior(path: Path, chirp_mass: float) -> None:
    reach = 1.15 if chirp_mass < 15 else 1.7
    own = OWN_PRIORS.format(lightest=chirp_mass / reach, heaviest=chirp_mass * reach)
    replaced = ("#", *(line.split()[0] for line in own.splitlines()))
    usual = (ROOT / "examples" / "pp.prior").read_text().splitlines(keepends=True)
    kept = "".join(line for line in usual if not line.startswith(replaced))
    path.write_text(own + kept)


def write_simulation(
    path: Path,
    random: np.random.Generator,
    total_mass: float,
    mass_ratio: float,
    snr: float,
    detector_count: int | None = None,
) -> list[str]:
    """Writes a configuration for chorus and bilby_pipe, and returns its detectors."""
    binary = random_binaries(random, np.array([total_mass]), np.array([mass_ratio]))
    chirp_mass = total_mass * (mass_ratio / (1 + mass_ratio) ** 2) ** 0.6
    detectors = ["H1", "L1", "V1"][: detector_count or random.integers(2, 4)]
    settings = {
        "detectors": ", ".join(detectors),
        "trigger_time": TRIGGER_TIME,
        "duration": 16 if chirp_mass < 12 else 8 if chirp_mass < 25 else 4,
        "seed": random.integers(1, 10**6),
        "prior": path.resolve().with_suffix(".prior"),
    }
    write_prior(path.with_suffix(".prior"), chirp_mass)
    path.write_text(SIMULATION.format(injection=as_dictionary(binary.iloc[0]), **settings))
    points = write_points(binary, path.with_suffix(".tsv"))
    found = pd.read_csv(
        io.BytesIO(subprocess.check_output([PROGRAM, "snr", path, points])), sep="\t"
    )
    binary["luminosity_distance"] *= found["network_snr"] / snr
    path.write_text(SIMULATION.format(injection=as_dictionary(binary.iloc[0]), **settings))
    return detectors


def blended(columns: dict[str, np.ndarray], count: int, seed: int) -> dict[str, np.ndarray]:
    """Any number of distinct rows, each a step from one of the given rows towards another."""
    random = np.random.default_rng(seed)
    first, second = random.integers(len(columns["mass_1"]), size=(2, count))
    step = random.uniform(0, 0.01, count)
    return {
        name: values[first] + step * (values[second] - values[first])
        if values.dtype.kind == "f"
        else values[first]
        for name, values in columns.items()
    }


class Store:
    """Makes each file when it is first needed."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.seed = folder, seed
        for name in ("simulation", "points", "fitted", "results", "samples", "campaign"):
            setattr(self, name, cache(getattr(self, name)))

    def simulation(self, long: bool) -> Path:
        """4 s in two detectors, or 16 s in three."""
        path = self.folder / ("long.ini" if long else "short.ini")
        random = np.random.default_rng(self.seed)
        write_simulation(path, random, 25 if long else 80, 0.6, 20, 3 if long else 2)
        return path

    def points(self, count: int, *, aligned: bool) -> tuple[pd.DataFrame, Path]:
        random = np.random.default_rng(self.seed)
        table = random_binaries(
            random, random.uniform(40, 100, count), random.uniform(0.25, 1, count)
        )
        table = table.assign(tilt_1=0.0, tilt_2=0.0) if aligned else table
        return table, write_points(table, self.folder / f"points_{count}_{aligned}.tsv")

    def fitted(self, count: int) -> Path:
        """Points with one published fit's mismatches, scattered as measured ones are."""
        table, path = self.points(count, aligned=False)
        weights = self.folder / "weights.tsv"
        chorus(["weights", str(path)], weights)
        name = f"mismatch_{THREE_MODELS[0]}"
        scatter = 10 ** np.random.default_rng(self.seed).normal(0, 0.05, count)
        table = table.assign(**{name: pd.read_csv(weights, sep="\t")[name] * scatter})
        return write_points(table, self.folder / f"fitted_{count}.tsv")

    def results(self, model_count: int) -> Path:
        """The folder of a finished run."""
        return run(
            self.simulation(False),
            self.folder / f"run_{model_count}",
            waveform_approximant=",".join(THREE_MODELS[:model_count]),
            sampling_seed=self.seed,
        ).outdir

    def samples(self, model: int, count: int, ending: str) -> Path:
        """One model's result, with all its columns and that many rows."""
        source = self.results(3) / f"run_{THREE_MODELS[model]}_result.hdf5"
        path = self.folder / f"samples_{model}_{count}.{ending}"
        with h5py.File(source) as file:
            columns = {name: data[()] for name, data in file["posterior"].items()}
        columns = blended(columns, count, self.seed)
        if ending == "hdf5":
            with h5py.File(shutil.copy(source, path), "r+") as file:
                # With no bands on record, any two can be the halves of a consistency test.
                del file["meta_data/likelihood/interferometers"]
                for name, values in columns.items():
                    del file["posterior"][name]
                    file["posterior"][name] = values
            return path
        table = pd.DataFrame(columns).assign(waveform_approximant=THREE_MODELS[model])
        if ending == "tsv":
            return write_points(table, path)
        posterior = {"__dataframe__": True, "content": table.to_dict("list")}
        path.write_text(json.dumps(json_fields(source, path) | {"posterior": posterior}))
        return path

    def plan(self, count: int, outdir: Path) -> Path:
        """Returns the first row's folder."""
        words = [
            "campaign",
            self.simulation(False),
            self.points(count, aligned=False)[1],
            "--outdir",
            outdir,
        ]
        chorus([*map(str, words), "--snr", "20", "--plan-only"], self.folder / "plan.txt")
        return min(outdir.glob("row_*"))

    def campaign(self, count: int) -> Path:
        """A finished one. Only the first row is run, and the others get its outcome."""
        outdir = self.folder / f"campaign_{count}"
        first = self.plan(count, outdir)
        chorus(["row", str(first)], self.folder / "row.txt")
        for other in set(outdir.glob("row_*")) - {first}:
            for name in ("task.json", "outcome.json"):
                shutil.copy(first / name, other)
        return outdir


def json_fields(source: Path, scratch: Path) -> dict[str, object]:
    """A result as bilby saves it in JSON, but for its posterior."""
    result = bilby.read_in_result(source)
    result.posterior = result.posterior[:1]
    result.save_to_file(str(scratch), extension="json", overwrite=True)
    return dict(json.loads(scratch.read_text()))
