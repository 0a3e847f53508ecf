import csv
import os
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import texview
from tests.scenes import bands, mean_iou
from tests.textures import GRAINS, folder_of, save, texture
from texview.cli.main import main
from texview.data.images.pixel_size import PixelSize
from texview.segmentation.mapping import load_map_model, map_file
from texview.segmentation.maps import ClassMap
from texview.segmentation.measures import REGION_COLUMNS, class_areas, region_rows
from texview.session.projects.file import save_project
from texview.session.segment.marking import Marking

SEGMENT = "segment image.png --marks marks.png -o mask.png"


class Slopes(texview.BaseDescriptor):
    name, version = "slopes-for-maps", 1

    def describe(self, image):
        return [np.abs(np.diff(image, order, axis)).mean() / image.std() for axis in (0, 1) for order in (1, 2)]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """A function that runs a command beside image.png and marks.png, and gives its status and its error text."""
    monkeypatch.chdir(tmp_path)
    for name, pixels in zip(("image", "marks"), bands(), strict=False):
        save(f"{name}.png", pixels)
    return lambda line: (main(shlex.split(line)), capsys.readouterr().err)


@pytest.fixture(scope="module")
def grains(tmp_path_factory):
    return folder_of(tmp_path_factory.mktemp("grains"), count=12, shape=(64, 64))


def rows_of(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def pixels_of(path):
    return np.asarray(Image.open(path))


def test_areas_and_regions_are_in_real_units_and_leave_masked_pixels_out():
    mask = np.ones((10, 20), np.uint8)
    mask[2:4, 5:9] = mask[9, 19] = 2
    mask[0] = 0
    hidden = np.zeros(mask.shape, bool)
    hidden[0, :10] = True
    class_map, size = ClassMap(("a", "b"), mask, mask, hidden, has_unknown=True), PixelSize(2e-6, 3e-6)
    _, found, unknown = class_areas(class_map, size)
    assert found == (2, "b", 9, 9 / 190, 2, pytest.approx(54), "µm")
    assert (unknown.name, unknown.pixels) == ("unknown", 10)
    block, corner = [dict(zip(REGION_COLUMNS, row, strict=True)) for row in region_rows("f", class_map, size)][1:3]
    assert [block[name] for name in ("area", "x", "y", "left", "top", "width", "height")] == [48, 13, 7.5, 5, 2, 4, 2]
    assert (block["touches_border"], corner["touches_border"]) == ("no", "yes")


def test_segment_writes_every_output_and_its_model_gives_the_same_mask(command):
    more = "--areas a.csv --regions r.csv --figure f.png --save-model m.texseg --pixel-size 0.5um"
    assert command(f"{SEGMENT} {more}")[0] == 0
    mask, areas = pixels_of("mask.png"), rows_of("a.csv")
    assert mask.dtype == np.uint8 and mean_iou(mask, bands()[2]) > 0.85
    assert [(row["class"], int(row["pixels"])) for row in areas] == [(str(n), np.sum(mask == n)) for n in (1, 2, 3)]
    assert sum(float(row["area"]) for row in areas) == mask.size / 4 and areas[0]["unit"] == "µm²"
    assert len(rows_of("r.csv")) == sum(int(row["regions"]) for row in areas)
    assert (pixels_of("f.png")[:, -200:] != 255).any()
    assert all(name.endswith((".json", ".npy")) for name in zipfile.ZipFile("m.texseg").namelist())
    assert command("map m.texseg image.png -o tint.png --mask again.png --jobs 1 --no-cache --force")[0] == 0
    assert np.array_equal(pixels_of("again.png"), mask) and pixels_of("tint.png").shape[:2] == mask.shape
    assert "no window" in command("map m.texseg image.png -o tint.png --window 64")[1]
    Path("m.texseg").write_bytes(Path("m.texseg").read_bytes()[:-200])
    assert "m.texseg: damaged" in command("map m.texseg image.png -o tint.png")[1]


def test_both_commands_take_a_project_with_its_names_and_pixel_size(command):
    other = save("other.png", bands(10, (64, 96))[0])
    marking = Marking(pixel_size=PixelSize.parse("2mm")).with_images([os.path.abspath(n) for n in ("image.png", other)])
    save_project("bare.texproject", "segment", marking)
    save_project("p.texproject", "segment", marking.with_marks(bands()[1], ("x", "y", "z")))
    assert command("segment p.texproject -o mask.png --areas a.csv --save-model m.texseg")[0] == 0
    both = rows_of("a.csv")
    assert mean_iou(pixels_of("mask.png"), bands()[2]) > 0.85 and load_map_model("m.texseg").names == ("x", "y", "z")
    assert [(row["class"], row["unit"]) for row in both] == [(name, "mm²") for name in "xyzxyz"]
    assert command("map p.texproject other.png -o tint.png --areas a.csv")[0] == 0
    assert [row["area"] for row in rows_of("a.csv")] == [row["area"] for row in both[3:]]
    for line, cause in {
        "segment p.texproject -o other.png": "that were read",
        "map p.texproject other.png -o image.png": "that were read",
        "segment p.texproject -o mask.png --marks marks.png": "its own marks",
        "segment bare.texproject -o mask.png": "bare.texproject: there is no map yet",
        "segment image.png -o mask.png": "needs --marks",
    }.items():
        status, error = command(line)
        assert status == 2 and cause in error


def test_a_declared_pixel_size_gives_real_areas_and_brings_new_images_to_scale(command):
    image, _, truth = bands()
    for name, zoom in (("plain.tif", 1), ("close.tif", 2)):
        pixels = np.array(Image.fromarray(image).resize((240 * zoom, 128 * zoom), Image.Resampling.LANCZOS))
        tifffile.imwrite(name, pixels, imagej=True, resolution=(zoom / 2, zoom / 2), metadata={"unit": "um"})
    assert command("segment plain.tif --marks marks.png -o mask.png --save-model m.texseg")[0] == 0
    assert command("map m.texseg close.tif -o tint.png --mask mask.png --areas a.csv")[0] == 0
    assert sum(float(row["area"]) for row in rows_of("a.csv")) == 4 * truth.size
    assert mean_iou(pixels_of("mask.png")[::2, ::2], truth) > 0.75


def test_the_share_that_is_left_out_is_said(command):
    image, marks, _ = bands(shape=(64, 72))
    save("marks.png", marks)
    save("image.png", np.dstack([image, np.uint8(255 * (np.indices(image.shape)[0] >= 16))]))
    assert "25.0% is masked" in command(SEGMENT)[1]


def test_marks_give_one_result_however_they_were_saved(command):
    for name, pixels in zip(("image", "marks"), bands(shape=(56, 72)), strict=False):
        save(f"{name}.png", pixels)
    marks, masks = Image.open("marks.png").copy(), []
    coloured = marks.convert("P")
    coloured.putpalette([0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255])
    on_nothing = Image.fromarray(
        np.uint8(np.where(np.asarray(marks)[..., None], np.asarray(marks.convert("RGBA")), [9, 8, 7, 0]))
    )
    for form in (marks, coloured, on_nothing):
        form.save("marks.png")
        assert command(SEGMENT)[0] == 0
        masks.append(pixels_of("mask.png"))
    assert not np.ptp(masks, axis=0).any()


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        (np.ones((20, 30), np.uint8), "30×20 pixels, but the image is 240×128"),
        (np.ones((128, 240), np.uint8), "two classes"),
        (np.zeros((128, 240), np.uint8), "two classes"),
        (np.full((128, 240, 3), [1, 2, 3], np.uint8), "8-bit grey"),
        (None, "PNG"),
    ],
)
def test_bad_marks_are_named_with_the_cause(command, marks, cause):
    Path("marks.png").write_text("text") if marks is None else save("marks.png", marks)
    status, error = command(SEGMENT)
    assert status == 2 and "marks.png" in error and cause in error and not Path("mask.png").exists()


