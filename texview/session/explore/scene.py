"""A setup with its images: all that a view needs, and all that a session file holds."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from texview.session.explore.picture import Picture, Region
from texview.session.setup import Setup

if TYPE_CHECKING:
    from texview.session.explore.class_images import ClassImages


@dataclass(frozen=True)
class Scene:
    setup: Setup
    picture: Picture
    picture_b: Picture | None = None
    class_images: "ClassImages | None" = None

    @classmethod
    def opening(cls, picture: Picture, setup: Setup, picture_b: Picture | None = None) -> Self:
        """A newly opened picture, with every position in its middle. A faint one would look flat, and is stretched."""
        row, column = ((whole - part) // 2 for whole, part in zip(picture.shape, picture.region_shape, strict=True))
        setup = setup.changed(region_row=row, region_column=column).centred_on(*picture.region_shape)
        scene = cls(setup, picture, picture_b)
        return scene.changed(contrast="stretched") if scene.region.is_faint and setup.contrast == "true" else scene

    def changed(self, /, **changes: Any) -> Self:
        return replace(self, setup=self.setup.changed(**changes))

    def zoomed_on_pixel(self, zoom: float) -> Self:
        x, y = self.pixel_fractions
        return self.changed(zoom=zoom, look_x=x, look_y=y)

    @property
    def corner(self) -> tuple[int, int]:
        """The region's row and column in the whole image."""
        return self.picture.corner(self.setup.framing.top, self.setup.framing.left)

    @property
    def subject(self) -> str:
        """The image's name, and the region's place if it is only a part."""
        (height, width), (top, left) = self.picture.region_shape, self.corner
        return self.picture.name + f" ({width}×{height} from row {top}, column {left})" * self.picture.is_large

    @property
    def region(self) -> Region:
        return self.picture.region(*self.corner)

    @property
    def pixel(self) -> tuple[int, int]:
        return self.region.inside(self.setup.pointer.row, self.setup.pointer.column)

    @property
    def pixel_fractions(self) -> tuple[float, float]:
        """The pixel's middle, as x and y in fractions of the region."""
        (row, column), (height, width) = self.pixel, self.picture.region_shape
        return (column + 0.5) / width, (row + 0.5) / height

    @property
    def pixel_in_picture(self) -> tuple[int, int]:
        """The pixel's row and column in the whole image."""
        (row, column), (top, left) = self.pixel, self.corner
        return top + row, left + column

    @property
    def side_b(self) -> Self:
        """Side B of a comparison, as a scene of its own. Until an image B is chosen, it is A's."""
        picture = self.picture_b if self.setup.comparison.two_images and self.picture_b else self.picture
        return replace(self, setup=self.setup.side_b, picture=picture)

    @property
    def probed(self) -> Self:
        return self.side_b if self.setup.view == "compare" and self.setup.pointer.on_side_b else self
