"""Noticing that a plug-in was edited since a model was trained, when its author did not raise its version."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from texview.core.errors import InputError, PluginError
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.joined import parts_of
from texview.models.model import Model

# Wide enough for another processor's rounding, which can move a few pixels to another bin.
_TOLERANCE = 0.01


class Trial(NamedTuple):
    """A plug-in's values for a fixed image. `part` is its place in the descriptor, and `source` its code's digest."""

    part: int
    source: str | None
    values: tuple[float, ...]

    def record(self) -> dict[str, Any]:
        return {"part": self.part, "source": self.source, "values": self.values}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(int(record["part"]), record["source"], tuple(map(float, record["values"])))

    def is_passed_by(self, plugin: BaseDescriptor) -> bool:
        return bool(self.source and self.source == plugin.source_digest) or _agree(self.values, _values(plugin))


@dataclass(frozen=True, eq=False)
class TriedModel(Model):
    """A stored model that uses plug-ins. Only its use is refused after an edit, so a project that holds it opens."""

    trials: tuple[Trial, ...] = ()

    def prepare(self) -> None:
        super().prepare()
        for place, part in enumerate(parts_of(self.descriptor)):
            if not all(trial.is_passed_by(part) for trial in self.trials if trial.part == place):
                raise InputError(
                    f"the plug-in “{part.name}” no longer gives the values that this model was trained on: train "
                    "again, or load the plug-in as it was"
                )


def trials_of(model: Model) -> tuple[Trial, ...]:
    """A plug-in that cannot describe the fixed image, or whose values are random, has no trial."""
    if isinstance(model, TriedModel):
        return model.trials
    return tuple(
        Trial(place, part.source_digest, values)
        for place, part in enumerate(parts_of(model.descriptor))
        if part.is_plugin() and (values := _values(part)) and values == _values(part)
    )


def _values(plugin: BaseDescriptor) -> tuple[float, ...]:
    # Unlike a Generator's, this stream is the same in every release of NumPy.
    noise = np.random.RandomState(0).randint(128, size=(2, 128, 128, 3))
    fine, coarse = noise[0], noise[1, :32, :32].repeat(4, axis=0).repeat(4, axis=1)
    try:
        return tuple(plugin.features_of(((fine + coarse) / 255).astype(np.float32)).tolist())
    except PluginError:
        return ()


def _agree(then: tuple[float, ...], now: tuple[float, ...]) -> bool:
    return len(then) == len(now) and np.allclose(now, then, _TOLERANCE, _TOLERANCE * float(np.median(np.abs(then))))
