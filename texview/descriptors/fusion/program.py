"""Putting the nodes of a graph in order, as instructions that need few planes and maps at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np

from texview.descriptors.fusion.graph import Node
from texview.descriptors.fusion.machine import INSTRUCTION, Op
from texview.descriptors.fusion.states import Source
from texview.descriptors.rings import CATEX_RINGS, packed


@dataclass
class Stage:
    """Instructions from `start` on that may run band by band, in any order of bands or on several threads.

    `slots` are the planes and maps that must exist meanwhile. The `results` are complete when it ends.
    """

    start: int
    slots: set[int]
    source: Source | None
    results: list[Node] = field(default_factory=list)


class Program:
    """Instructions that compute `results`, roughly in the order given. Histograms are counted end to end, as `counted`.

    Every plane and map has a slot, which passes to another once nothing more reads it. The first slots are for the
    `sources`, as `States` gives them.
    """

    def __init__(self, results: Sequence[Node], counted: Sequence[Node] = ()) -> None:
        nodes = _in_order(results)
        self.sources = [node.source for node in nodes if node.source is not None]
        self.last_step = max(source if isinstance(source, int) else 0 for source in (0, *self.sources))
        self.slot_of: dict[Node, int] = {}
        self.is_plane: dict[int, bool] = {}
        self.stages: list[Stage] = []
        self._share_slots(nodes, set(results))
        self._keep_idle_slots()
        self.stage_starts = np.array([*(stage.start for stage in self.stages), len(nodes)], np.intp)
        # Python is needed only between these runs of stages: to change the slots, make a source or take results.
        breaks = [
            index
            for index, (before, stage) in enumerate(pairwise(self.stages), 1)
            if stage.slots != before.slots or stage.source is not None or before.source is not None or before.results
        ]
        self.legs = list(pairwise([0, *breaks, len(self.stages)]))

        means = [node for node in nodes if node.op == Op.MEAN_DIFFERENCE]
        self.mean_count, self.bin_count = len(means), sum(node.size for node in counted)
        totals = dict(zip(means, count())) | dict(zip(counted, np.cumsum([0, *(node.size for node in counted)])))  # noqa: B905
        self._write_instructions(nodes, totals)

    def _share_slots(self, nodes: list[Node], results: set[Node]) -> None:
        last_reader = {read: node for node in nodes for read in node.inputs}
        taken: set[int] = set()
        fresh: set[Node] = set()
        for position, node in enumerate(nodes):
            # Another band may not yet have made what this would read, or may still read the plane that it would reuse.
            unfinished = (node.reach and node.inputs[0] in fresh) or any(n.is_sum and n in fresh for n in node.inputs)
            # A plane that has had its last use must not be held while more maps are made.
            if node.is_plane or unfinished or any(self.is_plane[slot] for slot in self.stages[-1].slots - taken):
                taken -= {self.slot_of[done] for done in fresh & results if not done.is_sum and done not in last_reader}
                self.stages.append(Stage(position, set(taken), node.source))
                fresh = set()
            fresh.add(node)
            if not node.is_sum:
                free = (slot for slot, kind in self.is_plane.items() if kind == node.is_plane and slot not in taken)
                self.slot_of[node] = slot = next(free, len(self.sources) + len(self.is_plane))
                self.is_plane[slot] = node.is_plane
                taken.add(slot)
                self.stages[-1].slots.add(slot)
                if node in results:
                    self.stages[-1].results.append(node)
            taken -= {
                self.slot_of[read]
                for read in node.inputs
                if last_reader[read] is node and not read.is_sum and read not in self.stages[-1].results
            }

    def _keep_idle_slots(self) -> None:
        """New memory is slow to touch, so a stage keeps the last one's slots unless that would raise the peak."""

        def load(stage: Stage, *more: int) -> int:
            """In bytes a pixel."""
            return sum(4 if self.is_plane[slot] else 1 for slot in (*stage.slots, *more)) + 4 * (
                stage.source is not None
            )

        peak = max(map(load, self.stages))
        for before, stage in pairwise(self.stages):
            for slot in sorted(before.slots - stage.slots):
                if load(stage, slot) <= peak:
                    stage.slots.add(slot)

    def _write_instructions(self, nodes: list[Node], totals: dict[Node, int]) -> None:
        rings = tuple({node.ring: None for node in nodes if node.ring}) or CATEX_RINGS[:1]
        self.stencils, starts, _ = packed(rings)
        self.instructions = np.zeros(len(nodes), INSTRUCTION)
        borders: dict[Node, int] = {}
        for node in nodes:
            if node.reach:
                borders[node.inputs[0]] = max(node.reach, borders.get(node.inputs[0], 0))
        for node, todo in zip(nodes, self.instructions, strict=True):
            todo["op"], todo["out"], todo["border"] = node.op, self.slot_of.get(node, 0), borders.get(node, 0)
            todo["size"], todo["number"], todo["contrast"] = node.size, node.number, node.contrast
            todo["total"] = next((totals[other] for other in (node, *node.inputs) if other.is_sum), 0)
            for name, read in zip("abc", node.inputs, strict=False):
                todo[name] = self.slot_of.get(read, 0)
            if node.source is not None:
                todo["a"] = self.sources.index(node.source)
            if node.ring:
                todo["stencil"], todo["points"] = starts[rings.index(node.ring)], node.ring.points


def _in_order(results: Sequence[Node]) -> list[Node]:
    """Each node just before it is needed, except that all use of one diffused state precedes the making of the next."""
    nodes: dict[Node, None] = {}

    def visit(node: Node) -> None:
        if node not in nodes:
            for read in node.inputs:
                visit(read)
            nodes[node] = None

    for result in results:
        visit(result)
    return sorted(nodes, key=lambda node: node.turn)
