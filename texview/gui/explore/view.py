"""What every view of the explorer has in common."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from PySide6.QtWidgets import QWidget

from texview.gui.explore.store import Store
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.spotlight import recall_panels
from texview.session.explore.captions import method_caption
from texview.session.explore.scene import Scene

# What a worker computes from a scene, and what the GUI thread then does with the scene and the result.
Stage = tuple[Callable[[Scene], Any], Callable[[Scene, Any], None]]


class View(QWidget):
    """A view draws from the scene that its result belongs to, never from the store, which may have moved on."""

    has_timeline: ClassVar = True
    has_probe: ClassVar = False
    # Whether it shows states, to which the choice of contrast applies.
    has_state: ClassVar = True
    # Whether it is about the explored image, whose name then begins a figure's caption.
    shows_picture: ClassVar = True
    # The stage after which the images are up to date.
    frame_stage: ClassVar = 0

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__()
        self.store, self.camera = store, camera

    def stages(self, scene: Scene) -> Sequence[Stage]:
        """The most urgent comes first."""
        raise NotImplementedError

    def caption(self, scene: Scene) -> str:
        """The method and settings, for under an exported figure."""
        return method_caption(scene.setup, step=self.has_timeline, contrast=self.has_state)

    def follow_plugins(self) -> None:
        """Called when a plug-in has been loaded."""

    def take_focus(self) -> None:
        """Give the keyboard to the first image, where the arrows and the one-letter shortcuts work."""
        images = (view for view in self.findChildren(ImageView) if view.isVisibleTo(self))
        next(images, self).setFocus()

    def show_notice(self, text: str) -> None:
        """Put words in place of the images."""
        recall_panels(self)
        for index, view in enumerate(self.findChildren(ImageView)):
            view.placeholder = "" if index else text
            view.set_image(None)
