"""One image, large enough to name its texture by."""

from texview.data.folders.dataset import Sample
from texview.gui.classify.thumbnails import decoded
from texview.gui.jobs import JobRunner
from texview.gui.widgets.image_view import ImageView

# More than the view has room for, so that zooming in shows more.
_SIDE = 1536


class CloseUp(ImageView):
    def __init__(self) -> None:
        super().__init__()
        self._jobs = JobRunner(self)
        self._sample: Sample | None = None
        self.setAccessibleName("The current image")
        self.setToolTip("Scroll to zoom.")

    def show_sample(self, sample: Sample | None) -> None:
        if sample == self._sample:
            return
        self._sample = sample
        self._jobs.cancel()
        # The last image would be taken for this one.
        self._show_nothing("")
        if sample:
            self._jobs.start(
                lambda: decoded(sample.path, _SIDE),
                lambda image: self.set_image(image, sample.name.rpartition("/")[2]),
                self._show_nothing,
            )

    def _show_nothing(self, message: str) -> None:
        self.placeholder, self.caption = message, ""
        self.set_image(None)
