"""Make the manual's pictures of the Classify tab, on the demo data: python screenshots/classify.py"""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image
from studio import FOLDER, SIZE, picture, settle, shoot, studio

from texview.data.demo import write_demo
from texview.evaluation.training import train
from texview.gui import theme
from texview.gui.classify.tab import APPLY, DATA, EXPERIMENTS, INSPECT
from texview.gui.window import MainWindow


def split_off_new_images(folder: Path, new: Path) -> None:
    """Keep some images out of training, with a collage of them and one that belongs to no class."""
    new.mkdir()
    for path in sorted(folder.glob("*/*2[1-4].png")):
        path.rename(new / path.name)

    def block(name: str) -> np.ndarray:
        tiles = [np.asarray(Image.open(path)) for path in sorted(new.glob(f"{name}*"))]
        return np.block([tiles[:2], tiles[2:]])

    collage = np.block([[block("weave"), block("gravel")], [block("leather"), block("brick")]])
    Image.fromarray(collage).save(new.parent / "collage.png")
    Image.fromarray(np.random.default_rng(0).integers(256, size=(64, 64), dtype=np.uint8)).save(new / "a-stranger.png")


def main() -> None:
    with studio() as (window, scratch):
        folder, new = scratch / "demo data", scratch / "new"
        write_demo(folder)
        split_off_new_images(folder, new)
        # The slips of a real folder: a copy and a misfiled image.
        shutil.copy(folder / "brick/brick01.png", folder / "brick/brick01 copy.png")
        (folder / "weave/weave05.png").rename(folder / "wood/weave05.png")

        window.open(folder)
        tab = window.classify
        settle(window)
        tab.run.click()
        shoot(window, "evaluate")
        tab.steps.setCurrentIndex(DATA)
        shoot(window, "data")
        tab.steps.setCurrentIndex(INSPECT)
        shoot(window, "inspect")
        tab.inspect_views.setCurrentIndex(1)
        tab.map.method.setCurrentIndex(1)
        settle(window)
        tab.map.view.hovered = 30
        window.grab()  # Painting asks for the thumbnail.
        shoot(window, "map")
        tab.inspect_views.setCurrentIndex(2)
        tab.stress.run.click()
        shoot(window, "stress")

        tab.steps.setCurrentIndex(EXPERIMENTS)
        settings, usual = tab.experiment_settings, tab.workspace.state.options
        settings.descriptor.setCurrentIndex(settings.descriptor.findData("diffusion"))
        tab.compare.classifiers["lda"].setChecked(False)
        for tau in (5, 0):
            settings.fields["tau"].widget.setValue(tau)
            tab.compare.run.click()
            settle(window)
        shoot(window, "experiments")
        tab.experiments.setCurrentIndex(1)
        tab.sweep.setting.setCurrentIndex(tab.sweep.setting.findData("steps"))
        tab.sweep.run.click()
        shoot(window, "sweep")

        model = train(tab.workspace.state.inspection.evaluation)
        tab.workspace.edit(options=usual, model=model, model_file=str(scratch / "demo.texmodel"))
        tab.steps.setCurrentIndex(APPLY)
        tab.take_drop([str(new)])
        settle(window)
        tab.apply.table.selectRow(1)
        shoot(window, "apply")
        theme.apply("dark")
        tab.apply.map(str(scratch / "collage.png"))
        shoot(window, "class-map")

        window.close()
        later = MainWindow()
        later.resize(*SIZE)
        later.show()
        picture(later).copy(0, 0, SIZE[0], 92).save(str(FOLDER / "kept.png"))
        later.close()


if __name__ == "__main__":
    main()
