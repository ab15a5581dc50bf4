"""bilby and PESummary open what a run writes, and agree with its derived columns."""

import bilby
import numpy as np
import pytest
from pesummary.gw.conversions import convert
from pesummary.io import read

MODELS = ["IMRPhenomXPHMST", "IMRPhenomTPHM"]
SAMPLED = "mass_1 mass_2 a_1 a_2 tilt_1 tilt_2 phi_12 phi_jl theta_jn phase luminosity_distance"
DERIVED = """chirp_mass total_mass mass_ratio symmetric_mass_ratio chi_eff chi_p iota cos_theta_jn
    spin_1x spin_1y spin_1z spin_2x spin_2y spin_2z redshift comoving_distance mass_1_source
    mass_2_source chirp_mass_source total_mass_source network_optimal_snr
    network_matched_filter_snr"""
QUICK = ["--effective-samples", 100, "--sampling-seed", 1, "--outdir", "out"]

# Every law, on a binary so well known that it takes no time to sample.
EVERY_LAW = """{
    total_mass = TruncatedGaussian(mu=80, sigma=3, minimum=70, maximum=np.inf),
    mass_ratio = bilby.gw.prior.UniformInComponentsMassRatio(minimum=0.4, maximum=1),
    mass_1 = Constraint(minimum=45, maximum=60),
    chi_1 = bilby.gw.prior.AlignedSpin(a_prior=Uniform(minimum=0, maximum=0.9)),
    chi_2 = 0.1,
    cos_theta_jn = Uniform(minimum=-1, maximum=1),
    luminosity_distance = bilby.gw.prior.UniformComovingVolume(
        name='luminosity_distance', minimum=100, maximum=8000, cosmology=COSMOLOGY),
    ra = Gaussian(mu=1.3, sigma=0.1),
    dec = Cosine(minimum=-1, maximum=0),
    psi = LogUniform(minimum=0.1, maximum=3),
    phase = PowerLaw(alpha=0.5, minimum=0, maximum=6),
}"""


@pytest.mark.parametrize(("ending", "reference_frequency"), [("hdf5", 10), ("json", 20)])
def test_both_open_every_result(chorus, simulation, truth, tmp_path, ending, reference_frequency):
    chorus(
        *["run", simulation, *QUICK, "--waveform-approximant", ",".join(MODELS)],
        *["--result-format", ending, "--reference-frequency", reference_frequency],
        status=[0, 3],  # files are written either way
    )
    for part in ["", "_evidence", "_equal", *(f"_{model}" for model in MODELS)]:
        path = str(tmp_path / "out" / f"simulation{part}_result.{ending}")
        result = bilby.read_in_result(path, result_class=bilby.gw.result.CBCResult)
        assert result.reference_frequency == reference_frequency
        assert result.interferometers == ["H1", "L1"]
        assert result.injection_parameters["mass_1"] == truth["mass_1"]
        assert result.log_evidence == pytest.approx(
            result.log_bayes_factor + result.log_noise_evidence
        )
        assert isinstance(result.meta_data["chorus"]["converged"], bool)
        assert set(result.posterior["waveform_approximant"]) <= set(MODELS)
        opened = read(path, disable_prior=True)
        assert opened.extra_kwargs["meta_data"]["f_ref"] == reference_frequency
        assert np.array_equal(opened.samples_dict["chi_p"], result.posterior["chi_p"])

    ours = opened.samples_dict
    names = SAMPLED.split() + [name for name in ours if name[:3] in ("H1_", "L1_")]
    theirs = convert(
        {name: np.array(ours[name]) for name in names},
        extra_kwargs=opened.extra_kwargs,
        disable_remnant=True,
        redshift_method="exact",
    )
    for name in DERIVED.split():
        np.testing.assert_allclose(ours[name], theirs[name], rtol=2e-6, atol=1e-9, err_msg=name)


@pytest.mark.parametrize(
    "cosmology",
    ["'Planck15_LAL'", "LambdaCDM(H0=70, Om0=0.3, Ode0=0.6, Tcmb0=2.7, m_nu=[0, 0, 0.1])"],
)
def test_priors_come_back_as_bilbys_own(chorus, simulation, tmp_path, cosmology):
    chorus("run", simulation, *QUICK, "--prior-dict", EVERY_LAW.replace("COSMOLOGY", cosmology))
    result = bilby.read_in_result(tmp_path / "out" / "simulation_result.hdf5")
    # bilby reads any HDF5 result's priors into a plain PriorDict, which derives no masses.
    priors, posterior = bilby.gw.prior.BBHPriorDict(dict(result.priors)), result.posterior
    assert isinstance(priors["chi_1"], bilby.gw.prior.AlignedSpin)
    assert result.constraint_parameter_keys == ["mass_1"]
    assert sorted(result.fixed_parameter_keys) == ["chi_2", "phi_12", "phi_jl"]

    bilby.core.utils.random.seed(1)
    searched = {name: posterior[name].to_numpy() for name in result.search_parameter_keys}
    # bilby's own estimate of the share that the constraint keeps is this noisy.
    difference = posterior["log_prior"] - priors.ln_prob(searched, axis=0)
    assert abs(difference.mean()) < 0.01
    assert difference.std() < 1e-3
    distances = priors["luminosity_distance"].cosmology.luminosity_distance(
        posterior["redshift"].to_numpy()
    )
    np.testing.assert_allclose(distances.value, posterior["luminosity_distance"], rtol=1e-6)
