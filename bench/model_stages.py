"""Where a model spends its time, and the arithmetic of each stage. Needs perf and valgrind.

perf samples the time. Callgrind counts how often each instruction runs, which gives the operations.
It runs the code for AVX2, whose sums differ from those for AVX-512 only by the padding of vectors.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build" / "bench_models"
SAMPLED_CALLS, TIMED_CALLS, COUNTED_CALLS = 3000, 200, 40

# A stage is all that these functions do, but for the stages that they call.
X_STAGES = {
    "LAL's coefficients": ["modes_fit", "source_prepare"],
    "Modes at the bins": ["modes_sample", "curve_sample", "curve_sample_mixed", "sample_from"],
    "Angles at the bins, and twist": ["twist"],
}
TRANSFORM_STAGES = {
    "Windows and twist": ["time_domain_plan", "twist_family"],
    "FFTs, and interpolation to the bins": ["time_domain_observe"],
}
STAGES = {
    "IMRPhenomXPHMST": {
        "Spin equations": ["orbit_solve"],
        "Table of angles": ["angles_from_spin_taylor"],
    }
    | X_STAGES,
    "IMRPhenomXPHM": {"Table of LAL's MSA angles": ["angles_in_closed_form"]} | X_STAGES,
    "IMRPhenomTPHM": {
        "LAL's coefficients": ["phenomt_fit_orbit", "phenomt_fit_modes"],
        "Spin equations": ["phenomt_frame_evolve"],
        "Modes and frame at the samples": ["ansatz_sample", "phenomt_frame_sample"],
    }
    | TRANSFORM_STAGES,
    "SEOBNRv5PHM": {
        "Spin equations": ["eob_precess"],
        "Inspiral": ["eob_inspiral"],
        "Plunge": ["eob_plunge"],
        "Envelopes and attachment": ["eob_waveform_solve"],
        "Modes and frame at the samples": ["eob_waveform_sample"],
    }
    | TRANSFORM_STAGES,
}
OTHER = "Other"
ARITHMETIC = re.compile(r"v?(add|sub|addsub|mul|div|sqrt|fn?m(?:add|sub)+\d+)([ps])([sd]) ")


def stage_of(model: str, callers: Iterable[str]) -> str | None:
    """From the innermost function outwards. None outside a waveform."""
    for caller in callers:
        name = caller.split(".")[0]
        for stage, functions in STAGES[model].items():
            if name in functions:
                return stage
        if name == "model_harmonics":
            return OTHER
    return None


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, text=True, capture_output=True).stdout


def microseconds(model: str, mass: float, file: Path) -> dict[str, float]:
    repeat = [PROGRAM, "--repeat", model, mass]
    total_us = 1e3 * min(float(output(*repeat, TIMED_CALLS)) for _ in range(10))
    command = [*repeat, SAMPLED_CALLS]
    output("perf", "record", "-F3000", "-m64M", "--call-graph=dwarf,65528", "-o", file, *command)
    stacks = output("perf", "script", "-i", file, "--no-inline", "-Fip,sym").split("\n\n")
    samples = Counter(stage_of(model, stack.split()[1::2]) for stack in stacks)
    del samples[None]
    return {str(stage): total_us * count / samples.total() for stage, count in samples.items()}


@cache
def operations_by_address(library: str) -> dict[int, int]:
    """A fused multiply-add counts twice, in each lane."""
    found = {}
    for line in output("objdump", "-d", "--no-show-raw-insn", library).splitlines():
        address, _, text = line.partition(":\t")
        if match := ARITHMETIC.match(text):
            operation, packing, precision = match.groups()
            lanes = (32 if "ymm" in text else 16) // (8 if precision == "d" else 4)
            fused = 2 if operation.startswith("f") else 1
            found[int(address, 16)] = fused * (lanes if packing == "p" else 1)
    return found


def executions(file: Path) -> Iterator[tuple[str, str, int, int]]:
    """The library, the chain of callers, the address and the count of each instruction."""
    current: dict[str, str] = {}
    lines = iter(file.read_text().splitlines())
    for line in lines:
        key, _, value = line.partition("=")
        if key == "calls":
            next(lines)  # the cost of the callee, which has its own lines
        elif key in ("ob", "fn"):
            current[key] = value
        elif line.startswith("0x"):
            address, count = line.split()
            yield current["ob"], current["fn"], int(address, 16), int(count)


def operations(model: str, mass: float, file: Path) -> Counter[str | None]:
    options = ["--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no"]
    options += ["--separate-callers=16", "--toggle-collect=model_harmonics"]
    command = [PROGRAM, "--repeat", model, mass, COUNTED_CALLS]
    output("valgrind", "--tool=callgrind", f"--callgrind-out-file={file}", *options, *command)
    totals: Counter[str | None] = Counter()
    for library, callers, address, count in executions(file):
        if Path(library).exists() and (each := operations_by_address(library).get(address)):
            totals[stage_of(model, callers.split("'"))] += each * count
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--total-mass", type=float, default=53)
    mass = parser.parse_args().total_mass
    print("model\tstage\tmicroseconds\tthousands_of_operations\toperations_a_nanosecond")
    with tempfile.TemporaryDirectory() as folder:
        for model, stages in STAGES.items():
            times = microseconds(model, mass, Path(folder, "samples"))
            counts = operations(model, mass, Path(folder, "counts"))
            for stage in [*stages, OTHER]:
                time, thousands = (
                    times.get(stage, float("nan")),
                    counts[stage] / COUNTED_CALLS / 1e3,
                )
                print(f"{model}\t{stage}\t{time:.1f}\t{thousands:.0f}\t{thousands / time:.1f}")


if __name__ == "__main__":
    main()
