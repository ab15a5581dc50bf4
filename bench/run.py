"""Every benchmark in turn. Arguments go to analyses.py."""

import os
import subprocess
import sys

from cases import ROOT

BENCH = ROOT / "bench"


def main() -> None:
    sections: dict[str, list[object]] = {
        "Whole runs": [sys.executable, BENCH / "analyses.py", *sys.argv[1:]],
        "Models beside LAL": [ROOT / "build" / "bench_models"],
        "SEOBNRv5PHM beside pyseobnr": [sys.executable, BENCH / "seobnr.py", "speed"],
        "Python beside C": [sys.executable, BENCH / "python_calls.py"],
    }
    env = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    failed = []
    for title, words in sections.items():
        print(f"\n# {title}", flush=True)
        if subprocess.run([str(word) for word in words], env=env, check=False).returncode:
            failed.append(title)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
