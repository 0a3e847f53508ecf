"""Choosing a view: a tab for each group, and under them a tab for each view of a group that has several."""

from PySide6.QtCore import QSignalBlocker

from texview.gui.explore.store import Store
from texview.gui.widgets.tabs import FlatTabBar
from texview.gui.widgets.text import tooltip
from texview.session.explore.catalogue import GROUPS, VIEWS


def _members(group: str) -> list[str]:
    return [name for name, entry in VIEWS.items() if entry.group == group]


class GroupTabs(FlatTabBar):
    """A group opens on the view that it last showed."""

    def __init__(self, store: Store) -> None:
        self.groups = [group for group in GROUPS if _members(group)]
        super().__init__(self.groups)
        self._store, self._last = store, {group: _members(group)[0] for group in self.groups}
        self.setAccessibleName("Group of views")
        for index, group in enumerate(self.groups):
            lines = (f"{VIEWS[name].title}: {VIEWS[name].tip}" for name in _members(group))
            self.setTabToolTip(index, tooltip("\n".join(lines)))
        self.currentChanged.connect(lambda index: store.change(view=self._last[self.groups[index]]))
        store.changed.connect(self._follow)

    def _follow(self) -> None:
        view = self._store.setup.view
        self._last[VIEWS[view].group] = view
        self.setCurrentIndex(self.groups.index(VIEWS[view].group))


class MemberTabs(FlatTabBar):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.names: list[str] = []
        self.setAccessibleName("View")
        self.currentChanged.connect(lambda index: store.change(view=self.names[index]))
        store.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        view = self._store.setup.view
        with QSignalBlocker(self):
            if view not in self.names:
                self.names = _members(VIEWS[view].group)
                for _ in range(self.count()):
                    self.removeTab(0)
                for name in self.names:
                    self.setTabToolTip(self.addTab(VIEWS[name].title), tooltip(VIEWS[name].tip))
                self.setVisible(len(self.names) > 1)
            self.setCurrentIndex(self.names.index(view))
