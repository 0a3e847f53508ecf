"""What a job is doing, for the status bar."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QWidget

from texview.core.tasks import Progress
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import button, row
from texview.gui.widgets.text import Label

# Quicker jobs end before anything could be read.
_SHOW_AFTER_MS = 150
_NEWS_MS = 20_000


class JobStatus(QWidget):
    """The stage, the time left, a bar and Cancel. Hidden while its runner is idle."""

    def __init__(self, runner: JobRunner) -> None:
        super().__init__()
        self.label = Label()
        self.bar = QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(140, 10)
        self.cancel_button = button("Cancel", runner.cancel, "Stop this job (Esc)")
        self.setLayout(row(self.label, self.bar, self.cancel_button))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._delay = QTimer(self, singleShot=True, interval=_SHOW_AFTER_MS)
        self._delay.timeout.connect(self.show)
        runner.progressed.connect(self._show_progress)
        runner.busy_changed.connect(self._show_busy)

    def _show_progress(self, progress: Progress) -> None:
        self.label.setText(str(progress))
        self.bar.setRange(0, 1000 if progress.total else 0)
        self.bar.setValue(1000 * progress.done // max(progress.total, 1))

    def _show_busy(self, busy: bool) -> None:
        if busy:
            self._show_progress(Progress("Working", 0, 0, None))
            self._delay.start()
        else:
            self._delay.stop()
            self.hide()


class StatusBar(QStatusBar):
    """`jobs` has the status of each runner that it watches. `computing` shows while the explorer lags."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs: dict[JobRunner, JobStatus] = {}
        self.computing = Label("Computing…", muted=True)
        self.addPermanentWidget(self.computing)
        self.computing.hide()

    def tell(self, news: str) -> None:
        self.showMessage(news, _NEWS_MS)

    def watch(self, runner: JobRunner) -> None:
        self.jobs[runner] = status = JobStatus(runner)
        # As tall as it ever gets, so that the views do not jump when a job begins.
        self.setMinimumHeight(status.sizeHint().height() + 6)
        self.addPermanentWidget(status)
        status.hide()
