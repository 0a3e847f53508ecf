"""The explorer's one piece of changing state. Controls write to it, and everything else follows it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from texview.gui import dialogs
from texview.gui.jobs import JobRunner
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

if TYPE_CHECKING:
    from texview.evaluation.options import Options
    from texview.session.classify.folder import Data


class Store(QObject):
    """Until the first picture has loaded there is a setup, but no scene."""

    changed = Signal()
    # A whole scene has been opened, with its own zoom.
    opened = Signal()
    open_failed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._widget = parent
        self.setup = Setup()
        self.scene: Scene | None = None
        self._open_folder: tuple[Data, Options] | None = None
        self.opener = JobRunner(parent)

    def change(self, /, **changes: Any) -> None:
        self.set_setup(self.setup.changed(**changes))

    def set_setup(self, setup: Setup) -> None:
        if setup != self.setup:
            self.setup, self.scene = setup, self.scene and replace(self.scene, setup=setup)
            self.changed.emit()

    def set_scene(self, scene: Scene) -> None:
        self.setup, self.scene = scene.setup, scene
        self.changed.emit()

    def set_folder(self, folder: "tuple[Data, Options] | None") -> None:
        """Classify's open folder with its options. A new one takes over from the classes that a scene brought."""
        if folder != self._open_folder:
            self._open_folder, self.scene = folder, self.scene and replace(self.scene, class_images=None)
            self.changed.emit()

    @property
    def folder(self) -> "tuple[Data, Options] | None":
        """What the Classes view takes its images from."""
        return self.scene.class_images.folder if self.scene and self.scene.class_images else self._open_folder

    def open(self, load: Callable[[], Picture | Scene], then: Callable[[], object] = lambda: None) -> None:
        """Load on a worker. A picture keeps the current settings; a scene brings its own."""

        def loaded(result: Picture | Scene) -> None:
            if isinstance(result, Picture):
                result = Scene.opening(result, self.setup, self.scene.picture_b if self.scene else None)
            self.set_scene(result)
            self.opened.emit()
            then()

        self.load(load, loaded)

    def open_b(self, load: Callable[[], Picture]) -> None:
        def loaded(picture: Picture) -> None:
            if self.scene:
                self.set_scene(replace(self.scene, picture_b=picture))

        self.load(load, loaded)

    def load(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        self.opener.start(work, then, self._refuse)

    def _refuse(self, message: str) -> None:
        dialogs.show_message(self._widget, message)
        self.open_failed.emit()
