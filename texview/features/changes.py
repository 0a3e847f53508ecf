"""The ways in which tomorrow's photographs differ from today's, done to an image on purpose."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from texview.core.limits import MIN_SIDE
from texview.data.images.pixels import hidden_pixels

# Raise it whenever a change or its strengths change: it is part of cache keys.
CHANGES_VERSION = 2
# An image that stays below this, such as 12 bits in a 16-bit file, is changed as if it filled its range.
_DIM = 0.25
_LARGEST_WEBP = 16383
OCTAVES_OF_DISTANCE = 0.8


@dataclass(frozen=True)
class Change:
    """One kind of change. `apply` takes plain (H, W, channels) values, a strength and a generator.

    Training copies draw their strength with `draw`, which `drawn` puts in words. The stress test tries `strengths`;
    `none` is no change.
    """

    name: str
    differ_in: str
    axis: str
    unit: str
    apply: Callable[[np.ndarray, float, np.random.Generator], np.ndarray]
    draw: Callable[[np.random.Generator], float]
    drawn: str
    strengths: tuple[float, ...]
    none: float


def _resized(values: np.ndarray, height: int, width: int) -> np.ndarray:
    from texview.data.images.resize import resized

    return resized(values, height, width, sharp=True)


def _magnified(values: np.ndarray, factor: float, _: np.random.Generator) -> np.ndarray:
    factor = max(factor, MIN_SIDE / min(values.shape[:2]))
    return _resized(values, round(values.shape[0] * factor), round(values.shape[1] * factor))


def _blurred(values: np.ndarray, sigma: float, _: np.random.Generator) -> np.ndarray:
    """A negative `sigma` sharpens, as a camera's unsharp mask does."""
    from scipy.ndimage import gaussian_filter

    smooth = gaussian_filter(values, abs(sigma), axes=(0, 1), truncate=3)
    return np.asarray(smooth if sigma > 0 else 2 * values - smooth)


def _compressed(values: np.ndarray, quality: float, _: np.random.Generator) -> np.ndarray:
    """A negative `quality` is WebP's. Like a phone's HEIC, it smooths where JPEG leaves blocks."""
    from PIL import Image

    levels = np.rint(values.clip(0, 1) * 255).astype(np.uint8)
    image = Image.fromarray(levels if levels.shape[2] == 3 else levels[..., 0])
    codec = "WEBP" if quality < 0 and max(image.size) <= _LARGEST_WEBP else "JPEG"
    image.save(file := io.BytesIO(), codec, quality=round(abs(quality)), method=0)
    return np.atleast_3d(np.asarray(Image.open(file).convert(image.mode), np.float32)) / 255


def _noisy(values: np.ndarray, percentage: float, random: np.random.Generator) -> np.ndarray:
    """A sensor's noise differs between the channels, and grain does not."""
    shape = values.shape if random.random() < 0.7 else (*values.shape[:2], 1)
    return values + np.float32(percentage / 100) * random.standard_normal(shape, np.float32)


def _relit(values: np.ndarray, gamma: float, random: np.random.Generator) -> np.ndarray:
    """The further from 1 the gamma, the further the exposure and the white balance stray."""
    reach = abs(np.log2(gamma))
    exposure, warmth, tint = random.uniform(-1, 1, 3) * reach * (0.6, 0.7, 0.2)
    gains = np.exp2(exposure + (np.array([warmth, tint, -warmth]) if values.shape[2] == 3 else np.zeros(1)))
    return np.asarray(values.clip(0, 1) ** np.float32(gamma) * gains.astype(np.float32))


def _either_way(random: np.random.Generator, least: float, most: float) -> float:
    return float(2 ** (random.choice([-1, 1]) * random.uniform(least, most)))


DISTANCE = Change(
    name="distance",
    differ_in="grain size",
    axis="Magnification, ×",
    unit="{} times the magnification",
    apply=_magnified,
    draw=lambda random: _either_way(random, 0.15, OCTAVES_OF_DISTANCE),
    drawn="a magnification of 0.57 to 1.74",
    strengths=(0.5, 0.7, 1.4, 2),
    none=1,
)
CHANGES = (
    DISTANCE,
    Change(
        name="focus",
        differ_in="sharpness",
        axis="Blur, pixels",
        unit="{} pixels of blur",
        apply=_blurred,
        draw=lambda random: random.uniform(0.45, 1.5) * (1 if random.random() < 0.85 else -1),
        drawn="a Gaussian blur or unsharp mask of 0.45 to 1.5 pixels",
        strengths=(0.5, 1, 2),
        none=0,
    ),
    Change(
        name="light",
        differ_in="brightness or colour",
        axis="Gamma, with a tint",
        unit="a gamma of {} (under 1 is paler, and over 1 darker)",
        apply=_relit,
        draw=lambda random: _either_way(random, 0.15, 0.55),
        drawn="a gamma of 0.68 to 1.46, with exposure and white balance",
        strengths=(0.6, 0.8, 1.25, 1.7),
        none=1,
    ),
    Change(
        name="noise",
        differ_in="noise",
        axis="Noise, % of white",
        unit="{}% of white",
        apply=_noisy,
        draw=lambda random: random.uniform(0.5, 3.5),
        drawn="Gaussian, 0.5 to 3.5% of white",
        strengths=(1, 2, 5),
        none=0,
    ),
    Change(
        name="compression",
        differ_in="the finest detail",
        axis="JPEG quality",
        unit="a JPEG quality of {}",
        apply=_compressed,
        draw=lambda random: random.uniform(35, 95) if random.random() < 2 / 3 else -random.uniform(50, 95),
        drawn="JPEG at a quality of 35 to 95, or WebP at 50 to 95",
        strengths=(25, 50, 80),
        none=100,
    ),
)


def changed(image: np.ndarray, change: Change, strength: float, random: np.random.Generator) -> np.ndarray:
    """The image, as `read_image` gives it, after a change. An 8-bit image is rounded to 8 bits again."""
    hidden, values = hidden_pixels(image), np.atleast_3d(np.ma.getdata(image))
    if hidden is not None:
        values = np.where(hidden[..., None], values[~hidden].mean(axis=0), values)
    sample = values[::7, ::7] if hidden is None else values[~hidden][::49]
    is_8_bit, peak = np.abs(sample * 255 - np.rint(sample * 255)).max() < 1e-3, float(values.max())
    # Grey that is stored as RGB must stay grey.
    values = values[..., :1] if (values == values[..., :1]).all() else values
    unit = np.float32(peak if 0 < peak < _DIM else 1)
    values = change.apply(values / unit, strength, random).clip(0, 1) * unit
    values = (np.rint(values * 255) / 255 if is_8_bit else values).astype(np.float32)
    if hidden is not None:
        cover = _resized(hidden[..., None].astype(np.float32), *values.shape[:2]) > 0.5
        values = values if cover.all() else np.ma.array(values, mask=np.broadcast_to(cover, values.shape).copy())
    return values[..., 0] if values.shape[2] == 1 else values
