"""The first screen: three images and their histograms."""

import numpy as np

from texview.gui.explore.diagrams import PatternCard
from texview.gui.explore.frame_views import FrameView, highlight_image
from texview.gui.explore.histograms import AllSteps, CodeBars
from texview.gui.explore.probe import ProbePanel
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import column, row
from texview.session.explore import evolve
from texview.session.explore.scene import Scene


class FramesView(View):
    has_probe = True

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        images = [FrameView(caption, camera, keyed=True) for caption in ("Original", "State", "LBP codes")]
        self.original, self.state, self.codes = images
        self.histogram, self.pattern, self.all_steps = CodeBars(), PatternCard(), AllSteps(store)
        self.probe = ProbePanel(store)
        self.probe.attach(images)
        self.pattern.hide()
        self.histogram.picked.connect(lambda code: store.change(code=code))
        plots = row((self.histogram, 1), self.pattern, (self.all_steps, 1))
        self.setLayout(row((column((row(*images), 5), (plots, 3)), 1), self.probe, spacing=12))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(evolve.current, self._show_frame), (evolve.histograms, self._show_all), *self.probe.stages(scene)]

    def _show_frame(self, scene: Scene, shown: evolve.Shown) -> None:
        setup, frame = scene.setup, shown.frame
        self.original.show_region(shown.region, "Original")
        self.state.show_state(shown, f"State at step {frame.step}")
        self.codes.show_codes(frame, f"LBP codes, ring {frame.ring}")
        self.original.set_overlay(highlight_image(frame, setup.code, lit=True))
        self.codes.set_overlay(highlight_image(frame, setup.code, lit=False))
        self.histogram.show_histogram(frame.histogram, setup.code)
        evolves = setup.descriptor.step_parameter is not None
        self.histogram.set_title(f"Histogram at step {frame.step}" if evolves else "Histogram")
        for panel in (self.state, self.all_steps):
            panel.setVisible(evolves)
        self.pattern.show_code(setup.code, frame.histogram)
        self.all_steps.set_cursor(frame.step)
        self.probe.show_frame(scene, shown)

    def _show_all(self, scene: Scene, histograms: np.ndarray) -> None:
        self.all_steps.show_histograms(histograms)
