"""A few classes under the sliders: how they differ, and how well that tells them apart."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from texview.gui.explore.class_picker import ClassPicker
from texview.gui.explore.class_plots import AccuracyBySteps, LdaPlane, MeanHistograms, Separation
from texview.gui.explore.sliders import SettingCheck, SettingChoice, SettingSlider, Spec
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import column, holding, row, screen_only
from texview.gui.widgets.text import Label, set_tooltip
from texview.session.explore import classes_stages
from texview.session.explore.classes import SOURCES, ClassChoice
from texview.session.explore.classes_sample import ClassSample, open_classes, picked
from texview.session.explore.classes_scores import Scores
from texview.session.explore.classes_stages import AtStep
from texview.session.explore.scene import Scene

_OPTIMISTIC = "A setting picked here is optimistic, since these same images judge it."
_BROUGHT = "The saved images"
_DIFFERENCES = "Take the classes' common mean from the histograms, which magnifies what sets them apart."
_IMAGES = Spec(
    "Images per class", "The most images to take of each class. More give a steadier curve, and take longer."
)


class ClassesView(View):
    has_state = shows_picture = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self.shown: AtStep | None = None
        self._sample: ClassSample | None = None
        self._all_rings: Scores | None = None
        self._sources: dict[str, str] = {}
        self.source = SettingChoice(
            store, "classes_from", SOURCES, "Classes from", "Open a folder in the Classify tab."
        )
        self.picker, self.note = ClassPicker(store), Label(wrap=True, muted=True)
        self.histograms, self.accuracy = MeanHistograms(), AccuracyBySteps(store)
        self.separation, self.plane = Separation(store), LdaPlane()
        set_tooltip(self.separation, "Click a cell, or use the arrow keys, to go to its step and ring.")
        self.differences = SettingCheck(store, "class_differences", "Differences", _DIFFERENCES)
        grid = QGridLayout()
        for index, plot in enumerate((self.histograms, self.accuracy, self.plane, self.separation)):
            grid.addWidget(plot, *divmod(index, 2))
        images = SettingSlider(store, "class_images", _IMAGES, inline=True)
        images.slider.hide()
        choices = screen_only(holding(column(self.source, images, spacing=2)))
        self.histograms.setLayout(column(None, row(screen_only(self.differences), None), margin=6))
        self.setLayout(column(row((self.picker, 1), choices), (grid, 1), self.note, spacing=6))
        store.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        titles = {self.store.setup.part(ClassChoice).source: SOURCES["demo"]}
        if open_classes(ClassChoice(), self.store.folder):
            titles = SOURCES | ({"folder": _BROUGHT} if self.store.scene and self.store.scene.class_images else {})
        if titles != self._sources:
            self._sources = titles
            self.source.set_titles(titles)

    def stages(self, scene: Scene) -> list[Stage]:
        folder = self.store.folder
        return [
            (partial(classes_stages.first_look, folder), self._show_step),
            (partial(classes_stages.chosen_ring, folder), self._show_step),
            (partial(classes_stages.all_rings, folder), self._show_all_rings),
        ]

    def caption(self, scene: Scene) -> str:
        return f"{', '.join(self._sample.names if self._sample else ())}: {super().caption(scene)}"

    def take_focus(self) -> None:
        self.separation.setFocus()

    def show_notice(self, text: str) -> None:
        super().show_notice(text)
        self.shown = self._sample = None
        for plot in (self.histograms, self.separation, self.plane):
            plot.clear_values()
        self.accuracy.set_curves([])
        self.note.setText(text.replace("\n", " "))
        # The lists stay, so that classes which cannot be scored can be changed.
        choice = self.store.setup.part(ClassChoice)
        offered = open_classes(choice, self.store.folder)
        self.picker.offer(picked(choice.names, offered), offered)

    def _show_step(self, scene: Scene, found: AtStep) -> None:
        if (sample := found.scores.sample) is not self._sample:
            self._sample = sample
            self.picker.show_sample(sample)
            self.separation.clear_values()
            set_tooltip(self.note, "\n".join([str(sample.study.preparation), *sample.plan.notes]))
        if found is not self.shown:
            self.shown = found
            self.plane.show_step(found)
            self.note.setText(f"{_basis(found.scores)}\nSpecimens and copies stay together. {_OPTIMISTIC}")
        self.histograms.show_step(found, scene.setup.part(ClassChoice).differences)
        self._show_all_rings(scene, self._all_rings)

    def _show_all_rings(self, scene: Scene, every: Scores | None) -> None:
        if self.shown is None:
            return
        self._all_rings, own, descriptor = every, self.shown.scores, scene.setup.descriptor
        every = every if every and (every.sample, every.descriptor) == (own.sample, descriptor) else None
        self.accuracy.show_scores(own, every)
        self.accuracy.set_cursor(scene.setup.step)
        self.separation.show_scores(own, every, descriptor.settings["rings"])
        self.separation.mark(self.separation.rings.index(own.rings[0]), scene.setup.step)


def _basis(scores: Scores) -> str:
    sample = scores.sample
    channel = sample.study.preparation.channel
    images = f"{len(sample.planes)} images of {sample.title}" + (f", in {channel}" if channel else "")
    if scores.is_estimate:
        middles = f"the middle {scores.side}×{scores.side} of " if scores.side else ""
        return f"A first estimate, from {middles}{images}; refining…"
    return f"{images}; {sample.plan}."
