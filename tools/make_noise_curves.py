"""Print src/detector/design_curves.inc from the noise curves in bilby's package.

Each curve is tabulated at frequencies in geometric progression, so its ends fix them all. Its
values are stored as the second differences of ln PSD, rounded to whole multiples of STEP.
"""

import textwrap
from importlib.metadata import distribution

import numpy as np

STEP = 1e-4
FILES = ["aLIGO_O4_high_asd", "aLIGO_ZERO_DET_high_P_psd", "AdV_psd", "KAGRA_design_psd"]


def main() -> None:
    print("/* Written by tools/make_noise_curves.py, which describes the form. */")
    print(f"static const double LOG_PSD_STEP = {STEP};")
    entries = []
    for file in FILES:
        path = distribution("bilby").locate_file(f"bilby/gw/detector/noise_curves/{file}.txt")
        frequencies, values = np.loadtxt(str(path), unpack=True)
        first, last = frequencies[[0, -1]]
        np.testing.assert_allclose(frequencies, np.geomspace(first, last, len(values)), rtol=2e-6)
        name, kind = file.rsplit("_", 1)
        steps = np.rint(np.log(values) * (2 if kind == "asd" else 1) / STEP).astype(int)
        differences = " ".join(f"{each}," for each in np.diff(steps, n=2, prepend=[0, 0]))
        lines = textwrap.fill(differences, 136).replace(" ", "")
        array = name.upper()
        print(f"static const int {array}[] = {{\n{lines}\n}};")
        entries.append(f'    {{"{name}", {first}, {last}, {array}, G_N_ELEMENTS({array})}},')
    print("static const Design DESIGNS[] = {", *entries, "};", sep="\n")


if __name__ == "__main__":
    main()
