"""Each call gives what its command prints."""

import pickle
import threading

import numpy as np
import pandas as pd
import pytest

import gwchorus

MODELS = "IMRPhenomXPHMST,IMRPhenomTPHM"


@pytest.fixture
def points(truth):
    return pd.DataFrame(truth | {"mass_1": [50, 55, 60], "a_1": [0.6, 0.1, 0.8]}, index=[7, 8, 9])


def test_waveforms_are_the_commands(chorus, simulation, points):
    printed = chorus.table("waveform", simulation, "-", points=points.to_dict("list"))
    models = gwchorus.Models(simulation)
    for name, strain in models.waveforms(points).items():
        expected = printed[f"{name}_real"] + 1j * printed[f"{name}_imag"]
        np.testing.assert_allclose(strain.ravel(), expected, rtol=1e-7)
    np.testing.assert_array_equal(np.tile(models.frequencies, 3), printed["frequency"])


def test_keywords_alone_make_a_model(simulation, truth):
    models = gwchorus.Models(
        waveform_approximant="IMRPhenomXPHM", sampling_frequency=np.int64(1024)
    )
    expected = gwchorus.Models(simulation).waveforms(truth)["cross"]
    assert expected.shape == (2049,)
    np.testing.assert_array_equal(models.waveforms(truth)["cross"], expected)


@pytest.mark.parametrize("model", MODELS.split(","))
def test_likelihoods_are_the_commands(chorus, simulation, points, model):
    words = ("loglike", simulation, "-", "--waveform-approximant", model)
    printed = chorus.table(*words, points=points.to_dict("list"))["log_likelihood"]
    likelihood = gwchorus.Likelihood(simulation, waveform_approximant=MODELS)
    np.testing.assert_array_equal(likelihood.log_likelihood(points, model), printed)


def test_every_kind_of_table_gives_the_same(simulation, points):
    likelihood = gwchorus.Likelihood(simulation)
    expected = likelihood.log_likelihood(points)
    cluttered = points.assign(name="text", snr=1j)
    columns = points.to_dict("list") | {"mass_2": 30}
    for table in (cluttered, points.to_records(), columns, points.astype(object)):
        np.testing.assert_array_equal(likelihood.log_likelihood(table), expected)
    for row in (cluttered.iloc[1], points.iloc[1].to_dict(), points.to_records()[1]):
        value = likelihood.log_likelihood(row)
        assert isinstance(value, float) and value == expected[1]
    assert likelihood.log_likelihood(points[:0]).shape == (0,)


def test_weights_are_the_commands_and_the_analysiss(chorus, simulation, points):
    printed = chorus.table(
        "weights", "-", "--waveform-approximant", MODELS, points=points.to_dict("list")
    )
    weights = gwchorus.weights(points, MODELS.split(","))
    pd.testing.assert_frame_equal(weights, pd.DataFrame(printed, points.index), check_exact=True)
    own = gwchorus.Analysis(simulation, waveform_approximant=MODELS).model_probabilities(points)
    np.testing.assert_allclose(own, weights.filter(like="weight_"), rtol=1e-12)
    assert len(gwchorus.weights(points.iloc[0])) == 6


@pytest.mark.parametrize("aligned", [False, True])
def test_mismatches_are_the_commands(chorus, truth, aligned):
    point = truth | ({"tilt_1": 0, "tilt_2": 0} if aligned else {})
    models = MODELS.split(",")
    words = ["--model", models[0], "--reference", models[1], *["--aligned"] * aligned]
    printed = chorus.table("mismatch", "-", *words, points=point)
    found = gwchorus.mismatches(point, *models, aligned=aligned)
    assert found == {name: printed[name][0] for name in ("mismatch", "mismatch_std")}


def test_scores_follow_their_definition(truth):
    values = np.random.default_rng(1).normal(82, 3, 500)
    found = gwchorus.scores({"total_mass": values}, truth, parameters="total_mass")
    expected = values.std() / np.sqrt(np.mean((values - 80) ** 2))
    assert found["score"][0] == pytest.approx(expected)
    assert np.isnan(found["width"][0])


def test_errors_carry_the_commands_message(chorus, simulation):
    with pytest.raises(gwchorus.BadInputError) as caught:
        gwchorus.Analysis(simulation, duraton=4)
    assert str(caught.value) in chorus.refusal("run", simulation, "--duraton", 4)


def test_bad_arguments_are_named(simulation, points, truth):
    likelihood = gwchorus.Likelihood(simulation, waveform_approximant=MODELS)
    model = likelihood.models[0]
    for message, attempt in {
        "row 2: a_2 is 1.5": lambda: likelihood.waveforms(points.assign(a_2=[0, 1.5, 0]), model),
        "no column gives ra": lambda: likelihood.log_likelihood(points.drop(columns="ra"), model),
        "model must be one of": lambda: likelihood.log_likelihood(points),
        "one length": lambda: gwchorus.weights(truth | {"a_1": [0, 0], "a_2": [0, 0, 0]}),
        "more than one column": lambda: gwchorus.weights(truth | {"MASS_1": 3}),
        "the nearest is threads": lambda: gwchorus.mismatches(truth, model, model, thread=1),
        "null character": lambda: gwchorus.Models(simulation, label="a\0b"),
        "no injection": lambda: gwchorus.scores(points),
    }.items():
        with pytest.raises(gwchorus.BadInputError, match=message):
            attempt()


def test_a_pickled_copy_has_the_same_noise(simulation, truth):
    likelihood = gwchorus.Analysis(simulation, zero_noise=False, gaussian_noise=True)
    copy = pickle.loads(pickle.dumps(likelihood))
    assert type(copy) is gwchorus.Analysis
    assert copy.log_likelihood(truth) == likelihood.log_likelihood(truth)


def test_threads_may_share_a_likelihood(simulation, truth):
    likelihood = gwchorus.Likelihood(simulation)
    tables = [truth | {"mass_1": np.linspace(50, top, 20)} for top in (55, 60, 65)]
    found = {}

    def work(index):
        found[index] = likelihood.log_likelihood(tables[index])

    threads = [threading.Thread(target=work, args=(index,)) for index in range(len(tables))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for index, table in enumerate(tables):
        np.testing.assert_array_equal(found[index], likelihood.log_likelihood(table))