def test_a_folder_is_mapped_without_touching_or_mixing_up_its_images(command):
    assert command(f"{SEGMENT} --save-model m.texseg")[0] == 0
    for name in ("in/a.png", "in/a.bmp", "in/deep/a.png"):
        save(name, bands(shape=(32, 48))[0])
    Path("in/broken.png").write_text("text")
    for _ in range(2):
        status, error = command("map m.texseg in -o in/out --mask in/out --areas a.csv")
        assert status == 0 and "broken.png" in error
        assert len(rows_of("a.csv")) == 9 and len(list(Path("in/out").rglob("*.png"))) == 6
    assert "another folder" in command("map m.texseg in -o in")[1]
    assert "that were read" in command("map m.texseg image.png -o tint.png --mask image.png")[1]


@pytest.mark.parametrize("flags", ["", "--descriptor lbp", f"--descriptor {Slopes.name}"])
def test_a_folders_model_measures_a_strip_and_calls_noise_unknown(command, grains, flags):
    assert command(f"train '{grains}' -o m.texmodel --augment off {flags}")[0] == 0
    counts = {"fine": 4, "coarse": 3, "streaky": 1}
    pieces = [texture(GRAINS[name], 9000 + seed, (64, 64)) for name, count in counts.items() for seed in range(count)]
    save("strip.png", np.hstack(pieces)[:, 5:])
    assert command("map m.texmodel strip.png -o tint.png --areas a.csv")[0] == 0
    shares = {row["class"]: float(row["share"]) for row in rows_of("a.csv")}
    assert shares == pytest.approx({name: count / 8 for name, count in counts.items()} | {"unknown": 0}, abs=0.05)
    save("noise.png", np.random.default_rng(5).integers(256, size=(100, 100), dtype=np.uint8))
    assert command("map m.texmodel noise.png -o tint.png --mask mask.png --areas a.csv")[0] == 0
    assert not pixels_of("mask.png").any() and rows_of("a.csv")[-1]["share"] == "1.0"


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[1].glob("stored/**/*.texmodel")), ids=lambda path: path.stem
)
def test_every_stored_model_maps_all_that_is_visible(path, tmp_path):
    model, alpha = load_map_model(path), np.full((48, 64), 255, np.uint8)
    alpha[:10, :10] = 0
    mapped = map_file(model, save(tmp_path / "a.png", np.dstack([texture("coarse", 1, alpha.shape), alpha])))
    assert [area.name for area in mapped.areas] == [*model.classes, "unknown"]
    assert sum(area.pixels for area in mapped.areas) == np.count_nonzero(alpha)
