"""The two things that texview takes from a camera's metadata."""

import warnings
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from PIL import Image
from PIL.ExifTags import IFD, Base

from texview.data.images.header import capture_time

# Pillow warns of flaws in camera and animation metadata, which take nothing from the picture.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Png)ImagePlugin")


class ExifFacts(NamedTuple):
    orientation: object
    captured: datetime | None


def exif_facts(source: Image.Image | bytes | None) -> ExifFacts:
    """From an open image or an EXIF block. Damaged metadata leaves the picture as it is stored, with no time."""
    orientation = captured = None
    with suppress(Exception):
        if isinstance(source, Image.Image):
            # The PNG class's own getexif would decode the pixels.
            exif = Image.Image.getexif(source)
        else:
            exif = Image.Exif()
            exif.load(source or b"")
        orientation = exif.get(Base.Orientation)
        if exif:
            details = {**exif, **exif.get_ifd(IFD.Exif)}
            captured = capture_time(details.get(Base.DateTimeOriginal), details.get(Base.SubsecTimeOriginal))
    return ExifFacts(orientation, captured)
