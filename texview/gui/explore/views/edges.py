"""Three kinds of diffusion, on the image and on an ideal edge."""

from functools import partial

import numpy as np

from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import StepPlot
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import column, row
from texview.gui.widgets.plot import Curve, Plot
from texview.session.explore import edges, evolve
from texview.session.explore.captions import method_caption
from texview.session.explore.scene import Scene


class EdgesView(View):
    frame_stage = 2

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self.states = [FrameView(name, camera, keyed=True) for name in edges.NAMES]
        self._nonlinear_for: object = None
        self.jump = StepPlot(store, "Jump", "An ideal edge's jump")
        self.jump.plotItem.setYRange(0, 1)
        self.shape = Plot("Pixels from the edge", "State", whole_x=True)
        self.shape.plotItem.setRange(xRange=(-edges.REACH, edges.REACH), yRange=(0, 1))
        self.setLayout(column((row(*self.states), 4), (row((self.jump, 1), (self.shape, 1)), 3)))

    def stages(self, scene: Scene) -> list[Stage]:
        # Perona–Malik is slow, so the rest does not wait for it.
        linear, nonlinear = (partial(edges.frames_of, names) for names in (edges.NAMES[:2], edges.NAMES[2:]))
        return [(linear, self._show_frames), (edges.edge_profiles, self._show_edge), (nonlinear, self._show_frames)]

    def caption(self, scene: Scene) -> str:
        return method_caption(edges.variants(scene)[edges.NAMES[-1]].setup, ring=False)

    def _show_frames(self, scene: Scene, frames: dict[str, evolve.Shown]) -> None:
        if edges.NAMES[-1] not in frames and self._nonlinear_for != (scene.region, scene.setup):
            self.states[-1].outdated = True
            self.states[-1].update()
        else:
            self._nonlinear_for = scene.region, scene.setup
        for name, shown in frames.items():
            about = edges.variants(scene)[name].setup.descriptor.state_settings
            self.states[edges.NAMES.index(name)].show_state(shown, f"{name}: {about}")
        self.jump.set_cursor(scene.setup.step)

    def _show_edge(self, scene: Scene, profiles: dict[str, np.ndarray]) -> None:
        setup, named = scene.setup, list(zip(profiles.items(), theme.SERIES, strict=False))
        steps, across = np.arange(setup.last_step + 1), np.arange(-edges.REACH, edges.REACH) + 0.5
        self.jump.set_curves([Curve(name, steps, edges.jumps(states), color) for (name, states), color in named])
        left = {name: f"{name} {edges.jumps(states)[setup.step]:.0%}" for name, states in profiles.items()}
        self.shape.set_curves([Curve(left[name], across, states[setup.step], color) for (name, states), color in named])
        self.shape.set_title(f"The edge at step {setup.step}, with its jump:")
