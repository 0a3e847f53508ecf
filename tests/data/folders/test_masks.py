"""Masks are found by their twins and their pixels, whatever they are called."""

import numpy as np
import pytest
from PIL import Image

from tests.data.folders.layouts import names
from texview.data.folders.questions import Question
from texview.data.folders.reading import open_dataset

TREES, N = ("elm", "oak"), "123"
NOISE = np.random.default_rng(0).integers(0, 256, (48, 48), np.uint8)
DISC = (np.hypot(*np.mgrid[-24:24, -24:24]) < 15).astype(np.uint8) * 255


def draw(root, files, pixels):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(root / name)


@pytest.mark.parametrize(
    ("image", "mask"),
    [
        ("image/{0}/{0}_00{1}.jpg", "mask/{0}/{0}_00{1}.jpg"),
        ("Bilder/{0}/{1}.jpg", "Umrisse/{0}/{1}.png"),
        ("{0}/{0} ({1}).png", "{0}/{0} ({1})_mask.png"),
        ("{0}/{1}.png", "{0}/{1}_contorno.png"),
        ("{0}/{1}_sat.jpg", "{0}/{1}_shape.png"),
        ("{0}/img{1}.png", "{0}/mask{1}.png"),
        ("{0}/bild_{1}.png", "{0}/umriss_{1}.png"),
        ("{0}/{1}.jpg", "{0}/{1}.png"),
        ("{0}/images/{1}.png", "{0}/masks/{1}.png"),
        ("{0}/{1}.png", "{0}/masks/{1}.png"),
        ("{0}/{0}{1}.png", "masks/{0}{1}.png"),
        ("images/{0}_{1}.jpg", "annotations/trimaps/{0}_{1}.png"),
        ("test/{0}/{1}.png", "ground_truth/{0}/{1}_mask.png"),
    ],
)
def test_masks_are_paired_and_never_trained_on(tmp_path, image, mask):
    images, masks = names(image, TREES, N), names(mask, TREES, N)
    draw(tmp_path, images, NOISE)
    draw(tmp_path, masks, DISC)
    dataset = open_dataset(tmp_path)
    assert [(sample.name, sample.mask) for sample in dataset.samples] == [
        (name, str(tmp_path / twin)) for name, twin in zip(images, masks, strict=True)
    ]
    assert (dataset.classes, dataset.grouping, dataset.skipped) == (TREES, "none", ())
    (field,) = (field.name for field in dataset.fields if field.role == "mask")
    unmasked = open_dataset(tmp_path, roles=[f"{field}=none"])
    assert [(sample.name, sample.mask) for sample in unmasked.samples] == [(name, None) for name in images]


@pytest.mark.parametrize("blank", [True, False])
def test_masks_that_one_class_lacks_are_not_applied(tmp_path, blank):
    draw(tmp_path, names("{}/{}.png", TREES, N), NOISE)
    draw(tmp_path, [*names("elm/{}_mask.png", N), "elm/1_mask_1.png"], DISC)
    draw(tmp_path, names("oak/{}_mask.png", N * blank), 0 * DISC)
    dataset = open_dataset(tmp_path)
    assert [sample.mask for sample in dataset.samples] == [None] * 6
    assert "“oak” are missing or blank" in dataset.notes[0]


@pytest.mark.parametrize(("label", "pixels"), [("mask", NOISE), ("flat", 0 * DISC)])
def test_a_class_is_not_taken_for_masks(tmp_path, label, pixels):
    draw(tmp_path, names("plain/{}.png", N), NOISE)
    draw(tmp_path, names(label + "/{}.png", N), pixels)
    assert open_dataset(tmp_path).classes == (label, "plain")


def test_shapes_that_could_be_a_class_are_a_question(tmp_path):
    draw(tmp_path, names("fotos/{}_{}.png", TREES, N), NOISE)
    draw(tmp_path, names("formas/{}_{}.png", TREES, N), DISC)
    with pytest.raises(Question) as asked:
        open_dataset(tmp_path)
    classes = [open_dataset(tmp_path, roles=answer.roles).classes for answer in asked.value.answers]
    assert classes == [TREES, ("formas", "fotos")]


def test_shapes_with_a_first_word_of_their_own_are_a_question(tmp_path):
    draw(tmp_path, names("foto_{}_{}.png", TREES, N), NOISE)
    draw(tmp_path, names("forma_{}_{}.png", TREES, N), DISC)
    with pytest.raises(Question) as asked:
        open_dataset(tmp_path)
    classes = [open_dataset(tmp_path, roles=answer.roles).classes for answer in asked.value.answers]
    assert classes == [TREES, ("forma", "foto")]
