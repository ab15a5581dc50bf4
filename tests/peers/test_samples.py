"""Files that bilby and PESummary write, and PESummary's remnants and consistency test."""

import bilby
import numpy as np
import pandas as pd
import pytest
from pesummary.gw.conversions import nrutils, tgr
from pesummary.io import read, write

SPINS = ["a_1", "a_2", "tilt_1", "tilt_2", "phi_12"]


def drawn(seed, count):
    bilby.core.utils.random.seed(seed)
    priors = bilby.gw.prior.BBHPriorDict()
    priors["luminosity_distance"] = bilby.gw.prior.UniformSourceFrame(
        100, 5000, name="luminosity_distance", cosmology={"H0": 50, "Om0": 0.3}
    )
    priors["geocent_time"] = bilby.core.prior.Uniform(0, 1)
    samples = bilby.gw.conversion.generate_component_masses(priors.sample(count))
    return priors, pd.DataFrame(samples)


def remnants(samples):
    masses = [np.asarray(samples[name]) for name in ("mass_1", "mass_2")]
    a_1, a_2, tilt_1, tilt_2, phi_12 = (np.asarray(samples[name]) for name in SPINS)
    return (
        nrutils.bbh_final_mass_average(*masses, a_1 * np.cos(tilt_1), a_2 * np.cos(tilt_2)),
        nrutils.bbh_final_spin_average_precessing(*masses, a_1, a_2, tilt_1, tilt_2, phi_12),
    )


def test_remnants_are_pesummarys(chorus):
    samples = drawn(1, 400)[1]
    samples["mass_2"] *= np.geomspace(0.1, 3, len(samples))
    table = chorus.table(
        "imrct", "--points", "-", points=dict(samples[["mass_1", "mass_2", *SPINS]])
    )
    mass, spin = remnants(samples)
    np.testing.assert_allclose(table["final_mass_non_evolved"], mass, rtol=1e-7)
    np.testing.assert_allclose(table["final_spin_non_evolved"], spin, atol=1e-6)


def test_d2d_is_that_of_summarytgr(chorus, shared):
    paths = [
        shared / f"data/posteriors/consistency/SXS_0965_XPHM_{part}.tsv"
        for part in ("inspiral", "ringdown")
    ]
    parts = [chorus.table("imrct", "--points", path) for path in paths]
    columns = [part[f"final_{name}_non_evolved"] for part in parts for name in ("mass", "spin")]
    density = tgr.imrct_deviation_parameters_from_final_mass_final_spin(*columns, vectorize=True)
    theirs = density["final_mass_final_spin_deviations"].minimum_encompassing_contour_level(0, 0)
    ours = chorus.table("imrct", "--inspiral", paths[0], "--ringdown", paths[1])["d2d"]
    assert ours == pytest.approx(theirs, abs=0.04)


def save_result(folder, model, ending, log_bayes_factor):
    priors, samples = drawn(2, 300)
    injection = dict(samples.iloc[0])
    samples["H1_matched_filter_snr"] = 10 + 1j
    samples["log_likelihood"] = 1.0
    samples["waveform_approximant"] = model
    arguments = {"waveform_approximant": model, "reference_frequency": 10.0}
    bilby.gw.result.CBCResult(
        label=model,
        outdir=folder,
        priors=priors,
        posterior=samples,
        injection_parameters=injection,
        search_parameter_keys=priors.non_fixed_keys,
        log_bayes_factor=log_bayes_factor,
        log_noise_evidence=-100.123,
        meta_data={"likelihood": {"waveform_arguments": arguments, "interferometers": {"H1": {}}}},
    ).save_to_file(extension=ending)
    return folder / f"{model}_result.{ending}"


@pytest.mark.parametrize("ending", ["hdf5", "json"])
def test_every_kind_of_file_gives_the_same_answers(chorus, tmp_path, ending):
    first = save_result(tmp_path, "IMRPhenomTPHM", ending, 5.0)
    second = save_result(tmp_path, "SEOBNRv5PHM", ending, 6.0)
    opened = read(str(second), nsamples_for_prior=10)
    label = "C01:SEOBNRv5PHM"
    write(
        opened.parameters,
        opened.samples,
        label=label,
        file_format="pesummary",
        package="gw",
        outdir=tmp_path,
        filename=f"catalogue.{ending}",
        hdf5=ending == "hdf5",
        file_kwargs={label: opened.extra_kwargs},
        injection_data={label: opened.injection_parameters},
        priors={"analytic": {label: {k: str(v) for k, v in drawn(2, 1)[0].items()}}},
    )
    catalogue = f"catalogue.{ending}:{label}"
    wanted = ["--parameters", "total_mass,chi_p,spin_1x,redshift"]
    scores = [chorus.table("score", source, *wanted) for source in (second, catalogue)]
    for column in ("score", "width"):
        assert np.isfinite(scores[0][column]).all()
        np.testing.assert_allclose(scores[1][column], scores[0][column], rtol=1e-6)
    assert label in chorus.refusal("score", f"catalogue.{ending}:other")

    for inputs in ([first, catalogue], [catalogue, first]):
        output = tmp_path / f"combined_result.{ending}"
        table = chorus.table("combine", *inputs, "--method", "nr", "--output", output)
        assert sorted(table["model"]) == ["IMRPhenomTPHM", "SEOBNRv5PHM"]
        combined = bilby.read_in_result(output)
        assert combined.priors["luminosity_distance"].cosmology.H0.value == 50
        assert (combined.posterior["H1_matched_filter_snr"] == 10).all()
        assert read(str(output), disable_prior=True).extra_kwargs["meta_data"]["f_ref"] == 10


def test_both_open_a_combination_of_tables(chorus, tmp_path):
    for seed in (1, 2):
        drawn(seed, 50)[1].to_csv(tmp_path / f"{seed}.csv")
    chorus("combine", "1.csv", "2.csv", "--method", "equal", "--output", "both.hdf5")
    assert len(bilby.read_in_result(tmp_path / "both.hdf5").posterior) == 100
    assert len(read(str(tmp_path / "both.hdf5")).samples_dict["chi_eff"]) == 100
