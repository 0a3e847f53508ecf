"""The step slider, with play, pause and single steps."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QIcon, QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import QToolButton, QWidget

from texview.gui.explore.sliders import SettingSlider
from texview.gui.explore.store import Store
from texview.gui.widgets.layout import row
from texview.gui.widgets.text import Label, set_tooltip

_STEP_MS = 140
# Each symbol is an optional triangle (base x, tip x) and some bars (left x), on a 16-pixel grid.
_SYMBOLS: dict[str, tuple[tuple[int, int] | None, tuple[float, ...]]] = {
    "play": ((4, 14), ()),
    "pause": (None, (4, 9.5)),
    "back": ((13, 5), (2.5,)),
    "forward": ((3, 11), (11,)),
}


class Timeline(QWidget):
    """Playing waits for `is_ready`, so no step is skipped however slow it is."""

    def __init__(self, store: Store, is_ready: Callable[[], bool]) -> None:
        super().__init__()
        self._store, self._is_ready = store, is_ready
        self.back = self._button("Previous step", "J")
        self.play = self._button("Play or pause", "K")
        self.forward = self._button("Next step", "L")
        self.play.setCheckable(True)
        self._last = Label()
        self._slider = slider = SettingSlider(store, "step", inline=True)
        self.setLayout(row(row(self.back, self.play, self.forward, spacing=2), (slider, 1), self._last))
        self._presenting = self._in_lesson = False
        self._page_keys = [QShortcut("PgUp", self, self.back.click), QShortcut("PgDown", self, self.forward.click)]
        self.set_presenting(False)
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._advance)
        self.back.clicked.connect(lambda: self._move(-1))
        self.forward.clicked.connect(lambda: self._move(1))
        self.play.toggled.connect(self._set_playing)
        slider.slider.sliderPressed.connect(self.pause)
        store.changed.connect(self._follow)
        self._follow()
        self._draw_icons()

    def pause(self) -> None:
        self.play.setChecked(False)

    def set_presenting(self, presenting: bool) -> None:
        """A presenter's Page Up and Page Down turn these steps, unless they have a lesson's to turn."""
        self._presenting = presenting
        for key in self._page_keys:
            key.setEnabled(presenting and not self._in_lesson)

    def set_in_lesson(self, in_lesson: bool) -> None:
        self._in_lesson = in_lesson
        self.set_presenting(self._presenting)

    def _button(self, name: str, key: str) -> QToolButton:
        button = QToolButton()
        button.setAccessibleName(name)
        button.setShortcut(key)
        button.setMinimumSize(30, 26)
        set_tooltip(button, f"{name} ({key})")
        return button

    def _follow(self) -> None:
        self._slider.set_maximum(self._store.setup.last_step)
        self._last.setText(f"of {self._store.setup.last_step}")

    def _move(self, by: int) -> None:
        self.pause()
        self._store.change(step=min(max(self._store.setup.step + by, 0), self._store.setup.last_step))

    def _set_playing(self, playing: bool) -> None:
        self._timer.stop()
        if playing:
            self._timer.start()
            if self._store.setup.step == self._store.setup.last_step:
                self._store.change(step=0)
        self._draw_icons()

    def _advance(self) -> None:
        setup = self._store.setup
        if setup.step == setup.last_step or not self.isVisible():
            self.pause()
        elif self._is_ready():
            self._store.change(step=setup.step + 1)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw_icons()

    def _draw_icons(self) -> None:
        middle = "pause" if self.play.isChecked() else "play"
        for button, symbol in ((self.back, "back"), (self.play, middle), (self.forward, "forward")):
            triangle, bars = _SYMBOLS[symbol]
            pixmap = QPixmap(64, 64)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.scale(4, 4)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self.palette().buttonText())
                if triangle:
                    painter.drawPolygon([QPointF(triangle[0], 3), QPointF(triangle[0], 13), QPointF(triangle[1], 8)])
                for left in bars:
                    painter.drawRect(QRectF(left, 3, 2.5, 10))
            button.setIcon(QIcon(pixmap))
