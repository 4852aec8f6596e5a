"""The ladder: one true quantity, and each of the course's bounds on it.

The quantity is the 1 − δ quantile of the worst gap U of one interval on the running example.
The class holds both constants, whose gaps are opposite, so U ≥ 0 and Markov applies to it.
`sizes` are sample sizes N, and `name` is a rung, one of `STEPS`.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import scipy
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import bounds, classes, closed_forms, problems
from .._validate import Floats
from . import controls, marks
from .style import NARROW

PROBLEM, F = problems.NoisyIntervals(), classes.Intervals(k=1)
SIZES = np.array(controls.sizes(10, 1000))
RUNS = 2000
PANEL = dict(
    xlabel="sample size N", ylabel="worst gap U", xscale="log", yscale="log", xlim=(9, 1100)
)
TICKS = [1, 2, 3, 4, 6, 10, 20, 50]
TIMES = dict(ylabel="times the true value", yscale="log", xlim=(-1, 1), xticks=[], width=1.6)
PANELS = [PANEL, TIMES | dict(yticks=TICKS, yticklabels=TICKS)]
# In the order of the course: the rung that each is derived from, and why it lies higher.
STEPS = {
    "Markov": (None, "uses only the mean of U"),
    "McDiarmid": (None, "from U to its mean"),
    "Rademacher": ("McDiarmid", "ghost and split"),
    "one sample": ("Rademacher", "measure complexity"),
    "Massart": ("Rademacher", "count labellings"),
    "Sauer": ("Massart", "bound the count"),
}
# Where a rung stands across the panel, and on which side of it its name is written.
PLACES = {
    "Markov": (0.4, "above"),
    "one sample": (-0.55, "above"),
    "Massart": (0.2, "below"),
    "Sauer": (0.2, "above"),
}
LOOKS = {name: {"ls": (0, (6, 2)) if name == "Markov" else "--"} for name in STEPS}


@lru_cache(maxsize=256)
def _measured(N: int) -> tuple[Floats, Any, Any]:
    """The sorted gaps; Rad_N(F), which is Rad_S(F) too when no points tie; and Massart's bound."""
    massart = bounds.growth_rademacher(N, bounds.sauer(N, 2))
    gaps = np.asarray(PROBLEM.worst_gaps(F, N, runs=RUNS))
    return np.sort(gaps), closed_forms.intervals(N), massart


def mean_gap(sizes: ArrayLike = SIZES) -> Floats:
    """E U at each size, by simulation."""
    return np.array([_measured(N)[0].mean() for N in np.ravel(sizes)])


def quantile(delta: float, sizes: ArrayLike = SIZES) -> tuple[Floats, Floats, Floats]:
    """The simulated 1 − δ quantile at each size, and order statistics that enclose the true one
    with probability at least 0.95: the number of runs below it is binomial."""
    cdf = scipy.special.bdtr(np.arange(RUNS + 1), RUNS, 1 - delta)
    low, high = np.searchsorted(cdf, [0.025, 0.975])
    if high >= RUNS or low < 1:
        raise ValueError(f"delta = {delta:g} is too extreme a quantile for {RUNS} runs")
    ranks = [math.ceil(RUNS * (1 - delta)) - 1, low - 1, high]
    true, below, above = np.transpose([_measured(N)[0][ranks] for N in np.ravel(sizes)])
    return true, below, above


def rungs(delta: float, sizes: ArrayLike = SIZES) -> dict[str, Any]:
    """Every bound of the course on that quantile, at each size."""
    sizes, mean = np.ravel(sizes), mean_gap(sizes)
    rademacher, massart = np.transpose([_measured(N)[1:] for N in sizes])
    return {
        "Markov": bounds.markov(mean, delta),
        "McDiarmid": mean + bounds.mcdiarmid_deviation(sizes, delta),
        "Rademacher": bounds.binary_gap(sizes, rademacher, delta),
        "one sample": bounds.binary_one_sample_gap(sizes, rademacher, delta),
        "Massart": bounds.binary_gap(sizes, massart, delta),
        "Sauer": bounds.vc_gap(sizes, 2, delta),
    }


def _up_to(name: str) -> list[str]:
    """The rungs so far. Markov's is a dead end, and is left once McDiarmid's is passed."""
    return list(STEPS)[bool(STEPS[name][0]) : list(STEPS).index(name) + 1]


def draw(ax: Axes, N: int, delta: float, name: str, rung: Floats) -> str:
    """Draw the truth, the new `rung` and the one it follows. Say what all so far are at N."""
    curves, (true, low, high) = rungs(delta), quantile(delta)
    here = {each: value.item() for each, value in rungs(delta, N).items()}
    here[name] *= np.interp(N, SIZES, rung / curves[name])  # 1, unless the rung was edited
    before = "Markov" if name == "McDiarmid" else STEPS[name][0]
    ax.set_ylim(0.03, 3 if STEPS[name][0] else 40)
    marks.guide(ax, y=1, lw=1)
    marks.band(ax, SIZES, low, high, color=marks.TRUTH)
    marks.truth(ax, SIZES, true, "true value", lw=1.5)
    marks.bound(ax, SIZES, rung, name, lw=3, **LOOKS[name])
    if before:
        marks.bound(ax, SIZES, curves[before], before, lw=1.2, **LOOKS[before])
    true_here = quantile(delta, N)[0].item()
    marks.dots(ax, [N, N], [true_here, here[name]])
    marks.handles(ax, "N", N, true_here)
    listed = ", ".join(f"{each} {here[each]:.3f}" for each in _up_to(name))
    return f"The simulated quantile is {true_here:.3f}. Bounds: {listed}."


def waterfall(ax: Axes, N: int, delta: float, name: str) -> None:
    """Each rung up to `name` as a multiple of the truth, joined to the rung that it comes from."""
    names, values, true = _up_to(name), rungs(delta, N), quantile(delta, N)[0]
    times = {each: (values[each] / true).item() for each in names}
    size = 8 if ax.figure.bbox.width <= NARROW * ax.figure.dpi else 10  # a phone has less room
    ax.set_ylim(0.85, 120 if "Markov" in names else 7)
    marks.truth(ax, [-0.27, -0.03], [1, 1], "_truth", lw=4)
    marks.note(ax, 0.02, 1, "the true value", ha="left", size=10.5)
    for each, height in times.items():
        before, reason = STEPS[each]
        x, side = PLACES.get(each, (-0.15, "beside"))
        start = PLACES.get(before or "", (-0.15, ""))[0], times.get(before or "", 1)
        marks.guide(ax, [start[0], x], [start[1], height], ls="-", color=marks.INK, lw=1.2)
        marks.bound(ax, [x - 0.12, x + 0.12], [height] * 2, f"_{each}", ls="-", lw=4)
        text, look = f"{each} ×{height:.1f}\n{reason}", {"size": size, "linespacing": 1}
        if side == "above":
            marks.note(ax, x, 1.04 * height, text, va="bottom", **look)
        elif side == "below":
            marks.note(ax, x + 0.16, 1.04 * height, text, ha="left", va="top", **look)
        else:
            marks.note(ax, x - 0.16, height, text, ha="right", **look)
