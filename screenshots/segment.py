"""Make the manual's pictures of the Segment tab, on scikit-image's photographs: python screenshots/segment.py"""

from dataclasses import replace

import numpy as np
from PIL import Image
from studio import FOLDER, settle, shoot, studio

from texview.data.images.pixel_size import PixelSize
from texview.data.samples import SAMPLES
from texview.gui import theme
from texview.reports.map_pictures import figure
from texview.reports.pictures import write_png
from texview.session.segment.strokes import Stroke

STROKES = (
    Stroke(1, 7, ((40, 60), (90, 80), (140, 120), (190, 150))),
    Stroke(2, 7, ((60, 300), (65, 360), (85, 420), (110, 460))),
    Stroke(3, 7, ((300, 280), (325, 340), (340, 400), (340, 460))),
)
COIN_DABS = ((55, 45), (50, 215), (125, 335), (195, 102), (265, 245), (260, 45))


def main() -> None:
    with studio() as (window, scratch):
        tab = window.segment
        window.tabs.setCurrentIndex(
            next(at for at in range(window.tabs.count()) if window.tabs.tabText(at) == "Segment")
        )
        for stroke in STROKES:
            tab.history.edit(tab.marking.with_stroke(stroke))
        shoot(window, "segment")
        tab.view.styles.setCurrentIndex(2)
        shoot(window, "segment-doubt")

        Image.fromarray(np.uint8(255 * SAMPLES["coins"]())).save(scratch / "coins.png")
        marking = tab.marking.with_images([str(scratch / "coins.png")]).with_name(1, "Cloth").with_name(2, "Coin")
        for stroke in (
            Stroke(1, 5, ((12, 20), (12, 300))),
            Stroke(1, 5, ((250, 4), (298, 4), (298, 380))),
            Stroke(1, 5, ((90, 10), (88, 370))),
            Stroke(1, 5, ((160, 10), (160, 310), (228, 316), (228, 20))),
            *(Stroke(2, 21, (dab,)) for dab in COIN_DABS),
        ):
            marking = marking.with_stroke(stroke)
        tab.history.edit(replace(marking, pixel_size=PixelSize.parse("0.5 mm")))
        tab.view.styles.setCurrentIndex(1)
        theme.apply("dark")
        shoot(window, "segment-outlines")
        settle(window)
        assert tab.live.mapped
        write_png(FOLDER / "segment-figure.png", figure(tab.live.mapped))


if __name__ == "__main__":
    main()
