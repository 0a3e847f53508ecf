"""Any one of the histograms that make up Fusion."""

from PySide6.QtWidgets import QComboBox

from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import Bars
from texview.gui.explore.sliders import SettingCheck
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.images import indexed_qimage, to_qimage
from texview.gui.widgets.layout import column, row
from texview.gui.widgets.text import Label
from texview.session.explore.fusion import FusionFrame, fusion_frame
from texview.session.explore.scene import Scene

_CHOICES = ("Source", "Step", "Ring")


class FusionView(View):
    has_timeline = has_state = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self._addresses: list[tuple[str, str, str]] = []
        self.choices = [QComboBox() for _ in _CHOICES]
        controls = row()
        for name, choice in zip(_CHOICES, self.choices, strict=True):
            choice.setAccessibleName(name)
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            choice.setMinimumWidth(60)
            choice.activated.connect(self._choose)
            controls.addLayout(row(Label(name), choice))
        self.color = SettingCheck(store, "color", "Colour", "Include the histograms that Fusion adds for colour.")
        images = [FrameView(caption, camera) for caption in ("Original", "State", "Bins")]
        self.original, self.state, self.bins = images
        self.histogram = Bars("Bin")
        hint = Label("Fusion has fixed settings, so the sliders do not apply.", muted=True, wrap=True)
        self.setLayout(
            column(row(controls, self.color, None, spacing=16), (row(*images), 5), (self.histogram, 3), hint)
        )

    def stages(self, scene: Scene) -> list[Stage]:
        return [(fusion_frame, self._show)]

    def _show(self, scene: Scene, frame: FusionFrame) -> None:
        self._addresses = [(block.source, str(block.step), str(block.ring or "none")) for block in frame.blocks]
        address, block = self._addresses[frame.chosen], frame.blocks[frame.chosen]
        for level, choice in enumerate(self.choices):
            choice.clear()
            choice.addItems(list({other[level]: 0 for other in self._addresses if other[:level] == address[:level]}))
            choice.setCurrentText(address[level])
        colors, hidden = theme.ramp(block.bins), scene.region.plane.hidden
        self.original.show_region(scene.region, "Original")
        self.state.set_image(to_qimage(frame.grey, hidden), f"State at step {block.step}, stretched")
        self.bins.set_image(indexed_qimage(frame.bins, colors, hidden), "Each pixel's bin")
        self.histogram.set_bars(frame.histogram, colors)
        self.histogram.set_title(f"Histogram {frame.chosen + 1} of {len(frame.blocks)}: {block.source}")

    def _choose(self) -> None:
        """Go to the block that matches the choices best, from left to right."""
        wanted = [choice.currentText() for choice in self.choices]

        def likeness(index: int) -> list[bool]:
            return [have == want for have, want in zip(self._addresses[index], wanted, strict=True)]

        self.store.change(block=max(range(len(self._addresses)), key=likeness))
