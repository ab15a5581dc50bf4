"""A converted simulation, against the sxs package's own evaluation of it."""

import shutil

import bilby
import h5py
import numpy as np
import pytest
import sxs
from scipy.interpolate import CubicSpline

import gwchorus
import gwchorus.sxs

MASS, DURATION, RATE, DISTANCE = 70.0, 8, 4096, 500.0
MASS_S = MASS * gwchorus.sxs.SOLAR_MASS_S
MPC_S = 3.0856775814913673e22 / 299792458


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "data/nr/SXS_BBH_2325_Lev2"


@pytest.fixture(scope="module")
def waveform(folder):
    return sxs.rpdmb.load(str(folder / "Strain_N2"))


@pytest.fixture(scope="module")
def converted(folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("sxs") / "converted.h5"
    gwchorus.sxs.convert(folder, path)
    return path


def spectra_by_sxs(waveform, iota, phase):
    """Of the time derivative, which needs no treatment of the memory at the end."""
    metadata = waveform.metadata
    x, y, _ = np.subtract(metadata.reference_position1, metadata.reference_position2)
    strain = np.asarray(waveform.evaluate(iota, np.arctan2(y, x) + np.pi / 2 - phase))
    start = metadata.reference_time
    peak = waveform.max_norm_time()
    times = np.arange(start, waveform.t[-1], 1 / (RATE * MASS_S))
    window = np.sin(np.pi / 2 * np.clip((times - start) / 1000, 0, 1)) ** 2
    rate = CubicSpline(waveform.t, strain)(times, 1) * window / (DISTANCE * MPC_S)
    frequencies = np.fft.rfftfreq(DURATION * RATE, 1 / RATE)
    turn = 2j * np.pi * np.maximum(frequencies, 1)
    factor = np.exp(-turn * (start - peak) * MASS_S) / (turn * RATE)
    parts = {"plus": rate.real, "cross": -rate.imag}
    return {name: np.fft.rfft(part, DURATION * RATE) * factor for name, part in parts.items()}


@pytest.mark.parametrize(("iota", "phase"), [(0.0, 0.0), (0.9, 0.7), (1.4, 4.0), (2.6, 2.2)])
def test_polarisations_are_those_of_sxs(converted, waveform, iota, phase):
    """With no maximisation over time or phase."""
    models = gwchorus.Models(
        waveform_approximant="NR_hdf5",
        numerical_relativity_file=converted,
        duration=DURATION,
        sampling_frequency=RATE,
        minimum_frequency=12,
    )
    point = {"total_mass": MASS, "iota": iota, "phase": phase, "luminosity_distance": DISTANCE}
    ours = models.waveforms(point)
    band = (models.frequencies >= 20) & (models.frequencies <= 1024)
    noise = bilby.gw.detector.PowerSpectralDensity.from_aligo()
    asd = noise.get_amplitude_spectral_density_array(models.frequencies[band])
    for name, expected in spectra_by_sxs(waveform, iota, phase).items():
        a, b = ours[name][band] / asd, expected[band] / asd
        mismatch = 1 - np.vdot(a, b).real / (np.linalg.norm(a) * np.linalg.norm(b))
        print(f"{name}: mismatch {mismatch:.1e}")
        assert mismatch < 1e-4
        assert np.linalg.norm(a) / np.linalg.norm(b) == pytest.approx(1, abs=1e-3)


def test_it_injects(converted, simulation, truth):
    place = {k: truth[k] for k in ("phase", "psi", "ra", "dec", "geocent_time")}
    point = place | {"total_mass": MASS, "iota": 0.9, "luminosity_distance": DISTANCE}
    keys = {"numerical_relativity_file": converted, "injection_dict": point}
    likelihood = gwchorus.Likelihood(
        simulation, waveform_approximant="NR_hdf5", injection_waveform_approximant="NR_hdf5", **keys
    )
    assert likelihood.log_likelihood(point) == pytest.approx(-likelihood.noise_log_likelihood)
    assert likelihood.log_likelihood(point) > 100


def test_horizons_become_the_orbit(folder, tmp_path):
    """The horizons are made up: a circular orbit, tilted, with a turning spin."""
    shutil.copytree(folder, tmp_path / "in", copy_function=shutil.copyfile)
    (tmp_path / "in").chmod(0o755)
    times = np.arange(0, 9000, 0.5)
    angle = 0.012 * times + 1e-6 * times**2
    position = 8 * np.c_[np.cos(angle), 0.6 * np.sin(angle), 0.8 * np.sin(angle)]
    spin = 0.3 * np.c_[np.cos(times / 900), np.sin(times / 900), np.ones_like(times)]
    with h5py.File(tmp_path / "in/Horizons.h5", "w") as file:
        for name, sign, share in (("AhA.dir", 1, 1), ("AhB.dir", -1, -0.5)):
            for quantity in ("ArealMass", "ChristodoulouMass"):
                file[f"{name}/{quantity}.dat"] = np.c_[times, np.full_like(times, 0.5)]
            file[f"{name}/CoordCenterInertial.dat"] = np.c_[times, sign * position]
            file[f"{name}/DimensionfulInertialSpin.dat"] = np.c_[times, share * spin / 4]
            file[f"{name}/chiInertial.dat"] = np.c_[times, share * spin]
    gwchorus.sxs.convert(tmp_path / "in", tmp_path / "out.h5")
    kept = times >= 910
    with h5py.File(tmp_path / "out.h5") as file:
        assert file.attrs["Format"] == 2
        assert file["Omega-vs-time/X"][0] == pytest.approx(file["amp_l2_m2/X"][0], abs=1)
        np.testing.assert_allclose(file["Omega-vs-time/Y"], 0.012 + 2e-6 * times[kept], rtol=1e-3)
        np.testing.assert_allclose(file["LNhaty-vs-time/Y"], -0.8)
        np.testing.assert_allclose(file["spin2x-vs-time/Y"], -0.5 * spin[kept, 0])
    models = gwchorus.Models(
        waveform_approximant="NR_hdf5", numerical_relativity_file=tmp_path / "out.h5"
    )
    point = {"total_mass": MASS, "iota": 1, "phase": 0, "luminosity_distance": DISTANCE}
    assert np.abs(models.waveforms(point)["plus"]).max() > 0


def test_bad_input_is_refused(folder, converted, tmp_path):
    with pytest.raises(gwchorus.BadInputError, match="must be a new file"):
        gwchorus.sxs.convert(folder, converted)
    with pytest.raises(gwchorus.BadInputError, match=r"has no Strain_N2\.h5"):
        gwchorus.sxs.convert(tmp_path, tmp_path / "out.h5")
