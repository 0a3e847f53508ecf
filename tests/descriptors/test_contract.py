"""One contract for every registered descriptor, for a joined one, and for the manual's plug-ins."""

import json
import pickle
import tracemalloc

import numpy as np
import pytest
from joblib import parallel_config
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline

import texview
from tests.plugins import SOURCES
from tests.textures import save, texture
from texview.core.workers import thread_count
from texview.descriptors.registry import built_in_names, descriptor_from_record

LENGTHS = {texview.LBP: 210, texview.CATex: 4410, texview.Diffusion: 4080}
IMAGE = texture("fine", 0)


@pytest.fixture(params=[*built_in_names(), "fusion+lags", *SOURCES])
def descriptor(request, manual_plugins, tiny_network):
    for file in manual_plugins.values():
        texview.load_plugin(file)
    return clone(texview.Descriptor(request.param, color=True, iterations=3, steps=3))


def test_its_record_names_it_exactly(descriptor):
    assert descriptor_from_record(json.loads(json.dumps(descriptor.record()))) == descriptor


def test_each_parameter_survives_being_typed_and_changes_the_features(descriptor):
    image = np.dstack([texture("fine", seed) for seed in range(3)])
    plain = descriptor.transform([image])
    for name, parameter in descriptor.parameters.items():
        value = descriptor.settings[name]
        assert parameter.parse(parameter.text(value)) == value
        for other in [other for other in parameter.sweep if other != value][-1:]:
            assert not np.array_equal(descriptor.changed(**{name: other}).transform([image]), plain)


def test_it_cites_what_it_lists(descriptor):
    text = descriptor.full_methods_text()
    assert text.endswith(".")
    assert all(reference.partition(",")[0] in text for reference in descriptor.references)


def test_its_evidence_adds_up_or_it_says_that_it_has_none(descriptor):
    image = np.float32(IMAGE / 255)
    features = descriptor.transform([image])[0].astype(float)
    weights = np.random.default_rng(0).normal(size=len(features))
    if not descriptor.has_evidence:
        with pytest.raises(texview.InputError, match="no evidence map"):
            descriptor.pixel_evidence(image, features, weights)
        return
    pixels = descriptor.pixel_evidence(image, features, weights)
    assert pixels.shape == image.shape and pixels.std() > 0
    if descriptor.histogram_power:
        assert pixels.sum() == pytest.approx(features @ weights)


def test_a_column_of_paths_is_a_list_of_them(tmp_path):
    paths = np.array([[save(tmp_path / f"{seed}.png", texture("fine", seed))] for seed in range(2)])
    assert np.array_equal(texview.LBP().transform(paths), texview.LBP().transform(paths[:, 0]))


def test_levels_round_the_image_and_every_state():
    image = texture("coarse", 0).astype(np.uint16) * 200
    start = np.round(image / 65535 * 255) / 255
    for rounded, exact in zip(
        *(texview.Diffusion(steps=4, levels=n).frames(x, 8, 1) for n, x in ((256, image), (None, start))), strict=True
    ):
        assert np.allclose(rounded.state * 255, np.round(exact.state * 255), atol=1e-3)
        assert np.array_equal(rounded.codes, texview.lbp_codes(np.uint8(np.round(rounded.state * 255))))


@pytest.mark.parametrize("kind", LENGTHS)
def test_the_papers_lengths(kind):
    assert kind().transform([IMAGE]).shape == (1, LENGTHS[kind])


def test_every_feature_has_its_own_name(descriptor):
    assert len(set(descriptor.get_feature_names_out())) == descriptor.transform([IMAGE]).shape[1]


def test_the_same_pixels_in_any_form_give_the_same_features(descriptor, tmp_path):
    forms = [
        IMAGE.astype(np.uint16) * 257,
        IMAGE / 255,
        IMAGE.astype(float),
        IMAGE.astype(int),
        np.dstack([IMAGE] * 3),
        np.dstack([IMAGE] * 3 + [np.full_like(IMAGE, 255)]),
        np.asfortranarray(IMAGE),
        save(tmp_path / "image.png", IMAGE),
    ]
    assert (descriptor.transform(forms) == descriptor.transform([IMAGE])).all()


