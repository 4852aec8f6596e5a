"""Name each curve where it lies, in the nearby place that covers least."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.mathtext import get_unicode_index
from numpy.typing import NDArray

from .._validate import Floats
from .marks import HANDLES
from .style import RC
from .svg import text_size

CELL = 3  # points; the side of a square in the map of what is drawn
TEXT = 30  # what it costs to cover a square of text, where one of a curve costs 1
Option = tuple[float, Floats, float | None]  # cost, centre and angle
_SIDES = np.array([(-1, 1), (1, 1), (0, 1), (1, 0), (-1, -1), (1, -1), (0, -1), (-1, 0)])


def size(label: str) -> tuple[float, float]:
    """The width and height of a label, in points."""
    font = FontProperties(size=RC["font.size"])
    width, height, _ = text_size(label, font, label.count("$") > 1)
    return width, max(height, RC["font.size"])


def is_curve(artist: object) -> bool:
    return isinstance(artist, Line2D) and artist.get_linestyle() != "None"


def trace(ax: Axes, artist: Any, step: float = CELL) -> Floats:
    """Points in the panel along a line or round some shapes, `step` apart, from its corner."""
    if isinstance(artist, Line2D):
        corners = artist.get_path().vertices
    else:
        paths = artist.get_paths()[:200]
        corners = np.vstack([part for path in paths for part in (path.vertices, [[np.nan] * 2])])
    xy = np.clip(artist.get_transform().transform(corners) - ax.bbox.min, -3000, 3000)
    if len(xy) > 1 and (is_curve(artist) or not isinstance(artist, Line2D)):
        along = np.r_[0, np.cumsum(np.nan_to_num(np.hypot(*np.diff(xy, axis=0).T)) + 1e-6)]
        at = np.linspace(0, along[-1], min(int(along[-1] / step) + 2, 5000))
        xy = np.column_stack([np.interp(at, along, part) for part in xy.T])
    return np.asarray(xy[np.all((xy >= 0) & (xy <= ax.bbox.size), axis=1)])


def place(ax: Axes) -> Iterator[tuple[Line2D, Floats, float | None]]:
    """Each named curve in view, the centre of its label in the figure's points, and its angle.

    A label stands level beside its curve, with no angle. Where that is crowded, it lies on it.
    """
    curves = {
        str(line.get_label()): line
        for line in ax.lines
        if is_curve(line) and line.get_visible() and not str(line.get_label()).startswith("_")
    }
    if not curves:
        return
    shapes = [each for each in ax.collections if len(each.get_paths())]
    traces = {each: trace(ax, each) for each in (*ax.lines, *shapes) if each.get_visible()}
    room = np.array(ax.bbox.size)
    cover = np.zeros((room // CELL).astype(int) + 2)
    for artist, xy in traces.items():
        weight = 1 if is_curve(artist) else 6 if isinstance(artist, Line2D) else 0.4
        cover[_cells(cover, xy)] += weight
    for line in ax.lines:
        if (line.get_gid() or "").startswith(HANDLES):
            rings = ax.transData.transform(line.get_xydata()) - ax.bbox.min
            cover[_cells(cover, np.vstack(rings[:, None] + _box(np.array([9, 9]))))] += 1
    for text in ax.texts:
        low, high = text.get_window_extent().get_points() - ax.bbox.min
        cover[_cells(cover, (low + high) / 2 + _box((high - low) / 2))] += TEXT
    for name, line in curves.items():
        if len(xy := traces[line]):
            half = np.array(size(name)) / 2 + 1.5
            others = cover.copy()
            others[_cells(cover, xy)] -= 1
            cost, centre, angle = _beside(cover, others, xy, half, room)
            if cost > 3:
                options = (cost, centre, angle), _along(others, xy, half, room)
                cost, centre, angle = min(options, key=lambda option: option[0])
            cover[_cells(cover, centre + _box(half, angle or 0))] += TEXT
            yield line, centre + ax.bbox.min, angle


def _beside(cover: Floats, others: Floats, xy: Floats, half: Floats, room: Floats) -> Option:
    # The far end is preferred, so that a label stays put while a slider moves.
    anchors = xy[np.linspace(len(xy) - 1, 0, 24).astype(int)]
    wanted = (anchors[:, None] + _SIDES * (half + 4)).reshape(-1, 2)
    centres = np.clip(wanted, half, np.maximum(room - half, half))
    # Another curve must be farther away than its own, or the label would seem to name that one.
    covered = _sums(cover, centres, half) + _sums(others, centres, half + 6) / 2
    cost = covered + np.hypot(*(centres - wanted).T) / 9 + np.arange(len(wanted)) / 250
    return cost.min(), centres[cost.argmin()], None


def _sums(cover: Floats, centres: Floats, half: Floats) -> Floats:
    """The cover inside each box, from a table of running sums."""
    (x0, y0), (x1, y1) = _cells(cover, centres - half), _cells(cover, centres + half)
    sums = np.zeros(np.add(cover.shape, 1))
    sums[1:, 1:] = cover.cumsum(0).cumsum(1)
    return np.asarray(sums[x1 + 1, y1 + 1] - sums[x0, y1 + 1] - sums[x1 + 1, y0] + sums[x0, y0])


def _along(cover: Floats, xy: Floats, half: Floats, room: Floats) -> Option:
    reach, options = int(half[0] / CELL) + 1, [(np.inf, xy[0], 0.0)]
    for i in range(len(xy) - reach - 2, reach, -max(3, len(xy) // 12)):
        dx, dy = xy[i + reach] - xy[i - reach]
        angle = 90 - (90 - np.degrees(np.arctan2(dy, dx))) % 180  # never upside down
        box = xy[i] + _box(half, angle)
        if np.hypot(dx, dy) > 1.7 * half[0] and (box >= 0).all() and (box <= room).all():
            options.append((3 + cover[_cells(cover, box)].sum(), xy[i], angle))
    return min(options, key=lambda option: option[0])


def _box(half: Floats, angle: float = 0) -> Floats:
    """Points that fill a box about the origin, turned by some degrees."""
    x, y = (np.linspace(-h, h, int(2 * min(h, 400) / CELL) + 2) for h in half)
    z = (x[:, None] + 1j * y).ravel() * np.exp(1j * np.radians(angle))
    return np.column_stack([z.real, z.imag])


def _cells(cover: Floats, xy: Floats) -> tuple[NDArray[np.int_], ...]:
    return tuple(np.clip(xy // CELL, 0, np.array(cover.shape) - 1).astype(int).T)


def plain(label: str) -> str:
    r"""A label without its TeX markup, for the read-out.

    >>> plain(r"$2\,\mathrm{Rad}_N(\mathcal{L})$, $\sqrt{\delta}$")
    '2Rad_N(L), √δ'
    """

    def symbol(command: re.Match[str]) -> str:
        with suppress(ValueError):
            return chr(get_unicode_index(command[0]))
        return {"log": "log ", "exp": "exp ", "sqrt": "√"}.get(command[0][1:], "")

    return re.sub(r"\\\W|[${}]", "", re.sub(r"\\[A-Za-z]+", symbol, label))
