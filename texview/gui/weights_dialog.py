"""Getting the network's weights: the window downloads nothing until the user says so here."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QWidget

from texview.core.tasks import Progress
from texview.descriptors.dinov2 import weights
from texview.gui import dialogs, preferences
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import button, column
from texview.gui.widgets.text import Label

_FOLDER_KEY = "weights-folder"
_WIDTH = 480


def ask_before_downloading() -> None:
    """From now on, work that lacks the weights raises a WeightsError, which a JobRunner answers with the dialog."""
    weights.may_download = lambda: False
    if not weights.named_folder():
        weights.use_folder(preferences.recall(_FOLDER_KEY, "") or None)


def offer_weights(
    parent: QWidget | None, error: weights.WeightsError, then: Callable[[], object], otherwise: Callable[[], object]
) -> None:
    """Show the dialog. `then` is called once the weights are here, and `otherwise` on a cancel."""
    never_fetched = isinstance(error, weights.MissingWeightsError) and not weights.named_folder()
    dialog = WeightsDialog(parent, "" if never_fetched else str(error))
    dialog.accepted.connect(then)
    dialog.rejected.connect(otherwise)
    # The connection also keeps a dialog with no parent alive.
    dialog.finished.connect(lambda: dialog.deleteLater())
    dialog.open()


class WeightsDialog(QDialog):
    """Says how large the download is, and offers it or a folder. It is accepted once the weights pass their check."""

    def __init__(self, parent: QWidget | None, problem: str = "") -> None:
        super().__init__(parent.window() if parent else None)
        self.setWindowTitle("Get the network")
        self._runner = JobRunner(self)
        self.offer = Label(
            f"The network needs its weights, {weights.PUBLISHED}. They are downloaded once from Hugging Face, "
            "and then it works offline. Your images never leave this computer.",
            wrap=True,
        )
        elsewhere = Label(
            f"Already have them? Choose the folder that holds {weights.FILE_NAME}.", wrap=True, muted=True
        )
        self.status = Label(wrap=True, bold=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.hide()
        self.download_button = button("&Download", self._download)
        self.folder_button = button("Choose a &folder…", self._ask_folder)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.cancel_button = buttons.button(QDialogButtonBox.StandardButton.Cancel)
        for action in (self.download_button, self.folder_button):
            buttons.addButton(action, QDialogButtonBox.ButtonRole.ActionRole)
        self.setLayout(column(self.offer, elsewhere, self.status, self.bar, None, buttons, spacing=12, margin=16))
        self.download_button.setDefault(True)
        self.download_button.setFocus()
        self.setMinimumWidth(_WIDTH)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._runner.cancel)
        self._runner.busy_changed.connect(self._show_busy)
        self._runner.progressed.connect(self._show_progress)
        self._say(problem)

    def _download(self) -> None:
        self._start(weights.download, None)

    def _ask_folder(self) -> None:
        title = f"Choose the folder that holds {weights.FILE_NAME}"
        dialogs.ask_folder(self, title, lambda folder: self._start(partial(weights.in_folder, folder), folder))

    def _start(self, get: Callable[[], object], folder: str | None) -> None:
        def attempt() -> str:
            # Left to the runner, this error would open a second dialog.
            try:
                get()
            except weights.WeightsError as error:
                return str(error)
            return ""

        def finish(problem: str) -> None:
            if problem:
                self._say(problem)
                return
            weights.use_folder(folder)
            preferences.remember(_FOLDER_KEY, folder or "")
            self.accept()

        self._runner.start(attempt, finish)

    def _show_busy(self, busy: bool) -> None:
        self.bar.setVisible(busy)
        self.download_button.setEnabled(not busy)
        self.folder_button.setEnabled(not busy)
        if busy:
            self._show_progress(Progress("Working", 0, 0, None))
        else:
            self.download_button.setFocus()

    def _show_progress(self, progress: Progress) -> None:
        self.bar.setRange(0, progress.total)
        self.bar.setValue(progress.done)
        self._say(str(progress))

    def _say(self, text: str) -> None:
        self.status.setText(f"The{text[3:]}" if text.startswith("the ") else text)
        self.status.setVisible(bool(text))
        self.resize(self.width() if self.isVisible() else _WIDTH, self.heightForWidth(_WIDTH))
