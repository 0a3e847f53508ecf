"""One frozen value that changes, with undo and redo. A tab shows the value, and every edit goes through here."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")

_MOST_UNDONE = 200


class History(Generic[Value]):
    """Listeners are called with the value before and the value after, on the thread that made the change.

    `restarts` counts the times that other work has taken this work's place.
    """

    def __init__(self, value: Value) -> None:
        self.value, self.restarts = value, 0
        self._earlier: deque[Value] = deque(maxlen=_MOST_UNDONE)
        self._later: list[Value] = []
        self._listeners: list[Callable[[Value, Value], object]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    def listen(self, listener: Callable[[Value, Value], object]) -> None:
        self._listeners.append(listener)

    def edit(self, value: Value) -> None:
        """A change that can be undone."""
        if value is not self.value:
            self._earlier.append(self.value)
            self._later.clear()
            self._show(value)

    def amend(self, change: Callable[[Value], Value]) -> None:
        """A change that is no edit, such as a result that arrives. It outlasts undo and redo."""
        self._earlier = deque(map(change, self._earlier), _MOST_UNDONE)
        self._later = list(map(change, self._later))
        self._show(change(self.value))

    def restart(self, value: Value) -> None:
        self.restarts += 1
        self._earlier.clear()
        self._later.clear()
        self._show(value)

    def undo(self) -> None:
        if self._earlier:
            self._later.append(self.value)
            self._show(self._earlier.pop())

    def redo(self) -> None:
        if self._later:
            self._earlier.append(self.value)
            self._show(self._later.pop())

    def _show(self, value: Value) -> None:
        before, self.value = self.value, value
        for listener in self._listeners:
            listener(before, value)