def test_the_image_is_left_as_it_was(descriptor):
    image = (IMAGE / 255).astype(np.float32)
    descriptor.transform([image])
    assert np.array_equal(image, (IMAGE / 255).astype(np.float32))


def test_what_is_under_a_mask_changes_nothing(descriptor):
    hidden = np.tri(40, dtype=bool)
    first, second = descriptor.transform(
        [np.ma.array(np.where(hidden, fill, IMAGE / 255), mask=hidden) for fill in (0, np.nan)]
    )
    assert np.array_equal(first, second)


@pytest.mark.parametrize("count", [1, 5])
def test_the_thread_count_changes_no_result(descriptor, count):
    images = [texture("fine", seed, (160, 170)) for seed in range(count)]
    one, several = (descriptor.set_params(n_jobs=jobs).transform(images) for jobs in (1, 3))
    assert np.array_equal(one, several)


def test_it_survives_pickling(descriptor):
    assert np.array_equal(pickle.loads(pickle.dumps(descriptor)).transform([IMAGE]), descriptor.transform([IMAGE]))


@pytest.mark.parametrize(
    ("images", "words"),
    [
        ([np.zeros((15, 99))], "too small to describe: 99×15"),
        ([np.full((20, 20), np.nan)], "NaN"),
        ([np.ma.masked_all((20, 20))], "transparent"),
        ([np.zeros(400)], "shape"),
        (IMAGE, "list of images"),
        (["missing.png"], "missing.png: (No such file|File not found|The system cannot find)"),
    ],
)
def test_bad_images_are_refused_with_the_cause(descriptor, images, words):
    with pytest.raises(texview.InputError, match=words):
        descriptor.transform(images)


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (texview.CATex(alpha=float("nan")), "alpha must be a number from 0 to 1, not nan"),
        (texview.CATex(iterations=101), "iterations must be a whole number from 0 to 100, not 101"),
        (texview.Diffusion(dt=0), "dt must be"),
        (texview.Diffusion(kappa=float("inf")), "kappa must be"),
        (texview.LBP(rings=[]), "rings must hold"),
        (texview.LBP(rings=(8, 1)), "pairs"),
        (texview.LBP(n_jobs=0), "jobs must be"),
    ],
)
def test_bad_settings_are_refused(bad, words):
    with pytest.raises(texview.InputError, match=words):
        bad.transform([IMAGE])


def test_a_grid_search_over_a_pipeline():
    images = [texture(grain, seed) for grain in ("fine", "coarse") for seed in range(6)]
    pipeline = make_pipeline(texview.CATex(iterations=2, rings=[(8, 1)]), NearestCentroid())
    search = GridSearchCV(pipeline, {"catex__alpha": [0.05, 0.2]}, cv=2).fit(images, [0] * 6 + [1] * 6)
    assert search.predict([texture("coarse", 99), texture("fine", 99)]).tolist() == [1, 0]


@pytest.mark.parametrize(
    "described",
    [texview.CATex(iterations=30, rings=[(8, 1)]), texview.Diffusion(steps=30), texview.Diffusion(steps=2, kappa=0.1)],
    ids=repr,
)
def test_memory_stays_within_forty_bytes_a_pixel(described):
    image = texture("fine", 0, (500, 600))
    described = clone(described).set_params(n_jobs=1)
    described.transform([IMAGE])
    tracemalloc.start()
    described.transform([image])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= 40 * image.size


def test_joblib_settings_decide_when_n_jobs_is_none():
    with parallel_config(n_jobs=3):
        assert thread_count(None) == 3
    assert thread_count(None) == thread_count(-1)


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_extraction_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    images = [texture("fine", seed) for seed in range(4)]
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0", "host": "127.0.0.1"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        with parallel_config(backend="dask"):
            features = texview.CATex(iterations=2).transform(images)
        assert all(client.run(lambda: "texview.descriptors.kernels.sweep" in __import__("sys").modules).values())
    assert np.array_equal(features, texview.CATex(iterations=2).transform(images))
