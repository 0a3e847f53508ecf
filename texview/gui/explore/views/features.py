"""Any descriptor's own images, beside its feature vector."""

from itertools import zip_longest

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QGridLayout

from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.registry import descriptors
from texview.gui.explore.dial_panel import DialPanel
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.sliders import SettingChoice
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import column, holding, row, screen_only
from texview.gui.widgets.plot import Curve, Plot
from texview.gui.widgets.text import Label
from texview.session.explore.dials import dials_of, methods
from texview.session.explore.features import Description, Featured, description
from texview.session.explore.scene import Scene

_MOST_IMAGES, _ACROSS, _MOST_DOTS = 11, 6, 64


class FeaturePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Feature", "Value", whole_x=True)
        self.names: list[str] = []

    def reading_at(self, point: QPointF) -> str:
        at = round(point.x())
        return f"{self.names[at]}: {self.curves[0].y[at]:.4g}" if 0 <= at < len(self.names) else ""


class FeaturesView(View):
    has_timeline = has_state = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self._shown: Description | None = None
        self.choice = SettingChoice(store, "featured", {}, "Descriptor", "Any descriptor, plug-ins too.")
        self.choice.setSizeAdjustPolicy(self.choice.SizeAdjustPolicy.AdjustToContents)
        self._dials = DialPanel(store, row(spacing=14))
        self.original = FrameView("Original", camera, keyed=True)
        self.images = [FrameView("Image", camera, keyed=True) for _ in range(_MOST_IMAGES)]
        self.vector, self.missing = FeaturePlot(), screen_only(Label(wrap=True, muted=True))
        grid = QGridLayout()
        for index, view in enumerate([self.original, *self.images]):
            grid.addWidget(view, *divmod(index, _ACROSS))
            view.setHidden(index > 0)
        controls = screen_only(holding(row(Label("Descriptor"), self.choice, (self._dials, 4), None, spacing=14)))
        self.setLayout(column(controls, (grid, 5), (self.vector, 3), self.missing))
        self.follow_plugins()
        store.changed.connect(self._follow)

    def follow_plugins(self) -> None:
        self._kinds = descriptors()
        self._dials.keep_only(dial for kind in self._kinds.values() for dial in dials_of(kind))
        self.choice.set_titles({"": "The present method"} | {name: kind.title for name, kind in self._kinds.items()})
        self._follow()

    def _follow(self) -> None:
        kind = self._kinds.get(self.store.setup.part(Featured).name)
        # A method's dials are the sidebar's.
        self._dials.show_dials(dials_of(kind) if kind and kind not in methods() else ())

    def stages(self, scene: Scene) -> list[Stage]:
        return [(description, self._show)]

    def caption(self, scene: Scene) -> str:
        return self._shown.descriptor.full_title if self._shown else ""

    def show_notice(self, text: str) -> None:
        super().show_notice(text)
        self._shown, self.vector.names = None, []
        self.vector.set_curves([])
        self.vector.set_title("")
        self.missing.clear()
        for view in self.images:
            view.hide()

    def _show(self, scene: Scene, found: Description) -> None:
        self._shown, descriptor, count = found, found.descriptor, len(found.values)
        self.original.show_region(scene.region, "Original")
        for view, image in zip_longest(self.images, list(found.images.items())[:_MOST_IMAGES]):
            view.setVisible(image is not None)
            if image:
                view.show_shading(image[1], image[0])
        self.vector.names = found.names
        self.vector.set_curves([Curve("", np.arange(count), found.values, width=1, dots=count <= _MOST_DOTS)])
        self.vector.set_title(f"{descriptor.title}: {count:,} features")
        lacking = {
            "images of its own to show here": not found.images,
            "frames to play under the sliders": not isinstance(descriptor, EvolutionDescriptor),
            "evidence map for Classify": not descriptor.has_evidence,
        }
        notes = [f"{descriptor.title} has no {what}." for what, lacks in lacking.items() if lacks]
        if len(found.images) > _MOST_IMAGES:
            notes.append(f"These are the first {_MOST_IMAGES} of its {len(found.images)} images.")
        self.missing.setText(" ".join(notes))
