from tests.textures import folder_of, save, texture
from texview.data.folders.labels import write_labels
from texview.data.folders.reading import open_dataset
from texview.data.images.resize import thumbnail


def test_images_added_after_the_edits_were_saved_go_by_their_folders(tmp_path):
    edits = {"fine/0.png": "coarse", "fine/1.png": None}
    write_labels(tmp_path / "labels.csv", open_dataset(folder_of(tmp_path, 4)), edits)
    for name in ("fine/new.png", "later/1.png", "later/2.png"):
        save(tmp_path / name, texture("fine", 0))
    dataset = open_dataset(tmp_path)
    labels = {sample.name: sample.label for sample in dataset.samples}
    names = ("fine/0.png", "fine/1.png", "fine/new.png", "later/1.png")
    assert [labels.get(name) for name in names] == ["coarse", None, "fine", "later"]
    assert "3 images have no row" in dataset.layout
    assert len(open_dataset(tmp_path, tmp_path / "labels.csv").samples) == len(labels) - 3


def test_species_that_share_a_first_part_are_pointed_out(tmp_path):
    folder_of(tmp_path, 2, {"Quercus_alba": 1, "Quercus_robur": 1, "Acer_rubrum": 1}, "{label}_{number}.png")
    assert "Quercus_alba and Quercus_robur count as one class" in open_dataset(tmp_path).layout


def test_a_dark_photograph_keeps_its_brightness_as_a_thumbnail(tmp_path):
    assert thumbnail(save(tmp_path / "dark.png", 40 + texture("fine", 0) // 8), 16)[..., :3].max() < 72
