"""Losses, each with its range and its Lipschitz constant.

A loss is called as `loss(prediction, y)`, entry by entry. For predictions with |f| ≤ M,
`loss.range(M)` is the largest value ℓ∞ of the loss, and `loss.lipschitz(M)` is a constant G for it
as a function of the prediction. M is infinite unless given.

>>> hinge([2, 0.5, -1], 1)
array([0. , 0.5, 2. ])
>>> hinge.range(M=3), hinge.lipschitz()
(4.0, 1.0)
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ._validate import (
    Floats,
    finite,
    integer,
    nonnegative,
    positive,
    require,
    single,
    whole_numbers,
)

__all__ = [
    "Loss",
    "absolute",
    "cross_entropy",
    "hinge",
    "log_loss",
    "logistic",
    "ramp",
    "squared",
    "zero_one",
]


def _radius(name: str, value: float) -> float:
    return math.inf if np.array_equal(value, math.inf) else single(name, nonnegative(name, value))


def _paired(prediction: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The two with one shape. A column against a flat array is paired, never spread to N × N."""
    if {prediction.shape, y.shape} == {(y.size,), (y.size, 1)}:
        return prediction.ravel(), y.ravel()
    try:
        prediction, y = np.broadcast_arrays(prediction, y)
    except ValueError:
        raise ValueError(
            f"prediction and y must have matching shapes, got {prediction.shape} and {y.shape}"
        ) from None
    return prediction, y


class Loss(ABC):
    """A function of a prediction and a label, with values in [0, ∞]."""

    def __call__(self, prediction: ArrayLike, y: ArrayLike) -> float | Floats:
        values = np.asarray(self._values(finite("prediction", prediction), finite("y", y)), float)
        return values if values.ndim else float(values)

    @abstractmethod
    def _values(self, prediction: Floats, y: Floats) -> ArrayLike: ...

    @abstractmethod
    def range(self, M: float = math.inf) -> float:
        """The largest value ℓ∞ on predictions with |f| ≤ M."""

    @abstractmethod
    def lipschitz(self, M: float = math.inf) -> float:
        """A Lipschitz constant G on predictions with |f| ≤ M."""


class MarginLoss(Loss):
    """A non-increasing function φ of the margin y·f, for labels ±1."""

    @abstractmethod
    def _phi(self, margin: Floats) -> ArrayLike: ...

    def _values(self, prediction: Floats, y: Floats) -> ArrayLike:
        prediction, y = _paired(prediction, require("y", y, np.abs(y) == 1, "−1 or +1"))
        return self._phi(prediction * y)

    def range(self, M: float = math.inf) -> float:
        return float(np.asarray(self._phi(np.asarray(-_radius("M", M)))))

    def lipschitz(self, M: float = math.inf) -> float:
        _radius("M", M)
        return 1.0


@dataclass(frozen=True)
class ZeroOne(MarginLoss):
    """1 where y·f ≤ 0, else 0. A score of exactly 0 counts as a mistake.

    It is not Lipschitz in a real score. On predictions in {−1, +1} it is ½-Lipschitz.

    >>> zero_one([1, -1, 0.3], [1, 1, -1])
    array([0., 1., 1.])
    """

    def _phi(self, margin: Floats) -> ArrayLike:
        return margin <= 0

    def lipschitz(self, M: float = math.inf) -> float:
        return math.inf if _radius("M", M) else 0.0


@dataclass(frozen=True)
class Hinge(MarginLoss):
    """max(0, 1 − y·f). G = 1 and ℓ∞ = 1 + M.

    >>> hinge(0.25, -1)
    1.25
    """

    def _phi(self, margin: Floats) -> ArrayLike:
        return np.maximum(0, 1 - margin)


@dataclass(frozen=True)
class Logistic(MarginLoss):
    """log(1 + exp(−y·f)), with the natural logarithm. G = 1 and ℓ∞ = log(1 + eᴹ).

    >>> round(logistic(0, 1), 3)
    0.693
    """

    def _phi(self, margin: Floats) -> ArrayLike:
        return np.logaddexp(0, -margin)


@dataclass(frozen=True)
class Ramp(MarginLoss):
    """1 − y·f/margin, clipped to [0, 1]. It lies above the 0-1 loss; G = 1/margin and ℓ∞ = 1.

    >>> ramp(0.5)([-1, 0.25, 1], 1)
    array([1. , 0.5, 0. ])
    """

    margin: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "margin", single("margin", positive("margin", self.margin)))

    def _phi(self, margin: Floats) -> ArrayLike:
        return np.clip(1 - margin / self.margin, 0, 1)

    def lipschitz(self, M: float = math.inf) -> float:
        return super().lipschitz(M) / self.margin


