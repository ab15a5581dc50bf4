"""White noise in each of the forms that strain is saved in."""

import re

import h5py
import numpy as np

START, DURATION, RATE = 1239082240, 32, 1024
PSD = 1e-46
STRAIN = np.random.default_rng(7).normal(size=DURATION * RATE) * np.sqrt(PSD * RATE / 2)


def write_gwosc(path, strain=STRAIN, start=START, rate=RATE, detector="H1"):
    with h5py.File(path, "w") as file:
        file["meta/Detector"] = detector
        file["strain/Strain"] = strain
        file["strain/Strain"].attrs.update(Xstart=start, Xspacing=1 / rate)


def write_gwpy(path):
    with h5py.File(path, "w") as file:
        for name, strain in {"H1:AUX": STRAIN * 2, "H1:STRAIN": STRAIN}.items():
            file[name] = strain
            file[name].attrs.update(x0=float(START), dx=1 / RATE)


def write_column(path):
    header = f"This file has {RATE} samples per second\nstarting GPS {START} duration {DURATION}"
    np.savetxt(path, STRAIN, header=header)


def write_times(path, **options):
    np.savetxt(path, np.c_[START + np.arange(len(STRAIN)) / RATE, STRAIN], **options)


def real_data(simulation):
    """Turns the simulation into an analysis of strain.hdf5, with the noise in psd.txt."""
    write_gwosc(simulation.parent / "strain.hdf5")
    np.savetxt(simulation.parent / "psd.txt", [[0, PSD], [RATE, PSD]])
    with simulation.open("a") as file:
        file.write(
            "zero-noise = False\ninjection-dict = None\ndetectors = H1\n"
            "data-dict = {H1: strain.hdf5}\npsd-dict = {H1: psd.txt}\nchannel-dict = {H1: STRAIN}\n"
        )
    return simulation


def noise_likelihood(chorus, *words, **options):
    """-(d|d)/2, as `check` prints it: it changes with any sample and any weight."""
    return float(re.search("noise alone: (.*)", chorus("check", *words, **options).stdout)[1])
