"""In the kernel: one figure as a file that needs no other."""

import ast
import base64
from collections.abc import Mapping
from html import escape
from typing import Any

from numpy.typing import ArrayLike

from rademacher.figures import LiveFigure, player
from rademacher.figures.controls import NewSample, Points, Signs, Slider
from rademacher.figures.painter import Json, Painter
from rademacher.figures.style import course_style

from ... import CourseError
from . import frames, offer

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>{style}
html {{ background: white; }}
body {{ max-width: 900px; margin: 0 auto; font: 14px system-ui, sans-serif; }}
.still {{ margin: 0; }}
.still img {{ width: 100%; height: auto; }}
.started > .still {{ display: none; }}
/* The picture takes the height that the controls leave. */
.live-figure {{ display: flex; flex-direction: column; height: 100vh; }}
.live-figure > * {{ flex: none; }}
.live-figure .picture {{ flex: 0 1 calc(100cqw / var(--aspect, 2.37)); align-self: center;
  width: auto; min-height: 160px; }}
</style></head><body>{figure}
<script>{script}</script>
<script>{parts}</script></body></html>
"""


def entry(figure: LiveFigure, most: int) -> str:
    """A figure's controls, each with its start, its range, and what it offers with no kernel."""
    lines, offered = [figure.name], offer.offered(figure.controls, most)
    for name, control in figure.controls.items():
        about = offer.description(name, control, offered[name])
        names = "every pattern" if about["kind"] == "signs" else "; ".join(about["names"])
        ends = "" if control.kind != "slider" else f", {control.values[0]} to {control.values[-1]}"
        start = str(control.default).replace(", ", ",")
        lines += [f"    {name}={start}    {control.label}{ends}", f"        offers {names}"]
    if short := offer.left_out(figure.controls, offered):
        lines.append(f"    Over {most} states are declared, so {', '.join(short)} lacks values.")
    return "\n".join(lines)


def make(figure: LiveFigure, kind: str, settings: Mapping[str, str], most: int) -> tuple[str, str]:
    """The file's content in base64, and the size of a page's iframe or a still's sentence."""
    try:
        state = figure.state(**{name: _value(figure, name, v) for name, v in settings.items()})
    except (ValueError, TypeError) as error:
        raise CourseError(error) from None
    for name in settings:
        _check_range(figure, name, state[name])
    if kind == ".html":
        content, remark = _page(figure, state, most), _size(figure)
    else:
        with course_style():
            painter = Painter(figure.panels, figure.height, narrow=False)
            remark = painter.run(lambda axes: figure.draw(axes, state))
            content = painter.file(kind[1:], dpi=300)
    return base64.b64encode(content).decode(), remark


def _value(figure: LiveFigure, name: str, text: str) -> ArrayLike:
    kind = figure.controls[name].kind if name in figure.controls else "choice"
    if kind == "choice":
        return text
    words = {"on": True, "true": True, "off": False, "false": False}
    try:
        return words[text.lower()] if text.lower() in words else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        raise ValueError(
            f"{name} takes a value such as {figure.state()[name]}, got {text!r}"
        ) from None


def _check_range(figure: LiveFigure, name: str, value: Any) -> None:
    control, ranges = figure.controls[name], []
    if isinstance(control, Slider):
        ranges = [(name, value, control.values)]
    elif isinstance(control, Points):
        [background] = figure.frames([{}])["backgrounds"].values()
        panel = background["panels"][control.panel]
        ranges = [
            (f"{axis} in {name}", row[i], panel[axis])
            for row in value
            for i, axis in enumerate("xy")
        ]
    for what, number, scale in ranges:
        if not min(scale) - 1e-9 <= number <= max(scale) + 1e-9:
            raise CourseError(f"{what} runs from {min(scale):g} to {max(scale):g}, got {number:g}")


def _page(figure: LiveFigure, state: Json, most: int) -> bytes:
    for name, value in state.items():
        control = figure.controls[name]
        if isinstance(control, NewSample):
            control = figure.controls[name] = NewSample(value)
        elif isinstance(control, Points | Signs) and control.default != value:
            presets: Json = {"the chapter's": control.default, **control.presets}
            control.presets = presets
        control.default = value
        control.declared = tuple(dict.fromkeys([value, *control.declared]))
        values = dict.fromkeys([*control.values, value])
        control.values = tuple(sorted(values) if isinstance(control, Slider) else values)
    return _PAGE.format(
        title=escape(figure.name.replace("_", " ")),
        style=player.STYLE,
        parts="\n".join(frames.parts(figure, "figure", most).values()),
        figure=frames.located(frames.host(figure, "figure"), "."),
        script=player.classic("files.js"),
    ).encode()


def _size(figure: LiveFigure) -> str:
    """The iframe's attributes. It has room for the picture, each control and the sentence."""
    count = len(figure.controls)
    wide = round(100 * figure.height) + 34 * count + 130
    stacked = round(95 * figure.narrow.canvas.figure.get_figheight()) + 56 * count + 190
    height = f"clamp({wide}px, (600px - 100vw) * 999, {stacked}px)"  # the second on a phone
    return f'width="900" height="{wide}" style="max-width: 100%; height: {height}; border: 0"'
