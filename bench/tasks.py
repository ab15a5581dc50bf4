"""What commands.py times: every command, its call in Python, and its peer."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import peers
from cases import SHARED, THREE_MODELS
from inputs import Store
from peers import Work

import gwchorus
import gwchorus.bilby

XPHM, _, SEOB = THREE_MODELS
ALIGNED = ("IMRPhenomXHM", "IMRPhenomTHM")
SIMULATION = SHARED / "data" / "nr" / "GT0901.h5"


@dataclass
class Case:
    """The inputs of one task at one size. A command names them in braces."""

    store: Store
    size: int
    large: bool
    ending: str

    @property
    def config(self) -> Path:
        """For a large case, 16 s of data in three detectors."""
        return self.store.simulation(self.large)

    @property
    def short(self) -> Path:
        return self.store.simulation(False)

    def table(self, aligned: bool = False) -> pd.DataFrame:
        return self.store.points(self.size, aligned=aligned)[0]

    def given(self, aligned: bool = False) -> Any:
        """To Python: one point as a dictionary, and more as a DataFrame."""
        return self.table(aligned) if self.size > 1 else self.table(aligned).iloc[0].to_dict()

    def samples(self, count: int) -> list[Path]:
        return [self.store.samples(model, self.size, self.ending) for model in range(count)]

    def analysis(self, **keys: object) -> gwchorus.Analysis:
        return gwchorus.Analysis(self.config, waveform_approximant=THREE_MODELS, **keys)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.store.folder))

    def __getitem__(self, name: str) -> object:
        store, size = self.store, self.size
        makers: dict[str, Callable[[], object]] = {
            "points": lambda: store.points(size, aligned=False)[1],
            "aligned": lambda: store.points(size, aligned=True)[1],
            "fitted": lambda: store.fitted(size),
            "first": lambda: self.samples(1)[0],
            "second": lambda: self.samples(2)[1],
            "third": lambda: self.samples(3)[2],
            "truth": lambda: self.short.with_suffix(".tsv"),
            "prior": lambda: self.short.with_suffix(".prior"),
            "models": lambda: ",".join(THREE_MODELS[:size]),
            "results": lambda: store.results(size),
            "row": lambda: store.plan(1, self.new_folder()),
            "campaign": lambda: store.campaign(size),
            "simulation": lambda: SIMULATION,
            "seed": lambda: store.seed,
            "new": self.new_folder,
        }
        return makers[name]() if name in makers else getattr(self, name)


@dataclass
class Peer:
    name: str
    work: Callable[[Case], Work]
    most: int | None = None  # points that it is given; its time is scaled up to the whole table


@dataclass
class Task:
    name: str
    unit: str
    sizes: tuple[int, ...]
    command: str | None
    call: Callable[[Case], Work] | None = None
    peer: Peer | None = None
    ending: str = "hdf5"


def likelihood_task(model: str, sizes: tuple[int, int], peer: str, most: int) -> Task:
    return Task(
        f"`loglike`, {model}",
        "point",
        sizes,
        f"loglike {{config}} {{points}} --waveform-approximant {model}",
        lambda c: partial(c.analysis().log_likelihood, c.given(), model),
        Peer(peer, lambda c: peers.log_likelihoods(c.table(), c.config, model), most),
    )


def mismatch_call(case: Case, *models: str, aligned: bool = False) -> Work:
    keys: dict[str, Any] = {"aligned": aligned or None, "threads": 1, "progress": None}
    return partial(gwchorus.mismatches, case.given(aligned), *models, **keys)


def run_call(case: Case) -> Work:
    keys = {"waveform_approximant": case["models"], "sampling_seed": case["seed"]}
    return lambda: gwchorus.run(case.short, progress=None, outdir=case.new_folder(), **keys)


def judging_tasks(label: str, ending: str, sizes: tuple[int, ...]) -> list[Task]:
    truth = {"truth": "{truth}", "prior-file": "{prior}"} if ending == "tsv" else {}
    evidence = f" --log-bayes-factor 0,0,0 --waveform-approximant {','.join(THREE_MODELS)}"
    task = partial(Task, unit="row", sizes=sizes, ending=ending)
    return [
        task(
            f"`score`, {label}",
            command="score {first}" + "".join(f" --{key} {name}" for key, name in truth.items()),
            call=None if truth else lambda c: partial(gwchorus.scores, *c.samples(1)),
            peer=Peer(
                "pandas" if truth else "bilby", lambda c: partial(peers.score, *c.samples(1))
            ),
        ),
        task(
            f"`compare`, {label}",
            command=f"compare {{first}} {{second}} --parameters {','.join(peers.COMPARED)}",
            peer=Peer("PESummary", lambda c: partial(peers.compare, *c.samples(2))),
        ),
        task(
            f"`combine`, {label}",
            command="combine {first} {second} {third} --method nr --output {new}/a.hdf5" + evidence,
            peer=Peer(
                "PESummary",
                lambda c: partial(peers.combine, *c.samples(3), output=c.new_folder() / "a.hdf5"),
            ),
        ),
    ]


SAMPLING = "--sampling-seed {seed} --outdir {new}"
TASKS = [
    Task(
        "`run`",
        "model",
        (1, 3),
        f"run {{short}} --waveform-approximant {{models}} {SAMPLING}",
        run_call,
    ),
    Task(
        "`check`",
        "detector",
        (2, 3),
        "check {config}",
        lambda c: partial(gwchorus.Analysis, c.config),
        Peer("bilby_pipe", lambda c: partial(peers.bilby_job, c.config)),
    ),
    Task("`keys`", "list", (1,), "keys"),
    likelihood_task(XPHM, (1, 1000), "bilby", 50),
    likelihood_task(SEOB, (1, 1000), "bilby, pyseobnr", 20),
    Task(
        f"The plug-in, {SEOB}",
        "point",
        (1, 100),
        None,
        lambda c: peers.log_likelihoods(
            c.table(), c.config, SEOB, gwchorus.bilby.binary_black_hole
        ),
        Peer("bilby, pyseobnr", lambda c: peers.log_likelihoods(c.table(), c.config, SEOB), 20),
    ),
    Task(
        "`waveform`",
        "point",
        (1, 30),
        f"waveform {{config}} {{points}} --waveform-approximant {XPHM}",
        lambda c: partial(c.analysis().waveforms, c.given(), XPHM),
        Peer("bilby, LAL", lambda c: peers.waveforms(c.table(), c.config, XPHM)),
    ),
    Task(
        "`snr`",
        "point",
        (1, 300),
        f"snr {{config}} {{points}} --injection-waveform-approximant {XPHM}",
        peer=Peer("bilby, PESummary", lambda c: peers.snrs(c.table(), c.config, XPHM), 10),
    ),
    Task(
        "`place`",
        "point",
        (1, 30),
        f"place {{config}} {{points}} --injection-waveform-approximant {XPHM} --precession-snr 2",
    ),
    Task(
        "`weights`",
        "point",
        (1, 1000, 100_000),
        "weights {points}",
        lambda c: partial(gwchorus.weights, c.given()),
        Peer("bilby_nr", lambda c: peers.weights(c.table()), 100),
    ),
    Task(
        "`model_probabilities`",
        "point",
        (1, 1000),
        None,
        lambda c: partial(c.analysis().model_probabilities, c.given()),
    ),
    Task("`grid`", "point", (750,), "grid"),
    Task("`grid --density 5`", "point", (18_150,), "grid --density 5"),
    Task(
        "`mismatch`",
        "point",
        (1, 20),
        f"mismatch {{points}} --model {XPHM} --reference {SEOB} --threads 1",
        lambda c: mismatch_call(c, XPHM, SEOB),
    ),
    Task(
        "`mismatch --aligned`",
        "point",
        (1, 1000),
        f"mismatch {{aligned}} --aligned --model {ALIGNED[0]} --reference {ALIGNED[1]} --threads 1",
        lambda c: mismatch_call(c, *ALIGNED, aligned=True),
        Peer("PyCBC, LAL", lambda c: peers.aligned_mismatches(c.table(True), *ALIGNED), 50),
    ),
    Task("`fit`", "point", (750, 3000), "fit {fitted} --output {new}/fit.json"),
    *judging_tasks("HDF5", "hdf5", (3000, 100_000)),
    *judging_tasks("JSON", "json", (100_000,)),
    *judging_tasks("table", "tsv", (100_000,)),
    Task(
        "`imrct`, finished runs",
        "row",
        (3000, 20_000),
        "imrct --inspiral {first} --ringdown {second}",
        peer=Peer("PESummary", lambda c: partial(peers.consistency, *c.samples(2))),
    ),
    Task(
        "`imrct CONFIG`",
        "sample",
        (300, 3000),
        f"imrct {{short}} --cutoff kerr --effective-samples {{size}} {SAMPLING}",
    ),
    Task("`campaign`", "row", (1,), f"campaign {{short}} {{points}} --snr 20 {SAMPLING}"),
    Task(
        "`campaign --plan-only`",
        "row",
        (10_000,),
        f"campaign {{short}} {{points}} --plan-only {SAMPLING}",
    ),
    Task("`pp`", "signal", (1,), f"pp {{short}} --count {{size}} {SAMPLING}"),
    Task(
        "`pp --plan-only`",
        "signal",
        (1000,),
        f"pp {{short}} --count {{size}} --plan-only {SAMPLING}",
    ),
    Task("`row`", "row", (1,), "row {row}"),
    Task("`collect`", "row", (1, 10_000), "collect {campaign}"),
    Task("`report`", "model", (1, 3), "report {results}"),
    Task(
        "`whiten`",
        "model",
        (1, 3),
        "whiten {short} {results}/run_result.hdf5 --waveform-approximant {models}",
    ),
]
if SIMULATION.exists():
    TASKS.append(Task("`history`", "simulation", (1,), "history {simulation}"))
