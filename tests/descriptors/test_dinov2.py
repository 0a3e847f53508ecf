import hashlib
import subprocess
import sys

import numpy as np
import pytest
from scipy.special import erf, softmax

import texview
from tests.networks import LAYERS, WIDTH, publish, random_tensors
from tests.textures import folder_of, texture
from texview.descriptors.dinov2.descriptor import POOLS, Dinov2
from texview.descriptors.dinov2.network import _cubic_weights
from texview.descriptors.dinov2.patches import Patches

pytestmark = pytest.mark.usefixtures("tiny_network")


def noise(*shape, seed=0):
    return np.random.default_rng(seed).random(shape, np.float32)


def masked(image, hidden):
    return np.ma.array(image, mask=np.broadcast_to(hidden[..., None], image.shape))


def plain_tokens(image):
    """The transformer written out, for an image whose grid is that of the position embeddings."""
    tensors = random_tensors()

    def linear(rows, name):
        return rows @ tensors[f"{name}.weight"].reshape(len(tensors[f"{name}.bias"]), -1).T + tensors[f"{name}.bias"]

    def norm(rows, name):
        standard = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-6)
        return standard * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    planes = np.moveaxis((image - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225], 2, 0)
    patches = [planes[:, y : y + 14, x : x + 14].ravel() for y in range(0, 224, 14) for x in range(0, 224, 14)]
    tokens = np.vstack([tensors["embeddings.cls_token"][0], linear(patches, "embeddings.patch_embeddings.projection")])
    tokens += tensors["embeddings.position_embeddings"][0]
    for layer in range(LAYERS):
        name = f"encoder.layer.{layer}"
        rows = norm(tokens, f"{name}.norm1")
        roles = [np.hsplit(linear(rows, f"{name}.attention.attention.{one}"), 2) for one in ("query", "key", "value")]
        mixed = np.hstack([softmax(query @ key.T / 8, 1) @ value for query, key, value in zip(*roles, strict=True)])
        tokens += linear(mixed, f"{name}.attention.output.dense") * tensors[f"{name}.layer_scale1.lambda1"]
        rows = linear(norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        tokens += (
            linear(rows * (1 + erf(rows / 2**0.5)) / 2, f"{name}.mlp.fc2") * tensors[f"{name}.layer_scale2.lambda1"]
        )
        yield norm(tokens, "layernorm")


def test_the_features_are_those_of_a_plain_transformer():
    image = noise(224, 224, 3)
    pooled = [
        {"class token": tokens[0], "mean": tokens[1:].mean(0), "deviation": tokens[1:].std(0)}
        for tokens in plain_tokens(image)
    ]
    expected = np.concatenate([pooled[pool.layer - 1][pool.statistic] for pool in POOLS])
    np.testing.assert_allclose(Dinov2().describe(image), expected, atol=2e-5)


def test_positions_are_resized_by_cubic_convolution():
    np.testing.assert_allclose(_cubic_weights(3, 6)[1], np.array([0, -3, 19, 19, -3, 0]) / 32)
    np.testing.assert_allclose(_cubic_weights(50, 37).sum(axis=1), 1)


@pytest.mark.parametrize(
    ("shape", "grid"), [((16, 16), (16, 16)), ((480, 640), (14, 18)), ((900, 100), (51, 5)), ((16, 9000), (1, 256))]
)
def test_any_shape_is_seen_whole_and_in_proportion(shape, grid):
    assert Patches.of(noise(*shape)).kept.shape == grid
    assert np.isfinite(Dinov2().describe(noise(*shape))).all()


def test_grey_is_three_equal_channels():
    grey = noise(40, 50)
    assert np.array_equal(Dinov2().describe(grey), Dinov2().describe(np.dstack([grey] * 3)))


def test_what_is_under_a_mask_changes_nothing():
    image, hidden = noise(60, 80, 3), np.hypot(*np.ogrid[-30:30, -40:40]) > 25
    other = np.where(hidden[..., None], noise(60, 80, 3, seed=1), image)
    features = Dinov2().describe(masked(image, hidden))
    assert np.array_equal(features, Dinov2().describe(masked(other, hidden)))
    assert np.array_equal(features, Dinov2().describe(masked(other, hidden)[3:, 9:]))
    assert Patches.of(masked(image, hidden)).kept.mean() == pytest.approx(np.pi / 4, abs=0.04)


def test_threads_and_company_change_nothing():
    images = [texture("fine", seed, (30 + 9 * seed, 40)) for seed in range(4)]
    alone = [Dinov2(n_jobs=1).transform([image])[0] for image in images]
    assert np.array_equal(Dinov2(n_jobs=3).transform(images), alone)


@pytest.mark.parametrize("visible", [1, 0.6, 0.002])
def test_the_evidence_adds_up_to_the_score_on_visible_pixels(visible):
    hidden = noise(37, 53, seed=2) > visible
    image = masked(noise(37, 53, 3), hidden)
    features = Dinov2().describe(image)
    weights = np.random.default_rng(0).standard_normal(len(features))
    pixels = Dinov2().pixel_evidence(image, features, weights)
    assert pixels.sum() == pytest.approx(features @ weights, abs=1e-4)
    assert not pixels[hidden].any()


def test_the_evidence_lies_where_the_difference_is():
    image = np.full((64, 96), 0.2, np.float32)
    marked = image.copy()
    marked[:32, 64:] = 0.9
    features = Dinov2().describe(marked)
    is_mean = np.repeat([pool.statistic == "mean" for pool in POOLS], WIDTH)
    pixels = Dinov2().pixel_evidence(marked, features, (features - Dinov2().describe(image)) * is_mean)
    assert pixels[:28, 69:].min() > max(pixels[36:].max(), pixels[:, :59].max())


def test_each_pool_gets_its_share_of_the_variance():
    variances = noise(len(POOLS), WIDTH) * np.arange(len(POOLS))[:, None]
    scaled = Dinov2().scaling(variances.ravel()).reshape(variances.shape) ** 2 * variances
    np.testing.assert_allclose(scaled.sum(axis=1), [0, *(pool.share for pool in POOLS[1:])], rtol=1e-5)


def test_other_weights_have_another_cache_key(monkeypatch):
    key = Dinov2().cache_key()
    publish(monkeypatch, seed=1)
    assert Dinov2().cache_key() != key


def test_no_library_is_imported_before_use_and_usage_reports_are_off():
    script = """
import os, sys
from texview.descriptors.dinov2.descriptor import Dinov2
Dinov2().cache_key()
print({"onnx", "onnxruntime", "huggingface_hub", "safetensors"} & set(sys.modules), os.environ["ORT_DISABLE_TELEMETRY"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set() 1"


def test_a_joined_model_records_the_hash_explains_itself_and_refuses_other_weights(tmp_path, tiny_network, monkeypatch):
    folder = folder_of(tmp_path / "images", count=4, grains={"fine": 0.6, "coarse": 2.2}, shape=(32, 64))
    options = texview.Options(texview.Descriptor("lbp+dinov2"), tile=32)
    texview.save_model(texview.train(texview.evaluate(texview.load_study(folder, options))), tmp_path / "m.texmodel")
    model, image = texview.load_model(tmp_path / "m.texmodel"), folder / "fine" / "0.png"
    assert list(model.assets.values()) == [
        hashlib.sha256((tiny_network / "model.safetensors").read_bytes()).hexdigest()
    ]
    assert (tmp_path / "m.texmodel").stat().st_size < (tiny_network / "model.safetensors").stat().st_size / 4
    evidence = model.evidence(image)
    assert evidence.chosen == "fine"
    assert any("network" in source for source in evidence.carried_by("source"))
    (tiny_network / "model.safetensors").write_bytes(publish(monkeypatch, seed=1))
    with pytest.raises(texview.InputError, match="other weights"):
        model.evidence(image)
