"""Make the manual's pictures of the Sort page, on the demo data without its labels: python screenshots/sort.py"""

import numpy as np
from studio import settle, shoot, studio

from texview.data.demo import write_demo
from texview.gui.classify.sort_page import ASK, GROUPS


def main() -> None:
    with studio() as (window, scratch):
        write_demo(scratch / "demo")
        (folder := scratch / "unsorted").mkdir()
        paths, truth = sorted(scratch.glob("demo/*/*.png")), {}
        for path, number in zip(paths, np.random.default_rng(0).permutation(len(paths)), strict=True):
            truth[path.rename(folder / f"IMG_{number:04}.png").name] = path.parent.name
        window.open(folder)
        settle(window)
        page = window.classify.sort

        def answer() -> None:
            page.name.setText(truth[page.gallery.selected_names[0]])
            page.name.submit()

        for _ in range(3):
            answer()
        page.views.setCurrentIndex(GROUPS)
        window.grab()  # Painting asks for the thumbnails.
        shoot(window, "sort-groups")
        page.views.setCurrentIndex(ASK)
        for _ in range(8):
            answer()
        page.draw.click()
        for _ in range(20):
            answer()
        page.views.setCurrentIndex(ASK)
        window.grab()
        shoot(window, "sort-ask")


if __name__ == "__main__":
    main()
