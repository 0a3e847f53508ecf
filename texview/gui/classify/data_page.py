"""Step 1: what was understood of the folder, its check, and its images."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from texview.data.folders.questions import Answer, Unlabelled
from texview.evaluation.check import check_listing, understood
from texview.gui.classify.class_browser import ClassBrowser
from texview.gui.classify.copies_view import CopiesView
from texview.gui.classify.parts import MARGIN, named, side_by_side, tabbed, tick
from texview.gui.classify.reading_form import ReadingForm
from texview.gui.classify.region_panel import RegionPanel
from texview.gui.classify.remembered import remembered
from texview.gui.classify.roles_panel import RolesPanel
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import button, column, holding, row, scrolling
from texview.gui.widgets.text import Label, tooltip

IMAGES, COPIES, REGION = range(3)
_OF_COPIES = ("duplicates", "conflicts")
_LISTED_DETAILS = 500
_NO_LABELS = (
    "These images have no classes yet. Give a field the role “Class”, use a label file, "
    "or select images and label them."
)


class DataPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._answering = workspace, False
        self.summary, self.reading = Label(wrap=True), ReadingForm(workspace)
        self.findings = named("Check of the data", QTreeWidget())
        self.findings.setHeaderHidden(True)
        self.findings.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.findings.setMinimumHeight(90)
        self.check = button("Check the images", workspace.check, "Read every image. Evaluating does this too.")
        self.roles, self.images = RolesPanel(), ClassBrowser(workspace)
        self.show_roles = remembered(workspace, "data.roles", tick("Show the roles", True))
        self.copies, self.region = CopiesView(workspace.thumbnails), RegionPanel(workspace, self.images.current_image)
        self.views, panels = tabbed({"Images": self.images, "Copies": self.copies, "Leave out a part": self.region})
        remembered(workspace, "data.view", self.views)
        check_row = row(Label("Check of the data", bold=True), None, self.check)
        heading = Label("What was understood", bold=True)
        about = scrolling(holding(column(heading, self.summary, self.reading, check_row, (self.findings, 1))))
        right = column(row(self.views, None, self.show_roles), self.roles, (panels, 1), spacing=4)
        self.setLayout(column(side_by_side((about, 390), (right, 950)), margin=MARGIN))

        self.roles.answered.connect(self._answer)
        self.show_roles.toggled.connect(self._show_roles)
        self.views.currentChanged.connect(self._show_roles)
        self.copies.image_opened.connect(workspace.explore_requested)
        self.findings.itemClicked.connect(self._look_into)
        workspace.jobs.busy_changed.connect(self._follow_jobs)
        workspace.follow(lambda state: state.data, self._show_data)
        workspace.follow(lambda state: (state.data, state.check), self._show_findings)

    def _look_into(self, item: QTreeWidgetItem) -> None:
        if (item.parent() or item).data(0, Qt.ItemDataRole.UserRole) in _OF_COPIES:
            self.views.setCurrentIndex(COPIES)

    def _answer(self, answer: Answer) -> None:
        self._answering = True
        self._workspace.read_again(roles=answer.roles, labels=answer.labels or self._workspace.state.options.labels)

    def _follow_jobs(self, busy: bool) -> None:
        # A role that was refused or cancelled goes back to what it was.
        if self._answering and not busy:
            self._answering = False
            self._show_roles()

    def _show_roles(self, *_: object) -> None:
        state = self._workspace.state
        if state.folder:
            self.roles.show_folder(state.dataset or state.folder.doubt or state.folder.listing, state.options.roles)
        beside_images = self.views.currentIndex() == IMAGES
        self.roles.setVisible((self.show_roles.isChecked() and beside_images) or not state.dataset)
        self.show_roles.setVisible(state.dataset is not None and beside_images)

    def _show_data(self) -> None:
        state = self._workspace.state
        if dataset := state.dataset:
            self.summary.setText(" ".join(filter(None, [*understood(dataset), *dataset.notes])))
        elif state.folder and isinstance(state.folder.doubt, Unlabelled):
            self.summary.setText(f"{len(state.folder.images):,} images. {_NO_LABELS}")
        else:
            self.summary.setText("This folder can be read in more than one way. Answer the question on the right.")
        self._show_roles()

    def _show_findings(self) -> None:
        def add(parent: QTreeWidget | QTreeWidgetItem, text: str) -> QTreeWidgetItem:
            item = QTreeWidgetItem(parent, [text])
            item.setToolTip(0, tooltip(text))
            return item

        self.findings.clear()
        state = self._workspace.state
        sets = state.check.copy_sets if state.check else ()
        self.copies.show_sets(sets)
        self.views.setTabText(COPIES, f"Copies ({len(sets):,})")
        self.views.setTabVisible(COPIES, bool(sets))
        if not state.dataset:
            return
        findings = state.current_check.findings if state.current_check else check_listing(state.dataset)
        for finding in findings:
            item = add(self.findings, finding.message)
            item.setData(0, Qt.ItemDataRole.UserRole, finding.kind)
            for detail in finding.details[:_LISTED_DETAILS]:
                add(item, detail)
            if len(finding.details) > _LISTED_DETAILS:
                add(item, f"and {len(finding.details) - _LISTED_DETAILS:,} more, which the report lists")
            item.setExpanded(len(findings) == 1 or len(finding.details) <= 8)
        if not state.current_check:
            since = " since the last change" * bool(state.check)
            add(self.findings, f"Not yet checked for damage or copies{since}.").setDisabled(True)
        elif not findings:
            add(self.findings, "Nothing amiss was found.")
