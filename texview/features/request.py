"""What to extract from a folder's images. Importing this loads nothing heavy."""

from dataclasses import dataclass, replace
from typing import Any, Self

from texview.descriptors.base import BaseDescriptor


@dataclass(frozen=True)
class FeatureRequest:
    """`color` is one of COLOR_MODES, and `augment` of AUGMENT_MODES.

    Without a `scale`, it is worked out from the images' sizes."""

    descriptor: BaseDescriptor
    color: str = "auto"
    scale: float | None = None
    tile: int | None = None
    jobs: int | None = None
    cache: bool = True
    channel: str | int | None = None
    pixel_size: str | None = None
    region: tuple[float, ...] | None = None
    augment: str = "auto"

    @property
    def reading(self) -> dict[str, Any]:
        """The keywords of `survey`."""
        return {"channel": self.channel, "pixel_size": self.pixel_size, "region": self.region}

    def of(self, descriptor: BaseDescriptor) -> Self:
        return replace(self, descriptor=descriptor)
