"""The bilby plug-in."""

import pickle
import runpy

import bilby
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

import gwchorus
from gwchorus.bilby import MultiModelLikelihood, binary_black_hole

MODELS = ("IMRPhenomXPHMST", "IMRPhenomTPHM")


def strain(source, point, **arguments):
    generator = bilby.gw.WaveformGenerator(
        4, 2048, frequency_domain_source_model=source, waveform_arguments=arguments
    )
    return generator.frequency_domain_strain(point)


@pytest.mark.parametrize(
    ("source", "arguments"),
    [
        ("lal", {"waveform_approximant": "IMRPhenomXPHM", "PhenomXHMReleaseVersion": 122022}),
        ("lal", {"waveform_approximant": "IMRPhenomXPHM", "mode_array": [[2, 2], [2, -2]]}),
        (
            "lal",
            {
                "waveform_approximant": "IMRPhenomPv2",
                "minimum_frequency": 30.0,
                "maximum_frequency": 200.0,
            },
        ),
        ("gwsignal", {"waveform_approximant": "SEOBNRv5PHM", "reference_frequency": 20.0}),
    ],
)
def test_the_source_model_stands_in_for_bilbys(truth, source, arguments):
    # Ours is the SEOBNRv5PHM of its papers. pyseobnr has since added antisymmetric modes.
    theirs = arguments | ({"enable_antisymmetric_modes": False} if source == "gwsignal" else {})
    expected = strain(getattr(bilby.gw.source, f"{source}_binary_black_hole"), truth, **theirs)
    for name, found in strain(binary_black_hole, truth, **arguments).items():
        assert np.linalg.norm(found - expected[name]) < 0.01 * np.linalg.norm(found)


def test_the_source_model_refuses_what_it_cannot_honour(truth):
    with pytest.raises(gwchorus.BadInputError, match="pn_phase_order"):
        strain(binary_black_hole, truth, pn_phase_order=3)
    with pytest.raises(gwchorus.BadInputError, match="evenly spaced"):
        binary_black_hole(np.array([0.0, 20, 30]), 30, 20, 100, *[0] * 8)


def test_a_failure_is_none_only_when_errors_are_caught(truth):
    too_heavy = truth | {"mass_1": 5e4, "mass_2": 3e4}
    assert strain(binary_black_hole, too_heavy, catch_waveform_errors=True) is None
    with pytest.raises(gwchorus.ChorusError, match="no waveform"):
        strain(binary_black_hole, too_heavy)


def test_models_take_their_shares_of_the_quantile(simulation, truth):
    analysis = gwchorus.Analysis(simulation, waveform_approximant=MODELS)
    likelihood = pickle.loads(pickle.dumps(MultiModelLikelihood(analysis)))
    edge = gwchorus.weights(truth, MODELS)[f"weight_{MODELS[0]}"]
    assert 0.001 < edge < 0.999
    quantiles = [edge - 1e-6, edge + 1e-6]
    for quantile, model in zip(quantiles, MODELS, strict=True):
        ratio = likelihood.log_likelihood_ratio(truth | {"model_quantile": quantile})
        assert ratio == analysis.log_likelihood(truth, model)
    named = likelihood.name_models(pd.DataFrame(truth | {"model_quantile": quantiles}))
    assert tuple(named["waveform_approximant"]) == MODELS


def test_the_likelihood_takes_draws_of_its_priors(simulation):
    likelihood = MultiModelLikelihood(gwchorus.Analysis(simulation, waveform_approximant=MODELS))
    draw = likelihood.prior_dict().sample()
    assert len(draw) == 16
    difference = likelihood.log_likelihood(draw) - likelihood.log_likelihood_ratio(draw)
    assert difference == pytest.approx(likelihood.noise_log_likelihood())


def test_a_run_returns_bilbys_result(quick_simulation, tmp_path):
    result = gwchorus.run(quick_simulation, outdir=tmp_path, effective_samples=200)
    assert isinstance(result, bilby.result.Result)
    assert len(result.posterior) >= 200


def test_the_example(capsys):
    example = runpy.run_path(ROOT / "examples" / "bilby_source_model.py")
    snrs = [detector.meta_data["optimal_SNR"] for detector in example["detectors"]]
    printed = float(capsys.readouterr().out.split()[-1])
    assert printed == pytest.approx(np.sum(np.square(snrs)) / 2, abs=0.01)
