"""Running totals of the weights that moving boundaries have passed."""

from collections.abc import Iterator

import numpy as np
import scipy

from .arrays import Array, accumulate, rows_within, running_totals


class Sweep:
    """Boundaries that move across the points, each keeping the total weight behind it.

    At first, the points i < start[b] are behind boundary b. Point i changes sides at move
    moves[b, i], counted from 1, or never if that is 0. Points of one move are never separated.
    """

    def __init__(self, moves: Array, start: Array) -> None:
        count, N = moves.shape
        self._moves, self._start, self._at_first = moves, start, np.arange(N) < start[:, None]
        lengths = moves.max(axis=1)
        # Row move * count + b of `changes` says which weights boundary b then gains or loses.
        rows = (moves.T * np.int32(count) + np.arange(count, dtype=np.int32)).ravel()
        signs = 1 - 2 * self._at_first.T.ravel().view(np.int8)
        shape = (int(lengths.max()) + 1) * count, N
        columns = np.arange(N + 1, dtype=np.int32) * count
        changes = scipy.sparse.csc_array((signs, rows, columns), shape).tocsr()
        # Each piece holds a few moves of the boundaries that still move, so as to fit the cache.
        self._pieces, first = [], 1
        while (moving := np.flatnonzero(lengths >= first)).size:
            stop = min(first + rows_within(2**12, len(moving)), int(lengths.max()) + 1)
            rows = np.arange(first, stop)[:, None] * count + moving
            self._pieces.append((first, moving, changes[rows.ravel()]))
            first = stop

    def _totals(self, weights: Array) -> Iterator[tuple[int, Array, Array]]:
        """For each piece: its first move, its boundaries, and the (move, boundary, draw) totals."""
        current = running_totals(weights[: self._start.max()])[self._start]
        yield 0, np.arange(len(current)), current[None]
        for first, moving, changes in self._pieces:
            table = (changes @ weights).reshape(-1, len(moving), weights.shape[1])
            table[0] += current[moving]
            current[moving] = accumulate(np.add, table)[-1]
            yield first, moving, table

    def sup(self, W: Array) -> Array:
        """For each row of W, the largest |weight behind a boundary - weight ahead of it|."""
        low, high = np.zeros((2, len(W)), W.dtype)
        for _, _, table in self._totals(W.T.copy()):
            np.minimum(low, table.min(axis=0).min(axis=0), out=low)
            np.maximum(high, table.max(axis=0).max(axis=0), out=high)
        total = W.sum(axis=1, dtype=W.dtype)
        return np.asarray(np.maximum(2.0 * high - total, total - 2.0 * low))

    def best(self, w: Array) -> tuple[int, Array]:
        """A boundary that attains the supremum, and which points are then behind it."""
        found = []
        for first, moving, table in self._totals(w[:, None]):
            margin = np.abs(2 * table[..., 0] - w.sum())
            move, b = np.unravel_index(margin.argmax(), margin.shape)
            found.append((-margin[move, b], first + int(move), int(moving[b])))
        _, made, boundary = min(found)
        return boundary, self._behind(made)[boundary]

    def sides(self) -> Array:
        """Both sides of each boundary after each move, as boolean rows."""
        behind = np.concatenate([self._behind(made) for made in range(self._moves.max() + 1)])
        return np.concatenate([behind, ~behind])

    def _behind(self, made: int) -> Array:
        return np.asarray(self._at_first ^ ((self._moves > 0) & (self._moves <= made)))
