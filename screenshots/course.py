"""Make the pictures of docs/course.md: python screenshots/course.py"""

from studio import settle, shoot, studio

from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

SCENES = {
    "classes": ("brick", {"step": 2, "class_differences": True}),
    "glcm": ("brick", {"glcm-grey_levels": 16, "pair_distance": 3, "pair_first": 3, "pair_second": 11, "zoom": 3}),
    "gabor": ("brick", {}),
    "folding": ("gravel", {"fold": 2}),
}


def main() -> None:
    with studio() as (window, _):
        for view, (sample, settings) in SCENES.items():
            window.explore.store.set_scene(
                Scene.opening(Picture.sample(sample), Setup()).changed(view=view, **settings)
            )
            settle(window)
            shoot(window, f"course-{view}")


if __name__ == "__main__":
    main()
