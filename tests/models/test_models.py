import io
import json
import warnings
import zipfile
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

import texview
from tests.studies import shrink_forests
from tests.textures import folder_of, save, texture
from texview.classifiers.registry import CLASSIFIERS
from texview.models.calibration import fit_temperature
from texview.reports.pictures import leaning


@pytest.fixture(scope="module")
def trained(folder):
    @cache
    def train(descriptor="fusion", classifier=None, tile=None):
        options = texview.Options(
            texview.Descriptor(descriptor, iterations=3, steps=3), "on", classifier, tile=tile, cache=False
        )
        with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
            if classifier == "rf":
                shrink_forests(patch)
                warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
            return texview.train(texview.evaluate(texview.load_study(folder, options), with_plain=False))

    return train


@pytest.fixture(scope="module")
def members(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "forest.texmodel"
    texview.save_model(trained("lbp", "rf"), path)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def reopened(members, tmp_path_factory):
    """A function that loads the model with some members or header values replaced."""
    path = tmp_path_factory.mktemp("changed") / "changed.texmodel"

    def load(header=None, **arrays):
        changed = members | {"header.json": json.dumps(json.loads(members["header.json"]) | (header or {}))}
        for name, array in arrays.items():
            np.save(content := io.BytesIO(), array)
            changed[f"{name}.npy"] = content.getvalue()
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in changed.items():
                archive.writestr(name, content)
        return texview.load_model(path)

    return load


@pytest.fixture
def collage(tmp_path):
    return save(tmp_path / "collage.png", np.hstack([texture("fine", 50, (96, 96)), texture("coarse", 51, (96, 96))]))


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_reloaded_model_predicts_the_same(trained, classifier, tmp_path):
    model, new = trained("lbp", classifier), folder_of(tmp_path / "new", 2, {"x": 1.0, "coarse": 2.2})
    texview.save_model(model, tmp_path / "saved")
    loaded = texview.load_model(tmp_path / "saved")
    assert texview.predict(loaded, [new]) == texview.predict(model, [new])
    assert [entry.top[0][0] for entry in texview.predict(loaded, [new / "coarse"])] == ["coarse"] * 2
    assert loaded.score.record["confusion"] == model.score.record["confusion"]


def test_a_model_holds_no_path(members, folder):
    assert folder.name not in members["header.json"].decode()


def test_unsure_marks_strangers_and_few_known_images(demo, tmp_path):
    model = texview.train(texview.evaluate(texview.load_study(folder_of(tmp_path / "old", 40))))
    for seed in range(60):
        save(tmp_path / f"new/{seed}.png", texture(["fine", "coarse", "streaky"][seed % 3], 9000 + seed))
    known, strangers = (texview.predict(model, [path]) for path in (tmp_path / "new", demo / "brick"))
    assert np.mean([entry.status == "unsure" for entry in known]) <= 0.1
    assert all(entry.status == "unsure" and len(entry.top) == 3 for entry in strangers)


def test_a_mixture_of_two_classes_is_unsure(tmp_path):
    study = texview.load_study(folder_of(tmp_path, 12, {"fine": 0.6, "coarse": 2.2}))
    model = texview.train(texview.evaluate(study))
    assert model.judge(study.features.variants[0].rows.mean(axis=0, keepdims=True))[1] > 1


def test_the_temperature_recovers_true_probabilities():
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=(4000, 5))
    labels = (softmax(logits, axis=1).cumsum(axis=1) > random.random((4000, 1))).argmax(axis=1)
    assert fit_temperature(30 * logits, labels) == pytest.approx(30, rel=0.1)


@pytest.mark.parametrize(
    ("header", "arrays", "words"),
    [
        ({"version": 3}, {}, "newer texview"),
        ({"format": "texview session"}, {}, "not a texview model"),
        ({"descriptor": {"name": "catex", "version": 1, "settings": {"iterations": 10**9}}}, {}, "iterations must be"),
        ({"classes": ["a", "b"]}, {}, "does not fit"),
        ({}, {"mean": np.array([{}])}, "not a whole array of numbers"),
        ({}, {"residuals": np.array([1, 1, np.nan])}, "out of range"),
        ({}, {"extra": np.zeros(3)}, "unknown array, extra"),
        ({"descriptor": {"name": "lbp", "version": 99, "settings": {}}}, {}, "newer texview"),
        ({}, {"roots": np.array([10**8])}, "forest is broken"),
    ],
)
def test_a_bad_model_is_refused_with_the_cause(reopened, header, arrays, words):
    with pytest.raises(texview.InputError, match=f"changed.texmodel: .*{words}"):
        reopened(header, **arrays)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "scale", "tile", "rings", "accuracy"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=150)
