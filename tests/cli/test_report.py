"""`report` and `whiten`. tests/cli/test_campaign.py draws campaigns and consistency tests."""

import re

import numpy as np
import pytest


@pytest.fixture
def samples(chorus, truth, tmp_path):
    """Writes a table of samples around the truth."""

    def write(name, spread=0.03):
        random = np.random.default_rng(0)
        columns = {key: value * random.normal(1, spread, 300) for key, value in truth.items()}
        (tmp_path / name).write_text(chorus.tsv(columns | {"geocent_time": truth["geocent_time"]}))
        return name

    return write


def test_an_overlay_is_one_file_whose_labels_stay_text(chorus, samples, tmp_path):
    labels = r"<script>alert(1)</script>,_$\frac{$"
    chorus("report", samples("a.tsv"), samples("b.tsv", 0), "--labels", labels, "--output", "page")
    page = (tmp_path / "page" / "report.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    sources = re.findall(r'(?:src|href)="(.{10})', page)
    assert sources == ["data:image"] * len(list(tmp_path.glob("page/figures/*.png")))
    assert len(sources) == 3


def test_refusals(chorus, samples, tmp_path):
    assert "holds no result" in chorus.refusal("report", ".")
    (tmp_path / "report.html").write_text("mine")
    assert "not a page of chorus" in chorus.refusal("report", samples("a.tsv"), "--output", ".")
    assert (tmp_path / "report.html").read_text() == "mine"


def test_whitened_noise_has_unit_variance(chorus, simulation, truth):
    noisy = "--gaussian-noise", "--zero-noise=False", "--generation-seed", 1
    table = chorus.table("whiten", simulation, "-", *noisy, points=truth)
    np.testing.assert_allclose(table["median"], table["injected"], atol=1e-3)
    assert np.std(table["data"] - table["injected"]) == pytest.approx(1, abs=0.07)
    assert abs(table["time"][np.argmax(np.abs(table["median"]))]) < 0.04
