"""score, compare, combine and imrct on finished samples."""

import json

import h5py
import numpy as np
import pytest

PRIOR = """\
chirp_mass = UniformInComponentsChirpMass(minimum=10, maximum=40)
mass_ratio = UniformInComponentsMassRatio(minimum=0.083, maximum=1)
"""
MODELS = ["IMRPhenomXPHMST", "IMRPhenomTPHM"]


def binaries(seed, count=4000, mass=40.0, spin=0.5):
    random = np.random.default_rng(seed)
    return {
        "mass_1": random.normal(mass, 1, count),
        "mass_2": random.normal(20, 0.5, count),
        "a_1": random.normal(spin, 0.03, count),
        "a_2": random.uniform(0, 0.8, count),
        "tilt_1": random.normal(1, 0.1, count),
        "tilt_2": random.uniform(1, 2, count),
        "phi_12": random.normal(0, 0.3, count) % (2 * np.pi),
    }


def uniform(minimum, maximum):
    kwargs = {"minimum": minimum, "maximum": maximum}
    module = "bilby.core.prior.analytical"
    return {"__prior__": True, "__module__": module, "__name__": "Uniform", "kwargs": kwargs}


@pytest.fixture
def save(chorus, tmp_path):
    """Writes samples as a table, or as bilby's JSON."""

    def saved(name, columns, model="IMRPhenomTPHM", arguments=None, **fields):
        text = chorus.tsv(columns)
        if name.endswith(".json"):
            arguments = {"waveform_approximant": model, **(arguments or {})}
            usual = {
                "posterior": {"content": {key: list(values) for key, values in columns.items()}},
                "priors": {"mass_1": uniform(30, 50), "mass_2": uniform(10, 30)},
                "meta_data": {"likelihood": {"waveform_arguments": arguments}},
                "log_bayes_factor": 100.0,
                "log_noise_evidence": -500.0,
                "information_gain": float("nan"),
            }
            text = json.dumps(usual | fields, indent=2)
        (tmp_path / name).write_text(text)
        return name

    return saved


def test_the_score_falls_with_the_bias(chorus, save):
    truth = {name: 1.0 for name in binaries(0)} | {"mass_1": 42, "mass_2": 20, "phi_12": 0.3}
    samples = save("a.json", binaries(1, 20000), injection_parameters=truth)
    table = chorus.table("score", samples, "--parameters", "mass_1,Mass-2,phi_12,total_mass")
    assert table["score"] == pytest.approx([5**-0.5, 1, 2**-0.5, 4.2**-0.5], abs=0.01)
    widths = 3.29 * np.array([1 / 20, 0.5 / 20, 0.3 / (2 * np.pi), 1.25**0.5 / 40])
    assert table["width"] == pytest.approx(widths, rel=0.02)


def test_score_says_what_it_lacks(chorus, save):
    samples = save("a.tsv", binaries(1, 50))
    assert "--truth" in chorus.refusal("score", samples)
    assert "one row, not 50" in chorus.refusal("score", samples, "--truth", samples)
    scored = ["score", samples, "--truth", save("truth.tsv", binaries(2, 1))]
    assert "--prior-file" in chorus(*scored).stderr
    assert "the nearest is chi_eff" in chorus.refusal(*scored, "--parameters", "chi_ef")
    assert "no column gives iota" in chorus.refusal(*scored, "--parameters", "iota")


@pytest.mark.parametrize(
    ("model", "scores", "widths"),
    [
        ("SEOB", [0.793, 0.881, 0.786, 0.676], [0.020, 0.194, 0.056, 0.364]),
        ("TPHM", [0.740, 0.783, 0.720, 0.538], None),
        ("XPHM", [0.686, 0.712, 0.872, 0.607], None),
    ],
)
def test_the_published_scores_at_mass_ratio_two(chorus, shared, tmp_path, model, scores, widths):
    (tmp_path / "paper.prior").write_text(PRIOR)
    options = ["--truth", shared / "cases/injections.tsv", "--prior-file", "paper.prior"]
    paths = sorted((shared / "data/posteriors/recovery").glob(f"*_{model}.tsv"))
    tables = [chorus.table("score", path, *options, "--name", path.name[:8]) for path in paths]
    assert len(tables) == 10
    assert np.mean([table["score"] for table in tables], axis=0) == pytest.approx(scores, abs=0.03)
    if widths:
        found = np.mean([table["width"] for table in tables], axis=0)
        assert found == pytest.approx(widths, rel=0.03)


def test_compare_sees_through_columns_and_turns(chorus, save):
    first, second = binaries(1), binaries(2, spin=0.56)
    second["phi_12"] -= 2 * np.pi
    second["total_mass"] = second["mass_1"] + second.pop("mass_2")
    first["own"], second["own"] = first["a_2"], second["a_2"] + 1
    table = chorus.table("compare", save("a.tsv", first), save("b.json", second))
    found = dict(zip(table["parameter"], table["jsd_mbit"], strict=True))
    assert found["own"] == pytest.approx(1000)
    assert found["a_1"] == pytest.approx(486, rel=0.05)  # Gaussians two sigma apart
    assert max(found["phi_12"], found["chirp_mass"]) < 1.5 * table["noise_mbit"].min()


