"""Make the manual's pictures of the explorer and the lessons, and the README's tour: python screenshots/make.py"""

from collections.abc import Iterator

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage
from studio import FOLDER, picture, settle, shoot, studio

from texview.data.samples import SAMPLES
from texview.gui import theme
from texview.gui.figures import save_figure
from texview.gui.widgets.export import save_animation
from texview.gui.window import LEARN, MainWindow
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

# Each picture's sample, zoom and setup.
SHOTS = {
    "explore": ("brick", 1, {"step": 3}),
    "diffusion": ("cat", 1, {"method": "diffusion", "step": 20, "points": 16, "radius": 2}),
    "probe": (
        "coins",
        8,
        {"step": 1, "probe": True, "pinned": True, "row": 125, "column": 173, "points": 16, "radius": 2},
    ),
    "pattern": ("brick", 2, {"step": 0, "code": 4}),
    "profile": ("brick", 4, {"view": "profile", "method": "diffusion", "step": 16}),
    "filmstrip": ("gravel", 4, {"view": "filmstrip"}),
    "rings": ("gravel", 3, {"view": "rings", "step": 0}),
    "compare": ("coins", 2, {"view": "compare", "step": 3}),
    "chaos": ("gravel", 1, {"view": "chaos", "step": 20, "points": 16, "radius": 2}),
    "edges": ("coins", 1, {"view": "edges", "step": 12}),
    "invariance": ("gravel", 1, {"view": "invariance", "noise": 0.03}),
    "fusion": ("tissue", 2, {"view": "fusion"}),
}


def set_up(window: MainWindow, sample: str, zoom: float, setup: dict) -> None:
    scene = Scene.opening(Picture.sample(sample), Setup()).changed(**setup)
    window.explore.store.set_scene(scene.zoomed_on_pixel(zoom))
    settle(window)


def tour(window: MainWindow) -> Iterator[tuple[QImage, int]]:
    """Frames, with the milliseconds that each is shown for."""

    def frame(milliseconds: int, **changes: object) -> tuple[QImage, int]:
        window.explore.store.change(**changes)
        return picture(window), milliseconds

    set_up(window, "cat", 2.5, {"step": 4, "row": 130, "column": 175})
    for alpha in (0.01, 0.03, 0.06, 0.1, 0.16, 0.3):
        yield frame(900 if alpha in (0.01, 0.3) else 280, alpha=alpha)
    for step in (0, 6, 14, 24, 36, 50):
        yield frame(900 if step == 50 else 280, method="diffusion", step=step)
    set_up(window, *SHOTS["probe"])
    for column in (170, 172, 173, 178):
        yield frame(550, column=column)
    for name in ("compare", "chaos", "edges"):
        set_up(window, *SHOTS[name])
        yield frame(1600)


def main() -> None:
    with studio() as (window, scratch):
        for name, shot in SHOTS.items():
            set_up(window, *shot)
            shoot(window, name)
        frames, durations = zip(*tour(window), strict=True)
        save_animation(frames, list(durations), FOLDER / "tour.gif")

        set_up(window, "cat", 1, {})
        scene = window.explore.store.scene
        save_figure(scene.region, "cat", scene.setup.descriptor, scene.setup.ring, scratch / "montage.png")
        with Image.open(scratch / "montage.png") as montage:
            montage.reduce(2).save(FOLDER / "montage.png")

        collage = np.hstack([SAMPLES[name]() for name in ("brick", "grass", "gravel")])
        Image.fromarray(np.uint8(255 * np.vstack([collage, np.roll(collage, 512, 1)]))).save(scratch / "collage.png")
        theme.apply("dark")
        window.open(scratch / "collage.png")
        settle(window)
        window.explore.store.change(step=1)
        shoot(window, "large-dark")
        theme.apply("light")

        window.tabs.setCurrentIndex(LEARN)
        shoot(window, "learn")
        window.learn.step_buttons[0].click()
        shoot(window, "lesson")
        window.menus.presentation.trigger()
        shoot(window, "presentation")


if __name__ == "__main__":
    main()
