"""NR_hdf5 against LAL's, on the files that LAL can read."""

import lal
import lalsimulation
import numpy as np
import pytest
from simulation_files import MASS_RATIO, mismatch, polarisations, write_simulation

VIEWS = {"iota": [0, 0.8, np.pi / 2, 2.6], "phase": [0.3, 1, 4, 2.2]}


def assert_matches_lal(chorus, total_mass, mass_ratio, reference_frequency, modes=()):
    path = str(chorus.folder / "simulation.h5")
    options = lal.CreateDict()
    lalsimulation.SimInspiralWaveformParamsInsertNumRelData(options, path)
    if modes:
        array = lalsimulation.SimInspiralCreateModeArray()
        for mode in modes:
            lalsimulation.SimInspiralModeArrayActivateMode(array, *mode)
        lalsimulation.SimInspiralWaveformParamsInsertModeArray(options, array)
    masses = np.array([1, mass_ratio]) * total_mass / (1 + mass_ratio) * lal.MSUN_SI
    spins = lalsimulation.SimInspiralNRWaveformGetSpinsFromHDF5File(
        reference_frequency, total_mass, path
    )
    frequencies = np.arange(8193) / 4
    grid = (0.25, 20, 2048, reference_frequency)
    expected = []
    for view in zip(*VIEWS.values(), strict=True):
        source = (*masses, *spins, 1e6 * lal.PC_SI, *view, 0, 0, 0)
        strain = lalsimulation.SimInspiralFD(*source, *grid, options, lalsimulation.NR_hdf5)
        delay = np.exp(-2j * np.pi * frequencies * float(strain[0].epoch)) * (frequencies >= 20)
        expected.append([series.data.data * delay for series in strain])

    # Giving LAL's spins checks them against ours.
    names = [f"spin_{body}{axis}" for body in "12" for axis in "xyz"]
    points = VIEWS | {"total_mass": total_mass} | dict(zip(names, spins, strict=True))
    keys = ["--reference-frequency", max(reference_frequency, 20), "--mode-array", list(modes)]
    found = polarisations(chorus, points, *keys)
    assert mismatch(found, np.array(expected)) < 1e-7
    np.testing.assert_allclose(
        np.linalg.norm(found, axis=-1), np.linalg.norm(expected, axis=-1), rtol=1e-4
    )


@pytest.mark.parametrize("total_mass", [90, 100, 150])
def test_a_bam_simulation(chorus, shared, total_mass):
    (chorus.folder / "simulation.h5").symlink_to(shared / "data/nr/q1.2_dc2dcp2_fmt2.h5")
    assert_matches_lal(chorus, total_mass, 1 / 1.2, -1)


@pytest.mark.parametrize("reference_frequency", [20, 31])
@pytest.mark.parametrize("modes", [(), ([2, 2], [2, -2], [3, 3])])
def test_format_3_takes_its_frame_at_the_reference_frequency(chorus, reference_frequency, modes):
    write_simulation(chorus.folder / "simulation.h5")
    assert_matches_lal(chorus, 90, MASS_RATIO, reference_frequency, modes)