def test_weighted_samples_are_refused(chorus, save):
    nested = save("a.tsv", binaries(1, 9) | {"weights": np.arange(9)})
    assert "equally weighted" in chorus.refusal("compare", nested, nested)


def test_repeated_rows_add_no_divergence(chorus, save):
    files = [
        save(f"{seed}.tsv", {name: np.tile(x, 10) for name, x in binaries(seed, 1000).items()})
        for seed in (1, 2)
    ]
    table = chorus.table("compare", *files)
    assert table["jsd_mbit"].mean() < 3
    assert table["noise_mbit"].min() > 3


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\t", ","),
        lambda text: text.replace("\t", "   "),
        lambda text: text.replace("\t", " , "),
        lambda text: text.replace("\t", ";").replace(".", ","),
        lambda text: "\ufeff" + text.replace("\n", "\r\n").upper(),
        lambda text: "Run 3, mass_1 free\n\n" + text.replace("\n", "\n\t\t\n# note\n"),
        lambda text: "# " + text.replace("\t", " "),
        lambda text: '"' + text.replace("\t", '","').replace("\n", '"\n"')[:-1],
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(chorus, change):
    text = chorus.tsv(binaries(1, 3))
    clean, changed = (chorus("imrct", "--points", "-", stdin=t) for t in (text, change(text)))
    assert changed.stdout == clean.stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("1 2 3\n4 5 6\n", "no header"),
        ("mass_1 mass_2\n30 20\n30\n", "line 3: 1 cells, where the header has 2"),
        ("mass_1 mass_2\n30 x\n", "line 2: mass_2 is `x`"),
        ("mass_1 mass_2\n30 nan\n", "line 2: mass_2 is nan"),
        ("mass_1 mass_2\n30 -2\n", "mass_2 must be positive"),
        ("mass_1 mass_2 mass_1\n30 20 10\n", "more than one column is named mass_1"),
        ("mass_1 mass_2 chi_1 chi_2\n30 20 0 1.2\n", "chi_2 is 1.2, outside"),
        ("mass_1 mass_2 a_1 a_2 tilt_1 tilt_2\n30 20 .5 .5 1 1\n", "no column gives phi_12"),
    ],
)
def test_a_bad_table_is_refused_at_its_line(chorus, text, cause):
    assert cause in chorus.refusal("imrct", "--points", "-", stdin=text)


def test_text_stays_text(chorus):
    points = binaries(1, 1) | {"name": "=1+1"}
    assert "\t'=1+1\t" in chorus("imrct", "--points", "-", stdin=chorus.tsv(points)).stdout


def test_combine_weighs_by_each_method(chorus, save, tmp_path):
    samples = [binaries(1, 3000), binaries(2, 6000, mass=45)]
    spin_taylor = {"PhenomXPrecVersion": 320, "PhenomXPFinalSpinMod": 2}
    files = [
        save("x.json", samples[0], "IMRPhenomXPHM", spin_taylor),
        save("t.json", samples[1], log_bayes_factor=100 + np.log(3)),
    ]
    chances = [
        chorus.table("weights", "-", "--waveform-approximant", ",".join(MODELS), points=points)
        for points in samples
    ]
    informed = [table[f"weight_{m}"].mean() for table, m in zip(chances, MODELS, strict=True)]
    masses = {"equal": [1, 1], "evidence": [1, 3], "nr": np.multiply([1, 3], informed)}
    for method, mass in masses.items():
        table = chorus.table("combine", *files, "--method", method, "--output", "c.hdf5")
        assert list(table["model"]) == MODELS
        assert table["posterior_probability"] == pytest.approx(mass / np.sum(mass))
        with h5py.File(tmp_path / "c.hdf5") as result:
            models = result["posterior/waveform_approximant"].asstr()[()]
            assert np.mean(models == MODELS[0]) == pytest.approx(mass[0] / sum(mass), abs=1e-3)
            assert np.isin(
                result["posterior/mass_1"][()][models == MODELS[1]], samples[1]["mass_1"]
            ).all()
            evidence = 100 + np.log(sum(mass) if method == "nr" else 2)
            assert result["log_bayes_factor"][()] == pytest.approx(evidence)
            if method == "equal":
                assert result["meta_data/chorus/effective_samples"][()] == pytest.approx(8000)


