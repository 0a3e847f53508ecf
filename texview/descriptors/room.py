"""Describing one image within the memory that the machine has."""

from collections.abc import Iterator
from contextlib import contextmanager

from texview.core.workers import memory

# The most that decoding or describing holds for each pixel, and what each further thread adds.
_BYTES_PER_PIXEL = 48
_BYTES_PER_THREAD = 16
# Below this, starting threads costs more than they save.
_THREADED_PIXELS = 150 * 150


@contextmanager
def room_for(shape: tuple[int, ...], threads: int) -> Iterator[int]:
    """Wait until an image of this shape fits in memory, and give the number of threads that it may use."""
    pixels = max(1, shape[0] * shape[1])
    spare = (memory.capacity // pixels - _BYTES_PER_PIXEL) // _BYTES_PER_THREAD
    threads = max(1, min(threads, 1 + spare)) if pixels >= _THREADED_PIXELS else 1
    with memory.reserve(pixels * (_BYTES_PER_PIXEL + (threads - 1) * _BYTES_PER_THREAD)):
        yield threads
