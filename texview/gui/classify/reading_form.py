"""How the folder is read: its specimens and labels, and its images' channel and size."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QWidget

from texview.core import limits
from texview.data.images.pixel_size import PixelSize
from texview.features.survey import OWN_PIXEL_SIZE, Survey, survey
from texview.gui import dialogs
from texview.gui.classify.parameter_fields import TypedValue
from texview.gui.classify.parts import OptionalNumber, choice, form, named, offer, select
from texview.gui.classify.workspace import Workspace
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import button, row
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import Label, set_tooltip

LABEL_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_GROUP_MODES = {"found": "As found in the folder", "none": "None known", "pattern": "From a pattern"}


def _pixel_size(text: str) -> str | None:
    if text and text != OWN_PIXEL_SIZE:
        PixelSize.parse(text)
    return text or None


class ReadingForm(QWidget):
    """The rows for channel and pixel size appear only where the files have them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._jobs = workspace, JobRunner(self)
        self._survey: Survey | None = None
        self._surveyed: tuple = ()
        self.group_mode = choice(
            "Specimens", _GROUP_MODES, self._choose_groups,
            "Images of one specimen, such as one leaf, are kept on one side of every split.",
        )  # fmt: skip
        self.pattern = named("Specimen pattern", QLineEdit(placeholderText=r"such as leaf\d+, then Enter"))
        set_tooltip(self.pattern, "A regular expression. What it finds in an image's path names the specimen.")
        self.pattern.returnPressed.connect(lambda: workspace.read_again(groups=self.pattern.text() or None))
        self.label_file = button("Use a label file…", self._choose_labels, "A table that names each image's class.")
        self.channel = choice(
            "Channel", {}, lambda number: workspace.set_options(channel=number or None),
            "The one channel or band that is described. A model stores it.",
        )  # fmt: skip
        self.pixel_size = TypedValue(
            _pixel_size, lambda text: text or "", lambda text: workspace.set_options(pixel_size=text)
        )
        named("Pixel size", self.pixel_size)
        set_tooltip(self.pixel_size, "Every image is brought to one pixel size. Type another, such as 0.5um, or off.")
        self.scale, self.size_note = NumberBox(limits.SCALE, 1, 0.05), Label(muted=True)
        set_tooltip(
            self.scale, "One factor for every image, so that textures keep their relative size. A model stores it."
        )
        self.scale.valueChanged.connect(lambda _: workspace.set_options(scale=self.scale.number))
        self.tile: OptionalNumber = OptionalNumber(
            limits.TILE, 256, lambda: workspace.set_options(tile=self.tile.number),
            "Cut each image into tiles of about this side, in pixels. An image's tiles are never split up.", 32,
        )  # fmt: skip
        self._form = form(
            ("Specimens", self.group_mode),
            ("Pattern", self.pattern),
            ("Labels", self.label_file),
            ("Channel", self.channel),
            ("Pixel size", self.pixel_size),
            ("Scale", row(self.scale, (self.size_note, 1))),
            ("Tiles", self.tile),
        )
        self.setLayout(self._form)
        self.actions_needing_rest = (self.label_file, self.group_mode, self.pattern)
        workspace.follow(lambda state: (state.folder, state.options), self._show_options)

    def _choose_groups(self, mode: str) -> None:
        self._form.setRowVisible(self.pattern, mode == "pattern")
        if mode != "pattern":
            self._workspace.read_again(groups=None if mode == "found" else "none")

    def _choose_labels(self) -> None:
        def use(path: str) -> None:
            self._workspace.read_again(labels=path, roles=())

        dialogs.ask_open_path(self, "Use a label file", {"Label files": LABEL_SUFFIXES}, use)

    def _show_options(self) -> None:
        folder, options = self._workspace.state.folder, self._workspace.state.options
        mode = "found" if options.groups is None else "none" if options.groups == "none" else "pattern"
        select(self.group_mode, mode)
        self._form.setRowVisible(self.pattern, mode == "pattern")
        self.pattern.setText(options.groups if options.groups and mode == "pattern" else "")
        self.pixel_size.show_value(options.pixel_size)
        self.tile.set_number(options.tile)
        if folder and self._surveyed != (subject := (folder, options.request.reading)):
            self._surveyed, paths = subject, [image.path for image in folder.images.values()]
            self._jobs.start(
                lambda: survey(paths, **options.request.reading), self._show_survey, self.size_note.setText
            )
        self._show_survey(self._survey)

    def _show_survey(self, found: Survey | None) -> None:
        self._survey, options = found, self._workspace.state.options
        channels = {str(channel.number): str(channel) for channel in found.channels} if found else {}
        offer(self.channel, {"": "Decide in training"} | channels, str(options.channel or ""))
        self._form.setRowVisible(self.channel, bool(channels or options.channel))
        size = found.preparation.pixel_size if found else None
        self.pixel_size.setPlaceholderText(f"{size}, from the files" if size else "")
        self._form.setRowVisible(self.pixel_size, bool(size or options.pixel_size))
        with QSignalBlocker(self.scale):
            self.scale.setValue(options.scale or (found.preparation.scale if found else 1))
        if found:
            height, width = (round(side * self.scale.number) for side in found.median_size)
            self.size_note.setText(f"median image {width:,}×{height:,}" if min(found.median_size) > 1 else "")
