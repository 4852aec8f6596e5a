"""Get at what a chapter's figures draw and say, without a kernel."""

import gc
import itertools
import re
from functools import cache, lru_cache
from types import SimpleNamespace

import nbformat
import numpy as np

from rademacher.figures import controls
from rademacher.figures.canvas import Canvas
from rademacher_course.model import Course, Part
from rademacher_course.model.originals import chapters
from support.run import run

STEMS = [path.stem for path in chapters()]
_read = cache(nbformat.read)


@cache
def find(name):
    return Course.load().find(name).path


@cache
def _run(path):
    made = run(path)
    gc.freeze()  # it stays to the end, so the collector need not search it again and again
    return made


def cells(name, kind=None, tag=None):
    return [
        cell
        for cell in _read(find(name), 4).cells
        if kind in (None, cell.cell_type) and (tag is None or tag in cell.metadata.get("tags", []))
    ]


def chapter(name):
    """The notebook's variables after Run All."""
    return SimpleNamespace(**_run(find(name))[0])


def figures(name):
    """Every live figure in the notebook, with the id of its cell."""
    return [(cell, each) for cell, made in _run(find(name))[1].items() for each in made]


def states(figure, **fixed):
    """Each value of each control, and each corner of their ranges, with some controls fixed."""
    free = {name: c for name, c in figure.controls.items() if name not in fixed}
    ends = [
        (c.values[0], c.values[-1])
        if isinstance(c, controls.Slider | controls.NewSample)
        else c.values
        for c in free.values()
    ]
    singles = [{name: value} for name, c in free.items() for value in c.values]
    corners = [dict(zip(free, values, strict=True)) for values in itertools.product(*ends)]
    full = (figure.state(**values, **fixed) for values in singles + corners)
    return list({tuple(state.values()): state for state in full}.values())


@cache
def _canvas(figure):
    return Canvas(figure.panels, figure.height, narrow=False)


@lru_cache(maxsize=1)  # a canvas holds one frame, and tests ask several things of it
def _frame(figure, state):
    canvas = _canvas(figure)
    canvas.reset()
    return canvas.axes, canvas.run(lambda axes: figure.draw(axes, dict(state)))


def panels(figure, **values):
    """The Axes after the figure's function has drawn on them, and its sentence."""
    return _frame(figure, tuple(figure.state(**values).items()))


def said(figure, **values):
    return panels(figure, **values)[1]


def drawn(figure, panel=None, **values):
    """The labelled lines of a frame, as {label: (x, y)}, from one panel or from all."""
    axes = panels(figure, **values)[0]
    return {
        line.get_label(): tuple(np.asarray(part, dtype=float) for part in line.get_data())
        for ax in (axes if panel is None else [axes[panel]])
        for line in ax.lines
    }


def filled(figure, panel=0, **values):
    """The shapes, bars and bands of a panel, in the order drawn, as (label, list of corners)."""
    collections = panels(figure, **values)[0][panel].collections
    return [(each.get_label(), [p.vertices for p in each.get_paths()]) for each in collections]


def prose(name):
    return "\n\n".join(cell.source for cell in cells(name, "markdown"))


def minutes(name, core=False):
    """The reading time, to 5 minutes: 70 words a minute and 4 for a figure, without exercises."""
    left_out = {"exercise", "hint", "solution", *["optional"] * core}
    read = [cell for cell in cells(name) if left_out.isdisjoint(cell.metadata.get("tags", []))]
    text = " ".join(cell.source for cell in read if cell.cell_type == "markdown")
    text = re.sub(r"\$\$[^$]*\$\$", " word" * 15, text)  # a displayed formula is a sentence
    words = len(re.sub(r"\$[^$]+\$", "word", text).split())
    return 5 * round((words / 70 + 4 * sum(bool(Part(cell).figures) for cell in read)) / 5)


def says(name, *phrases):
    """Assert that the chapter holds each phrase. Format the computed number into the phrase."""
    missing = [phrase for phrase in phrases if phrase not in prose(name)]
    assert not missing, f"chapter {name} does not say {missing}"
