"""Regression with a known conditional mean."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .._validate import Floats, Seed, finite, nonnegative, single
from ._sampling import uniforms

_PANELS = 500
_nodes, _weights = np.polynomial.legendre.leggauss(4)
_NODES = ((np.arange(_PANELS)[:, None] + (_nodes + 1) / 2) / _PANELS).ravel()
_WEIGHTS = np.tile(_weights / (2 * _PANELS), _PANELS)


@dataclass(frozen=True)
class NoisyCurve:
    """X uniform on [0, 1] and Y = sin(2πX) + noise·Z, with Z standard normal; squared loss.

    Args:
        noise: The standard deviation of Y given X.

    >>> problem = NoisyCurve(noise=0.5)
    >>> problem.bayes_risk, round(problem.risk(lambda x: 0), 6)
    (0.25, 0.75)
    """

    noise: float = 0.3

    def __post_init__(self) -> None:
        object.__setattr__(self, "noise", single("noise", nonnegative("noise", self.noise)))

    def mean(self, x: ArrayLike) -> Floats:
        """E[Y | X = x], which is the Bayes predictor."""
        return np.sin(2 * np.pi * finite("x", x))

    @property
    def bayes_risk(self) -> float:
        """E Var(Y | X) = noise²."""
        return self.noise**2

    def sample(self, N: int, seed: Seed = 0, runs: int | None = None) -> tuple[Floats, Floats]:
        """Points X and their responses y, each of shape (N,).

        Args:
            N: The number of points.
            seed: An integer gives the same sample each time, and a Generator a fresh one.
            runs: The number of samples, along a new first axis. Row 0 is the single sample.
        """
        numbers = uniforms(N, 1, runs, seed)
        X = numbers[..., 0].copy()
        return X, self.mean(X) + self.noise * scipy.special.ndtri(numbers[..., 1])

    def risk(self, f: Callable[[Floats], ArrayLike]) -> float:
        """noise² + ∫(f − mean)², for a function f that takes an array of points.

        The integral is a quadrature: Gauss-Legendre with 4 nodes on each of 500 equal panels. That
        is accurate to rounding for a smooth f of moderate slope. A jump of the integrand costs less
        than 1/500 of its height, and a spike narrower than a panel can be missed.
        """
        values = finite("f(x)", f(_NODES.copy())).ravel()
        if values.size not in (1, _NODES.size):
            raise ValueError(f"f must return one value per point, got {values.size} values")
        return self.bayes_risk + float(_WEIGHTS @ (values - self.mean(_NODES)) ** 2)
