"""`chorus weights`, and the prior on models that a configuration chooses."""

import numpy as np
import pytest

MODELS = ["IMRPhenomXPHMST", "IMRPhenomTPHM", "SEOBNRv5PHM"]
POINT = dict(total_mass=100, mass_ratio=0.4, a_1=0.7, a_2=0.3, tilt_1=1.1, tilt_2=2.0, phi_12=0.5)


def columns(table, kind):
    return np.array([table[f"{kind}_{model}"] for model in MODELS])


@pytest.fixture
def anywhere():
    random = np.random.default_rng(2)
    ranges = dict(total_mass=500, mass_ratio=1, a_1=1, a_2=1, tilt_1=3.14, tilt_2=3.14, phi_12=6.28)
    return {name: random.uniform(0.01, most, 2000) for name, most in ranges.items()}


def test_a_point_has_the_mismatches_that_bilby_nr_gives_it(chorus):
    table = chorus.table("weights", "-", points=POINT)
    expected = [0.015688761136951, 0.011610983702819, 0.005711266727604]
    np.testing.assert_allclose(columns(table, "mismatch")[:, 0], expected, rtol=1e-9)


@pytest.mark.parametrize("power", [0, 1.5, 4])
def test_weights_follow_a_power_of_the_mismatch(chorus, anywhere, power):
    table = chorus.table("weights", "-", "--model-prior-power", power, points=anywhere)
    mismatch = columns(table, "mismatch")
    assert np.all((mismatch > 10**-3.5) & (mismatch < 0.6))
    expected = mismatch**-power / np.sum(mismatch**-power, axis=0)
    np.testing.assert_allclose(columns(table, "weight"), expected, rtol=1e-10)


@pytest.mark.parametrize("power", ["1e12", "inf"])
def test_a_huge_power_takes_the_best_model(chorus, anywhere, power):
    table = chorus.table("weights", "-", "--model-prior-power", power, points=anywhere)
    mismatch = columns(table, "mismatch")
    np.testing.assert_array_equal(columns(table, "weight"), mismatch == mismatch.min(axis=0))


def test_a_point_outside_the_domain_is_clipped_to_it(chorus, anywhere):
    limits = dict(total_mass=(50, 200), mass_ratio=(0.2, 1), a_1=(0, 0.85), a_2=(0, 0.85))
    clipped = anywhere | {name: np.clip(anywhere[name], *ends) for name, ends in limits.items()}
    outside, inside = (chorus.table("weights", "-", points=p) for p in (anywhere, clipped))
    np.testing.assert_allclose(columns(outside, "mismatch"), columns(inside, "mismatch"), rtol=1e-9)


def test_either_body_may_be_the_heavier(chorus):
    points = dict(mass_1=[70, 30], mass_2=[30, 70], a_1=[0.7, 0.2], a_2=[0.2, 0.7], phi_12=[1, -1])
    table = chorus.table("weights", "-", points=points | dict(tilt_1=[1, 2], tilt_2=[2, 1]))
    np.testing.assert_allclose(*columns(table, "mismatch").T, rtol=1e-9)


def test_only_the_named_models_share_the_weight(chorus):
    table = chorus.table(
        "weights", "-", "--waveform-approximant", "SEOBNRv5PHM, imrphenomtphm", points=POINT
    )
    assert table["weight_SEOBNRv5PHM"] + table["weight_IMRPhenomTPHM"] == pytest.approx(1)
    assert len(table.dtype.names) == 4


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--waveform-approximant", "IMRPhenomXPHM,IMRPhenomTPHM", "model-prior = uniform"),
        ("--waveform-approximant", "IMRPhenomTPHM,IMRPhenomTPHM", "twice"),
        ("--model-prior-power", "-1", "model-prior-power"),
        ("--model-prior", "absent.json", "absent.json"),
    ],
)
def test_bad_options_are_refused(chorus, option, value, cause):
    assert cause in chorus.refusal("weights", "-", option, value, stdin=chorus.tsv(POINT))


def test_the_published_prior_knows_spin_taylor_by_its_arguments(chorus, simulation):
    words = "check", simulation, "--waveform-approximant", "IMRPhenomXPHM,IMRPhenomTPHM"
    assert "no fit gives the accuracy of IMRPhenomXPHM" in chorus.refusal(*words)
    chorus(*words, "--model-prior", "uniform")
    chorus(*words, "--waveform-arguments-dict", "{IMRPhenomXPHM: {PhenomXPrecVersion: 320}}")


@pytest.mark.parametrize("cell", ["#N/A", "#DIV/0!", "#NAME?"])
def test_a_spreadsheets_error_is_not_a_comment(chorus, truth, cell):
    header, row = chorus.tsv(truth).splitlines()
    damaged = cell + row[row.index("\t") :]
    assert "3" in chorus.refusal("weights", "-", stdin="\n".join([header, row, damaged, row]))
