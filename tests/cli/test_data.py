"""Strain and noise curves, from each kind of file."""

import numpy as np
import pytest
import strain_files as files
from strain_files import PSD, RATE, START, STRAIN, noise_likelihood

FIRST_SAMPLE = int(20.222 * RATE)  # the one at or before trigger-time - 2 s
FREQUENCIES = np.arange(0, 513, 8.0)
CURVE = PSD * (1 + (FREQUENCIES / 100) ** 2)


@pytest.fixture
def config(simulation):
    return files.real_data(simulation)


def expected(psd=PSD, strain=STRAIN):
    count = 4 * RATE
    from_end = np.minimum(np.arange(count), np.arange(count)[::-1]) / (count - 1)
    window = np.sin(np.pi / 2 * np.minimum(from_end / 0.1, 1)) ** 2
    spectrum = np.fft.rfft(window * strain[FIRST_SAMPLE : FIRST_SAMPLE + count]) / RATE
    return pytest.approx(-np.sum((abs(spectrum) ** 2 / psd)[80:]) / 2, abs=1e-3)


def on_grid(curve):
    return np.interp(np.arange(2049) / 4, FREQUENCIES, curve)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("with space.hdf5", files.write_gwosc),
        ("gwpy.h5", files.write_gwpy),
        ("gwosc.txt.gz", files.write_column),
        ("gwpy.txt", files.write_times),
        ("a.csv", lambda p: files.write_times(p, fmt="%.6f,%.12e", header="t,h", comments="")),
    ],
)
def test_every_format_gives_the_windowed_segment(chorus, config, tmp_path, name, write):
    write(tmp_path / name)
    assert noise_likelihood(chorus, config, "--data-dict", f"{{H1: {name}}}") == expected()


def test_the_segment_starts_on_a_sample(chorus, config):
    assert f"from GPS {START + FIRST_SAMPLE / RATE}\n" in chorus("check", config).stdout


def test_files_are_joined_and_gaps_refused(chorus, config, tmp_path):
    for first, end in [(0, 21), (21, 23), (23, 32)]:
        piece = STRAIN[first * RATE : end * RATE]
        files.write_gwosc(tmp_path / f"part-{first}.hdf5", piece, START + first)
    for names in ["part-*.hdf5", "[part-23.hdf5, 'part-0.hdf5', part-21.hdf5]"]:
        assert noise_likelihood(chorus, config, "--data-dict", f"{{H1: {names}}}") == expected()
    message = chorus.refusal("check", config, "--data-dict", "{H1: [part-0.hdf5, part-23.hdf5]}")
    assert f"it lacks {START + 21}.000" in message


def with_nan(second):
    return np.where(np.arange(len(STRAIN)) == second * RATE, np.nan, STRAIN)


