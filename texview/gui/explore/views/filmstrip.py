"""Several steps side by side."""

from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QWidget

from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import SHARE, LbpBars
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import column, hint, row
from texview.session.explore import evolve
from texview.session.explore.scene import Scene


class _Cell(QWidget):
    def __init__(self, camera: Camera, first: bool) -> None:
        super().__init__()
        self.step = 0
        self.state, self.codes = FrameView("State", camera, keyed=True), FrameView("Codes", camera, keyed=True)
        self.histogram = LbpBars(y_label=SHARE if first else "")
        self.setLayout(column((self.state, 1), (self.codes, 1), (self.histogram, 1), spacing=4))

    def show_frame(self, shown: evolve.Shown, top: float) -> None:
        frame = shown.frame
        self.step = frame.step
        self.state.show_state(shown, f"Step {frame.step}")
        self.codes.show_codes(frame, f"Codes, step {frame.step}")
        self.histogram.set_bars(frame.histogram, theme.code_colors(frame.ring.points), top)


class FilmstripView(View):
    has_timeline = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self.cells = [_Cell(camera, first=index == 0) for index in range(evolve.STRIP_LENGTH)]
        for cell in self.cells:
            for view in (cell.state, cell.codes):
                view.clicked.connect(partial(self._go_to, cell))
        how = hint("Click a frame to open its step. Scroll to zoom them all.")
        self.setLayout(column((row(*((cell, 1) for cell in self.cells), spacing=6), 1), how))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(evolve.filmstrip, self._show)]

    def _show(self, scene: Scene, strip: list[evolve.Shown]) -> None:
        top = max(shown.frame.histogram.max() for shown in strip)
        for cell, shown in zip_longest(self.cells, strip):
            cell.setVisible(shown is not None)
            if shown is not None:
                cell.show_frame(shown, top)

    def _go_to(self, cell: _Cell, *_: int) -> None:
        self.store.change(view="frames", step=cell.step)
