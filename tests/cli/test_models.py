"""What the program says when a model cannot serve a configuration."""


def test_a_missing_data_file_is_named_with_its_source(chorus, simulation):
    words = "--waveform-approximant", "NRSur7dq4"
    message = chorus.refusal("check", simulation, *words, env={"LAL_DATA_PATH": ""})
    assert "NRSur7dq4_v1.0.h5" in message
    assert "zenodo.org" in message


def test_lal_stays_silent_where_a_model_fails(chorus, simulation, truth):
    points = truth | {"mass_1": [50, 5000], "mass_2": [30, 3000]}
    words = "--waveform-approximant", "IMRPhenomPv2"
    done = chorus("loglike", simulation, "-", *words, stdin=chorus.tsv(points))
    assert "failed at 1 of 2 points" in done.stderr
    assert "XLAL" not in done.stdout + done.stderr
