"""Decision trees of depth 2."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from .._validate import Floats, at_most
from .arrays import Array, accumulate, cuts, ranks, rows_within, summable
from .base import MAX_WORK, Binary, Member, Restriction, check_labellings
from .stumps import Stump, Stumps


@dataclass(frozen=True, eq=False)
class Tree(Member):
    """The stump `below` where x[coordinate] < cut, and the stump `above` elsewhere.

    A tree with no first split has cut = -inf, and one stump twice.
    """

    coordinate: int
    cut: float
    below: Stump
    above: Stump

    def _dimension(self) -> int:
        return self.below.d

    def _values(self, X: Floats) -> Array:
        low = X[:, self.coordinate] < self.cut
        return np.where(low, self.below._values(X), self.above._values(X))


@dataclass(frozen=True)
class Trees(Binary):
    """Decision trees of depth at most 2: a cut in one coordinate, then any stump on each side.

    The two sides are independent, so sup is the largest, over first cuts, of the best stump below
    plus the best stump above. As for `Stumps`, each follows from the highest and lowest running
    total on its side. Move the first cut across the points: a point's `time` is when the cut passes
    it, and its `place` is its rank in the stump's coordinate. `_extreme_totals` finds those totals
    at all times together, so a weight vector costs O(N log N) for each of d^2 pairs of coordinates.

    >>> Trees().sup([[0, 0], [0, 1], [1, 0], [1, 1]], [1, -1, -1, 1])
    4.0
    """

    def _restrict(self, X: Floats) -> Restriction:
        rank = ranks(X.T)

        def sup(W: Array) -> Array:
            weights = summable(W, len(X)).T.copy()
            values = [_by_first_cut(rank, j, weights).max(axis=0) for j in range(len(rank))]
            return np.asarray(np.max(values, axis=0), dtype=float)

        return Restriction(len(X), sup, _work(rank), min(rows_within(2**22, len(X)), 2048))

    def _best(self, X: Floats, w: Floats) -> Tree:
        rank = ranks(X.T)
        _work(rank)  # refuses an X that is too large
        values = [_by_first_cut(rank, j, w[:, None]) for j in range(len(rank))]
        j = int(np.argmax([by_cut.max() for by_cut in values]))
        cut = float(_first_cuts(X[:, j])[values[j].argmax()])
        low = X[:, j] < cut
        above = Stumps()._best(X[~low], w[~low])
        return Tree(j, cut, Stumps()._best(X[low], w[low]) if low.any() else above, above)

    def _positive_sets(self, X: Floats) -> Array:
        stumps = Stumps().labellings(X) > 0
        lows = [x < cut for x in X.T for cut in _first_cuts(x)]
        check_labellings(len(lows) * len(stumps) ** 2, len(X))
        return np.reshape([np.where(low, stumps[:, None], stumps) for low in lows], (-1, len(X)))


def _first_cuts(x: Floats) -> Floats:
    return np.append(-np.inf, cuts(np.unique(x)))


def _work(rank: Array) -> float:
    """The steps per draw, provided that the sorting for each pair of coordinates can finish."""
    (d, N), values = rank.shape, rank.max(axis=1) + 1
    work = d * np.sum(N / 4 + 2 * np.minimum(N, values * values.mean()) * np.log2(values))
    at_most("the work for trees on this X, in steps,", 50 * work + 10**6 * d**2, MAX_WORK)
    return float(work)


def _by_first_cut(rank: Array, j: int, weights: Array) -> Array:
    """The value of the best tree for each of the first cuts in coordinate j, and each draw."""
    sides = []
    for time in (rank[j], rank[j].max() - rank[j]):  # the first cut moves up, and then down
        total = accumulate(np.add, _group_sums(time + 1, weights))  # a stump may cut j again
        high, low = (accumulate(extreme, total.copy()) for extreme in (np.maximum, np.minimum))
        for place in np.delete(rank, j, axis=0):
            for draws, (_, highest, lowest) in _extreme_totals(time, place, weights):
                np.maximum(high[:, draws], highest, out=high[:, draws])
                np.minimum(low[:, draws], lowest, out=low[:, draws])
        sides.append(np.maximum(high - (total - high), (total - low) - low))
    return np.asarray(sides[0][:-1] + sides[1][:0:-1])


def _group_sums(group: Array, weights: Array) -> Array:
    members = np.ones(len(group), weights.dtype), group, np.arange(len(group) + 1)
    return np.asarray(scipy.sparse.csc_array(members) @ weights)


def _extreme_totals(time: Array, place: Array, weights: Array) -> Iterator[tuple[slice, Array]]:
    """For each t, the highest and lowest running total along `place` of the points with time < t.

    Describe a stretch of places by three numbers: its total weight, and its highest and lowest
    running total. Those of two neighbouring stretches give those of their union, so join stretches
    in pairs until one is left. A stretch changes only at the times of its own points. So a round
    needs at most N rows, one for each key stretch * T + time, after a row of zeros with key -1.
    """
    T = time.max() + 1
    keys, row = np.unique(np.append(-1, place * T + time), return_inverse=True)
    total = _group_sums(row[1:], weights)
    if np.any(np.diff(keys // T) == 0):  # a place with several times adds them up as they come
        accumulate(np.add, total)
        total -= total[np.maximum(np.searchsorted(keys, keys // T * T) - 1, 0)]
    rounds = list(_halves(keys, T))
    points = [np.bincount(place >> joins).max() for joins in range(len(rounds) + 1)]
    size = max(rows_within(2**18, len(keys)), 64)  # so many draws at a time fit the cache
    for draws in (slice(i, i + size) for i in range(0, total.shape[1], size)):
        table = np.stack([summable(total[:, draws], points[0])] * 3)
        for halves, terms in zip(rounds, points[1:], strict=True):
            table = summable(table, terms)
            left, table = (table.take(rows, axis=1) for rows in halves)
            table += left[0]
            np.maximum(table[1], left[1], out=table[1])
            np.minimum(table[2], left[2], out=table[2])
        yield draws, table


def _halves(keys: Array, T: int) -> Iterator[Array]:
    """For each round and each joined key: the latest rows of its left and its right half."""
    while keys[-1] >= T:
        joined = np.sort(keys // (2 * T) * T + keys % T)
        joined = joined[np.append(True, joined[1:] > joined[:-1])]  # far quicker than np.unique
        halves = (2 * (joined // T) + [[0], [1]]) * T
        latest = np.searchsorted(keys, halves + joined % T, side="right") - 1
        yield latest * ((keys[latest] >= halves) & (joined >= 0))
        keys = joined
