"""Numerical-relativity files: injection, `waveform`, `mismatch`, and what is refused."""

import re

import h5py
import numpy as np
import pytest
from simulation_files import LOWEST_FREQUENCY, mismatch, polarisations, write_simulation

VIEW = {"total_mass": 90, "iota": 1.1, "phase": 0.7}
PLACE = {"psi": 0.4, "ra": 1.3, "dec": -0.6, "luminosity_distance": 2500}
SPINS = ["a_1", "a_2", "tilt_1", "tilt_2", "phi_12"]
COARSE = ["--sampling-frequency", 1024]


@pytest.fixture
def file(tmp_path):
    write_simulation(tmp_path / "simulation.h5")
    return tmp_path / "simulation.h5"


@pytest.fixture
def check(chorus, simulation):
    """Runs `check` with that injection, and gives the process."""

    def run(injection, *options, path="simulation.h5", status=0):
        keys = ["--injection-waveform-approximant", "NR_hdf5", "--numerical-relativity-file", path]
        keys += ["--injection-dict", PLACE | injection]
        return chorus("check", simulation, *keys, *options, status=status)

    return run


def printed(process):
    return {name: float(x) for name, x in re.findall(r"#   (\w+) = (.*)", process.stdout)}


def test_every_way_of_giving_the_binary_agrees(file, check):
    truth = printed(check(VIEW))
    assert (truth["total_mass"], truth["mass_ratio"]) == (90, 0.5)
    assert [truth["a_1"], truth["a_2"], truth["iota"]] == pytest.approx([0.7, 0.4, 1.1], abs=1e-5)
    for names in [
        ["mass_1", "mass_2", *SPINS, "theta_jn", "phi_jl", "phase"],
        ["mass_2", "theta_jn", "phi_jl"],
        ["total_mass", "theta_jn", "phase"],
        ["total_mass", "mass_ratio", "chi_eff", "spin_1x", "spin_2y", "iota", "phase"],
    ]:
        found = printed(check({name: truth[name] for name in names}))
        assert found == pytest.approx(truth, abs=1e-5, rel=0)


def test_rounded_values_give_way_to_the_files(file, check):
    truth = printed(check(VIEW))
    rounded = {name: round(truth[name], 2) for name in SPINS} | {"mass_ratio": 0.501}
    assert printed(check(VIEW | rounded)) == pytest.approx(truth, abs=1e-9, rel=0)


@pytest.mark.parametrize("name", [*SPINS, "phi_jl", "theta_jn", "chi_eff", "spin_1y"])
def test_a_value_that_contradicts_the_file_is_refused(file, check, name):
    wrong = printed(check(VIEW))[name] + 0.1
    message = check(VIEW | {name: wrong}, status=2).stderr
    assert re.search(f"injection-dict.*{name} is .*simulation.h5 has", message)


def test_a_wrong_or_missing_mass_is_refused(file, check):
    assert "is 0.5, and they may" in check(VIEW | {"mass_ratio": 0.51}, status=2).stderr
    assert "needs total_mass" in check({"iota": 1, "phase": 0}, status=2).stderr


def test_a_short_simulation_is_refused_with_a_mass_that_would_do(file, check):
    check(VIEW | {"total_mass": LOWEST_FREQUENCY / 20.003})
    message = check(VIEW | {"total_mass": LOWEST_FREQUENCY / 20.1}, status=2).stderr
    advised = float(message.split("would do is")[1])
    assert advised == pytest.approx(LOWEST_FREQUENCY / 20, abs=0.01)
    check(VIEW | {"total_mass": advised})
    assert "reference frequency of 10" in check(VIEW, "--reference-frequency", 10, status=2).stderr


def test_spins_follow_the_reference_frequency_only_with_dynamics(file, check):
    later = ["--reference-frequency", 30]
    assert abs(printed(check(VIEW))["phi_12"] - printed(check(VIEW, *later))["phi_12"]) > 0.05
    write_simulation(file, 1)
    process = check(VIEW, *later)
    assert printed(process)["phi_12"] == pytest.approx(printed(check(VIEW))["phi_12"])
    assert "only at its start" in process.stderr


def test_the_layouts_give_one_waveform(chorus, file):
    point = VIEW | {"total_mass": LOWEST_FREQUENCY / 20.001}
    expected = polarisations(chorus, point, *COARSE)
    for layout in (0, 1, 2):
        write_simulation(file, layout)
        np.testing.assert_array_equal(polarisations(chorus, point, *COARSE), expected)


def test_the_waveform_does_not_depend_on_the_band(chorus, file):
    narrow = polarisations(chorus, VIEW, *COARSE, "--maximum-frequency", 80)
    np.testing.assert_array_equal(narrow[..., :321], polarisations(chorus, VIEW)[..., :321])


def test_the_lighter_body_may_come_first(chorus, file):
    write_simulation(file, 1)
    expected = polarisations(chorus, VIEW, *COARSE)
    with h5py.File(file, "a") as opened:
        old = dict(opened.attrs)
        opened.attrs.update(mass1=old["mass2"], mass2=old["mass1"])
        for axis in "xyz":
            opened.attrs["spin1" + axis] = old["spin2" + axis]
            opened.attrs["spin2" + axis] = old["spin1" + axis]
            opened.attrs["nhat" + axis] = -old["nhat" + axis]
    assert mismatch(polarisations(chorus, VIEW, *COARSE), expected) < 1e-12


