"""Finding what a folder or file holds: runs, consistency tests, fits, a simulation, a campaign."""

import contextlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py

from gwchorus import BadInputError
from gwchorus._arguments import Floats
from gwchorus.results import read_columns

PARAMETERS = (
    *("chirp_mass", "total_mass", "mass_ratio", "mass_1", "mass_2", "mass_1_source"),
    *("mass_2_source", "a_1", "a_2", "tilt_1", "tilt_2", "chi_eff", "chi_p", "chi_par"),
    *("chi_perp", "theta_jn", "luminosity_distance", "redshift", "ra", "dec"),
    "network_matched_filter_snr",
)


@dataclass
class Samples:
    """Those of PARAMETERS that a posterior offers, and the other fields of its result."""

    columns: dict[str, Floats]
    fields: dict[str, Any] = field(default_factory=dict)
    path: Path = Path()

    @classmethod
    def read(cls, path: Path) -> "Samples":
        columns, fields = read_columns(path, PARAMETERS)
        if not columns:
            raise BadInputError(f"{path} holds no samples of a binary")
        return cls(columns, fields, path)

    def at(self, *keys: str) -> Any:
        """A nested field, or None."""
        value: Any = self.fields
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def own(self, key: str) -> Any:
        return self.at("meta_data", "chorus", key)

    def truth(self, parameter: str) -> float | None:
        value = self.at("injection_parameters", parameter)
        return value if isinstance(value, float | int) else None

    def setting(self, key: str) -> str | None:
        found = re.search(f'^{key} = "?(.*?)"?$', self.own("settings") or "", re.MULTILINE)
        return re.sub(r"\\(.)", r"\1", found[1]) if found else None

    @property
    def label(self) -> str:
        return str(self.fields.get("label") or self.path.stem)

    @property
    def model(self) -> str:
        return str(self.at("meta_data", "likelihood", "waveform_arguments", "waveform_approximant"))


type Series = dict[str, Samples]


@dataclass
class Run:
    """`methods` is empty for one model. Each of the two holds a posterior under its name."""

    answer: Samples
    methods: Series
    models: Series

    @classmethod
    def of(cls, results: list[Samples]) -> "Run":
        by_weighting = {result.own("weighting"): result for result in results}
        answer = by_weighting.get("model-prior", results[0])
        if len(results) == 1:
            return cls(answer, {}, {answer.model if answer.fields else answer.label: answer})
        names = {"evidence": "evidence-informed", "equal": "equal-weight"}
        if answer.setting("model-prior") != "uniform":
            names = {"model-prior": "NR-informed", **names}
        methods = {name: by_weighting[key] for key, name in names.items() if key in by_weighting}
        return cls(answer, methods, {r.model: r for r in results if r.own("weighting") == "single"})

    @property
    def posteriors(self) -> Series:
        return self.methods | self.models

    def working_folder(self) -> Path | None:
        """Where the run's relative paths start, if that is still there."""
        typed, whole = self.answer.setting("outdir"), Path(self.answer.fields.get("outdir", ""))
        parts = Path(typed or "/").parts
        if whole.parts[len(whole.parts) - len(parts) :] != parts or parts[:1] == ("/",):
            return None
        folder = Path(*whole.parts[: len(whole.parts) - len(parts)])
        return folder if folder.is_dir() else None


@dataclass
class Test:
    """The two parts of one consistency test."""

    case: str
    model: str
    cutoff: str
    inspiral: Path
    ringdown: Path
    is_mixture: bool  # then `model` names a method of combining the models


@dataclass
class Source:
    name: str
    path: Path
    runs: list[Run] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    fits: list[Path] = field(default_factory=list)
    simulation: Path | None = None
    plan: dict[str, Any] | None = None
    chosen_rows: list[str] = field(default_factory=list)


def _is_fit(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'"chorus-fit"' in file.read(200)


def _is_simulation(path: Path) -> bool:
    if not h5py.is_hdf5(path):
        return False
    with contextlib.suppress(OSError), h5py.File(path) as file:  # the library says what is wrong
        return "amp_l2_m2" in file
    return False


def _tests(halves: dict[tuple[str, str, str], Run]) -> list[Test]:
    tests = []
    for (case, cutoff, part), inspiral in halves.items():
        ringdown = halves.get((case, cutoff, "ringdown"))
        if part != "inspiral" or not ringdown:
            continue
        for name in [*inspiral.models, *inspiral.methods]:
            if name in ringdown.posteriors:
                paths = inspiral.posteriors[name].path, ringdown.posteriors[name].path
                tests.append(Test(case, name, cutoff, *paths, name in inspiral.methods))
    return tests


def read_folder(path: Path, name: str) -> Source:
    source = Source(name, path, fits=[fit for fit in sorted(path.glob("*.json")) if _is_fit(fit)])
    if (path / "plan.json").is_file():
        source.plan = json.loads((path / "plan.json").read_bytes())
    groups: dict[object, list[Samples]] = {}
    for file in sorted(path.glob("*_result.*")):
        if file.suffix in (".hdf5", ".h5", ".json"):
            result = Samples.read(file)
            groups.setdefault(result.own("settings") or file, []).append(result)
    halves = {}
    for run in map(Run.of, groups.values()):
        case = run.answer.setting("label")
        half = case and re.fullmatch(
            f"{re.escape(case)}_(.+)_(inspiral|ringdown)", run.answer.label
        )
        if case and half:
            halves[case, half[1], half[2]] = run
        else:
            source.runs.append(run)
    source.tests = _tests(halves)
    return source


def read_source(path: Path, name: str) -> Source:
    if _is_fit(path):
        return Source(name, path, fits=[path])
    if _is_simulation(path):
        return Source(name, path, simulation=path)
    if not path.is_dir():
        return Source(name, path, runs=[Run.of([Samples.read(path)])])
    source = read_folder(path, name)
    if not (source.runs or source.tests or source.fits or source.plan):
        raise BadInputError(f"{path} holds no result, consistency test, fit or campaign")
    return source
