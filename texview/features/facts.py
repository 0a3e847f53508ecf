"""What decoding showed of an image, apart from its features."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC
from typing import NamedTuple, Self

import numpy as np

from texview.data.images.files import LoadedImage
from texview.data.images.pixels import hidden_pixels, to_grey
from texview.features.near_copies.sketch import sketch

_MOST_NOTES = 8


class Facts(NamedTuple):
    """Identical images have the same digest, whatever their files' format.

    `height` and `width` are the image's own, and `side` is its shorter side as described. `captured` is in seconds,
    by the camera's clock. `sharpness` is the contrast between neighbours, over that across a few pixels.
    `sketch` stands for the image in the search for near copies.
    """

    digest: str
    height: int
    width: int
    bits: int
    coloured: bool
    notes: Sequence[str]
    side: int = 0
    format: str = ""
    jpeg_quality: int | None = None
    captured: float | None = None
    sharpness: float = 0
    sketch: bytes = b""

    @classmethod
    def of(cls, image: LoadedImage, prepared: LoadedImage) -> Self:
        pixels, header = image.pixels, image.header
        return cls(
            digest=_digest(pixels),
            height=pixels.shape[0],
            width=pixels.shape[1],
            bits=image.bits,
            coloured=pixels.ndim == 3 and any((pixels[..., 1] != pixels[..., other]).any() for other in (0, 2)),
            notes=list(prepared.notes),
            side=min(prepared.pixels.shape[:2]),
            format=header.format,
            jpeg_quality=header.quality,
            captured=header.captured.replace(tzinfo=UTC).timestamp() if header.captured else None,
            sharpness=_sharpness(prepared.pixels),
            sketch=sketch(pixels),
        )

    def packed_with(self, rows: np.ndarray) -> bytes:
        """An entry for the cache."""
        *plain, thumbnail = self
        return json.dumps([len(rows), len(thumbnail), plain]).encode() + b"\n" + thumbnail + rows.tobytes()

    @classmethod
    def unpacked(cls, entry: bytes) -> tuple[Self, np.ndarray]:
        header, _, body = entry.partition(b"\n")
        tiles, length, plain = json.loads(header)
        return cls._make([*plain, body[:length]]), np.frombuffer(body[length:], "<f4").reshape(tiles, -1)


def counted_notes(notes: Mapping[str, Sequence[str]] | Sequence[Sequence[str]]) -> list[str]:
    """Each of the images' notes once, with the number of images that it concerns. Given their paths, it names one."""
    by_image: Mapping = notes if isinstance(notes, Mapping) else dict(enumerate(notes))
    concerned = defaultdict(list)
    for image, own in by_image.items():
        for note in own:
            concerned[note].append(image)
    sentences = []
    for note, images in sorted(concerned.items(), key=lambda entry: -len(entry[1]))[:_MOST_NOTES]:
        example = f", such as {images[0]}" if isinstance(notes, Mapping) and len(images) < len(notes) else ""
        sentences.append(f"In {len(images):,} of {len(notes):,} images{example}: {note}.")
    return sentences + [f"There are {len(concerned) - _MOST_NOTES:,} rarer notes."] * (len(concerned) > _MOST_NOTES)


def _sharpness(pixels: np.ndarray) -> float:
    lines = (pixels[:: len(pixels) // 32 + 1], pixels.swapaxes(0, 1)[:: pixels.shape[1] // 32 + 1])
    greens = [line[..., 1] if line.ndim == 3 else line for line in lines]
    near, far = (
        sum(float(np.ma.filled(abs(row[:, gap:] - row[:, :-gap]).sum(), 0)) for row in greens) for gap in (1, 4)
    )
    return near / far if far else 0.0


def _digest(pixels: np.ndarray) -> str:
    digest = hashlib.sha256(str(pixels.shape[:2]).encode())
    digest.update(np.ascontiguousarray(to_grey(pixels)).data)
    if (hidden := hidden_pixels(pixels)) is not None:
        digest.update(np.packbits(hidden).data)
    return digest.hexdigest()[:32]
