import signal
import threading

import numpy as np
import pandas as pd
import pytest

import gwchorus

QUICK = {"effective_samples": 200}


@pytest.fixture(autouse=True)
def _ctrl_c_is_heard():
    """A shell's background jobs ignore it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_a_run_gives_the_commands_samples_and_scores(chorus, quick_simulation, tmp_path):
    lines = []
    analysis = gwchorus.Analysis(quick_simulation, outdir=tmp_path / "python", **QUICK)
    result = analysis.run(lines.append)
    chorus(
        "run", quick_simulation, "--outdir", "program", *(f"--{k}={v}" for k, v in QUICK.items())
    )
    expected = gwchorus.read_result(tmp_path / "program" / "simulation_result.hdf5")
    pd.testing.assert_frame_equal(result.posterior, expected.posterior, check_exact=True)
    assert result.log_bayes_factor == expected.log_bayes_factor > 0
    assert result.meta_data["chorus"]["converged"]
    assert set(result.posterior["waveform_approximant"]) == {"IMRPhenomXPHM"}
    assert "round" in lines[0] and str(analysis.result_path()) in lines[-1]

    printed = pd.DataFrame(chorus.table("score", analysis.result_path())).set_index("parameter")
    np.testing.assert_array_equal(gwchorus.scores(analysis.result_path()), printed)


def test_ctrl_c_stops_a_run(quick_simulation, tmp_path):
    lines = []

    def interrupt(line):
        lines.append(line)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        gwchorus.run(quick_simulation, outdir=tmp_path, progress=interrupt, **QUICK)
    assert len(lines) == 1
    assert not list(tmp_path.glob("*_result.*"))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_from_another_thread_stops_a_batch(quick_simulation, truth):
    """That thread runs only if the GIL is released. Unstopped, the batch takes many minutes."""
    likelihood = gwchorus.Likelihood(quick_simulation)
    points = truth | {"mass_1": np.linspace(50, 60, 300_000)}
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        likelihood.log_likelihood(points)
    assert np.isfinite(likelihood.log_likelihood(truth))


def test_a_listeners_exception_is_raised(quick_simulation, tmp_path):
    with pytest.raises(ZeroDivisionError):
        gwchorus.run(quick_simulation, outdir=tmp_path, progress=lambda line: 1 / 0, **QUICK)
