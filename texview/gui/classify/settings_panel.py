"""The descriptor, classifier and protocol to use. The form is built from the registries and declared parameters."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from texview.classifiers.registry import CLASSIFIERS
from texview.core import limits
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.joined import parts_of
from texview.descriptors.registry import descriptor_named, descriptors
from texview.evaluation.options import PROTOCOLS
from texview.features.augmentation import AUGMENT_MODES
from texview.features.cache import FeatureCache
from texview.features.color import COLOR_MODES, has_color_switch, own_settings
from texview.gui.classify.parameter_fields import Field, field_for
from texview.gui.classify.parts import OptionalNumber, choice, form, offer, select
from texview.gui.classify.workspace import Workspace
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import button, column, holding, row, scrolling
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import Label, set_tooltip

_FIRST_PARAMETER_ROW = 2


class SettingsPanel(QWidget):
    """`fields` has a control for each parameter of the chosen descriptor."""

    def __init__(self, workspace: Workspace, explorer_descriptor: Callable[[], BaseDescriptor]) -> None:
        super().__init__()
        self._workspace, self._showing = workspace, False
        self.fields: dict[str, Field] = {}
        self._kinds: list[type] = []
        self.descriptor = choice(
            "Descriptor", {}, self._choose_descriptor, "How an image is turned into numbers. The first is the default."
        )
        self.second = choice(
            "Joined with",
            {},
            self._choose_descriptor,
            "A second descriptor, whose numbers count as much as the first's.",
        )
        self.color = choice(
            "Colour", COLOR_MODES, partial(self._set, "color"),
            "Colour helps unless a class has only one specimen to learn from.",
        )  # fmt: skip
        self.augment = choice(
            "Augment", AUGMENT_MODES, partial(self._set, "augment"),
            "Also train on blurred, rescaled, noisy, compressed and relit copies, so that new photographs need not "
            "match the first ones. Automatic does so where the descriptor is made for it, as the default is.",
        )  # fmt: skip
        self.take = button(
            "Take from the explorer",
            lambda: workspace.set_options(descriptor=explorer_descriptor(), classifier=None),
            "Use the method, the settings and the ring that the Explore tab shows.",
        )
        self.classifier = choice(
            "Classifier",
            {name: kind.title for name, kind in CLASSIFIERS.items()},
            self._choose_classifier,
            "Each is tuned inside the training set.",
        )
        self.protocol = choice(
            "Protocol", PROTOCOLS, partial(self._set, "protocol"),
            "Automatic uses the folder's own split if it has one, else 5-fold by specimen. The papers use ten halves.",
        )  # fmt: skip
        self.per_class: OptionalNumber = OptionalNumber(
            limits.PER_CLASS, 10, lambda: self._set("per_class", self.per_class.number),
            "Train on only this many images of each class.",
        )  # fmt: skip
        self.seed = NumberBox(limits.SEED, 0)
        set_tooltip(self.seed, "The same seed gives the same splits.")
        self.seed.valueChanged.connect(lambda _: self._set("seed", self.seed.number))
        self._form = form(
            ("Descriptor", self.descriptor),
            ("Joined with", self.second),
            ("Colour", self.color),
            ("", self.take),
            ("Augment", self.augment),
            ("Classifier", self.classifier),
            ("Protocol", self.protocol),
            ("Per class", self.per_class),
            ("Seed", self.seed),
        )
        self.cache_usage = Label(muted=True, wrap=True)
        self.clear_cache = button("Clear", lambda: self._measure_cache(clear=True), "Delete the cached features.")
        self._cache_jobs = JobRunner(self)
        fields = holding(column(self._form, None))
        area = scrolling(fields)
        area.setMinimumWidth(fields.minimumSizeHint().width() + area.verticalScrollBar().sizeHint().width())
        self.setLayout(column(Label("Settings", bold=True), (area, 1), row((self.cache_usage, 1), self.clear_cache)))
        workspace.jobs.busy_changed.connect(self._follow_jobs)
        workspace.plugins_changed.connect(self._show)
        workspace.follow(lambda state: state.options, self._show)

    def _set(self, name: str, value: object) -> None:
        if not self._showing:
            self._workspace.set_options(**{name: value})

    def _set_parameter(self, name: str, value: Any) -> None:
        self._set("descriptor", self._workspace.state.options.descriptor.changed(**{name: value}))

    def _choose_descriptor(self, _: str) -> None:
        names = dict.fromkeys(filter(None, (self.descriptor.currentData(), self.second.currentData())))
        staying = [part for part in parts_of(self._workspace.state.options.descriptor) if part.name in names]
        settings = {name: value for part in staying for name, value in part.settings.items()}
        self._workspace.set_options(descriptor=descriptor_named("+".join(names), **settings), classifier=None)

    def _choose_classifier(self, name: str) -> None:
        # Left at the descriptor's own, it follows the descriptor in sweeps too.
        self._set("classifier", None if name == self._workspace.state.options.descriptor.classifier else name)

    def _show(self) -> None:
        options, titles = self._workspace.state.options, {name: kind.title for name, kind in descriptors().items()}
        first, *others = parts_of(options.descriptor)
        offer(self.descriptor, titles, first.name)
        seconds = {"": "Nothing"} | {name: title for name, title in titles.items() if name != first.name}
        offer(self.second, seconds, others[0].name if others else "")
        self._showing = True
        self._show_parameters(options.descriptor)
        self._form.setRowVisible(self.color, has_color_switch(options.descriptor))
        select(self.augment, options.augment)
        select(self.color, options.color)
        select(self.classifier, options.classifier_name)
        select(self.protocol, options.protocol)
        self.per_class.set_number(options.per_class)
        self.seed.setValue(options.seed)
        self._showing = False

    def _show_parameters(self, descriptor: BaseDescriptor) -> None:
        settings = own_settings(descriptor)
        if (kinds := list(map(type, parts_of(descriptor)))) != self._kinds:
            for field in self.fields.values():
                self._form.removeRow(field.widget)
            self._kinds, self.fields = kinds, {}
            for place, name in enumerate(settings, _FIRST_PARAMETER_ROW):
                parameter = descriptor.parameters[name]
                self.fields[name] = field_for(parameter, partial(self._set_parameter, name))
                self._form.insertRow(place, Label(parameter.title), self.fields[name].widget)
            widgets = (field.widget for field in self.fields.values())
            stops = (stop for w in widgets for stop in ((w.switch, w.box) if isinstance(w, OptionalNumber) else (w,)))
            for before, after in pairwise([self.second, *stops]):
                QWidget.setTabOrder(before, after)
        for name, value in settings.items():
            self.fields[name].show(value)

    def showEvent(self, event: QShowEvent) -> None:
        self._measure_cache()

    def _follow_jobs(self, busy: bool) -> None:
        if not busy and self.isVisible():
            self._measure_cache()

    def _measure_cache(self, clear: bool = False) -> None:
        def work() -> str:
            cache = FeatureCache()
            if clear:
                cache.clear()
            return f"Feature cache:\n{cache.usage()}"

        self._cache_jobs.start(work, self.cache_usage.setText, self.cache_usage.setText)