def test_a_nan_outside_the_segment_does_no_harm(chorus, config, tmp_path):
    files.write_gwosc(tmp_path / "strain.hdf5", with_nan(3))
    assert noise_likelihood(chorus, config) == expected()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"strain": with_nan(22)}, f"NaN at GPS {START + 22}.000"),
        ({"strain": STRAIN * 0}, "the strain is zero"),
        ({"strain": STRAIN * 1e21}, "times the power of its noise curve"),
        ({"strain": STRAIN[: 23 * RATE]}, "does not cover"),
        ({"start": START + 1000}, "does not cover"),
        ({"detector": "L1"}, "strain of L1, not H1"),
        ({"rate": 512}, "cannot resample"),
    ],
)
def test_bad_strain_is_refused(chorus, config, tmp_path, change, cause):
    files.write_gwosc(tmp_path / "strain.hdf5", **change)
    assert cause in chorus.refusal("check", config)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.hdf5", "text", "not an HDF5 file"),
        ("a.gwf", "text", "not a frame file"),
        ("a.txt", "1e-21\n2e-21\n", "GWOSC's header"),
        ("a.txt", "1e-2l\n2e-21\n", "line 1: `1e-2l` is not a number"),
        ("a.txt", "".join(f"{START + t} 1e-21\n" for t in [0, 1, 3]), "line 3: the time"),
        (
            "a.txt",
            "# 1024 samples per second, starting GPS 1239082260\n0\n#NUM!\n",
            "line 3: `#NUM!` is not a number",
        ),
        ("a.txt", "#NUM!\n1e-21\n2e-21\n", "line 1: `#NUM!` is not a number"),
        ("a.txt", "".join(f"{t}e-21 {START + t}\n" for t in range(9)), "first column must hold"),
        ("*.gwf", None, "no file matches"),
        ("absent.txt", None, "No such file"),
    ],
)
def test_a_file_that_is_not_strain_is_refused(chorus, config, tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_text(content)
    message = chorus.refusal("check", config, "--data-dict", f"{{H1: {name}}}")
    assert name in message
    assert cause in message
    assert message.count("\n") == 1


def test_a_missing_channel_lists_the_others(chorus, config, tmp_path):
    files.write_gwpy(tmp_path / "strain.hdf5")
    assert "H1:AUX, H1:STRAIN" in chorus.refusal("check", config, "--channel-dict", "{H1: X}")


@pytest.mark.parametrize("method", ["lal", "gwpy"])
def test_resampling_keeps_the_band_and_does_not_alias(chorus, config, tmp_path, method):
    band = ["--maximum-frequency", 150, "--resampling-method", method]
    original = noise_likelihood(chorus, config, *band)
    tone = 1e-20 * np.sin(2 * np.pi * 412 * np.arange(len(STRAIN)) / RATE)  # aliases to 100 Hz
    files.write_gwosc(tmp_path / "strain.hdf5", STRAIN + tone)
    halved = noise_likelihood(chorus, config, *band, "--sampling-frequency", 512)
    assert halved == pytest.approx(original, rel=0.01)


@pytest.mark.parametrize("method", ["median", "welch"])
def test_the_noise_is_estimated_from_earlier_data(chorus, config, method):
    count = 4 * RATE
    starts = FIRST_SAMPLE - 4 * count + count // 2 * np.arange(7)
    pieces = STRAIN[starts[:, None] + np.arange(count)]
    from_end = np.minimum(np.arange(count), count - np.arange(count)) / count
    window = np.sin(np.pi / 2 * np.minimum(from_end / 0.1, 1)) ** 2
    power = abs(np.fft.rfft((pieces - pieces.mean(1, keepdims=True)) * window)) ** 2
    power[:, 1:-1] *= 2
    bias = sum((-1) ** i / (i + 1) for i in range(7))
    average = np.median(power, 0) / bias if method == "median" else power.mean(0)
    words = [config, "--psd-dict", "None", "--psd-method", method]
    found = noise_likelihood(chorus, *words, "--psd-length", 4)
    assert found == expected(average / RATE / np.sum(window**2))
    assert "128 s of data (psd-length)" in chorus.refusal("check", *words)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{f} {psd!r}\n"),
        ("\ufeffNoise of 14 September\r\n\r\nfrequency,psd\r\n", "{f},{psd!r},\r\n\r\n"),
        ("% a comment\n", '"{f}";"{psd!r}" # another\n'),
        ("# Freq (Hz)\tLIGO_Livingston_PSD\tLIGO_Hanford_PSD\n", "{f}\t1e-40\t{psd!r}\n"),
        ("# The curve of H1, L1 and V1\n#N is the noise\n", "{f} {psd!r}\n"),
        ("Run 3\n", "{f} {psd!r}\n"),
        ("Version 2.1\nfrequency psd\n", "{f} {psd!r}\n"),
        ("H1 and V1\nf,h1,l1,v1\n", "{f},{psd!r},1,1\n"),
    ],
)
def test_a_noise_file_may_be_saved_in_many_ways(chorus, config, tmp_path, header, row):
    rows = (row.format(f=f, psd=psd) for f, psd in zip(FREQUENCIES, CURVE.tolist(), strict=True))
    text = header + "".join(rows)
    (tmp_path / "psd.txt").write_text(text.replace(".", ",") if ";" in row else text, newline="")
    assert noise_likelihood(chorus, config) == expected(on_grid(CURVE))


def test_amplitudes_and_powers_are_told_apart(chorus, config, tmp_path):
    np.savetxt(tmp_path / "asd.txt", np.c_[FREQUENCIES, np.sqrt(CURVE)])
    as_amplitude = [config, "--psd-dict", "None", "--asd-dict"]
    assert noise_likelihood(chorus, *as_amplitude, "{H1: asd.txt}") == expected(on_grid(CURVE))
    assert "give it as asd-dict" in chorus.refusal("check", config, "--psd-dict", "{H1: asd.txt}")
    assert "give it as psd-dict" in chorus.refusal("check", *as_amplitude, "{H1: psd.txt}")


