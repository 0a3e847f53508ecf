"""Keeps a canvas and a table in step with a marking, one stage at a time on a worker."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from texview.data.images.resize import for_display
from texview.gui.jobs import JobRunner
from texview.gui.segment.map_view import AreasTable, MapView, overlay_image
from texview.gui.widgets.images import indexed_qimage, to_qimage
from texview.reports.map_pictures import MapStyle, palette
from texview.segmentation.mapping import MappedImage
from texview.segmentation.maps import MAX_CLASSES
from texview.session.segment.mapper import Mapper, Page
from texview.session.segment.marking import Marking

_MARK_COLOURS = palette(MAX_CLASSES, 255)


class LiveMap(QObject):
    """A stage that is running finishes, and the newest marking is taken up next. Only another image cancels one.

    `changed` fires when `page`, `mapped` or `fault` does, and `map_shown` when the canvas holds the newest map.
    """

    changed = Signal()
    map_shown = Signal()

    def __init__(self, view: MapView, areas: AreasTable) -> None:
        super().__init__(view)
        self.runner, self.mapper = JobRunner(view), Mapper()
        self._view, self._canvas, self._areas = view, view.canvas, areas
        self._marking = Marking()
        self._done: dict[str, Hashable] = {}
        self.page: Page | None = None
        self.mapped: MappedImage | None = None
        self.fault = ""
        view.style_changed.connect(self._advance)

    @property
    def is_current(self) -> bool:
        return self._done.get("map") is self._marking

    def follow(self, marking: Marking) -> None:
        before, self._marking, self.fault = self._marking, marking, ""
        if (before.image.path, before.model, before.channel) != (marking.image.path, marking.model, marking.channel):
            self.runner.cancel()
            self._clear()
        self._show_waiting()
        self._advance()

    def _clear(self) -> None:
        self.page = self.mapped = self._canvas.marks = None
        self._done.clear()
        self._canvas.set_image(None, "")
        self._canvas.set_overlay(None)
        self._canvas.camera.look()
        self._areas.show_areas([])

    def _advance(self) -> None:
        marking, mapped, style, shown = self._marking, self.mapped, self._view.map_style, self.page
        stages: list[tuple[str, Hashable, Callable[[], Any], Callable[[Any], None]]] = [
            ("page", marking, partial(self._load, marking, shown), self._show_page),
            ("map", marking, partial(self._map, marking, style), self._show_map),
        ]
        if mapped:
            stages.append(("overlay", style, partial(overlay_image, mapped.class_map, style), self._canvas.set_overlay))
            stages.append(("areas", mapped, lambda: mapped.areas, self._areas.show_areas))
        else:
            stages.append(("texture", marking, partial(self.mapper.warm_up, marking), lambda _: None))
        due = [stage for stage in stages if self._done.get(stage[0]) is not stage[1]]
        if due and not self.runner.busy and not self.fault:
            name, key, work, show = due[0]
            self.runner.start(work, partial(self._finish, name, key, show), partial(self._fail, marking))
        self.changed.emit()

    def _finish(self, name: str, key: Hashable, show: Callable[[Any], None], result: Any) -> None:
        self._done[name] = key
        show(result)
        self._advance()

    def _fail(self, marking: Marking, message: str) -> None:
        if marking is self._marking:
            self.fault, self.mapped = message, None
            self._canvas.set_overlay(None)
            self._areas.show_areas([])
        self._advance()

    def _load(self, marking: Marking, shown: Page | None) -> tuple[Page, QImage | None, QImage | None]:
        page = self.mapper.page(marking)
        picture = None if shown and shown.image is page.image else to_qimage(for_display(page.image.pixels))
        return (
            page,
            picture,
            None if marking.model else indexed_qimage(page.marks, _MARK_COLOURS[: len(marking.classes) + 1]),
        )

    def _show_page(self, result: tuple[Page, QImage | None, QImage | None]) -> None:
        self.page, picture, self._canvas.marks = result
        if picture:
            self._canvas.set_image(picture, self.page.source.title)
        self._show_waiting()

    def _show_waiting(self) -> None:
        """Strokes stay on the screen from the moment that they are drawn."""
        newest, drawn = self._marking.image, self.page and self.page.source
        self._canvas.waiting = newest.strokes[len(drawn.strokes) :] if drawn and newest.continues(drawn) else ()
        self._canvas.update()

    def _map(self, marking: Marking, style: MapStyle) -> tuple[MappedImage | None, MapStyle, QImage | None]:
        mapped = self.mapper.mapped(marking)
        return mapped, style, overlay_image(mapped.class_map, style) if mapped else None

    def _show_map(self, result: tuple[MappedImage | None, MapStyle, QImage | None]) -> None:
        self.mapped, self._done["overlay"], picture = result
        self._canvas.set_overlay(picture)
        if not self.mapped:
            self._areas.show_areas([])
        elif self.is_current:
            self.map_shown.emit()
