"""Where in an image, and in which scales and steps, a decision came from."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

# isort: split
import pyqtgraph as pg

from texview.descriptors.base import BaseDescriptor
from texview.gui.classify.parts import choice
from texview.gui.jobs import JobRunner
from texview.gui.widgets.export import ask_to_save_view
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.images import to_qimage
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.plot import Plot
from texview.gui.widgets.text import Label
from texview.models.evidence import Evidence
from texview.reports.pictures import AGAINST_COLOUR, FOR_COLOUR, paint_evidence

_PLACEHOLDER = "Select an image to see which of its parts decided."
_AXIS_ROOM = 70


class _Bars(Plot):
    def __init__(self, x_label: str, title: str) -> None:
        super().__init__(x_label, "Evidence", title)
        self._heading = title
        self._bars = pg.BarGraphItem(x=[0], height=[0], width=0.8, pen=None)
        self.plotItem.addItem(self._bars)
        self.setMaximumHeight(190)
        # Its room is kept, so that the image does not jump from one row to the next.
        (policy := self.sizePolicy()).setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.show_shares({})

    def show_shares(self, shares: dict[str, float], largest: str = "") -> None:
        self.setVisible(bool(shares))
        # Not every bar has room for a label, so the title names the tallest.
        self.set_title(f"Most: {largest}" if largest else self._heading)
        values = list(shares.values()) or [0]
        brushes = [pg.mkBrush(FOR_COLOUR if value > 0 else AGAINST_COLOUR) for value in values]
        self._bars.setOpts(x=np.arange(len(values)), height=values, brushes=brushes)
        ticks = list(enumerate(shares))
        widest = max((self.fontMetrics().horizontalAdvance(f"{name} ") for _, name in ticks), default=0)
        every = 1 + len(ticks) * widest // max(1, self.width() - _AXIS_ROOM)
        self.plotItem.getAxis("bottom").setTicks([ticks[::-every]])


class EvidencePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.evidence: Evidence | None = None
        self._jobs, self._given = JobRunner(self), ""
        self._explain: Callable[[str | None], Evidence] | None = None
        self.label = choice(
            "Class to explain", {}, self._run, "The evidence is for this class, against the one named below."
        )
        self.legend = Label(muted=True, wrap=True)
        self.view = ImageView(placeholder=_PLACEHOLDER)
        self.by_size, self.by_step = (
            _Bars("Pattern size, pixels", "By size"),
            _Bars("Step", "By step"),
        )
        self.export = button("Export…", lambda: ask_to_save_view(self.view, "evidence"))
        top = row(Label("Evidence for", bold=True), self.label, None, self.export)
        self.setLayout(column(top, self.legend, (self.view, 3), (row((self.by_size, 3), (self.by_step, 2)), 2)))
        self.clear()

    def show_for(self, descriptor: BaseDescriptor, explain: Callable[[str | None], Evidence], given: str = "") -> None:
        """`explain(label)` runs on a worker. `given` is the image's own label, if it has one."""
        self._explain, self._given = explain, given
        if descriptor.has_evidence:
            self._run(None)
        else:
            self.clear(f"{descriptor.title} does not say which pixels decided, so there is no evidence map.")

    def clear(self, message: str = _PLACEHOLDER) -> None:
        self._jobs.cancel()
        self.evidence, self.view.placeholder = None, message
        self.view.set_image(None)
        self.legend.clear()
        self._offer(())
        for bars in (self.by_size, self.by_step):
            bars.show_shares({})

    def _offer(self, classes: Sequence[str], chosen: str = "") -> None:
        with QSignalBlocker(self.label):
            self.label.clear()
            for label in classes:
                self.label.addItem(label, label)
            self.label.setCurrentText(chosen)
        for widget in (self.label, self.export):
            widget.setEnabled(bool(classes))

    def _run(self, label: str | None) -> None:
        def work() -> tuple[Evidence, QImage]:
            assert explain
            evidence = explain(label)
            return evidence, to_qimage(paint_evidence(evidence))

        explain = self._explain
        if label is None:
            self.clear("Tracing the evidence…")
        self._jobs.start(work, lambda result: self._show(*result), self.clear)

    def _show(self, evidence: Evidence, picture: QImage) -> None:
        self.evidence = evidence
        self._offer(evidence.classes, evidence.chosen)
        chosen, rival = (
            name + ", the given label" * (name == self._given) for name in (evidence.chosen, evidence.rival)
        )
        self.legend.setText(f"Orange favours {chosen}; blue favours {rival}.")
        self.view.set_image(picture)
        sizes, steps = evidence.by_size(), evidence.carried_by("step")
        largest = evidence.size_in_words(max(sizes, key=sizes.__getitem__)) if sizes else ""
        self.by_size.show_shares({f"{width:g}": share for width, share in sizes.items()}, largest)
        self.by_step.show_shares(steps, f"step {max(steps, key=steps.__getitem__)}" if steps else "")
