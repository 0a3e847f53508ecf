"""Any one of the histograms that make up Fusion, as the two labels that it counts together."""

import numpy as np
from PySide6.QtWidgets import QComboBox

from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import percent
from texview.gui.explore.sliders import SettingCheck
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.heat_map import HeatMap
from texview.gui.widgets.images import indexed_qimage
from texview.gui.widgets.layout import column, holding, row, screen_only
from texview.gui.widgets.text import Label
from texview.session.explore.fusion import BlockChoice, FusionFrame, fusion_frame
from texview.session.explore.scene import Scene

_CHOICES = ("Source", "Step", "Ring")
_UNLIT_AND_LIT = np.array([(0, 0, 0, 70), (*theme.rgb(theme.MARKER), 255)], np.uint8)
_MOST_TICKS = 12


def _thinned(ticks: tuple[str, ...]) -> list[str]:
    every = -(-sum(map(bool, ticks)) // _MOST_TICKS)
    return [tick * (at % every == 0) for at, tick in enumerate(ticks)]


class FusionView(View):
    has_timeline = has_state = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self._addresses: list[tuple[str, str, str]] = []
        self.shown: FusionFrame | None = None
        self._address = "", "", ""
        self.choices = [QComboBox() for _ in _CHOICES]
        controls = row()
        for name, choice in zip(_CHOICES, self.choices, strict=True):
            choice.setAccessibleName(name)
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            choice.setMinimumWidth(60)
            choice.activated.connect(self._choose)
            controls.addLayout(row(Label(name), choice))
        self.color = SettingCheck(store, "color", "Colour", "Include the histograms that Fusion adds for colour.")
        images = [FrameView(caption, camera, keyed=True) for caption in ("Original", "State", "Label", "Label")]
        self.original, self.state, *self.maps = images
        self.table, self.meaning, self.place = (
            HeatMap("", "", "Pixels with each pair"),
            Label(wrap=True),
            Label(muted=True, wrap=True),
        )
        self.table.picked.connect(lambda second, first: store.change(first_label=first, second_label=second))
        self.table.describe = self._describe
        maps = column(row(*images[:2]), row(*self.maps), spacing=4)
        choices = screen_only(holding(row(controls, self.color, None, spacing=16)))
        body = row((maps, 1), (column((self.table, 1), self.place), 1), spacing=12)
        self.setLayout(column(choices, self.meaning, (body, 1)))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(fusion_frame, self._show)]

    def caption(self, scene: Scene) -> str:
        source, step, ring = self._address
        return f"Fusion's block “{source}”, step {step}, ring {ring}"

    def _show(self, scene: Scene, frame: FusionFrame) -> None:
        self._addresses = [(block.source, str(block.step), str(block.ring or "none")) for block in frame.blocks]
        self._address = address = self._addresses[frame.chosen]
        for level, choice in enumerate(self.choices):
            choice.clear()
            choice.addItems(list({other[level]: 0 for other in self._addresses if other[:level] == address[:level]}))
            choice.setCurrentText(address[level])
        mask, pairing, chosen = scene.region.plane.hidden, frame.pairing, scene.setup.part(BlockChoice)
        self.meaning.setText(pairing.meaning)
        self.original.show_region(scene.region, "Original")
        self.state.show_shading(frame.state, "What is coded", mask)
        for view, axis, labels in zip(self.maps, (pairing.first, pairing.second), frame.labels, strict=True):
            colors = theme.code_colors(axis.points) if axis.points else theme.ramp(len(axis.names))
            view.key = (
                ColorKey.of_codes(axis.points) if axis.points else ColorKey(colors, axis.names[0], axis.names[-1])
            )
            view.set_image(indexed_qimage(labels, colors, mask), axis.title)
        self._show_table(frame)
        self.table.mark(chosen.second, chosen.first)
        is_picked = 0 <= chosen.first < len(frame.shares) and 0 <= chosen.second < frame.shares.shape[1]
        lit = (frame.labels[0] == chosen.first) & (frame.labels[1] == chosen.second)
        self.original.set_overlay(indexed_qimage(lit, _UNLIT_AND_LIT, mask) if is_picked else None)
        features = sum(block.bins for block in frame.blocks)
        cell = is_picked and self._describe(chosen.second, chosen.first).replace("\n", ". ")
        self.place.setText(
            f"{cell or 'Click a cell to light its pixels'}. This table's {len(frame.histogram)} cells are one of "
            f"Fusion's {len(frame.blocks)} blocks, which make {features:,} features."
        )

    def _show_table(self, frame: FusionFrame) -> None:
        """Pairs that cannot occur are left blank."""
        self.shown, axes, most = frame, (frame.pairing.first, frame.pairing.second), frame.shares.max()
        shares = np.where(frame.pairing.possible, 100 * frame.shares, np.nan)
        self.table.set_values(shares.T, 100 * most, f"{most:.0%}", power=0.5)
        self.table.set_names(rows=_thinned(axes[1].ticks), columns=_thinned(axes[0].ticks))
        self.table.set_labels(
            *(one.title + (f" ({one.points + 1}: non-uniform)" if one.points else "") for one in axes)
        )

    def _describe(self, second: int, first: int) -> str:
        assert self.shown
        pairing = self.shown.pairing
        names = (f"{axis.title}: {axis.names[at]}" for axis, at in ((pairing.first, first), (pairing.second, second)))
        return "\n".join([*names, f"{percent(self.shown.shares[first, second])} of the pixels"])

    def _choose(self) -> None:
        """Go to the block that matches the choices best, from left to right."""
        wanted = [choice.currentText() for choice in self.choices]

        def likeness(index: int) -> list[bool]:
            return [have == want for have, want in zip(self._addresses[index], wanted, strict=True)]

        self.store.change(block=max(range(len(self._addresses)), key=likeness), first_label=-1, second_label=-1)