@dataclass(frozen=True)
class Absolute(Loss):
    """|f − y|. G = 1, and ℓ∞ = M + Y for labels with |y| ≤ Y.

    >>> absolute(0.5, 2), absolute.range(M=1, Y=2)
    (1.5, 3.0)
    """

    def _values(self, prediction: Floats, y: Floats) -> ArrayLike:
        return np.abs(np.subtract(*_paired(prediction, y)))

    def range(self, M: float = math.inf, Y: float = 1) -> float:
        return _radius("M", M) + _radius("Y", Y)

    def lipschitz(self, M: float = math.inf) -> float:
        _radius("M", M)
        return 1.0


@dataclass(frozen=True)
class Squared(Loss):
    """(f − y)². For labels with |y| ≤ Y, G = 2(M + Y) and ℓ∞ = (M + Y)².

    >>> squared(0.5, 2), squared.lipschitz(M=1, Y=2), squared.lipschitz()
    (2.25, 6.0, inf)
    """

    def _values(self, prediction: Floats, y: Floats) -> ArrayLike:
        return np.square(absolute(prediction, y))

    def range(self, M: float = math.inf, Y: float = 1) -> float:
        return absolute.range(M, Y) ** 2

    def lipschitz(self, M: float = math.inf, Y: float = 1) -> float:
        return 2 * absolute.range(M, Y)


def _at_label(scores: Floats, y: Floats) -> Floats:
    """The entry of each row of scores that its label picks."""
    if scores.ndim == 0 or scores.shape[-1] < 2:
        raise ValueError(f"prediction must have shape (..., K) with K ≥ 2, got {scores.shape}")
    K = scores.shape[-1]
    require("y", whole_numbers("y", y, 0), y < K, f"a class from 0 to {K - 1}")
    rows = scores.reshape(-1, K)
    row, y = _paired(np.arange(len(rows), dtype=float).reshape(scores.shape[:-1]), y)
    return np.asarray(rows[row.astype(int), y.astype(int)])


@dataclass(frozen=True)
class CrossEntropy(Loss):
    """−log softmax(z)[y], for logits z of shape (..., K) and a class y from 0 to K − 1.

    With every |zₖ| ≤ M, ℓ∞ = log(1 + (K − 1)·exp(2M)). G = √2 in the Euclidean norm of z; the
    contraction lemma is for scalar predictions and does not apply.

    >>> round(cross_entropy([1, 0], 0), 3)
    0.313
    """

    def _values(self, prediction: Floats, y: Floats) -> ArrayLike:
        return 0 - _at_label(
            scipy.special.log_softmax(prediction, axis=-1 if prediction.ndim else None), y
        )

    def range(self, M: float = math.inf, K: int = 2) -> float:
        return float(np.logaddexp(0, math.log(integer("K", K, 2) - 1) + 2 * _radius("M", M)))

    def lipschitz(self, M: float = math.inf) -> float:
        _radius("M", M)
        return math.sqrt(2)


@dataclass(frozen=True)
class LogLoss(Loss):
    """Cross-entropy on probabilities: −log p[y], for p of shape (..., K) whose rows sum to 1.

    It is infinite at p[y] = 0. If every probability is at least `floor`, then ℓ∞ = −log(floor) and
    G = 1/floor; M plays no part.

    >>> log_loss([[1, 0], [0, 1]], [0, 0])
    array([ 0., inf])
    """

    def _values(self, prediction: Floats, y: Floats) -> ArrayLike:
        chance = _at_label(nonnegative("prediction", prediction), y)
        total = np.asarray(prediction.sum(axis=-1))
        require("the sum of each prediction", total, np.isclose(total, 1), "1")
        with np.errstate(divide="ignore"):
            return 0 - np.log(chance)

    def range(self, M: float = math.inf, floor: float = 0) -> float:
        return math.log(self.lipschitz(M, floor))

    def lipschitz(self, M: float = math.inf, floor: float = 0) -> float:
        least = nonnegative("floor", floor)
        floor = single("floor", require("floor", least, least <= 0.5, "at most 0.5"))
        return 1 / floor if floor else math.inf


zero_one = ZeroOne()
hinge = Hinge()
logistic = Logistic()
ramp = Ramp
absolute = Absolute()
squared = Squared()
cross_entropy = CrossEntropy()
log_loss = LogLoss()