@pytest.mark.parametrize("filler", [None, 0.25, 0, np.inf])
def test_frequencies_that_a_curve_lacks_are_left_out(chorus, config, tmp_path, filler):
    known = (FREQUENCIES >= 32) & (FREQUENCIES <= 400)
    rows = np.c_[FREQUENCIES, np.where(known, CURVE, filler or 0)]
    np.savetxt(tmp_path / "psd.txt", rows[known] if filler is None else rows)
    psd = on_grid(CURVE)
    psd[: 32 * 4] = psd[400 * 4 + 1 :] = np.inf
    assert noise_likelihood(chorus, config) == expected(psd)
    assert "covers only 32 to 400 Hz" in chorus("check", config).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows of numbers"),
        ("10 1e-46\n", "at least two rows"),
        ("1e-46\n1e-46\n", "a second column"),
        ("10 1e-46\n20 oops\n", "line 2: `oops` is not a number"),
        ("1O 1e-46\n20 1e-46\n900 1e-46\n", "line 1: `1O` is not a number"),
        ("f,psd\n\nn/a,1e-46\n# so\n20,1e-46\n900,1e-46\n", "line 3: `n/a` is not a number"),
        ("10 1e-4x6\n20 1e-46\n900 1e-46\n", "line 1: `1e-4x6` is not a number"),
        ("10 1D-46\n900 1D-46\n", "line 2: `1D-46` is not a number"),
        ("10,1e-46\n#N/A,1e-44\n900,1e-46\n", "line 2: `#N/A` is not a number"),
        ("f,psd\n#DIV/0!,1e-46\n30,1e-46\n900,1e-46\n", "line 2: `#DIV/0!` is not a number"),
        ("f (Hz),H1 PSD,L1 PSD\n10,,1e-46\n900,,1e-46\n", "line 2 has only one curve"),
        ("# f L1 H1\n10 1e-46\n900 1e-46\n", "line 2 has only one curve"),
        ("10 1e-46\n20\n", "line 2: expected 2 columns"),
        ("20 1e-46\n10 1e-46\n", "line 2: the frequencies must increase"),
        ("10 1e-46\n900 -1e-46\n", "cannot be -1e-46"),
        ("10 1e-46\n900 nan\n", "NaN at 20 Hz"),
        ("1 1e-46\n2 1e-46\n", "covers none of its band"),
        ("10 1e-46 1e-46\n900 1e-46 1e-46\n", "no header says which is that of H1"),
    ],
)
def test_a_bad_noise_file_is_refused(chorus, config, tmp_path, text, cause):
    (tmp_path / "psd.txt").write_text(text)
    assert cause in chorus.refusal("check", config)


def test_gaussian_noise_has_its_curves_power(chorus, simulation):
    words = [simulation, "--zero-noise", "False", "--gaussian-noise", "--injection-dict", "None"]
    values = [noise_likelihood(chorus, *words, "--generation-seed", seed) for seed in [1, 2, 1]]
    bins = 2 * (512 - 20) * 4
    assert values[0] == values[2] != values[1]
    assert values == pytest.approx([-bins] * 3, abs=4 * np.sqrt(bins))


def test_a_signal_is_added_to_real_data(chorus, config, truth):
    loud = truth | {"luminosity_distance": 300}
    before = chorus.table("loglike", config, "-", points=loud)["log_likelihood"]
    after = chorus.table("loglike", config, "-", "--injection-dict", loud, points=loud)[
        "log_likelihood"
    ]
    snr = chorus.table("snr", config, "-", points=loud)["network_snr"]
    assert after - before == pytest.approx(snr**2, rel=0.05)  # it lands on the nearest sample


def test_public_frames_and_text_hold_the_same_strain_as_hdf5(chorus, shared, tmp_path):
    cases = {"cwd": shared / "cases"}
    frames = {d: f"../data/strain/{d[0]}-{d}_LOSC_4_V2-1126259446-32.gwf" for d in ["H1", "L1"]}
    from_frames = noise_likelihood(chorus, "gw150914.ini", "--data-dict", frames, **cases)
    assert from_frames == noise_likelihood(chorus, "gw150914.ini", **cases)
    text = shared / "data" / "strain" / "V-V1_GWOSC_4KHZ_R1-1186741846-32.txt.gz"
    files.write_gwosc(tmp_path / "copy.hdf5", np.loadtxt(text), 1186741846, 4096, "V1")
    virgo = ["gw170814.ini", "--detectors", "V1", "--data-dict"]
    from_copy = noise_likelihood(chorus, *virgo, {"V1": str(tmp_path / "copy.hdf5")}, **cases)
    assert noise_likelihood(chorus, *virgo, {"V1": str(text)}, **cases) == from_copy
