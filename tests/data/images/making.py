"""Image files as cameras, microscopes and mapping programs write them."""

import io

import numpy as np
import tifffile
from PIL import Image

FEI = "[Image]\r\nResolutionX={width}\r\nResolutionY={height}\r\n"
FEI += "[Scan]\r\nPixelWidth=2.5e-8\r\nPixelHeight=2.5e-8\r\n"
RAMP = np.arange(256)
FIRE = (np.array([np.minimum(2 * RAMP, 255), 255 - abs(2 * RAMP - 255), 255 - RAMP]) * 256).astype("u2")
GREEN = (np.array([0 * RAMP, RAMP, 0 * RAMP]) * 256).astype("u2")


def saved(pixels, kind="PNG", mode=None, **options):
    image = Image.fromarray(pixels)
    file = io.BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file.getvalue()


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


def pages(*each):
    """A TIFF of (pixels, options) pages, with no description."""
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for pixels, options in each:
            writer.write(pixels, metadata=None, **options)
    return file.getvalue()


def geo(nodata=None, scale=10, model=1, unit=9001, latitude=0):
    keys = (1, 1, 0, 2, 1024, 0, 1, model, 3076, 0, 1, unit)
    tags = [(33550, "d", 3, (scale, scale, 0)), (33922, "d", 6, (0, 0, 0, 0, latitude, 0)), (34735, "H", 12, keys)]
    return tags + ([] if nodata is None else [(42113, "s", 0, nodata)])


def with_bar(pixels, rows=6, level=255):
    return np.vstack([pixels, np.full((rows, pixels.shape[1]), level, pixels.dtype)])


def fei(pixels, **bar):
    height, width = pixels.shape
    return tiff(with_bar(pixels, **bar), extratags=[(34682, "s", 0, FEI.format(width=width, height=height))])


def calibrated(pixels, microns):
    return tiff(pixels, imagej=True, resolution=(1 / microns,) * 2, metadata={"unit": "um"})
