"""`chorus mismatch`. tests/peers holds it to a brute-force search."""

import numpy as np
import pytest

POINT = dict(mass_1=70, mass_2=25, a_1=0.7, a_2=0.4, tilt_1=1.2, tilt_2=2.1, phi_12=1.0)
ALIGNED = dict(total_mass=[90, 20, 60], mass_ratio=0.3, chi_1=0.5, chi_2=-0.2, theta_jn=1.0)


def command(model, reference, *words):
    return "mismatch", "-", "--model", model, "--reference", reference, *words


ALIGNED_COMMAND = command("IMRPhenomXHM", "IMRPhenomTHM", "--aligned")


@pytest.mark.parametrize("model", ["IMRPhenomXPHMST", "IMRPhenomTPHM", "SEOBNRv5PHM"])
def test_a_model_matches_itself(chorus, model):
    points = POINT | dict(tilt_1=[1.2, 0, 0.01], tilt_2=[2.1, 0, 0])
    assert np.all(chorus.table(*command(model, model), points=points)["mismatch"] < 1e-6)


def test_a_binary_has_the_mismatch_that_a_brute_force_search_of_lal_finds(chorus):
    point = dict(mass_1=60, mass_2=15, a_1=0.8, a_2=0.5, tilt_1=1.6, tilt_2=0.7, phi_12=2.0)
    row = chorus.table(*command("IMRPhenomXPHM", "IMRPhenomTPHM"), points=point)[0]
    assert row["mismatch"] == pytest.approx(0.06666, rel=0.02)


def test_the_average_depends_on_no_view_and_no_thread(chorus):
    points = POINT | dict(phase=[0, 2], theta_jn=[0.4, 2.0], phi_jl=[1, 5])
    words = command("IMRPhenomXPHMST", "IMRPhenomTPHM")
    one, two = (chorus.table(*words, "--threads", n, points=points)["mismatch"] for n in (1, 2))
    np.testing.assert_array_equal(one, two)
    assert one[0] == pytest.approx(one[1], rel=1e-3)


def test_only_the_shape_of_the_noise_matters(chorus, tmp_path):
    frequency = np.geomspace(10, 4000, 500)
    psd = 1e-46 * (1 + (40 / frequency) ** 4 + (frequency / 300) ** 2)
    np.savetxt(tmp_path / "psd", np.column_stack([frequency, psd]))
    np.savetxt(tmp_path / "asd", np.column_stack([frequency, 7 * np.sqrt(psd)]))
    design, power, amplitude = (
        chorus.table(*ALIGNED_COMMAND, *words, points=ALIGNED)["mismatch"]
        for words in ([], ["--psd", "psd"], ["--asd", "asd"])
    )
    np.testing.assert_allclose(power, amplitude, rtol=1e-3)
    assert not np.allclose(power, design, rtol=0.01)


def test_a_table_resumes_from_rows_of_the_same_settings(chorus, tmp_path):
    text = chorus.tsv(ALIGNED)
    words = *ALIGNED_COMMAND, "--resume", "journal"
    whole = chorus(*words, stdin=text).stdout
    journal = tmp_path / "journal"
    journal.write_text(journal.read_text()[:-9])  # as if killed while writing
    for finished in (2, 3):
        resumed = chorus(*words, stdin=text)
        assert f"holds {finished} of the 3 rows" in resumed.stderr
        assert resumed.stdout == whole
    assert "holds 0 of" in chorus(*words, "--psd", "AdV", stdin=text).stderr


def test_another_file_is_not_resumed_from(chorus, tmp_path):
    (tmp_path / "notes").write_text("precious")
    message = chorus.refusal(*ALIGNED_COMMAND, "--resume", "notes", stdin=chorus.tsv(ALIGNED))
    assert "not a file to resume from" in message
    assert (tmp_path / "notes").read_text() == "precious"


def test_a_row_with_no_signal_is_nan_and_the_rest_go_on(chorus):
    points = ALIGNED | dict(total_mass=[90, 9000])
    table = chorus.table(*ALIGNED_COMMAND, points=points, status=1)
    assert table["mismatch"][0] > 0
    assert np.isnan(table["mismatch"][1])


@pytest.mark.parametrize(
    ("words", "change", "cause"),
    [
        (command("IMRPhenomXHM", "IMRPhenomTPHM"), {}, "line 2: IMRPhenomXHM takes only aligned"),
        (
            command("IMRPhenomXPHM", "IMRPhenomTPHM", "--aligned"),
            {"theta_jn": 1, "phi_jl": 0},
            "needs spins",
        ),
        (command("IMRPhenomXPHM", "IMRPhenomTPHN"), {}, "nearest known one is IMRPhenomTPHM"),
        (command("IMRPhenomXPHM", "IMRPhenomTPHM"), {"mass_2": 0.01}, "the limit is 256"),
        (("mismatch", "-", "--model", "IMRPhenomXPHM"), {}, "--reference"),
    ],
)
def test_bad_requests_are_refused(chorus, words, change, cause):
    assert cause in chorus.refusal(*words, stdin=chorus.tsv(POINT | change))


def test_the_exact_prior_needs_aligned_spins(chorus, simulation):
    words = "--model-prior", "exact", "--model-prior-reference", "IMRPhenomTHM"
    assert "exact takes only aligned spins" in chorus.refusal("check", simulation, *words)
