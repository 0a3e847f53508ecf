"""Folders of scientific images, from the files to the score and the model."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter

import texview
from tests.data.images.making import FIRE, GREEN, calibrated, fei, geo, pages, tiff, with_bar
from texview.data.folders.dataset import Sample
from texview.descriptors.plane import Plane
from texview.features.account import pixel_notes
from texview.features.feature_set import describe_samples
from texview.features.survey import survey

COUNT = 10


@pytest.fixture
def texture():
    rng = np.random.default_rng(0)

    def texture(kind, side=32):
        """Noise whose grain grows with `kind`."""
        values = gaussian_filter(rng.normal(size=(side, side)), 0.5 + 0.8 * kind)
        return np.clip(128 + 40 * values / values.std(), 1, 255).astype("u1")

    return texture


@pytest.fixture
def study_of(tmp_path):
    def study_of(content_of, name="data", augment="off", **options):
        for kind, label in enumerate(("oak", "elm")):
            (tmp_path / name / label).mkdir(parents=True)
            for number in range(COUNT):
                (tmp_path / name / label / f"{kind * COUNT + number}.tif").write_bytes(content_of(kind))
        study = texview.load_study(tmp_path / name, texview.Options(jobs=1, augment=augment, **options))
        assert len(study.dataset.samples) == 2 * COUNT
        return study

    return study_of


def features_of(study):
    return study.features.fullest.rows


def told(evaluation):
    return " ".join(pixel_notes(evaluation.study.features, [each.selection.variant for each in evaluation.outcomes]))


def near_chance(study):
    return texview.evaluate(study, with_plain=False).accuracy <= 0.75


def test_heights_in_metres_give_the_result_of_nanometres(study_of, texture):
    heights = [texture(number // COUNT) - 128.0 for number in range(2 * COUNT)]
    studies = []
    for unit in (1, 1e-9):
        remaining = iter(heights)
        studies.append(study_of(lambda _: tiff((next(remaining) * unit).astype("f4")), str(unit)))  # noqa: B023
    assert_allclose(*map(features_of, studies), atol=0.01)
    assert texview.evaluate(studies[1]).accuracy == 1


def test_signed_contrast_survives_into_the_model(study_of, texture, tmp_path):
    def scan(kind, level=2000):
        return tiff((level + (texture(0.5) - 128.0) * (2, 7)[kind]).astype("i2"))

    evaluation = texview.evaluate(study_of(scan, augment="auto"))
    assert evaluation.accuracy >= 0.95
    texview.save_model(texview.train(evaluation), tmp_path / "m.texmodel")
    new = {"low.tif": scan(0), "high.tif": scan(1), "low and far.tif": scan(0, -9000)}
    for name, content in new.items():
        (tmp_path / name).write_bytes(content)
    answers = texview.predict(texview.load_model(tmp_path / "m.texmodel"), [tmp_path / name for name in new])
    assert [answer.top[0][0] for answer in answers] == ["oak", "elm", "oak"]
    assert "shifted" in answers[2].notes[0] and not answers[0].notes


def test_the_amount_of_nodata_is_no_clue(study_of, texture):
    def scene(kind):
        pixels = texture(0.5, 64).astype("u2") * 20 + 500
        pixels[:, : 4 + 16 * kind] = 0
        return tiff(pixels, extratags=geo("0"))

    assert near_chance(study_of(scene, augment="auto"))


def test_a_data_bar_is_no_clue(study_of, texture):
    evaluation = texview.evaluate(study_of(lambda kind: fei(texture(0.5), level=255 * kind)))
    assert evaluation.accuracy <= 0.75 and "In 20 of 20 images: the data bar" in told(evaluation)


def test_a_display_table_is_no_clue(study_of, texture):
    assert near_chance(study_of(lambda kind: tiff(texture(0.5), imagej=True, colormap=(GREEN, FIRE)[kind])))


def test_magnification_is_no_clue(study_of, texture):
    def micrograph(kind):
        step, surface = 2 + 2 * kind, texture(6, 128 * (1 + kind))
        return calibrated(surface.reshape(64, step, 64, step).mean((1, 3)).round().astype("u1"), step / 4)

    evaluation = texview.evaluate(study_of(micrograph, augment="auto"))
    assert evaluation.accuracy <= 0.75 and "1 µm and cut into tiles of about 32" in told(evaluation)
    assert {facts.side for facts in evaluation.study.features.facts} == {32, 64}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda grey, _: tiff(np.where(np.eye(32), np.nan, grey / 255), extratags=geo("nan")), "were masked"),
        (
            lambda grey, _: tiff(np.stack([grey] * 5), imagej=True, truncate=True, metadata={"axes": "ZYX"}),
            "first of 5",
        ),
        (lambda grey, _: pages((grey[::4, ::4], {"subfiletype": 1}), (grey, {})), ""),
        (lambda grey, noise: tiff(np.dstack([grey] * 3 + [noise]), extratags=geo()), "chose the colour picture"),
        (
            lambda grey, noise: tiff(np.dstack([noise // 40] + [grey] * 4), planarconfig="contig", photometric=1),
            "Of 5 channels tried, the training sets chose channel 2.",
        ),
    ],
    ids=["NaN", "stack", "thumbnail first", "infrared as alpha", "many bands"],
)
def test_the_texture_is_found_and_the_reading_told(study_of, texture, content, said):
    evaluation = texview.evaluate(study_of(lambda kind: content(texture(kind), texture(3))))
    assert evaluation.accuracy == 1 and said in told(evaluation)


def test_the_channel_is_chosen_stored_and_changeable(study_of, texture, tmp_path):
    def cells(kind):
        planes = np.stack([np.zeros((32, 32)), texture(3), texture(kind), np.full((32, 32), np.nan)])
        names = {"Name": ["blank", "DAPI", "actin", "lost"]}
        return tiff(planes.astype("f4"), ome=True, photometric=1, metadata={"axes": "CYX", "Channel": names})

    evaluation = texview.evaluate(study_of(cells))
    assert evaluation.accuracy == 1 and "chose channel 3 (actin)." in told(evaluation)
    texview.save_model(texview.train(evaluation), tmp_path / "m.texmodel")
    model = texview.load_model(tmp_path / "m.texmodel")
    (tmp_path / "new.tif").write_bytes(cells(1))
    assert model.preparation.channel == (3, "actin")
    assert texview.predict(model, [tmp_path / "new.tif"])[0].top[0][0] == "elm"
    assert near_chance(study_of(cells, "again", channel="dapi"))


def test_channels_with_different_gaps_keep_each_images_own_tiles(study_of, texture):
    def bands(kind):
        planes = np.stack([texture(3, 64), texture(kind, 64)]).astype("f4")
        planes[1, :32, :32] = np.nan
        return tiff(planes, planarconfig="separate")

    study = study_of(bands, augment="auto", tile=32)
    assert set(study.features.tiles) == {4} and texview.evaluate(study).accuracy == 1


def test_a_region_leaves_a_ruler_out(study_of, texture):
    def photograph(kind):
        return tiff(with_bar(texture(0.5), rows=8, level=255 * kind))

    assert texview.evaluate(study_of(photograph)).accuracy == 1
    assert near_chance(study_of(photograph, "again", region=(0, 0, 1, 0.8)))


def test_a_changed_mask_or_sidecar_is_never_served_from_the_cache(texture, tmp_path):
    image, mask = tmp_path / "scan.tif", tmp_path / "mask.tif"
    image.write_bytes(tiff(texture(0)))
    request = texview.Options(jobs=1).request

    def described(mask_path=None):
        features, _ = describe_samples([Sample(str(image), "scan", "oak", mask=mask_path)], request)
        return features.fullest.rows.tobytes()

    seen = [described()]
    for rows in (16, 24):
        mask.write_bytes(tiff(np.indices((32, 32))[0] < rows, photometric="minisblack"))
        seen.append(described(str(mask)))
    (tmp_path / "scan.txt").write_text("$CM_FULL_SIZE 32 20")
    assert len({*seen, described()}) == 4


def test_a_sweep_keeps_every_channel(study_of, texture):
    def cells(kind):
        return tiff(np.stack([texture(3), texture(kind)]), ome=True, metadata={"axes": "CYX"})

    study = study_of(cells, descriptor=texview.Descriptor("catex", iterations=2))
    shorter = study.request.of(study.request.descriptor.changed(iterations=1))
    narrowed, direct = study.features.narrowed(shorter), describe_samples(study.dataset.samples, shorter)[0]
    assert [variant.preparation.channel.number for variant in narrowed.variants] == [1, 2]
    assert_allclose(*([variant.rows for variant in each.variants] for each in (narrowed, direct)))


def test_a_spike_in_one_file_does_not_flatten_the_others(study_of, texture):
    spikes = iter([0.1])

    def heights(kind):
        metres = (texture(kind) - 128.0) * 1e-9
        metres[3, 3] = next(spikes, 0)
        return tiff(metres.astype("f4"))

    evaluation = texview.evaluate(study_of(heights, descriptor=texview.Descriptor("lbp")), with_plain=False)
    assert evaluation.accuracy >= 0.9 and "In 1 of 20 images: a few of its values" in told(evaluation)


def test_a_whole_array_in_metres_gives_the_features_of_nanometres(texture):
    heights = texture(0) + 300.0
    with pytest.warns(UserWarning, match="stretched"):
        assert_allclose(*texview.Descriptor("lbp").transform([heights, heights * 1e-9]), atol=0.01)


def test_an_array_of_heights_in_metres_is_not_taken_for_black_in_silence(texture):
    with pytest.warns(UserWarning, match="all nearly 0"):
        Plane.of(texture(0) * 1e-9)


@pytest.mark.parametrize(("sides", "microns", "tile"), [((128, 128), (1, 2), 64), ((128, 64), (1, 2), None)])
def test_unequal_areas_are_cut_into_equal_tiles(tmp_path, texture, sides, microns, tile):
    paths = [tmp_path / "fine.tif", tmp_path / "coarse.tif"]
    for path, side, size in zip(paths, sides, microns, strict=True):
        path.write_bytes(calibrated(texture(1, side), size))
    assert survey(list(map(str, paths)), equal_areas=True).preparation.tile == tile
    assert survey(list(map(str, paths)), equal_areas=True, pixel_size="off").preparation.tile is None
