"""`chorus weights` against bilby_nr."""

import numpy as np
from bilby_nr.interp.pade_pade import mismatch_interpolant

MODELS = ["IMRPhenomXPHMST", "IMRPhenomTPHM", "SEOBNRv5PHM"]


def test_mismatches_and_weights_are_bilby_nrs_inside_the_domain(chorus):
    random = np.random.default_rng(1)
    count = 40
    mass, ratio = random.uniform(50, 200, count), random.uniform(0.2, 1, count)
    points = {"mass_1": mass / (1 + ratio), "mass_2": mass * ratio / (1 + ratio)}
    ranges = {"a": 0.85, "tilt": np.pi, "theta": np.pi, "phi": 2 * np.pi, "phase": 2 * np.pi}
    for name in ["a_1", "tilt_1", "phi_12", "a_2", "tilt_2", "phi_jl", "theta_jn", "phase"]:
        points[name] = random.uniform(0, ranges[name.split("_")[0]], count)
    table = chorus.table("weights", "-", points=points)

    rows = list(zip(*points.values(), strict=True))
    expected = np.array([[mismatch_interpolant(model, *row) for row in rows] for model in MODELS])
    weights = expected**-4 / np.sum(expected**-4, axis=0)
    for i, model in enumerate(MODELS):
        np.testing.assert_allclose(table[f"mismatch_{model}"], expected[i], rtol=1e-9)
        np.testing.assert_allclose(table[f"weight_{model}"], weights[i], rtol=1e-8)
