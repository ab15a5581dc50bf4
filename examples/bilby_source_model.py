"""bilby's own likelihood, with chorus's SEOBNRv5PHM."""

import bilby

import gwchorus.bilby

truth = {
    **{"mass_1": 36.0, "mass_2": 24.0, "a_1": 0.6, "a_2": 0.3, "tilt_1": 1.2, "tilt_2": 2.0},
    **{"phi_12": 1.0, "phi_jl": 2.0, "theta_jn": 0.9, "phase": 0.7, "psi": 0.4, "ra": 1.3},
    **{"dec": -0.6, "luminosity_distance": 1500.0, "geocent_time": 1239082262.2},
}
generator = bilby.gw.WaveformGenerator(
    duration=4,
    sampling_frequency=2048,
    frequency_domain_source_model=gwchorus.bilby.binary_black_hole,
    waveform_arguments={"waveform_approximant": "SEOBNRv5PHM", "reference_frequency": 20.0},
)
detectors = bilby.gw.detector.InterferometerList(["H1", "L1"])
detectors.set_strain_data_from_zero_noise(2048, 4, start_time=truth["geocent_time"] - 2)
detectors.inject_signal(waveform_generator=generator, parameters=truth)

likelihood = bilby.gw.GravitationalWaveTransient(detectors, generator)
print(f"ln likelihood ratio {likelihood.log_likelihood_ratio(truth):.2f}")
