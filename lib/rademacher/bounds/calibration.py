"""From the excess risk of a surrogate loss to the excess chance of a mistake."""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .._validate import Floats, nonnegative, require
from ._shared import Numbers, result

_PSI: dict[str, Callable[[Floats], Floats]] = {
    "hinge": lambda b: b.copy(),
    "squared": lambda b: b**2,
    "exponential": lambda b: b**2 / (1 + np.sqrt(1 - b**2)),
    "logistic": lambda b: (scipy.special.xlog1py(1 + b, b) + scipy.special.xlog1py(1 - b, -b)) / 2,
}


def psi_transform(excess: ArrayLike, loss: str) -> Numbers:
    """A score whose sign has excess 0-1 risk b = `excess` has excess surrogate risk ≥ ψ(b).

    Both are measured from the least risk of all measurable scores, and the labels are ±1.
    A score of 0 predicts one of the labels. If it counts as wrong for both, the bound can fail.

        `loss`          of the margin u     ψ(b)
        "hinge"         max(0, 1 − u)       b
        "squared"       (1 − u)²            b²
        "exponential"   exp(−u)             1 − √(1 − b²)
        "logistic"      log(1 + exp(−u))    ((1 + b)·log(1 + b) + (1 − b)·log(1 − b))/2

    >>> round(psi_transform(0.6, "exponential"), 4)
    0.2
    """
    if not isinstance(loss, str) or loss.lower() not in _PSI:
        raise ValueError(f"loss must be one of the names {', '.join(_PSI)}, got {loss!r}")
    excess = nonnegative("excess", excess)
    return result(_PSI[loss.lower()](require("excess", excess, excess <= 1, "at most 1")))
