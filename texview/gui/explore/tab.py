"""The Explore tab. It turns each change of the store into a request, and hands results to the current view."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent, QShortcut
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QSplitter, QStackedWidget, QWidget

from texview.core.errors import InputError
from texview.descriptors.catex import CATex
from texview.gui import dialogs
from texview.gui.bridge import on_gui_thread
from texview.gui.collector import skip_loaded_libraries
from texview.gui.explore.exports import ExportMenu
from texview.gui.explore.navigation import GroupTabs, MemberTabs
from texview.gui.explore.sidebar import Sidebar
from texview.gui.explore.sliders import SettingChoice
from texview.gui.explore.store import Store
from texview.gui.explore.timeline import Timeline
from texview.gui.explore.view import View
from texview.gui.explore.views import view_class
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import as_paper, column, holding, put_in_tab_order, row
from texview.gui.widgets.text import Label, set_tooltip
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.explore.shading import CONTRASTS
from texview.session.scheduler import Request, Scheduler

_STARTING = "Starting the engine…\nThe first start compiles it, which takes a few seconds."
_CONTRAST_TIP = (
    "How a state is drawn. It never changes the codes.\nTrue values: 0 is black and 1 is white.\n"
    "Stretched: each step's own spread, round its mean.\nChange: the state less the image."
)
_SLOW_MS = 400
_DRAG_PATIENCE, _DRAG_PLOT_SECONDS = 0.04, 0.1


def _topic(scene: Scene) -> Hashable:
    return scene.picture, scene.picture_b, type(scene.setup.descriptor), scene.setup.view


def _prepared(compute: Any, scene: Scene) -> Any:
    """Also do on the worker what views would otherwise set off on the GUI thread."""
    _ = scene.region.is_stretched
    return compute(scene)


class ExploreTab(QWidget):
    frame_shown = Signal()
    # Whether the views have been behind the controls for long enough to say so.
    lagging = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.store, self.camera = Store(self), Camera(self)
        self.shown_scene: Scene | None = None
        self._request: Request | None = None
        self._picture: Picture | None = None
        self._plots_drawn = 0.0
        self._waiting: list[Callable[[Scene], object]] = []
        self._fault = ""
        self._views: dict[str, View] = {}
        self._scheduler = Scheduler(partial(on_gui_thread, self._deliver), partial(on_gui_thread, self._fail))
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(lambda: self.lagging.emit(True))

        self.sidebar = Sidebar(self.store)
        self.view_tabs, self.member_tabs = GroupTabs(self.store), MemberTabs(self.store)
        self.contrast = SettingChoice(self.store, "contrast", CONTRASTS, "Contrast", _CONTRAST_TIP)
        self._contrast_label = Label("Contrast", muted=True)
        self._contrast_row = holding(row(self._contrast_label, self.contrast, spacing=6))
        self.probe_button = QPushButton("Probe")
        self.probe_button.setCheckable(True)
        # A button's own shortcut acts after a delay, in which the next keys would go astray.
        QShortcut("P", self.probe_button, self.probe_button.toggle)
        set_tooltip(self.probe_button, "Point at a pixel to see why it has its code (P)")
        self.exports = ExportMenu(self, self)
        self._export_button = QPushButton("Export")
        self._export_button.setMenu(self.exports)
        self._stack = QStackedWidget()
        self.timeline = Timeline(self.store, lambda: self.settled)
        bar = row((self.view_tabs, 1), self._contrast_row, self.probe_button, self._export_button, spacing=6)
        main = column(column(bar, self.member_tabs, spacing=0), (self._stack, 1), self.timeline)
        main.setContentsMargins(12, 4, 12, 6)
        self.splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self.splitter.addWidget(self.sidebar)
        self.splitter.addWidget(as_paper(holding(main)))
        self.splitter.setStretchFactor(1, 1)
        self.setLayout(column((self.splitter, 1), spacing=0))

        self.probe_button.toggled.connect(self._toggle_probe)
        self.store.changed.connect(self._follow)
        self.store.opened.connect(lambda: self.camera.follow(self.store.setup.framing))
        self._follow()

    @property
    def view(self) -> View:
        return self._view(self.store.setup.view)

    @property
    def settled(self) -> bool:
        """Whether every stage for the current controls has been shown."""
        return self._request is None

    def present_scene(self) -> Scene | None:
        """With the zoom as it now is."""
        scene, centre = self.store.scene, self.camera.centre
        return scene and scene.changed(zoom=self.camera.zoom, look_x=centre.x(), look_y=centre.y())

    def capture(self) -> Callable[[], Scene] | None:
        """Work for a worker, which gives the present scene with all the images that it shows."""
        scene, folder = self.present_scene(), self.store.folder
        if scene is None or self.view.shows_picture:
            return partial(replace, scene, class_images=None) if scene else None

        def with_classes() -> Scene:
            from texview.session.explore.class_images import with_class_images

            return with_class_images(scene, folder)

        return with_classes

    def when_settled(self, then: Callable[[Scene], object]) -> None:
        """Call `then` with the scene once the view holds all of it."""
        self.timeline.pause()
        self._waiting.append(then)
        if self.settled:
            self._serve_waiting()

    def choose_steps(self) -> None:
        self.store.change(view="filmstrip")
        self.view.findChildren(QLineEdit)[0].setFocus()

    def _serve_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        for then in waiting:
            if self._fault or not self.shown_scene:
                dialogs.show_message(self, f"Nothing was exported. {self._fault}")
            else:
                then(self.shown_scene)

    def follow_plugins(self) -> None:
        """Offer the descriptors that are now loaded, and show what their code now gives."""
        setup = self.store.setup.with_reloaded_plugins()
        self.store.setup = setup
        self.sidebar.follow_plugins()
        for view in self._views.values():
            view.follow_plugins()
        if self.store.scene:
            self.store.set_scene(replace(self.store.scene, setup=setup))

    def stop(self) -> None:
        self.timeline.pause()
        self.sidebar.samples.loader.cancel()
        self._scheduler.submit(None)
        self._waiting.clear()
        self._finish()

    def _view(self, name: str) -> View:
        if name not in self._views:
            self._views[name] = view = view_class(name)(self.store, self.camera)
            view.show_notice("Computing…" if self.shown_scene else _STARTING)
            self._stack.addWidget(view)
            below = *self._stack.findChildren(QWidget), *self.timeline.findChildren(QWidget)
            put_in_tab_order([self._export_button, self.member_tabs, *below])
        return self._views[name]

    def resizeEvent(self, event: QResizeEvent) -> None:
        # In a narrow window the tabs need the room more.
        self._contrast_label.setVisible(self.width() > 64 * self.fontMetrics().height())

    def _toggle_probe(self, on: bool) -> None:
        # The style's own pressed look is too faint in the dark theme.
        lit = QPalette()
        if on:
            lit.setBrush(QPalette.ColorRole.Button, lit.highlight())
            lit.setBrush(QPalette.ColorRole.ButtonText, lit.highlightedText())
        self.probe_button.setPalette(lit)
        if on != (self.store.setup.pointer.probing and self.view.has_probe):
            self.store.change(probe=on, pinned=False, view=self.store.setup.view if self.view.has_probe else "frames")
            if on:
                self.view.take_focus()

    def _follow(self) -> None:
        setup, scene, view = self.store.setup, self.store.scene, self.view
        if scene:
            stages = [partial(_prepared, compute) for compute, _ in view.stages(scene)]
            self._request = Request(_topic(scene), scene, stages, self._patience())
            self._fault = ""
            self._scheduler.submit(self._request)
            if not self._slow.isActive():
                self._slow.start()
            if scene.picture is not self._picture:
                self._picture = scene.picture
                self.camera.follow(setup.framing)
        if view is not self._stack.currentWidget():
            had_focus = self._stack.isAncestorOf(self.window().focusWidget())
            self._stack.setCurrentWidget(view)
            if had_focus:
                view.take_focus()
        probing = setup.pointer.probing and view.has_probe
        self.camera.subject = QPointF(*scene.probed.pixel_fractions) if scene and probing else None
        self.probe_button.setChecked(probing)
        evolves = setup.descriptor.step_parameter is not None
        self.timeline.setVisible(view.has_timeline and evolves)
        self._contrast_row.setVisible(view.has_state and (evolves or setup.contrast != "true"))

    def _patience(self) -> float:
        """The automaton's plots are quick, so during a drag they get a turn several times a second."""
        dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        due = monotonic() - self._plots_drawn > _DRAG_PLOT_SECONDS
        return _DRAG_PATIENCE if dragging and due and isinstance(self.store.setup.descriptor, CATex) else 0

    def _deliver(self, request: Request, stage: int, result: Any) -> None:
        if self._request is None or request.topic != self._request.topic:
            return
        scene, newest = request.subject, request is self._request
        if newest and stage == len(request.stages) - 1:
            self._finish()
        elif stage == 0:
            # The view is keeping up with a drag.
            self._slow.start()
        self.view.stages(scene)[stage][1](scene, result)
        if stage > 0:
            self._plots_drawn = monotonic()
        if stage == self.view.frame_stage:
            self.shown_scene = scene
            skip_loaded_libraries()
            if newest and not self.store.opener.busy:
                self.frame_shown.emit()
        if self.settled:
            self._serve_waiting()

    def _fail(self, request: Request, error: Exception) -> None:
        if request is not self._request:
            return
        self._finish()
        if isinstance(error, InputError):
            self._fault = f"Nothing to show here: {error}."
        else:
            self._fault = "This could not be computed. Change a setting to try again."
            dialogs.show_unexpected(self, error)
        self.view.show_notice(self._fault)
        self._serve_waiting()

    def _finish(self) -> None:
        self._request = None
        self._slow.stop()
        self.lagging.emit(False)
