"""The quality setting that a JPEG was saved with."""

import io
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image, JpegImagePlugin


def jpeg_quality(luminance_table: Sequence[int]) -> int:
    """From 1 to 100: the quality at which libjpeg quantises about as coarsely as this table does."""
    return 1 + int(np.abs(_table_sums() - sum(luminance_table)).argmin())


@cache
def _table_sums() -> np.ndarray:
    # Quality 50 is the standard's own table, which every other quality scales.
    file = io.BytesIO()
    Image.new("L", (8, 8)).save(file, "JPEG", quality=50)
    file.seek(0)
    standard = np.array(JpegImagePlugin.JpegImageFile(file).quantization[0])
    quality = np.arange(1, 101)[:, None]
    percent = np.where(quality < 50, 5000 // quality, 200 - 2 * quality)
    return ((standard * percent + 50) // 100).clip(1, 255).sum(axis=1)
