"""Sorting a folder that has few labels or none: the user names some images, and texview proposes the rest."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from texview.core.errors import InputError
from texview.core.files import write_csv
from texview.data.folders.dataset import Sample
from texview.data.folders.edits import edited_images
from texview.data.folders.text import counted
from texview.gui import dialogs
from texview.gui.classify.close_up import CloseUp
from texview.gui.classify.naming import COPY_TIP, NameBox, ask_to_copy
from texview.gui.classify.parts import MARGIN, side_by_side
from texview.gui.classify.remembered import remembered
from texview.gui.classify.sort_gallery import Caption, SortGallery
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.tabs import FlatTabBar
from texview.gui.widgets.text import Label
from texview.reports.tables import sorting_table
from texview.session.piles import Pile, class_piles, group_piles
from texview.session.sorting import Answers, excluded_images, sorted_images
from texview.sorting.collection import Collection, collect
from texview.sorting.filing import filings_of
from texview.sorting.proposals import Proposals, propose
from texview.sorting.spot_check import SAMPLE_SIZE, SpotCheck

GROUPS, ASK, CLASSES, SIMILAR, CHECK = range(5)
_VIEWS = ("Groups", "Most useful next", "Classes", "Similar", "Random check")
# A name goes only to images that the user can see; those further down get proposals.
_NAMED_AT_ONCE = 24
_HINTS = (
    "The most typical are selected. Type their name and press Enter; Ctrl+click leaves one out, and Ctrl+A takes all. "
    "Page Down goes to the next group.",
    "Labels for these would teach texview most. Type a name and press Enter, or Enter alone if the proposal is right.",
    "The least certain proposals come first. Type a name and press Enter, or Enter alone if the proposal is right.",
    "The folder, from the most alike to the least. Shift with the arrow keys selects a run to name.",
    "Take them in order. Press Enter if the proposal is right, or type the right name. A skipped one counts as wrong.",
)
_EMPTY = (
    "",
    "Every image has a label, or was skipped.",
    "Name a group or an image first.",
    "Select an image in another view, and press Find similar.",
    f"Name some images first. Then draw {SAMPLE_SIZE} of the proposals at random, to learn how many are right.",
)
_GIVEN = Column("Given", lambda pile: Cell(f"{pile.given:,}", pile.given), 5)
_SIZE = Column("Images", lambda pile: Cell(f"{len(pile.images):,}", len(pile.images)), 6)
_COLUMNS = {
    GROUPS: (Column("Group", lambda p: Cell(p.key, int(p.key)), 5), Column("Label", lambda p: Cell(p.label)), _SIZE),
    CLASSES: (Column("Class", lambda pile: Cell(pile.title)), _GIVEN, _SIZE),
}


class SortPage(QWidget):
    """Answers are label edits and `State.answers`. Proposals are worked out from those, and are never stored."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.proposals: Proposals | None = None
        self._collection: Collection | None = None
        self._wanted: object = None
        self._tried, self._stale = False, True
        self._likeness: Mapping[str, float] = {}
        self.views = remembered(workspace, "sort.view", FlatTabBar(_VIEWS))
        self.piles = Table("Groups and classes")
        self.piles.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.gallery = SortGallery(workspace.thumbnails, self._caption)
        self.close_up = CloseUp()
        self.name = NameBox(self.gallery, "Type a name, then Enter")
        self.hint, self.summary = Label(muted=True, wrap=True), Label(wrap=True)
        self.give = button("Name", self.name.submit, "Give the selected images this label. The files are not touched.")
        self.skip = button("Skip", self._skip, "You cannot tell: do not ask about these again (Delete).")
        self.similar = button("Find similar", self._find_similar, "Rank the folder by this image (Ctrl+F).")
        self.describe = button("Find groups", self._describe, "Describe the images, and group those that are alike.")
        self.draw = button("Draw a random sample", self._draw, "Check proposals, to learn how many are right (Ctrl+R).")
        self.export = button("Export CSV…", self._export, "Every image's label, and whether it is given or proposed.")
        self.copy = button("Copy into folders…", self._copy, COPY_TIP)
        naming = row((self.name, 1), self.give, self.skip, self.similar)
        panes = side_by_side(
            (self.piles, 300), (self.close_up, 500), (column(self.hint, (self.gallery, 1), naming), 1040)
        )
        top = row(self.views, None, self.describe, self.draw, self.export, self.copy)
        self.setLayout(column(top, (panes, 1), self.summary, margin=MARGIN))
        self.name.named.connect(self._name)
        self.piles.picked.connect(self._open_pile)
        self.gallery.selectionModel().selectionChanged.connect(self._enable)
        self.gallery.selectionModel().currentChanged.connect(self._show_current)
        self.gallery.image_opened.connect(workspace.explore_requested)
        self._keys = [
            self._on_key(self, "Ctrl+F", self.similar.click),
            self._on_key(self, "Ctrl+R", self.draw.click),
            self._on_key(self, "Ctrl+PgDown", lambda: self.views.setCurrentIndex(self._view + 1)),
            self._on_key(self, "Ctrl+PgUp", lambda: self.views.setCurrentIndex(max(0, self._view - 1))),
            self._on_key(self.gallery, "Delete", self.skip.click),
            self._on_key(self.gallery, "PgDown", partial(self._turn, 1)),
            self._on_key(self.gallery, "PgUp", partial(self._turn, -1)),
        ]
        workspace.jobs.busy_changed.connect(self._enable)
        workspace.follow(lambda state: (state.data, state.options, state.answers), self._refresh)
        workspace.follow(lambda state: tuple(map(state.view.get, ("sort.view", "sort.like"))), self._show_view)

    @staticmethod
    def _on_key(widget: QWidget, key: str, act: Callable[[], object]) -> QShortcut:
        return QShortcut(QKeySequence(key), widget, act, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)

    @property
    def _answers(self) -> Answers:
        return self._workspace.state.answers

    @property
    def _view(self) -> int:
        return self.views.currentIndex()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._refresh()
        self.gallery.setFocus()

    def _refresh(self) -> None:
        state = self._workspace.state
        wanted = state.data and (state.folder, state.data.masks, state.options.request)
        if wanted != self._wanted:
            self._wanted, self._collection, self._tried = wanted, None, False
        self._stale, self.proposals = not self.isVisible(), None
        if state.data and self._collection and not self._stale:
            labels = {image.name: image.label for image in edited_images(state.data.folder.listing.images, state.edits)}
            self.proposals = propose(self._collection, labels, excluded_images(state.data) | self._answers.skipped)
            self.name.offer(self.proposals.classes)
        elif state.folder and state.folder.images and not (self._stale or self._tried or self._workspace.jobs.busy):
            self._describe()
        self._show_view()

    def _describe(self) -> None:
        def done(collection: Collection) -> None:
            if self._wanted is wanted:
                self._collection = collection
                self._refresh()

        state, wanted, self._tried = self._workspace.state, self._wanted, True
        if data := state.data:
            self._workspace.jobs.start(lambda: collect(sorted_images(data), state.options.request), done)

    def _show_view(self) -> None:
        proposals, view, state = self.proposals, self._view, self._workspace.state
        self.piles.setVisible(view in _COLUMNS and proposals is not None)
        self.hint.setText(_HINTS[view] if proposals else "")
        for key in self._keys[-2:]:
            key.setEnabled(view in _COLUMNS)
        if not proposals:
            self.summary.clear()
            self._show_images([], 0)
            return
        collection, like = proposals.collection, state.view.get("sort.like")
        unread = collection.skipped[:1]
        lost = "".join(f" {len(collection.skipped):,} cannot be read, such as {e.path} ({e.reason})." for e in unread)
        self.summary.setText(f"{proposals}{lost} {self._answers.check if proposals.classes else ''}")
        self._likeness = collection.most_like(str(like)) if view == SIMILAR and like in collection.numbers else {}
        if view in _COLUMNS:
            piles, wanted = (group_piles if view == GROUPS else class_piles)(proposals), state.view.get(f"sort.{view}")
            with QSignalBlocker(self.piles):
                self.piles.show_rows(_COLUMNS[view], piles)
                place = next((place for place, pile in enumerate(self.piles.rows) if pile.key == wanted), 0)
                self.piles.selectRow(place)
            self._show_pile(self.piles.rows[place] if piles else None)
        elif view == ASK:
            self._show_images(proposals.ask.tolist(), 1)
        else:
            names = self._answers.check.waiting if view == CHECK else self._likeness
            self._show_images([collection.numbers[name] for name in names if name in collection.numbers], 1)

    def _open_pile(self, pile: Pile) -> None:
        self._workspace.set_view(f"sort.{self._view}", pile.key)
        self._show_pile(pile)

    def _show_pile(self, pile: Pile | None) -> None:
        whole = pile and self._view == GROUPS and 2 * pile.given < min(_NAMED_AT_ONCE, len(pile.images))
        self._show_images(pile.images.tolist() if pile else [], _NAMED_AT_ONCE if whole else 1)

    def _show_images(self, images: Sequence[int], selected: int) -> None:
        """Select the first few that have no label. In a list that was there already, go on from the current one."""
        if not (proposals := self.proposals):
            self.gallery.show_samples([])
        else:
            samples = [proposals.collection.images[image] for image in images]
            start = max(0, self.gallery.currentIndex().row()) if samples == self.gallery.samples else 0
            free = set(images if self._view == CHECK else proposals.open.tolist())
            places = range(start, len(images)) if selected == 1 else range(min(selected, len(images)))
            self.gallery.show_samples(samples)
            self.gallery.select([place for place in places if images[place] in free][:selected])
        self._show_current()
        self._enable()

    def _show_current(self, *_: object) -> None:
        """Where images are named one at a time, the current one is also shown large."""
        sample = None if self._view in _COLUMNS else self.gallery.current
        self.close_up.setVisible(sample is not None)
        self.close_up.show_sample(sample)

    def _turn(self, step: int) -> None:
        self.piles.selectRow(min(max(0, self.piles.currentIndex().row() + step), len(self.piles.rows) - 1))

    def _caption(self, sample: Sample) -> Caption:
        if not (proposals := self.proposals):
            return Caption()
        if self._view == CHECK:
            return Caption(proposed=self._answers.check.drawn.get(sample.name, ""), remark="proposed")
        image = proposals.collection.numbers[sample.name]
        given, proposed = proposals.given_label(image), proposals.proposed_label(image)
        remark = f"proposed, {proposals.confidence[image]:.2f}" if proposed else sample.name.rpartition("/")[2]
        if sample.name in self._likeness:
            remark = f"likeness {self._likeness[sample.name]:.2f}"
        return Caption(given, proposed, "skipped" if sample.name in self._answers.skipped else remark)

    def _enable(self, *_: object) -> None:
        free, proposals, count = not self._workspace.jobs.busy, self.proposals, len(self.gallery.selectedIndexes())
        folder, check = self._workspace.state.folder, self._answers.check
        self.describe.setVisible(free and not proposals and bool(folder and folder.images))
        for control in (self.name, self.give, self.skip):
            control.setEnabled(count > 0)
        self.give.setText(f"Name {counted(count, 'image', 'images')}")
        self.similar.setEnabled(self.gallery.current is not None)
        self.draw.setEnabled(bool(proposals and proposals.classes and len(proposals.open)))
        self.export.setEnabled(free and proposals is not None)
        self.copy.setEnabled(free and bool(proposals and proposals.classes))
        if proposals:
            self.gallery.placeholder = str(check) if self._view == CHECK and check.drawn else _EMPTY[self._view]
        elif folder and not folder.images:
            self.gallery.placeholder = "First answer the question on the Data page."
        else:
            self.gallery.placeholder = (
                "Press Find groups." if free else "The groups come once the images are described…"
            )
        self.gallery.viewport().update()

    def _name(self, label: str) -> None:
        """With no label typed, accept the proposal. That is for one image at a time, so that each is looked at."""
        chosen = [self.gallery.samples[index.row()] for index in self.gallery.selectedIndexes()]
        label = label or (self._caption(chosen[0]).proposed if len(chosen) == 1 else "")
        if chosen and label:
            self._answer([sample.name for sample in chosen], label)
        elif chosen:
            self._workspace.noticed.emit("Type a name first. Enter alone accepts the proposal for one image.")

    def _skip(self) -> None:
        self._answer(self.gallery.selected_names, "")

    def _answer(self, names: Sequence[str], label: str) -> None:
        """One step for Undo. An empty label skips the images."""
        state, answers = self._workspace.state, self._answers
        assert state.data
        check = answers.check.answered((name, label) for name in names if self._view == CHECK)
        skipped = answers.skipped.difference(names) if label else answers.skipped.union(names)
        saved = state.label_file.edits if state.label_file else None
        try:
            data = state.data.edited(state.edits.relabel(names, label), saved) if label else state.data
        except InputError as error:
            dialogs.show_message(self, str(error))
            return
        self._workspace.edit(data=data, answers=replace(answers, skipped=skipped, check=check))
        if self._view == GROUPS and len(names) > 1:
            self._turn(1)

    def _find_similar(self) -> None:
        if sample := self.gallery.current:
            self._workspace.set_view("sort.like", sample.name)
            self.views.setCurrentIndex(SIMILAR)
            self.gallery.setFocus()

    def _draw(self) -> None:
        if self.proposals:
            check = SpotCheck.of(self.proposals, secrets.randbits(32))
            self._workspace.edit(answers=replace(self._answers, check=check))
            self.views.setCurrentIndex(CHECK)
            self.gallery.setFocus()

    def _export(self) -> None:
        def write(path: str) -> None:
            assert data and proposals
            write_csv(path, sorting_table(sorted_images(data), proposals, check, likeness), bom=True)

        data, proposals, check, likeness = (
            self._workspace.state.data,
            self.proposals,
            self._answers.check,
            self._likeness,
        )
        self._workspace.save_as("Export the sorting", "sorted.csv", {"CSV table": ".csv"}, write)

    def _copy(self) -> None:
        if self.proposals:
            ask_to_copy(self, self._workspace, filings_of(self.proposals))
