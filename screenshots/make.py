"""Make the manual's pictures of the explorer and the lessons, and the README's tour: python screenshots/make.py"""

from collections.abc import Iterator

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from studio import FOLDER, SIZE, picture, settle, shoot, studio

from texview.data.samples import SAMPLES
from texview.gui import theme
from texview.gui.figures import Figure, save_figure
from texview.gui.widgets.export import save_animation
from texview.gui.window import LEARN, MainWindow
from texview.session.explore.lessons import Lesson, Step

# Each picture's sample, zoom and setup.
SHOTS = {
    "explore": ("brick", 1, {"step": 3}),
    "diffusion": ("cat", 1, {"method": "diffusion", "step": 20, "points": 16, "radius": 2, "contrast": "change"}),
    "probe": (
        "coins",
        8,
        {"step": 1, "probe": True, "pinned": True, "row": 125, "column": 173, "points": 16, "radius": 2},
    ),
    "pattern": ("brick", 2, {"method": "lbp", "code": 4}),
    "profile": ("brick", 4, {"view": "profile", "method": "diffusion", "step": 16}),
    "filmstrip": ("gravel", 4, {"view": "filmstrip", "contrast": "stretched"}),
    "rings": ("gravel", 3, {"view": "rings", "step": 0}),
    "compare": ("coins", 2, {"view": "compare", "step": 3}),
    "chaos": ("gravel", 1, {"view": "chaos", "step": 20, "points": 16, "radius": 2}),
    "edges": ("coins", 1, {"view": "edges", "step": 12}),
    "invariance": ("gravel", 1, {"view": "invariance", "noise": 0.03}),
    "fusion": ("brick", 2, {"view": "fusion", "first_label": 3, "second_label": 5}),
    "features": ("brick", 1, {"view": "features", "featured": "gabor"}),
}


def set_up(window: MainWindow, sample: str, zoom: float, setup: dict) -> None:
    window.explore.store.open(Step(sample=sample, zoom=zoom, setup=setup).scene)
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

        set_up(window, "gravel", 4, {"at": [0, 2, 8, 20], "contrast": "stretched"})
        save_figure(Figure.of(window.explore.store.scene), FOLDER / "montage.png")

        set_up(window, "brick", 1, {})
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
        # There is no real screen to fill.
        window.showNormal()
        window.resize(*SIZE)
        window.learn.show_step(0, 2)
        settle(window)
        window.presentation.spotlight.lift(window.explore.view.histogram)
        shoot(window, "presentation")
        window.menus.presentation.trigger()

        window.learn.write(Lesson("Smoothing a coin", "What diffusion takes away first."))
        set_up(window, "coins", 3, {"method": "diffusion", "step": 8, "contrast": "change"})
        editor = window.learn.editor
        editor.add.click()
        settle(window)
        QTest.keyClicks(editor.step_title, "Where the grey flows")
        words = (
            "Orange pixels have grown brighter, and blue ones darker.",
            "Where is the change largest?",
            "At the rims.",
        )
        for box, text in zip(editor.words.values(), words, strict=True):
            box.setPlainText(text)
        shoot(window, "lesson-editor")


if __name__ == "__main__":
    main()
