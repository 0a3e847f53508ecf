"""The image, the method and their settings."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QSizePolicy, QWidget

from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.rings import Ring
from texview.gui.explore.dial_panel import DialPanel
from texview.gui.explore.sliders import SettingChoice, SettingSlider
from texview.gui.explore.sources import Overview, SampleList
from texview.gui.explore.store import Store
from texview.gui.widgets.layout import button, column, holding, put_in_tab_order, row
from texview.gui.widgets.text import Label, LiveText, set_tooltip
from texview.session.explore.captions import method_title
from texview.session.explore.catalogue import VIEWS
from texview.session.explore.dials import dial_settings, dials_of, methods
from texview.session.explore.equations import equation
from texview.session.explore.picture import Picture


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

        self._kinds: list[type[EvolutionDescriptor]] = []
        self.methods = SettingChoice(store, "method", {}, "Method", "How the image evolves. Plug-ins join this list.")
        self.methods.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.equation = LiveText()
        self.equation.setAccessibleName("Equation")
        self.dials = DialPanel(store, column(spacing=4), self._turn_dial)

        self.presets = QComboBox()
        self.presets.setPlaceholderText("Your own")
        self.presets.setAccessibleName("Ring")
        set_tooltip(self.presets, "The rings (P, R) that this method counts. P and R below give any other.")
        self.presets.currentIndexChanged.connect(self._choose_ring)
        self.reset = button("Reset to the papers' values", lambda: store.set_setup(store.setup.with_papers_values()))
        self._settings = holding(
            column(
                row(Label("Method", bold=True), (self.methods, 1), spacing=14),
                self.equation,
                self.dials,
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

    def follow_plugins(self) -> None:
        self._kinds = methods()
        dials = [dial for kind in self._kinds for dial in dials_of(kind)]
        self.dials.keep_only(dials)
        self.dials.offer(dials)
        put_in_tab_order([self.methods, *self.dials.findChildren(QWidget), self.presets])
        self.methods.set_titles({kind.name: method_title(kind) for kind in self._kinds})

    def _turn_dial(self, **values: float) -> None:
        """A script may move a slider that is out of sight, which brings up its method."""
        kinds = type(self._store.setup.descriptor), *self._kinds
        kind = next(kind for kind in kinds if values.keys() <= dial_settings(kind).keys())
        self._store.change(method=kind.name, **values)

    def _choose_ring(self, index: int) -> None:
        if index >= 0:
            self._store.change(**self._rings[index]._asdict())

    def _follow(self) -> None:
        setup, scene = self._store.setup, self._store.scene
        kind = type(setup.descriptor)
        if kind not in self._kinds:
            self.follow_plugins()
        self._settings.setVisible(VIEWS[setup.view].method is not None)
        self.dials.show_dials(dials_of(kind), always_on=VIEWS[setup.view].always_on)
        self.equation.setText(equation(setup.descriptor, setup.ring, setup.step))
        self.equation.setVisible(bool(self.equation.text()))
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