def test_the_file_may_be_named_among_the_waveform_arguments(file, check):
    named = {"numerical_relativity_file": "simulation.h5"}
    process = check(VIEW, "--injection-waveform-arguments", named, path="absent.h5")
    assert printed(process) == printed(check(VIEW))


def test_settings_alone_need_no_file(check):
    check(VIEW, "--settings-only")
    assert "simulation.h5: No such file" in check(VIEW, status=2).stderr
    assert "NR_hdf5 needs it" in check(VIEW, "--settings-only", path="None", status=2).stderr


def test_what_a_simulation_cannot_do_is_refused(file, check):
    assert "cannot analyse" in check(VIEW, "--waveform-approximant", "NR_hdf5", status=2).stderr
    modes = ["--injection-waveform-arguments", {"mode_array": [[2, 2], [5, 5]]}]
    assert "has (5,5), and simulation.h5 does not" in check(VIEW, *modes, status=2).stderr


def test_a_simulation_has_no_precession_snr(chorus, file, simulation):
    keys = ["--waveform-approximant", "NR_hdf5", "--numerical-relativity-file", file]
    message = chorus.refusal("place", simulation, "-", *keys, stdin="total_mass\n90\n")
    assert "name another waveform-approximant" in message


def test_observers_on_and_near_the_axis_see_the_same(chorus, file):
    inclinations = [0, 1e-9, 1e-6, np.pi - 1e-6, np.pi]
    strain = polarisations(chorus, VIEW | {"iota": inclinations}, *COARSE)
    assert mismatch(strain[[0, 1, 3]], strain[[2, 2, 4]]) < 1e-9


def test_spins_may_cancel_within_the_plane(chorus, file):
    views = VIEW | {"iota": [0.4, 1.1, 2.5], "phase": [0, 0.7, 4]}
    strains = []
    for second in [-0.4, -0.3]:
        write_simulation(file, layout=1)
        with h5py.File(file, "r+") as simulation:
            simulation.attrs.update(spin1x=0, spin1y=0.1, spin1z=0, spin2x=0, spin2y=second)
            simulation.attrs.update(spin2z=0, LNhatx=0, LNhaty=0, LNhatz=1)
            simulation.attrs.update(nhatx=1, nhaty=0, nhatz=0)
        strains.append(polarisations(chorus, views, *COARSE))
    assert mismatch(*strains) < 1e-9


def overwrite(dataset, index, value):
    dataset[index] = value


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file.clear(), "not in the LVCNR format"),
        (lambda file: file.pop("phase_l3_m3"), "phase_l3_m3 is missing"),
        (lambda file: file.pop("spin2y-vs-time"), "spin2y-vs-time is missing"),
        (lambda file: file["amp_l2_m1"].pop("Y"), "amp_l2_m1: expected two lists"),
        (lambda file: overwrite(file["amp_l2_m2/Y"], 7, np.nan), "entry 7 is not finite"),
        (lambda file: overwrite(file["amp_l2_m2/X"], 7, -1e4), "do not increase at entry 7"),
        (lambda file: overwrite(file["amp_l2_m2/Y"], ..., 1e-21), "too weak"),
        (lambda file: file.attrs.pop("spin1z"), "spin1x, spin1y and spin1z"),
        (lambda file: file.attrs.update(eta=0.25), "contradict eta"),
        (lambda file: file.attrs.update(LNhatz=3.0), "not perpendicular unit vectors"),
        (lambda file: file.attrs.update(Format=4), "Format is 4"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(file, check, damage, cause):
    with h5py.File(file, "a") as opened:
        damage(opened)
    message = check(VIEW, status=2).stderr
    assert "numerical-relativity-file" in message
    assert cause in message


def test_every_public_simulation_injects(check, shared):
    # GT0001 is three orbits long, whatever its attribute says.
    mass_ratios = {"GT0001": 0.9996, "GT0901": 0.8197, "q1.2": 0.8333}
    paths = sorted((shared / "data/nr").glob("*.h5"))
    assert len(paths) == 5
    for path in paths:
        is_short = path.stem == "GT0001"
        process = check(VIEW | {"total_mass": 100}, path=path, status=2 if is_short else 0)
        truth = printed(check(VIEW | {"total_mass": 190}, path=path) if is_short else process)
        assert truth["mass_ratio"] == pytest.approx(mass_ratios[path.stem.split("_")[0]], abs=1e-4)
        with h5py.File(path) as opened:
            for name in {"spin1x_lal", "spin1y_lal", "spin2z_lal"} & set(opened.attrs):
                assert truth[f"spin_{name[4:6]}"] == pytest.approx(opened.attrs[name], abs=1e-5)


def test_the_early_bam_layout_gives_the_waveform_of_format_2(chorus, shared):
    points = {"total_mass": [[90], [100]], "iota": [0.8, 2.6], "phase": [1, 2.2]}
    points = dict(zip(points, map(np.ravel, np.broadcast_arrays(*points.values())), strict=True))
    early, numbered = (
        polarisations(chorus, points, *COARSE, "--numerical-relativity-file", path)
        for path in sorted((shared / "data/nr").glob("q1.2_dc2dcp2*.h5"))
    )
    assert mismatch(early, numbered) < 1e-5


def test_a_simulation_is_a_reference_for_mismatches(chorus, shared):
    options = ["--model", "IMRPhenomTPHM", "--reference", shared / "data/nr/q1.2_dc2dcp2.h5"]
    band = ["--start-frequency", 20, "--minimum-frequency", 25]
    table = chorus.table("mismatch", "-", *options, *band, points={"total_mass": 90})
    assert 1e-4 < table["mismatch"][0] < 2e-2
