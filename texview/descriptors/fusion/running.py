"""Running a program on one image: in one call if the image is small, else stage by stage, in little memory."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from texview.core.tasks import checkpoint, current_task
from texview.descriptors.fusion.bands import BORDER, rounded_up
from texview.descriptors.fusion.graph import Node
from texview.descriptors.fusion.machine import execute
from texview.descriptors.fusion.program import Program
from texview.descriptors.fusion.states import States
from texview.descriptors.kernels.simd import TILE_ROWS
from texview.descriptors.kernels.sweep import NO_MASK, aligned_empty

# Up to this size, all sources are made at the start. That takes twice the memory, and a fraction of Python's time.
_ONE_CALL_PIXELS = 320 * 320
_BAND_PIXELS = 32768
_MIN_BAND_ROWS = 16
# How many bands a thread takes between looks at whether it was cancelled.
_BANDS_PER_CALL = 48
_LINE_FLOATS = 16


class _Layout(NamedTuple):
    height: int
    width: int
    stride: int
    band_rows: int

    @property
    def bands(self) -> int:
        """The last takes the rest. It has a tile's rows at least, so it is the one to mirror what its tiles overrun."""
        return max(0, self.height - TILE_ROWS) // self.band_rows + 1

    def size(self, plane: bool) -> int:
        """The bytes of a plane or a map."""
        rows = rounded_up(self.height, TILE_ROWS)
        return 4 * (rows + 2 * BORDER) * self.stride if plane else rows * self.stride

    def origin(self, plane: bool) -> int:
        """The byte at which the first pixel lies."""
        return 4 * (BORDER * self.stride + BORDER) if plane else 0

    def pixels(self, memory: np.ndarray, plane: bool) -> np.ndarray:
        """A copy of the image in a plane or a map."""
        grid, border = memory.view(np.float32 if plane else np.uint8).reshape(-1, self.stride), BORDER * plane
        return grid[border : border + self.height, border : border + self.width].copy()


@lru_cache(maxsize=64)
def _layout(height: int, width: int) -> _Layout:
    # An odd number of cache lines, or the rows would compete for the same cache sets.
    stride = (rounded_up(width + 2 * BORDER, _LINE_FLOATS) // _LINE_FLOATS | 1) * _LINE_FLOATS
    return _Layout(height, width, stride, rounded_up(max(_BAND_PIXELS // width, _MIN_BAND_ROWS), TILE_ROWS))


@lru_cache(maxsize=64)
def _arena(program: Program, layout: _Layout) -> tuple[np.ndarray, int]:
    """Where the first pixel of each plane and map lies if they are put end to end, and their size in all."""
    kinds = program.is_plane.values()
    starts = np.cumsum([0, *map(layout.size, kinds)], dtype=np.intp)
    return starts[:-1] + np.fromiter(map(layout.origin, kinds), np.intp), int(starts[-1])


class Run:
    """One program on one image. Call either `counts` or `results`, once."""

    def __init__(self, program: Program, image: np.ndarray, threads: int = 1) -> None:
        self.states = States(image, program.last_step, threads)
        self._program, self._layout = program, _layout(*self.states.shape)
        self._threads = min(threads, self._layout.bands)
        self._addresses = np.zeros(len(program.sources) + len(program.is_plane), np.intp)
        self._sums = np.empty((program.mean_count, self._layout.bands, 2))
        self._mask = NO_MASK
        if self.states.mask is not None:
            height, width, stride, _ = self._layout
            self._mask = np.zeros((height + TILE_ROWS + BORDER) * stride, np.uint8)
            self._mask.reshape(-1, stride)[:height, :width] = self.states.mask
        # The kernel knows its slots by their addresses only. This keeps them alive.
        self._memory: dict[int, np.ndarray] = {}

    def counts(self) -> np.ndarray:
        """The program's histograms, as counts of the visible pixels."""
        program, layout = self._program, self._layout
        if layout.height * layout.width > _ONE_CALL_PIXELS:
            by_thread = np.zeros((self._threads, program.bin_count), np.int64)
            for _ in self._stages(by_thread):
                pass
            return np.asarray(by_thread.sum(axis=0))
        sources, (origins, size) = self.states.take(program.sources), _arena(program, layout)
        arena, counts = aligned_empty(size, np.uint8), np.zeros(program.bin_count, np.int64)
        self._addresses[: len(sources)] = [source.ctypes.data for source in sources]
        self._addresses[len(sources) :] = origins + arena.ctypes.data
        checkpoint()
        self._execute(program.stage_starts, 0, layout.bands, counts)
        return counts

    def results(self) -> Iterator[tuple[Node, np.ndarray]]:
        """Each plane or map that the program was asked for, as soon as it is made."""
        for node in self._stages(np.zeros((self._threads, self._program.bin_count), np.int64)):
            yield node, self._layout.pixels(self._memory[self._program.slot_of[node]], node.is_plane)

    def _stages(self, counts: np.ndarray) -> Iterator[Node]:
        """Threads share out the bands of each stage, so that more threads need no more memory."""
        program, task = self._program, current_task()
        ends = [self._layout.bands * thread // self._threads for thread in range(self._threads + 1)]
        own, *others = zip(pairwise(ends), counts, strict=True)
        with ThreadPoolExecutor(max(1, len(others))) as pool:
            for first, last in program.legs:
                self._provide(first)
                # A stage must end on all bands before the next begins, which only a call that has them all sees to.
                at_once = last - first if not others and self._layout.bands <= _BANDS_PER_CALL else 1
                for index in range(first, last, at_once):
                    starts = program.stage_starts[index : index + at_once + 1]
                    running = [pool.submit(task.run, self._execute_share, starts, *share) for share in others]
                    self._execute_share(starts, *own)
                    for share in running:
                        share.result()
                yield from program.stages[last - 1].results

    def _provide(self, index: int) -> None:
        """Let go of the slots that a stage does not need, and make those that it does."""
        program, layout, stage = self._program, self._layout, self._program.stages[index]
        self._memory = {slot: memory for slot, memory in self._memory.items() if slot in stage.slots}
        if stage.source is not None:
            # Making a source takes room too, so the plane that it goes into is made afterwards.
            self._memory.pop(program.instructions["out"][stage.start], None)
            slot = program.sources.index(stage.source)
            (self._memory[slot],) = self.states.take([stage.source])
            self._addresses[slot] = self._memory[slot].ctypes.data
        for slot in stage.slots - self._memory.keys():
            self._memory[slot] = aligned_empty(layout.size(program.is_plane[slot]), np.uint8)
            self._addresses[slot] = self._memory[slot].ctypes.data + layout.origin(program.is_plane[slot])

    def _execute_share(self, stage_starts: np.ndarray, bands: tuple[int, int], counts: np.ndarray) -> None:
        for first in range(*bands, _BANDS_PER_CALL):
            checkpoint()
            self._execute(stage_starts, first, min(first + _BANDS_PER_CALL, bands[1]), counts)

    def _execute(self, stage_starts: np.ndarray, first_band: int, last_band: int, counts: np.ndarray) -> None:
        program = self._program
        execute(
            *(program.instructions, program.stencils, stage_starts, self._addresses, *self._layout),
            *(first_band, last_band, self._mask, self.states.mean, self._sums, counts),
        )