@given(st.data())
def test_a_fuzzed_model_is_refused_clearly_or_works(reopened, members, data):
    name = data.draw(st.sampled_from(sorted(members)) | st.just("header.json"))
    if name == "header.json":
        change = {"header": {data.draw(st.sampled_from(sorted(json.loads(members[name])))): data.draw(json_values)}}
    else:
        array = np.load(io.BytesIO(members[name]))
        array.flat[data.draw(st.integers(0, array.size - 1))] = data.draw(st.integers(-5, 5000))
        reshape = data.draw(st.sampled_from([np.asarray, np.transpose, np.ravel, np.sum, np.float16, lambda a: a[:0]]))
        with np.errstate(over="ignore"):
            change = {name.removesuffix(".npy"): reshape(array)}
    try:
        model = reopened(**change)
    except texview.InputError as error:
        assert "changed.texmodel: " in str(error)
    else:
        assert model.judge(np.full((1, 210), 0.04))[0].sum() == pytest.approx(1)
        assert "classes" in str(model)


@given(st.data())
def test_a_model_with_damaged_bytes_is_refused_or_unchanged(trained, tmp_path_factory, data):
    path, model = tmp_path_factory.mktemp("bytes") / "model", trained("lbp", "lda")
    texview.save_model(model, path)
    content = bytearray(path.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    content[at : at + data.draw(st.sampled_from([1, 8, len(content)]))] = data.draw(st.binary(min_size=1, max_size=1))
    path.write_bytes(content)
    try:
        assert np.array_equal(texview.load_model(path).pipeline.classifier.weights, model.pipeline.classifier.weights)
    except texview.InputError as error:
        assert str(path) in str(error)


@pytest.mark.parametrize(
    ("descriptor", "classifier", "tile"),
    [("fusion", None, None), ("catex", "lda", None), ("diffusion", "svm", None), ("fusion", "lda", 32)],
)
def test_evidence_and_the_constant_add_up_to_the_score(trained, descriptor, classifier, tile, tmp_path):
    model = trained(descriptor, classifier, tile)
    layers = [texture("fine", seed, (70, 66)) for seed in range(3)]
    path = save(tmp_path / "cut-out.png", np.dstack([*layers, np.uint8(255 * np.tri(70, 66, 30))]))
    evidence, image = model.evidence(path, "coarse"), model.preparation.read(path)
    rows = model.descriptor.transform([image[region] for region in model.preparation.regions(image)])
    scores = dict(zip(model.classes, model.pipeline.scores(rows).mean(axis=0), strict=True))
    bias = np.mean([model.pipeline.classifier.linear_form(row)[1] for row in rows], axis=0)
    total = evidence.pixels.sum() + evidence.constant
    assert evidence.constant == pytest.approx(bias[0] - bias[model.classes.index(evidence.rival)], rel=1e-5)
    assert total == pytest.approx(scores["coarse"] - scores[evidence.rival], rel=1e-4)
    assert not evidence.pixels[0, 40:].any()
    assert sum(evidence.carried_by("ring").values()) == pytest.approx(sum(evidence.carried_by("step").values()))
    if classifier == "lda":
        assert sum(evidence.carried_by("step").values()) == pytest.approx(evidence.margin, rel=1e-4)


@pytest.mark.parametrize("descriptor", ["fusion", "catex"])
def test_evidence_finds_the_right_half_of_a_collage(collage, tmp_path, descriptor):
    folder = folder_of(tmp_path / "two", 12, {"fine": 0.6, "coarse": 2.2})
    model = texview.train(texview.evaluate(texview.load_study(folder, texview.Options(texview.Descriptor(descriptor)))))
    favours_coarse = leaning(model.evidence(collage, "coarse")) > 0
    assert favours_coarse[:, :80].mean() < 0.1 < 0.9 < favours_coarse[:, -80:].mean()


def test_a_forest_has_no_evidence_map(trained, collage):
    with pytest.raises(texview.InputError, match="forest"):
        trained("lbp", "rf").evidence(collage)
