"""Several steps side by side."""

import re
from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QLineEdit, QWidget

from texview.core.errors import InputError
from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import SHARE, LbpBars
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import column, hint, holding, row, screen_only
from texview.gui.widgets.text import Label, named, set_tooltip
from texview.session.explore import evolve
from texview.session.explore.filmstrip import MOST_STEPS, StepChoice, checked_steps, filmstrip
from texview.session.explore.scene import Scene

_HOW = "Click a frame to open its step. Scroll to zoom them all. The grey bar is the non-uniform code."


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
        self.cells = [_Cell(camera, first=index == 0) for index in range(MOST_STEPS)]
        for cell in self.cells:
            cell.setHidden(cell is not self.cells[0])
            for view in (cell.state, cell.codes):
                view.clicked.connect(partial(self._go_to, cell))
        self.steps, self.refusal = named(QLineEdit(placeholderText="such as 0 5 20"), "Steps"), hint(_HOW)
        set_tooltip(self.steps, "The steps shown here and in an exported montage. Leave it empty for an even spread.")
        self.steps.editingFinished.connect(self._choose)
        self._typed: object = None
        how = screen_only(holding(row(Label("Steps"), (self.steps, 1), (self.refusal, 4))))
        self.setLayout(column((row(*((cell, 1) for cell in self.cells), spacing=6), 1), how))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(filmstrip, self._show)]

    def _show(self, scene: Scene, strip: list[evolve.Shown]) -> None:
        if self._typed != (chosen := scene.setup.part(StepChoice).steps):
            self._typed = chosen
            self.steps.setText(" ".join(map(str, chosen)))
        top = max(shown.frame.histogram.max() for shown in strip)
        for cell, shown in zip_longest(self.cells, strip):
            cell.setVisible(shown is not None)
            if shown is not None:
                cell.show_frame(shown, top)

    def _choose(self) -> None:
        words = re.findall(r"[^\s,;]+", self.steps.text())
        try:
            steps = (int(word) if word.isdecimal() else word for word in words)
            self.store.change(at=checked_steps(steps, self.store.setup.last_step))
        except InputError as error:
            self.refusal.setText(f"Not changed: {error}.")
        else:
            self.refusal.setText(_HOW)

    def _go_to(self, cell: _Cell, *_: int) -> None:
        self.store.change(view="frames", step=cell.step)