def test_combine_keeps_each_row_whole(chorus, save, tmp_path):
    """The first input's rows are picked several times, the second's seldom, the third's never."""
    samples = [binaries(seed, count) for seed, count in enumerate([200, 900, 300])]
    files = [
        save(name, columns | {"origin": 1000.0 * i + np.arange(len(columns["a_1"])), "note": "a"})
        for i, (name, columns) in enumerate(zip(["a.tsv", "b.tsv", "c.tsv"], samples, strict=True))
    ]
    options = ["--method", "evidence", "--log-bayes-factor", "0,-1,-99", "--output", "c.hdf5"]
    chorus("combine", *files, "--waveform-approximant", "A,B,C", *options)
    with h5py.File(tmp_path / "c.hdf5") as result:
        found = {name: column[()] for name, column in result["posterior"].items()}
    inputs, rows = np.divmod(found["origin"].astype(int), 1000)
    assert set(inputs) == {0, 1}
    assert np.bincount(rows[inputs == 0]).max() > 1
    assert abs(np.corrcoef(found["origin"], np.arange(len(rows)))[0, 1]) < 0.2
    assert "note" not in found
    assert list(found["waveform_approximant"]) == [[b"A", b"B"][i] for i in inputs]
    for name in samples[0]:
        assert list(found[name]) == [samples[i][name][n] for i, n in zip(inputs, rows, strict=True)]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"log_noise_evidence": -501.0}, "different data"),
        ({"priors": {"mass_1": uniform(30, 60), "mass_2": uniform(10, 30)}}, "priors, on mass_1"),
        ({"log_bayes_factor": float("nan")}, "records no evidence"),
        ({"model": "IMRPhenomTPHM"}, "both of IMRPhenomTPHM"),
        ({"model": "IMRPhenomD"}, "IMRPhenomD"),
        ({"model": "A,B"}, "several models"),
    ],
)
def test_combine_refuses_what_does_not_belong_together(chorus, save, tmp_path, fields, cause):
    other = save("b.json", binaries(2, 20), **{"model": "SEOBNRv5PHM"} | fields)
    words = ["combine", save("a.json", binaries(1, 20)), other, "--method", "nr"]
    assert cause in chorus.refusal(*words, "--output", "c.json")
    assert not (tmp_path / "c.json").exists()


def test_combine_keeps_an_input(chorus, save):
    files = [save(f"{seed}.json", binaries(seed, 20)) for seed in (1, 2)]
    words = ["combine", *files, "--method", "equal", "--output", files[0]]
    assert "--overwrite" in chorus.refusal(*words)


@pytest.mark.parametrize(("sigmas", "verdict"), [(1, True), (3, False)])
def test_d2d_of_gaussians(chorus, save, sigmas, verdict):
    random = np.random.default_rng(1)

    def part(name, shift):
        mass, spin = random.normal(shift * sigmas * 2**0.5, 1, (2, 20000))
        return save(name, {"final_mass": 60 + 0.3 * mass, "final_spin": 0.7 + 0.005 * spin})

    table = chorus.table("imrct", "--inspiral", part("i", 1), "--ringdown", part("r", 0))
    assert table["d2d"] == pytest.approx(1 - np.exp(-(sigmas**2)), abs=0.015)
    assert table["mass_deviation"] / table["mass_deviation_std"] == pytest.approx(sigmas, rel=0.03)
    assert table["consistent"] == verdict


def test_a_flat_prior_widens_the_deviations(chorus, save):
    files = [save(f"{seed}.json", binaries(seed, mass=mass)) for seed, mass in [(1, 48), (2, 35)]]
    words = ["imrct", "--inspiral", files[0], "--ringdown", files[1]]
    plain, flat = chorus.table(*words), chorus.table(*words, "--flat-prior")
    # The prior peaks at zero, so dividing by it pushes the posterior away.
    assert 0.001 < flat["mass_deviation"] - plain["mass_deviation"] < 0.03


@pytest.mark.parametrize(
    ("name", "summarytgr"), [("0764", 0.951), ("0838", 0.937), ("0965", 0.829)]
)
def test_d2d_of_the_published_posteriors(chorus, shared, name, summarytgr):
    stem = shared / f"data/posteriors/consistency/SXS_{name}_XPHM"
    halves = ["--inspiral", f"{stem}_inspiral.tsv", "--ringdown", f"{stem}_ringdown.tsv"]
    assert chorus.table("imrct", *halves)["d2d"] == pytest.approx(summarytgr, abs=0.04)


def test_the_published_cutoffs(chorus, shared):
    table = chorus.table("imrct", "--points", shared / "cases/injections.tsv")[:30]
    table_7 = """85 86 85 86 85 86 85 86 86 85 82 82 82 82 82 82 83 82 84 82
        75 75 75 74 74 76 75 74 75 75"""
    assert table["schwarzschild_hz"] == pytest.approx(np.array(table_7.split(), float), abs=1)
    assert table["kerr_hz"][1] == pytest.approx(190, abs=3)
    assert table["adiabatic_hz"] == pytest.approx(np.full(30, 90), abs=10)
