"""nbval moves no slider, so this finds every figure and moves them all."""

import itertools
import re
import warnings

import numpy as np
import pytest

from support.chapters import STEMS, cells, figures, panels, said, states

pytestmark = pytest.mark.parametrize("stem", STEMS)


def in_view(ax):
    """Whether anything that the function drew lies in the panel."""
    lines = [line.get_transform().transform(line.get_xydata()) for line in ax.lines]
    lines += [
        shapes.get_transform().transform(path.vertices)
        for shapes in ax.collections
        for path in shapes.get_paths()[:50]
    ]
    box = ax.bbox.padded(2)
    return bool(ax.images or ax.texts or ax.patches) or any(
        len(xy) and (xy.max(axis=0) >= box.min).all() and (xy.min(axis=0) <= box.max).all()
        for xy in (xy[np.isfinite(xy).all(axis=1)] for xy in lines)
    )


def in_corners(figure):
    """The fewest and the most free points, all in one corner of their panel or spread over four."""
    for name, control in figure.controls.items():
        if control.kind != "points":
            continue
        ax, step = panels(figure)[0][control.panel], control.step
        low, high = np.sort([ax.get_xlim(), ax.get_ylim()]).T / step
        (x0, y0), (x1, y1) = step * np.ceil(low - 1e-6), step * np.floor(high + 1e-6)
        four = np.array([(x0, y0, 1), (x1, y1, 1), (x0, y1, -1), (x1, y0, -1)])
        for n, corners in itertools.product(set(control.count), (four[:1], four)):
            rows = np.resize(corners[:, : control.columns], (n, control.columns))
            if control.along:
                fixed = "yx".index(control.along)
                rows[:, fixed] = np.resize(np.array(control.default)[:, fixed], n)
            yield figure.state(**{name: rows})


def sweep(figure):
    for state in [*states(figure), *in_corners(figure)]:
        where, [frame] = f"{figure.name} at {state}", figure.frames([state])["frames"]
        assert frame["text"] and not frame.get("failed"), f"{where}: {frame['text']}"
        assert not re.search(r"\b(nan|inf)\b|\$", frame["text"]), f"{where}: {frame['text']}"
        assert all(map(in_view, figure.wide.canvas.axes)), f"{where} has an empty panel"
        assert figure.wide.reusable, f"{where} changes its axes, so every frame is drawn whole"
        assert frame["handles"].keys() <= figure.controls.keys(), where
        yield state, frame


def test_every_control_works_at_every_value_and_corner_and_changes_the_picture(stem):
    assert figures(stem)
    for _, figure in figures(stem):
        with warnings.catch_warnings(action="error"):
            frames = list(sweep(figure))
        default = figure.state()
        for name in figure.controls:
            line = [f for state, f in frames if state == default | {name: state[name]}]
            assert len({(f["svg"], f["text"]) for f in line}) > 1, f"{figure.name}: {name}"


def test_on_a_phone_no_words_are_cut_off_or_lie_on_others(stem):
    for _, figure in figures(stem):
        figure.frames([{}, {}], narrow=True)
        assert figure.narrow.reusable, f"On a phone, every frame of {figure.name} is drawn whole."
        canvas = figure.narrow.canvas
        texts = [text for ax in canvas.axes for text in (ax.title, ax.xaxis.label, *ax.texts)]
        boxes = [(t.get_text(), t.get_window_extent().padded(-1.5)) for t in texts if t.get_text()]
        for words, box in boxes:
            inside = box.x0 >= 0 and box.x1 <= canvas.figure.bbox.x1
            assert inside, f"In {figure.name}, {words!r} is cut off."
        for (one, a), (other, b) in itertools.combinations(boxes, 2):
            assert not a.overlaps(b), f"In {figure.name}, {one!r} lies on {other!r}."


def test_the_stored_still_is_the_first_frame(stem):
    stored = {cell.id: cell.outputs for cell in cells(stem, "code")}
    for cell, figure in figures(stem):
        assert said(figure) in stored[cell][-1].data["text/plain"], figure.name
