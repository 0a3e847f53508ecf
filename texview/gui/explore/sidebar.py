"""The image, the method and their settings."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QSizePolicy

from texview.descriptors.rings import Ring
from texview.gui.explore.sliders import SettingSlider, nonlinear_check
from texview.gui.explore.sources import Overview, SampleList
from texview.gui.explore.store import Store
from texview.gui.widgets.layout import button, column, holding, row
from texview.gui.widgets.tabs import FlatTabBar
from texview.gui.widgets.text import Label, set_tooltip
from texview.session.explore.picture import Picture
from texview.session.setup import METHODS

_METHOD_SLIDERS = {"catex": ("alpha", "iterations"), "diffusion": ("tau", "dt", "steps")}


class Sidebar(QScrollArea):
    open_requested = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._picture: Picture | None = None
        self._rings: tuple[Ring, ...] = ()
        self.open_button = button("Open…", self.open_requested.emit, "Open an image. You can also drop or paste one.")
        self.samples, self.overview = SampleList(store), Overview(store)
        self.about = Label(wrap=True, muted=True)
        self.about.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.overview.hide()

        self.methods = FlatTabBar(METHODS.values())
        self.methods.setExpanding(True)
        self.methods.setAccessibleName("Method")
        self.methods.currentChanged.connect(lambda index: store.change(method=list(METHODS)[index]))
        self._pages = {
            method: column(*(SettingSlider(store, name, method=method) for name in names), spacing=4)
            for method, names in _METHOD_SLIDERS.items()
        }
        self.nonlinear, self._kappa = nonlinear_check(store, "nonlinear"), SettingSlider(store, "kappa")
        for widget in (self.nonlinear, self._kappa):
            self._pages["diffusion"].addWidget(widget)

        self.presets = QComboBox()
        self.presets.setPlaceholderText("Papers' rings")
        self.presets.setAccessibleName("Papers' rings")
        set_tooltip(self.presets, "The rings (P, R) that this method's paper uses.")
        self.presets.currentIndexChanged.connect(self._choose_ring)
        self.reset = button("Reset to the papers' values", lambda: store.set_setup(store.setup.with_papers_values()))
        self._settings = holding(
            column(
                self.methods,
                *map(holding, self._pages.values()),
                row(Label("Ring", bold=True), None, self.presets),
                column(SettingSlider(store, "points"), SettingSlider(store, "radius"), spacing=4),
                self.reset,
                spacing=10,
            )
        )
        heading = row(Label("Image", bold=True), None, self.open_button)
        content = column(heading, self.samples, self.about, self.overview, self._settings, None, spacing=6, margin=10)
        self.setWidget(holding(content))
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        store.changed.connect(self._follow)
        self._follow()

    def minimumSizeHint(self) -> QSize:
        return QSize(max(290, self.fontMetrics().horizontalAdvance(self.reset.text()) + 64), 200)

    sizeHint = minimumSizeHint

    def _choose_ring(self, index: int) -> None:
        if index >= 0:
            self._store.change(**self._rings[index]._asdict())

    def _follow(self) -> None:
        setup, scene = self._store.setup, self._store.scene
        self._settings.setEnabled(setup.view != "fusion")
        self.methods.setCurrentIndex(list(METHODS).index(setup.method))
        for method, page in self._pages.items():
            page.parentWidget().setVisible(method == setup.method)  # type: ignore[union-attr]
        self.nonlinear.setVisible(setup.view != "edges")
        self._kappa.setVisible(setup.nonlinear or setup.view == "edges")
        if self._rings != (rings := setup.descriptor.rings):
            self._rings = rings
            self.presets.clear()
            self.presets.addItems([str(ring) for ring in rings])
        self.presets.setCurrentIndex(rings.index(setup.ring) if setup.ring in rings else -1)
        if scene and scene.picture is not self._picture:
            self._show_picture(scene.picture)

    def _show_picture(self, picture: Picture) -> None:
        self._picture = picture
        self.samples.mark(picture.name)
        name = self.fontMetrics().elidedText(picture.name, Qt.TextElideMode.ElideMiddle, self.about.width())
        lines = [f"{name}, {picture.shape[1]}×{picture.shape[0]}", *(f"Note: {note}" for note in picture.notes)]
        if picture.is_large:
            lines.append("Drag the box to explore another part.")
        self.about.setText("\n".join(lines))
        self.overview.set_image(picture.overview)
        self.overview.setVisible(picture.is_large)
