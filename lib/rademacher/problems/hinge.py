"""Linear prediction with the hinge loss, on data for which constrained ERM has a closed form."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._progress import blocks
from .._validate import (
    Floats,
    Seed,
    at_most,
    finite,
    integer,
    labels,
    nonnegative,
    points,
    positive,
    require,
    single,
)
from ..losses import hinge
from ._sampling import (
    MAX_N,
    MAX_SAMPLE,
    MAX_SIMULATED,
    checked_sizes,
    integer_seed,
)

MAX_COUNTS = 10**6
_POINTS_PER_AXIS = 8  # in each block of a sample; a larger N only adds blocks


@dataclass(frozen=True, eq=False)
class Runs:
    """What constrained ERM achieved: 𝓡̂[θ̂], 𝓡[θ̂] and 𝓡[θ̂] − min 𝓡, with one entry per sample."""

    empirical_risk: Floats
    risk: Floats
    estimation_error: Floats


@dataclass(frozen=True)
class AxisHinge:
    """X = R·eⱼ with j uniform on d axes, and P(Y = +1 | j) = (1 + γⱼ)/2; hinge loss, ‖θ‖₂ ≤ D.

    The γⱼ fall geometrically from `strongest` to `weakest`, so at each N some axis is only just
    learnable. Predictions beyond ±1 never help, and between them the loss is linear. So ERM depends
    only on the signed counts mⱼ = Σ{yᵢ : point i is on axis j}, and R·θ = clip(λm, −1, 1) with λ as
    large as the ball allows.

    The methods share their parameters: N is the sample size, D the radius of the ball of θ, R the
    norm of every point, and `runs` the number of samples. An integer `seed` gives the same samples
    each time, and a Generator fresh ones.

    Args:
        d: The number of axes.
        weakest: The last γⱼ, above 0.
        strongest: The first γⱼ, at most 1.

    >>> problem = AxisHinge(d=10)
    >>> X, y = problem.sample(100, R=2)
    >>> error = problem.risk(problem.erm(X, y, D=1), R=2) - problem.best_risk(D=1, R=2)
    >>> bool(np.isclose(error, problem.estimation_errors(100, D=1, R=2)[0]))
    True
    """

    d: int = 10
    weakest: float = 0.01
    strongest: float = 0.5

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", integer("d", self.d))
        at_most("d", self.d, MAX_COUNTS)
        for name in ("weakest", "strongest"):
            value = positive(name, getattr(self, name))
            value = require(name, value, value <= 1, "at most 1")
            object.__setattr__(self, name, single(name, value))
        if self.weakest > self.strongest:
            raise ValueError(f"weakest must be at most strongest, got {self.weakest:g}")

    @property
    def gamma(self) -> Floats:
        """γⱼ = E[Y | j] for each axis."""
        fraction = np.linspace(0, 1, self.d)
        return np.asarray(self.strongest * (self.weakest / self.strongest) ** fraction)

    @property
    def bayes_risk(self) -> float:
        """1 − mean γ, which the ball reaches once DR ≥ √d."""
        return float(1 - self.gamma.mean())

    def sample(
        self, N: int, R: float | np.random.Generator = 1, seed: Seed = 0
    ) -> tuple[Floats, Floats]:
        """X of shape (N, d), and labels ±1. It is the first run of `counts` and `runs`.

        As for every problem, `sample(N, rng)` draws a fresh sample from a Generator; R is then 1.
        """
        if isinstance(R, np.random.Generator):
            R, seed = 1, R
        N, R, seed = integer("N", N), single("R", positive("R", R)), integer_seed(seed)
        at_most("N times d", N * self.d, MAX_SAMPLE)
        at_most("N", N, MAX_N)
        parts = [self._block(b, 1, seed) for b in range(-(-N // (_POINTS_PER_AXIS * self.d)))]
        axes, y = (np.hstack(part)[0, :N] for part in zip(*parts, strict=True))
        return R * (axes[:, None] == np.arange(self.d)), y

    def risk(self, theta: ArrayLike, R: float = 1) -> float | Floats:
        """The exact risk of θ, of shape (d,), or of each row of a (runs, d) array."""
        scores = single("R", positive("R", R)) * self._per_axis("theta", theta)
        eta = (1 + self.gamma) / 2
        risks = np.mean(eta * hinge(scores, 1) + (1 - eta) * hinge(scores, -1), axis=-1)
        return risks if risks.ndim else float(risks)

    def best_risk(self, D: float, R: float = 1) -> float:
        """The least risk over ‖θ‖₂ ≤ D."""
        return float(1 - _best_scores(self.gamma, D, R) @ self.gamma / self.d)

    def erm(self, X: ArrayLike, y: ArrayLike, D: float) -> Floats:
        """The θ of least norm among those that minimise the empirical risk over ‖θ‖₂ ≤ D.

        X has rows R·eⱼ, as `sample` gives them, and y holds their labels: ±1, or 0 and 1.
        """
        X, y = points(X, self.d), labels(points(y, 1, "y")[:, 0])
        if len(y) != len(X):
            raise ValueError(f"y must hold one label per point, got {len(y)} for {len(X)} points")
        R = X.max()
        on_axis = X == R
        if R <= 0 or (on_axis.sum(axis=1) != 1).any() or X[~on_axis].any():
            raise ValueError("X must have rows R·e_j: one positive entry each, the same in all")
        return np.asarray(_best_scores(y @ on_axis, D, R) / R)

    def counts(self, N: int, runs: int = 2000, seed: Seed = 0) -> Floats:
        """The signed counts m of each run, of shape (runs, d). They depend on neither D nor R."""
        N, runs = checked_sizes(N, runs, MAX_SIMULATED)
        seed = integer_seed(seed)
        at_most("N", N, MAX_N)
        at_most("runs times d", runs * self.d, MAX_COUNTS)
        size, totals = _POINTS_PER_AXIS * self.d, np.zeros(runs * self.d)
        for part in blocks(N, size):
            axes, y = self._block(part.start // size, runs, seed, part.stop - part.start)
            cells = axes + self.d * np.arange(runs)[:, None]
            totals += np.bincount(cells.ravel(), y.ravel(), len(totals))
        return totals.reshape(runs, self.d)

    def solve(self, counts: ArrayLike, N: int, D: float, R: float = 1) -> Runs:
        """Constrained ERM on samples of size N, from their signed counts, one row per sample."""
        m, N = np.atleast_2d(self._per_axis("counts", counts)), integer("N", N)
        if np.abs(m).sum(axis=1).max() > N:
            raise ValueError(f"counts come from more than N = {N} points")
        scores = _best_scores(m, D, R)
        risk = 1 - scores @ self.gamma / self.d
        error = np.maximum(0, risk - self.best_risk(D, R))  # negative only by rounding
        return Runs(1 - np.vecdot(scores, m) / N, risk, error)

    def runs(self, N: int, D: float, R: float = 1, runs: int = 2000, seed: Seed = 0) -> Runs:
        """Constrained ERM on each of `runs` samples of size N."""
        return self.solve(self.counts(N, runs, seed), N, D, R)

    def estimation_errors(
        self, N: int, D: float, R: float = 1, runs: int = 2000, seed: Seed = 0
    ) -> Floats:
        """𝓡[θ̂] − min 𝓡 over the ball, on each of `runs` samples of size N."""
        return self.runs(N, D, R, runs, seed).estimation_error

    def _per_axis(self, name: str, value: ArrayLike) -> Floats:
        array = finite(name, value)
        if array.shape == (self.d, 1) and self.d > 1:
            array = array[:, 0]
        if array.ndim not in (1, 2) or array.shape[-1] != self.d:
            d = self.d
            raise ValueError(f"{name} must have shape ({d},) or (runs, {d}), got {array.shape}")
        return array

    def _block(
        self, index: int, runs: int, seed: int, first: int | None = None
    ) -> tuple[NDArray[np.intp], Floats]:
        """The axes and labels of one block of points, or of its `first` points, in every run."""
        numbers = np.random.default_rng([seed, index]).random((runs, _POINTS_PER_AXIS * self.d))
        # The whole part of d·u is the axis. Its fraction is uniform and independent: the label.
        scaled = numbers[:, :first] * self.d
        axes = scaled.astype(np.intp)
        cuts = np.arange(self.d) + (1 + self.gamma) / 2
        return axes, 2.0 * (scaled < cuts[axes]) - 1


def _best_scores(m: Floats, D: float, R: float) -> Floats:
    """The u of least norm that maximises ⟨m, u⟩ subject to |uⱼ| ≤ 1 and ‖u‖₂ ≤ DR, row by row."""
    d = m.shape[-1]
    radius = min(single("D", nonnegative("D", D)) * single("R", positive("R", R)), d)
    # With k entries clipped, ‖u‖² is at most k + λ²·(the sum of the d − k smallest m²), and for the
    # right k it is equal. So λ² is the largest of the values at which these reach (DR)².
    tails = np.cumsum(np.sort(m**2, axis=-1), axis=-1)
    room = radius**2 - np.arange(d)[::-1]
    squares = np.divide(room, tails, out=np.zeros_like(tails), where=tails > 0)
    return np.asarray(np.clip(np.sqrt(squares.max(axis=-1, keepdims=True)) * m, -1, 1))
