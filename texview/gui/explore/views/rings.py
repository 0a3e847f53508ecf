"""All of the descriptor's rings at one step."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout

from texview.descriptors.evolutions.frame import Frame
from texview.descriptors.rings import Ring
from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import Bars, code_name
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import column
from texview.session.explore import evolve
from texview.session.explore.captions import method_caption
from texview.session.explore.scene import Scene

_ACROSS = 5


class RingsView(View):
    has_state = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self._rings: list[Ring] = []
        self.original = FrameView("Original", camera, keyed=True)
        self.maps: list[FrameView] = []
        self.histogram = Bars("")
        self._grid = QGridLayout()
        self._grid.addWidget(self.original, 0, 0)
        self.setLayout(column((self._grid, 5), (self.histogram, 2)))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(evolve.every_ring, self._show)]

    def caption(self, scene: Scene) -> str:
        return method_caption(scene.setup, ring=False, contrast=False)

    def _show(self, scene: Scene, frames: list[Frame]) -> None:
        self._rings = rings = [frame.ring for frame in frames]
        self.original.show_region(scene.region, "Original")
        for index in range(len(self.maps), len(frames)):
            self.maps.append(FrameView("Ring", self.camera, keyed=True))
            self.maps[index].clicked.connect(partial(self._go_to, index))
            self._grid.addWidget(self.maps[index], *divmod(index + 1, _ACROSS))
        for index, view in enumerate(self.maps):
            view.setVisible(index < len(frames))
        for view, frame in zip(self.maps, frames, strict=False):
            view.show_codes(frame, f"Ring {frame.ring}")
        shares = np.concatenate([frame.histogram for frame in frames])
        self.histogram.set_bars(shares, np.vstack([theme.code_colors(ring.points) for ring in rings]))
        self.histogram.names = [
            f"{ring}: {code_name(code, ring.points)}" for ring in rings for code in range(ring.bins)
        ]
        title, steps = f"{len(shares)} values, by ring and code", scene.setup.last_step + 1
        total = f". All {steps} steps give {steps} × {len(shares)} = {steps * len(shares):,}"
        self.histogram.set_title(f"Step {scene.setup.step} adds {title}{total}" if steps > 1 else title)
        ends = np.cumsum([ring.bins for ring in rings])
        ticks = [(end - ring.bins / 2, str(ring)) for end, ring in zip(ends, rings, strict=True)]
        self.histogram.plotItem.getAxis("bottom").setTicks([ticks])

    def _go_to(self, index: int, *_: int) -> None:
        self.store.change(view="frames", **self._rings[index]._asdict())
