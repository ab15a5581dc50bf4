"""The sections of docs/benchmarks.md, in turn."""

import argparse
import os
import subprocess
import sys

from cases import ROOT


def script(name: str, *words: str) -> list[str]:
    return [sys.executable, str(ROOT / "bench" / name), *words]


def sections(seed: int) -> dict[str, list[str]]:
    seeded = ("--seed", str(seed))
    return {
        "commands": script("commands.py", *seeded),
        "models": [str(ROOT / "build" / "bench_models")],
        "seobnr": script("seobnr.py", "speed", *seeded),
        "runs": script("analyses.py", *seeded),
        "cogwheel": script("cogwheel_peer.py", *seeded),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=list(sections(1)), help="by default all")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    paths = [str(ROOT / "python"), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    failed = []
    for name, words in sections(arguments.seed).items():
        if name in arguments.sections or not arguments.sections:
            print(f"\n# {name}\n", flush=True)
            if subprocess.run(words, env=env, check=False).returncode:
                failed.append(name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
