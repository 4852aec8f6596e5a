"""Binary classes: from the growth function and the VC dimension to the error of ERM."""

import math
import sys

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .._validate import Floats, positive, probability, require, whole_numbers
from ._shared import LogSize, Numbers, Size, result
from .finite import finite_class_mean
from .generalization import binary_erm, binary_gap

MAX_TERMS = 10**6


def sauer(N: ArrayLike, d: ArrayLike) -> Numbers:
    """Sauer's lemma: VC dimension d allows at most Σ_{i ≤ d} C(N, i) labellings of N points.

    It holds for all N, and is 2ᴺ when N ≤ d. Too large for a float, it is inf: use `log_sauer`.

    >>> sauer([1, 2, 3, 4, 5], d=2)
    array([ 2.,  4.,  7., 11., 16.])
    """
    return result(
        np.vectorize(_binomial_sum, otypes=[float])(whole_numbers("N", N), whole_numbers("d", d, 0))
    )


def _binomial_sum(N: float, d: float) -> float:
    total = term = 1
    for i in range(int(min(N, d))):
        term = term * (int(N) - i) // (i + 1)
        total += term
        if total > sys.float_info.max:
            return math.inf
    return float(total)


def log_sauer(N: ArrayLike, d: ArrayLike) -> Numbers:
    """The logarithm of `sauer`, for min(N, d) up to a million.

    >>> round(log_sauer(10**12, d=100), 1)
    2399.4
    """
    N, d = whole_numbers("N", N), whole_numbers("d", d, 0)
    terms = np.asarray(np.minimum(N, d))
    require("min(N, d)", terms, terms <= MAX_TERMS, f"at most {MAX_TERMS:,}")
    return result(np.vectorize(_log_binomial_sum, otypes=[float])(N, terms))


def _log_binomial_sum(N: float, d: float) -> float:
    i = np.arange(d)
    return float(scipy.special.logsumexp(np.append(0, np.cumsum(np.log((N - i) / (i + 1))))))


def _log_sauer_power(N: ArrayLike, d: ArrayLike) -> Floats:
    N = whole_numbers("N", N)
    d = np.minimum(whole_numbers("d", d, 0), N)
    return np.asarray(d * (1 + np.log(N / np.maximum(d, 1))))


def sauer_power(N: ArrayLike, d: ArrayLike) -> Numbers:
    """The simpler form of Sauer's lemma: at most (eN/d)ᵈ labellings, when N ≥ d ≥ 1.

    The formula is no bound for N < d. There d is replaced by N, which gives eᴺ ≥ 2ᴺ; d = 0 gives
    1. Every `vc_` bound does the same, so all of them hold for every N.

    >>> round(sauer_power(10, d=2), 1)
    184.7
    """
    with np.errstate(over="ignore"):
        return result(np.exp(_log_sauer_power(N, d)))


def growth_rademacher(N: ArrayLike, size: Size) -> Numbers:
    """Rad ≤ √(2 log τ/N), for a class with at most τ = `size` labellings of N points.

    The values are in {−1, +1} or in {0, 1}. It is Massart's lemma with radius √N.

    >>> round(growth_rademacher(1000, size=1001), 4)
    0.1175
    """
    return finite_class_mean(N, size)


def vc_rademacher(N: ArrayLike, d: ArrayLike) -> Numbers:
    """Rad ≤ √(2d·log(eN/d)/N), for a binary class of VC dimension d ≤ N (see `sauer_power`).

    >>> round(vc_rademacher(1000, d=1), 4)
    0.1258
    """
    return growth_rademacher(N, LogSize(_log_sauer_power(N, d)))


def vc_gap(N: ArrayLike, d: ArrayLike, delta: ArrayLike) -> Numbers:
    """sup(𝓡 − 𝓡̂) ≤ √(2d·log(eN/d)/N) + √(log(1/δ)/(2N)), with probability 1 − δ.

    For the 0-1 loss and a binary class of VC dimension d ≤ N (see `sauer_power`).

    >>> round(vc_gap(1000, d=1, delta=0.05), 4)
    0.1645
    """
    return binary_gap(N, vc_rademacher(N, d), delta)


def vc_erm(N: ArrayLike, d: ArrayLike, delta: ArrayLike) -> Numbers:
    """Estimation error ≤ 2√(2d·log(eN/d)/N) + √(2 log(2/δ)/N), with probability 1 − δ.

    For any exact ERM, under the hypotheses of `vc_gap`.

    >>> round(vc_erm(1000, d=1, delta=0.05), 4)
    0.3374
    """
    return binary_erm(N, vc_rademacher(N, d), delta)


def vc_sample_size(d: ArrayLike, epsilon: ArrayLike, delta: ArrayLike) -> Numbers:
    """N ≥ max{(64d/ε²)·log(32/ε²), (8/ε²)·log(2/δ)} makes `vc_erm` at most ε, for ε ≤ 1.

    The result is rounded up. It is sufficient, and `sample_size` finds the least N that is.

    >>> vc_sample_size(d=1, epsilon=0.1, delta=0.05)
    51654.0
    """
    epsilon = positive("epsilon", epsilon)
    require("epsilon", epsilon, epsilon <= 1, "at most 1")
    complexity = 64 * whole_numbers("d", d, 0) * np.log(32 / epsilon**2)
    confidence = 8 * (np.log(2) - np.log(probability("delta", delta)))
    return result(np.ceil(np.maximum(complexity, confidence) / epsilon**2))
