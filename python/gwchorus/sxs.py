"""Converts a simulation from SXS's current format to an LVCNR file (arXiv:1703.01076).

python -m gwchorus.sxs FOLDER OUTPUT.h5
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from gwchorus._arguments import Floats, PathLike
from gwchorus._library import BadInputError

SOLAR_MASS_S = 4.925490947641267e-6

# The strain ends at its memory, not at zero, and a sudden end would ring through the whole band.
# So it fades, over this many periods of the (2,2) mode at its start.
FADE_PERIODS = 3
FADE_KNOTS = 200


def _load(folder: Path, strain: str) -> tuple[Any, Any]:
    try:
        import sxs
    except ImportError as error:
        raise ImportError("the converter needs the sxs package: pip install sxs") from error
    for name in (f"{strain}.h5", f"{strain}.json", "metadata.json"):
        if not (folder / name).is_file():
            raise BadInputError(f"{folder} has no {name}")
    try:
        metadata = sxs.Metadata.from_json_file(folder / "metadata.json")
        return sxs.rpdmb.load(str(folder / strain), metadata=metadata), metadata
    except (OSError, KeyError, ValueError) as error:
        raise BadInputError(f"{folder}: sxs cannot read it: {error}") from error


def _numbers(metadata: Any, name: str) -> Floats:
    try:
        return np.array(metadata[name], dtype=float)
    except (KeyError, ValueError) as error:
        raise BadInputError(f"metadata.json has no numbers for {name}") from error


def _unit(vector: Floats) -> Floats:
    return vector / float(np.linalg.norm(vector))


def _attributes(metadata: Any) -> dict[str, Any]:
    """The state at SXS's reference time, where the file begins."""
    state = {
        name: _numbers(metadata, f"reference_{name}")
        for name in (
            *("mass1", "mass2", "position1", "position2"),
            *("dimensionless_spin1", "dimensionless_spin2", "orbital_frequency"),
        )
    }
    total = state["mass1"] + state["mass2"]
    frequency = np.linalg.norm(state["orbital_frequency"]) * total
    normal = _unit(state["orbital_frequency"])
    separation = state["position1"] - state["position2"]
    vectors = {
        "spin1": state["dimensionless_spin1"],
        "spin2": state["dimensionless_spin2"],
        "LNhat": normal,
        "nhat": _unit(separation - normal * (normal @ separation)),
    }
    return {
        "type": "NRinjection",
        "NR-group": "SXS",
        "name": str(metadata.get("simulation_name", "")),
        "mass1": state["mass1"] / total,
        "mass2": state["mass2"] / total,
        "eta": state["mass1"] * state["mass2"] / total**2,
        "Omega": frequency,
        "f_lower_at_1MSUN": frequency / (np.pi * SOLAR_MASS_S),
        **{name + axis: v[i] for name, v in vectors.items() for i, axis in enumerate("xyz")},
    }


def _write_splines(file: h5py.File, times: Floats, curves: dict[str, Floats]) -> None:
    """They share one dataset of knots."""
    packed = {"compression": "gzip", "compression_opts": 1, "shuffle": True}
    knots = None
    for name, values in curves.items():
        group = file.create_group(name)
        group.create_dataset("Y", data=values, **packed)
        if knots is None:
            knots = group.create_dataset("X", data=times, **packed)
        else:
            group["X"] = knots


def _write_modes(file: h5py.File, waveform: Any, start: float, peak: float) -> None:
    first = max(0, int(np.searchsorted(waveform.t, start, side="right")) - 1)
    modes = waveform.ndarray[first:]
    progress = np.linspace(0, 1, FADE_KNOTS + 1)[1:]
    fade = np.cos(np.pi / 2 * progress) ** 2
    fade_times = waveform.t[-1] + progress * FADE_PERIODS * np.pi / file.attrs["Omega"]
    curves = {}
    for (ell, m), mode in zip(waveform.LM, modes.T, strict=True):
        amplitude, phase = np.abs(mode), np.unwrap(np.angle(mode))
        curves[f"amp_l{ell}_m{m}"] = np.append(amplitude, amplitude[-1] * fade)
        curves[f"phase_l{ell}_m{m}"] = np.pad(phase, (0, FADE_KNOTS), mode="edge")
    _write_splines(file, np.append(waveform.t[first:], fade_times) - peak, curves)


def _write_orbit(file: h5py.File, path: Path, start: float, peak: float, mass: float) -> None:
    """The horizons' record, which lets spins be given at any reference frequency."""
    import sxs

    horizons = sxs.load(str(path), download=False, cache=False)
    count = min(len(horizons.A.time), len(horizons.B.time))
    times = np.asarray(horizons.A.time)[:count] / mass
    vectors = {}
    for number, body in (("1", horizons.A), ("2", horizons.B)):
        vectors["position" + number] = np.asarray(body.coord_center_inertial)[:count] / mass
        vectors["spin" + number] = np.asarray(body.chi_inertial)[:count]
    separation = vectors["position1"] - vectors["position2"]
    turning = np.cross(separation, np.gradient(separation, times, axis=0))
    rate = np.linalg.norm(turning, axis=1)
    vectors["LNhat"] = turning / rate[:, None]
    curves = {
        f"{name}{axis}-vs-time": values[:, i]
        for name, values in vectors.items()
        for i, axis in enumerate("xyz")
    }
    curves["Omega-vs-time"] = rate / np.sum(separation**2, axis=1)
    kept = times >= start
    _write_splines(file, times[kept] - peak, {name: v[kept] for name, v in curves.items()})


def convert(folder: PathLike, output: PathLike, strain: str = "Strain_N2") -> None:
    """Reads `strain`, metadata.json and any Horizons.h5 from the folder. Replaces no file."""
    folder, output = Path(folder), Path(output)
    if output.exists() or not output.parent.is_dir():
        raise BadInputError(f"{output} must be a new file in a folder that exists")
    waveform, metadata = _load(folder, strain)
    attributes = _attributes(metadata)
    mass = float(_numbers(metadata, "reference_mass1") + _numbers(metadata, "reference_mass2"))
    start = float(_numbers(metadata, "reference_time")) / mass
    after_junk = waveform.t >= start
    peak = waveform.t[after_junk][np.argmax(np.linalg.norm(waveform.ndarray[after_junk], axis=1))]
    horizons = folder / "Horizons.h5"
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        draft = Path(scratch) / output.name
        with h5py.File(draft, "w") as file:
            file.attrs.update(
                attributes, Format=2 if horizons.exists() else 1, Lmax=waveform.ell_max
            )
            _write_modes(file, waveform, start, peak)
            if horizons.exists():
                _write_orbit(file, horizons, start, peak, mass)
        os.replace(draft, output)


def main() -> int:
    parser = argparse.ArgumentParser("python -m gwchorus.sxs", description=__doc__.split("\n")[0])
    parser.add_argument("folder", help="holds the strain, metadata.json and perhaps Horizons.h5")
    parser.add_argument("output", help="the LVCNR file to write")
    parser.add_argument("--strain", default="Strain_N2", help="by default %(default)s")
    try:
        convert(**vars(parser.parse_args()))
    except (BadInputError, ImportError, OSError) as error:
        print(f"gwchorus.sxs: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInputError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
