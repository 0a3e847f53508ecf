"""The descriptor, classifier and protocol to use."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from texview.classifiers.registry import CLASSIFIERS
from texview.core import limits
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.catex import CATex
from texview.descriptors.diffusion import Diffusion
from texview.descriptors.registry import descriptor_named, descriptors
from texview.descriptors.rings import Ring
from texview.evaluation.options import PROTOCOLS
from texview.features.cache import FeatureCache
from texview.features.color import COLOR_MODES
from texview.gui.classify.parts import OptionalNumber, choice, form
from texview.gui.classify.workspace import Workspace
from texview.gui.jobs import JobRunner
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import Label, set_tooltip

_NUMBERS = (CATex.alpha, CATex.iterations, Diffusion.tau, Diffusion.dt, Diffusion.steps)


class SettingsPanel(QWidget):
    def __init__(self, workspace: Workspace, explorer_descriptor: Callable[[], BaseDescriptor]) -> None:
        super().__init__()
        self._workspace, self._explorer_descriptor = workspace, explorer_descriptor
        self._rings: tuple[Ring, ...] | None = None
        self.descriptor = choice(
            "Descriptor",
            {name: kind.title for name, kind in descriptors().items()},
            self._choose_descriptor,
            "Fusion is the most accurate. CATex and Diffusion are the papers'.",
        )
        self.numbers = {one.name: NumberBox(one.limit, one.default, one.step) for one in _NUMBERS}
        self.kappa = OptionalNumber(
            Diffusion.kappa.limit, 0.1, self._apply, "Perona–Malik's edge stopping. It is far slower.", 0.01
        )
        self.color = choice(
            "Colour", COLOR_MODES, self._apply, "Colour helps unless a class has only one specimen to learn from."
        )
        self.take = button(
            "Take from the explorer", self._take, "Use the method and settings that the Explore tab shows."
        )
        self.classifier = choice(
            "Classifier",
            {name: kind.title for name, kind in CLASSIFIERS.items()},
            self._apply,
            "Each is tuned inside the training set.",
        )
        self.protocol = choice(
            "Protocol", PROTOCOLS, self._apply,
            "Automatic uses the folder's own split if it has one, else 5-fold by specimen. The papers use ten halves.",
        )  # fmt: skip
        self.per_class = OptionalNumber(
            limits.PER_CLASS, 10, self._apply, "Train on only this many images of each class."
        )
        self.seed = NumberBox(limits.SEED, 0)
        set_tooltip(self.seed, "The same seed gives the same splits.")
        self._fields = {**self.numbers, "kappa": self.kappa, "color": self.color}
        titles = {**{one.name: one.title for one in (*_NUMBERS, Diffusion.kappa)}, "color": "Colour"}
        self._form = form(
            ("Descriptor", self.descriptor),
            *((titles[name], field) for name, field in self._fields.items()),
            ("", self.take),
            ("Classifier", self.classifier),
            ("Protocol", self.protocol),
            ("Per class", self.per_class),
            ("Seed", self.seed),
        )
        self.cache_usage = Label(muted=True, wrap=True)
        self.clear_cache = button("Clear", lambda: self._measure_cache(clear=True), "Delete the cached features.")
        self._cache_jobs = JobRunner(self)
        self.setLayout(
            column(Label("Settings", bold=True), self._form, None, row((self.cache_usage, 1), self.clear_cache))
        )
        for box in (*self.numbers.values(), self.seed):
            box.valueChanged.connect(self._apply)
        workspace.jobs.busy_changed.connect(self._follow_jobs)
        self._apply()

    def _choose_descriptor(self, name: str) -> None:
        self._rings = None
        self.classifier.setCurrentIndex(self.classifier.findData(descriptors()[name].classifier))
        self._apply()

    def _take(self) -> None:
        taken = self._explorer_descriptor()
        self.descriptor.setCurrentIndex(self.descriptor.findData(taken.name))
        self._rings = None
        for name, box in self.numbers.items():
            box.setValue(getattr(taken, name, box.number))
        self.kappa.set_number(getattr(taken, "kappa", None))
        self._apply()

    def _apply(self, *_: object) -> None:
        name, classifier = self.descriptor.currentData(), self.classifier.currentData()
        for setting, field in self._fields.items():
            self._form.setRowVisible(field, setting in descriptor_named(name).parameters)
        numbers: dict = {setting: box.number for setting, box in self.numbers.items()}
        self._workspace.set_options(
            descriptor=descriptor_named(name, **numbers, kappa=self.kappa.number, rings=self._rings),
            color=self.color.currentData(),
            # Left at the descriptor's own, it follows the descriptor in sweeps too.
            classifier=None if classifier == descriptors()[name].classifier else classifier,
            protocol=self.protocol.currentData(),
            per_class=self.per_class.number,
            seed=self.seed.number,
        )

    def _follow_jobs(self, busy: bool) -> None:
        if not busy:
            self._measure_cache()

    def _measure_cache(self, clear: bool = False) -> None:
        def work() -> str:
            cache = FeatureCache()
            if clear:
                cache.clear()
            return f"Feature cache:\n{cache.usage()}"

        self._cache_jobs.start(work, self.cache_usage.setText, self.cache_usage.setText)
