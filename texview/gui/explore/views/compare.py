"""A beside B: two settings on one image, or two images under one setting."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from texview.data.samples import SAMPLES
from texview.descriptors.base import BaseDescriptor
from texview.gui import dialogs, theme
from texview.gui.explore.dial_panel import DialPanel
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import LbpBars, StepPlot
from texview.gui.explore.probe import ProbePanel
from texview.gui.explore.sliders import SPECS, SettingSlider
from texview.gui.explore.sources import IMAGE_KINDS
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import button, column, row, screen_only
from texview.gui.widgets.plot import Curve
from texview.gui.widgets.text import Label, set_tooltip
from texview.session.explore import evolve
from texview.session.explore.captions import method_caption
from texview.session.explore.dials import Dial, dials_of, methods
from texview.session.explore.measures import chi_square
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene

_FIRST_B = "grass"


class _SideB(QWidget):
    """The controls for what B does differently."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.mode = QComboBox()
        self.mode.addItems(["other settings", "another image"])
        self.mode.setAccessibleName("What B has")
        set_tooltip(self.mode, "A and B always share the method, P and the steps, so their histograms can be compared.")
        self.samples = QComboBox()
        self.samples.setPlaceholderText("Choose a sample")
        self.samples.setAccessibleName("Image B")
        self.samples.addItems(list(SAMPLES))
        self.open_button = button("Open image B…", self._ask_for_image)
        radius = SettingSlider(store, "radius_b", SPECS["radius"]._replace(label="R"))
        self.dials = DialPanel(store, row((radius, 1), spacing=14))
        choice = row(Label("B has", bold=True), self.mode, self.samples, self.open_button)
        self.setLayout(row(choice, (self.dials, 20), None, spacing=14))
        screen_only(self)
        self._follow()
        self.mode.currentIndexChanged.connect(self._choose_mode)
        self.samples.textActivated.connect(lambda name: store.open_b(partial(Picture.sample, name)))
        store.changed.connect(self._follow)

    def _choose_mode(self, index: int) -> None:
        if bool(index) != self._store.setup.comparison.two_images:
            self._store.change(two_images=bool(index))
            if index and self._store.scene and not self._store.scene.picture_b:
                self._store.open_b(partial(Picture.sample, _FIRST_B))

    def _ask_for_image(self) -> None:
        dialogs.ask_open_path(
            self, "Open image B", IMAGE_KINDS, lambda path: self._store.open_b(partial(Picture.from_file, path))
        )

    def _follow(self) -> None:
        setup, scene = self._store.setup, self._store.scene
        self.mode.setCurrentIndex(setup.comparison.two_images)
        self.samples.setCurrentIndex(self.samples.findText(scene.picture_b.name) if scene and scene.picture_b else -1)
        for widget in (self.samples, self.open_button):
            widget.setVisible(setup.comparison.two_images)
        self.dials.setHidden(setup.comparison.two_images)
        self.dials.show_dials(_dials_of_b(type(setup.descriptor)))


def _dials_of_b(*kinds: type[BaseDescriptor]) -> list[Dial]:
    return [dial.on_side_b for kind in kinds for dial in dials_of(kind) if dial.on_side_b]


def _both_frames(scene: Scene) -> tuple[evolve.Shown, evolve.Shown]:
    return evolve.current(scene), evolve.current(scene.side_b)


def _distances(scene: Scene) -> np.ndarray:
    return chi_square(evolve.histograms(scene), evolve.histograms(scene.side_b))


class CompareView(View):
    has_probe = True

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self.side_b = _SideB(store)
        self.states = [FrameView(side, camera, keyed=True) for side in "AB"]
        self.codes = [FrameView(side, camera, keyed=True) for side in "AB"]
        self.histograms = LbpBars(title="Histograms")
        self.histograms.set_legend(list(zip("AB", theme.SERIES, strict=False)))
        self.distance = StepPlot(store, "χ²", "Distance between them")
        self.probe = ProbePanel(store)
        for side, views in enumerate(zip(self.states, self.codes, strict=True)):
            self.probe.attach(views, side_b=bool(side))
        images = column(row(*self.states), row(*self.codes), spacing=4)
        body = row((images, 5), (column((self.histograms, 1), (self.distance, 1)), 4), self.probe, spacing=12)
        self.setLayout(column(self.side_b, (body, 1)))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(_both_frames, self._show_frames), (_distances, self._show_distances), *self.probe.stages(scene)]

    def follow_plugins(self) -> None:
        self.side_b.dials.keep_only(_dials_of_b(*methods()))

    def caption(self, scene: Scene) -> str:
        b = scene.side_b
        return f"{super().caption(scene)} (A); {b.picture.name}: {method_caption(b.setup, contrast=False)} (B)"

    def _show_frames(self, scene: Scene, pair: tuple[evolve.Shown, evolve.Shown]) -> None:
        for index, side in enumerate((scene, scene.side_b)):
            setup, letter = side.setup, "AB"[index]
            about = side.picture.name if setup.comparison.two_images else setup.descriptor.state_settings
            self.states[index].show_state(pair[index], f"{letter}: {about}")
            self.codes[index].show_codes(pair[index].frame, f"{letter}: codes, ring {setup.ring}")
        a, b = (shown.frame.histogram for shown in pair)
        colors = np.repeat([theme.rgb(color) for color in theme.SERIES[:2]], len(a), axis=0)
        codes = np.arange(len(a))
        self.histograms.set_bars(np.concatenate([a, b]), colors, x=np.concatenate([codes - 0.2, codes + 0.2]))
        self.distance.set_title(f"Distance at step {scene.setup.step}: χ² = {chi_square(a, b):.4f}")
        self.distance.set_cursor(scene.setup.step)
        self.probe.show_frame(scene, pair[scene.setup.pointer.on_side_b])

    def _show_distances(self, scene: Scene, distances: np.ndarray) -> None:
        self.distance.set_curves([Curve("", np.arange(len(distances)), distances)])
