"""Controls made from descriptors' declared parameters."""

import math
from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QBoxLayout, QWidget

from texview.descriptors.parameters import Parameter, Switch
from texview.gui.explore.sliders import SPECS, SettingCheck, SettingSlider, Spec
from texview.gui.explore.store import Store
from texview.gui.widgets.layout import screen_only
from texview.session.explore.dials import Dial

_SWITCHES = {
    "kappa": ("Perona–Malik", "Let steep slopes hold diffusion back. This is slower to compute."),
    "levels": ("Round the greys", "Round the image and every step before they are coded, as an 8-bit file would."),
}
_LEAST_POSITIONS = 200


def _spec(dial: Dial, parameter: Parameter) -> Spec:
    if known := SPECS.get(dial.value.key.removesuffix("_b")):
        return known
    # Where the range has no end, the slider goes as far as a sweep would. The number box takes the rest.
    reach = max(*map(abs, parameter.sweep), abs(parameter.suggested), 1e-9)
    low = parameter.low if abs(parameter.low) < 1e3 * reach else min(-reach, parameter.high - reach)
    high = parameter.high if abs(parameter.high) < 1e3 * reach else max(reach, low + reach)
    per_unit = 10.0 ** math.ceil(math.log10(_LEAST_POSITIONS / ((high - low) or 1)))
    label = parameter.title if parameter.symbol in ("", parameter.title) else f"{parameter.symbol}  {parameter.title}"
    tip = parameter.help[:1].upper() + parameter.help[1:] or parameter.title
    per_unit = min(per_unit, 1) if parameter.whole else per_unit
    return Spec(label, tip, per_unit, parameter.step, parameter.default, span=(low, high), mark_name="the default")


class DialPanel(QWidget):
    """A slider for each number and a check box for each switch. An optional number shows only while it is on."""

    def __init__(self, store: Store, layout: QBoxLayout, change: Callable[..., None] | None = None) -> None:
        super().__init__()
        self._store, self._change, self._box = store, change, layout
        self._controls: dict[Dial, tuple[SettingCheck | None, SettingSlider | None]] = {}
        self.setLayout(layout)
        screen_only(self)

    def offer(self, dials: Iterable[Dial]) -> None:
        """Make the controls that are still missing."""
        for dial in dials:
            if dial not in self._controls:
                self._controls[dial] = check, slider = self._make(dial)
                for control in filter(None, (check, slider)):
                    self._box.addWidget(control, control is slider)
                    control.hide()

    def keep_only(self, dials: Iterable[Dial]) -> None:
        """Drop the controls of plug-ins that have been replaced."""
        for dial in self._controls.keys() - set(dials):
            check, slider = self._controls.pop(dial)
            for control in (one for one in (check, slider) if one):
                self._store.changed.disconnect(control.follow)
                control.setParent(None)
                control.deleteLater()

    def show_dials(self, dials: Iterable[Dial], always_on: str = "") -> None:
        """`always_on` names an optional parameter that the view switches by itself."""
        self.offer(dials := list(dials))
        for dial, (check, slider) in self._controls.items():
            shown, forced = dial in dials, dial.parameter.name == always_on
            if check:
                check.setVisible(shown and not forced)
            if slider:
                slider.setVisible(shown and (forced or not dial.switch or self._store.setup.dials.value(dial.switch)))

    def _make(self, dial: Dial) -> tuple[SettingCheck | None, SettingSlider | None]:
        parameter, check, slider = dial.parameter, None, None
        if dial.switch or isinstance(parameter, Switch):
            words = _SWITCHES.get(dial.value.key.removesuffix("_b"), (parameter.title, parameter.help))
            check = SettingCheck(self._store, (dial.switch or dial.value).key, *words)
        if isinstance(parameter, Parameter):
            spec = _spec(dial, parameter)
            if self._box.direction() == QBoxLayout.Direction.LeftToRight and parameter.symbol:
                # Side by side there is room only for the symbol.
                spec = spec._replace(label=parameter.symbol, tip=f"{spec.label}\n{spec.tip}")
            slider = SettingSlider(self._store, dial.value.key, spec, change=self._change)
        return check, slider
