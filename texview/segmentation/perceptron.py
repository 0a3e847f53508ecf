"""A perceptron with one hidden layer. It names pixels many times faster than a forest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from texview.core.tasks import checkpoint

UNITS = 24
_STEPS = 150
_BATCH = 256
_RATE = 0.02
_DECAY = 1.5


@dataclass(frozen=True, eq=False)
class Perceptron:
    """Scores are max(0, rows · inner + inner_bias) · outer + outer_bias."""

    inner: np.ndarray
    inner_bias: np.ndarray
    outer: np.ndarray
    outer_bias: np.ndarray

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(np.maximum(rows @ self.inner + self.inner_bias, 0) @ self.outer + self.outer_bias)

    def overruled(self, other: Self, classes: np.ndarray) -> Self:
        """One perceptron with the units of both, in which `other` scores the classes that are True."""
        return type(self)(
            np.hstack([self.inner, other.inner]),
            np.append(self.inner_bias, other.inner_bias),
            np.vstack([self.outer * ~classes, other.outer * classes]),
            np.where(classes, other.outer_bias, self.outer_bias),
        )

    @classmethod
    def linear(cls, width: int, columns: list[int], weights: np.ndarray, bias: np.ndarray) -> Self:
        """Scores that are linear in a few columns, whose values are above -1, so that no unit is ever cut off."""
        inner = np.eye(width, dtype=np.float32)[:, columns]
        offsets = np.ones(len(columns), np.float32)
        return cls(inner, offsets, weights.astype(np.float32), (bias - offsets @ weights).astype(np.float32))

    @classmethod
    def fit(
        cls, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, spread: np.ndarray, noise: np.ndarray
    ) -> Self:
        """Minimise the cross-entropy with AdamW, always from the same seed.

        Rows are drawn by their `weights`. `spread` is each column's unit. Every draw gets fresh Gaussian `noise`, in
        those units, which makes up for the likeness of the pixels under one stroke.
        """
        random, width, classes = np.random.default_rng(0), rows.shape[1], labels.max() + 1
        # A column that never varies, as colour in a grey image, must not count when it does in another.
        varies = np.ptp(rows, axis=0) > 0
        centre, factors = rows.mean(axis=0), (varies / spread).astype(np.float32)
        rows, targets = (rows - centre) * factors, np.eye(classes, dtype=np.float32)[labels]
        draws = random.choice(len(rows), 8 * 1024, p=weights / weights.sum())
        jitter = random.standard_normal((4 * _BATCH, width), np.float32) * (noise * varies).astype(np.float32)
        values = np.zeros((width + 1) * UNITS + (UNITS + 1) * classes, np.float32)
        slopes, mean, square = np.zeros((3, len(values)), np.float32)
        model, slope = cls._over(values, width), cls._over(slopes, width)
        model.inner[:] = random.normal(0, 0.3 / width**0.5, model.inner.shape)
        # Each unit's bend starts at an example, however far the classes lie from their common mean.
        model.inner_bias[:] = -np.sum(rows[draws[:UNITS]] * model.inner.T, axis=1)
        model.outer[:] = random.normal(0, 1 / UNITS**0.5, model.outer.shape)
        for step, start in enumerate(random.integers(3 * _BATCH, size=_STEPS)):
            checkpoint()
            chosen = draws[step * _BATCH % len(draws) :][:_BATCH]
            batch = rows[chosen] + jitter[start : start + _BATCH]
            hidden = np.maximum(batch @ model.inner + model.inner_bias, 0)
            errors = softmax(model.outer.T @ hidden.T + model.outer_bias[:, None]).T - targets[chosen]
            blame = errors @ model.outer.T * (hidden > 0)
            slope.inner[:], slope.inner_bias[:] = batch.T @ blame, blame.sum(axis=0)
            slope.outer[:], slope.outer_bias[:] = hidden.T @ errors, errors.sum(axis=0)
            mean += 0.1 * (slopes - mean)
            square += 0.01 * (slopes * slopes - square)
            usual = np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-6
            values -= _RATE * (1 - step / _STEPS) * (mean / usual + _DECAY * values)
        inner = model.inner * factors[:, None]
        return cls(inner, model.inner_bias - centre @ inner, model.outer, model.outer_bias)

    @classmethod
    def _over(cls, values: np.ndarray, width: int) -> Self:
        """Views of one flat array, so that a single sum updates them all."""
        first, second = values[: (width + 1) * UNITS].reshape(-1, UNITS), values[(width + 1) * UNITS :]
        second = second.reshape(UNITS + 1, -1)
        return cls(first[:-1], first[-1], second[:-1], second[-1])


def softmax(scores: np.ndarray) -> np.ndarray:
    """Turn scores into shares along the first axis, in place. A floor keeps them clear of slow subnormal numbers."""
    scores -= scores.max(axis=0)
    np.exp(np.maximum(scores, -30, out=scores), out=scores)
    scores /= scores.sum(axis=0)
    return scores
