"""One look for the whole course."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib.style
from matplotlib import cycler  # type: ignore[attr-defined]

WIDTH, NARROW = 9, 3.8  # inches: panels side by side, and stacked for a phone
DPI = 150  # of a still, which is shown at 100 pixels to the inch

# Okabe and Ito's palette, which colour-blind readers can tell apart.
TRUTH = "#0072B2"
SAMPLE = "#56B4E9"
BOUND = "#E69F00"
FAILURE = "#D55E00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
INK = "#222222"
GREY = "#888888"

RC: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.prop_cycle": cycler(color=[TRUTH, BOUND, GREEN, PURPLE, SAMPLE, FAILURE]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 12,
    "font.size": 11.5,
    "legend.borderaxespad": 0,
    "legend.borderpad": 0.1,
    "legend.columnspacing": 1.2,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 2,
    "path.simplify_threshold": 0.2,
    "svg.hashsalt": "",  # so that equal drawings get equal ids
}


@cache
def _settings() -> dict[Any, Any]:
    """All of matplotlib's settings in the course's style, apart from how plots are shown."""
    with matplotlib.style.context(RC, after_reset=True):
        names = matplotlib.rcParams.keys() - {"backend", "interactive"}
        return {name: matplotlib.rcParams[name] for name in names}


@contextmanager
def course_style() -> Iterator[None]:
    """Draw in the course's style, whatever style the notebook has chosen for its own plots."""
    now, interactive = matplotlib.rcParams, matplotlib.is_interactive()
    try:  # setting only what differs saves a tenth of a frame's time
        with matplotlib.rc_context({k: v for k, v in _settings().items() if now[k] != v}):
            try:
                yield
            finally:
                interactive = matplotlib.is_interactive()
    finally:
        # Jupyter's backend may have loaded meanwhile and set this. Without it no plot is shown.
        matplotlib.interactive(interactive)
