import csv
import html
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import texview
from tests.textures import MARKUP, folder_of
from texview.data.folders.reading import open_dataset
from texview.evaluation import comparison, sweeps
from texview.evaluation.inspection import Inspection, data_map
from texview.reports.html import write_report
from texview.reports.methods import methods
from texview.reports.plots import write_sweep
from texview.reports.tables import write_comparison

CATEX = texview.Options(texview.Descriptor("catex", iterations=2))


@pytest.mark.parametrize(("setting", "name"), [("steps", "diffusion"), ("iterations", "catex")])
def test_a_sweep_of_steps_extracts_once_and_matches_separate_runs(close_grains, setting, name, monkeypatch):
    loads, make = [], sweeps.make_study
    monkeypatch.setattr(sweeps, "make_study", lambda *given: loads.append(given) or make(*given))
    result = sweeps.sweep(open_dataset(close_grains), texview.Options(), setting, [4, 1])
    options = texview.Options(texview.Descriptor(name, **{setting: 1}))
    alone = texview.evaluate(texview.load_study(close_grains, options))
    assert len(loads) == 1
    assert alone.accuracy < 1
    assert (result.values, result.accuracies[0]) == ((1, 4), alone.accuracy)


def test_a_sweep_seeks_copies_once(tmp_path, monkeypatch):
    searches = []
    monkeypatch.setattr("texview.evaluation.study.find_copies", lambda *given: searches.append(given) or ())
    result = sweeps.sweep(open_dataset(folder_of(tmp_path, 2)), CATEX, "alpha", [0.1, 0.2])
    assert (result.values, len(searches)) == ((0.1, 0.2), 1)


def test_the_methods_claim_no_tuning_or_copies_that_there_were_not(tmp_path):
    options = texview.Options(texview.Descriptor("fusion+lbp"), per_class=1, color="off")
    text = methods(texview.evaluate(texview.load_study(folder_of(tmp_path, 2), options))).text
    assert "nothing to cross-validate" in text
    assert "kept their originals' features of LBP" in text


def test_more_training_images_help_and_the_plot_warns(demo, tmp_path):
    result = sweeps.sweep(open_dataset(demo), CATEX, "per-class", [2, 30, 40])
    assert result.values == (2, 20)
    assert result.accuracies[0] < result.accuracies[1]
    write_sweep(tmp_path / "plot.svg", result)
    assert "optimistic" in "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


@pytest.fixture(scope="module")
def close_grains(tmp_path_factory):
    """Near enough for some images to be named wrongly, so that equal scores mean something."""
    return folder_of(tmp_path_factory.mktemp("data"), 10, {"a": 0.9, "b": 1.0, "c": 1.1}, shape=(32, 32))


def test_runs_are_paired_with_lbp_and_export(close_grains, tmp_path, monkeypatch):
    paper = {"title": "Demo_1", "classes": 3, "images": 30, "protocol": "kfold", "accuracy": {"catex lda": 12.5}}
    monkeypatch.setitem(comparison.published(), "demo", paper)
    monkeypatch.setitem(comparison.published(), "other", paper | {"protocol": "halves"})
    table = comparison.compare(
        open_dataset(close_grains), texview.Options(), [texview.Descriptor("catex"), CATEX.descriptor], [None]
    )
    baseline, _, short = table.runs
    assert (baseline.descriptor.name, table.papers) == ("lbp", ("demo",))
    assert short.accuracy == texview.evaluate(texview.load_study(close_grains, CATEX)).accuracy
    assert short.gain == pytest.approx(short.accuracy - baseline.accuracy)
    assert short.margin > 0 and short._replace(margin=3).gains == (short.gain, -1, 1)
    write_comparison(tmp_path / "runs.csv", table, "demo")
    write_comparison(tmp_path / "runs.tex", table, "demo")
    assert [row["published"] for row in csv.DictReader((tmp_path / "runs.csv").read_text("utf-8").splitlines())] == [
        "",
        "0.125",
        "",
    ]
    assert r"Accuracy, \% & Gain on LBP & 95\% interval & Published, Demo\_1 \\" in (tmp_path / "runs.tex").read_text()


@pytest.fixture(scope="module")
def misfiled(tmp_path_factory):
    folder = folder_of(tmp_path_factory.mktemp("data"), 14, {"fine": 0.6, f"{MARKUP}x{MARKUP}": 2.2})
    (folder / "fine/3.png").rename(folder / f"{MARKUP}x{MARKUP}/stray.png")
    return Inspection(texview.evaluate(texview.load_study(folder, texview.Options(cache=False, augment="off"))))


def test_a_misfiled_image_is_the_suspect_and_lies_beside_its_own_kind(misfiled):
    samples = misfiled.study.dataset.samples
    (suspect,) = misfiled.suspects
    assert samples[suspect.image].name == f"{MARKUP}x{MARKUP}/stray.png"
    assert misfiled.in_cell(0, 1) == {suspect.image: suspect.split}
    assert {samples[image].label for image in misfiled.nearest(suspect.image, suspect.split)} == {"fine"}
    assert misfiled.evidence(suspect.image, suspect.split).chosen == "fine"


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_the_map_takes_no_notice_of_labels(misfiled, method):
    study = misfiled.study
    renamed = tuple(replace(sample, label="fine") for sample in study.dataset.samples)
    _, places = data_map(study, method)
    assert places.shape == (28, 2)
    assert np.array_equal(places, data_map(replace(study, dataset=replace(study.dataset, samples=renamed)), method)[1])


def test_the_report_is_self_contained_and_keeps_text_as_text(misfiled, tmp_path):
    write_report(tmp_path / "report.html", misfiled, stress=False)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert MARKUP not in page
    assert html.escape(f"{MARKUP}x{MARKUP}/stray.png") in page
    assert page.count("src=") == page.count('src="data:image/png') == 1
    assert all(words in page for words in ("Ojala", "Florindo", "texview evaluate", "Check of the data"))
