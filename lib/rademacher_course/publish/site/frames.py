"""Draw a figure's frames ahead of time, into files that the player reads with no kernel."""

import base64
import io
import itertools
import json
from collections.abc import Collection, Iterator
from contextlib import redirect_stdout
from html import escape
from pathlib import Path

from rademacher.figures import LiveFigure
from rademacher.figures.controls import NewSample, Points, Signs
from rademacher.figures.figure import pack
from rademacher.figures.painter import Json

from ... import CourseError
from ..in_kernel import figure_of
from . import offer

CHUNK = 64  # frames in a file
_FOLDER, _NOTEBOOK = "{folder}", "{notebook}"


def files(figure: LiveFigure, most: int) -> Iterator[tuple[str, bytes]]:
    """The deflated parts that `files.js` reads, by name: "index", and the chunks of frames."""

    def draw(some: list[Json], narrow: bool, known: Collection[str] = ()) -> Json:
        batch = figure.frames(some, narrow, known)
        batch["time"] = 0  # so that equal frames give equal files
        for state, frame in zip(some, batch["frames"], strict=True):
            if frame.get("failed"):
                failures.append(f"{figure.name} at {state}: {frame['failed']}")
        return batch

    failures: list[str] = []
    first: Json = draw([figure.state()], False) | {"states": [figure.state()]}
    if failures:
        raise CourseError(failures[0])
    first["backgrounds"] |= draw([figure.state()], True)["backgrounds"]
    values = offer.offered(figure.controls, most)
    # Below the usual number of states, the user has asked for a rough look.
    if most >= offer.MOST and (short := offer.left_out(figure.controls, values)):
        print(f"Warning: {figure.name} declares over {most} states, so {short[0]} lacks values.")
    states = [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]
    for i, layout in itertools.product(range(0, len(states), CHUNK), ("wide", "narrow")):
        batch = draw(states[i : i + CHUNK], layout == "narrow", first["backgrounds"])
        yield f"{layout}{i // CHUNK}", pack(_with_tags_shared(batch))
    if failures:  # such a frame gives the reason in place of a picture, as in the notebook
        print(f"Warning: {len(failures)} frames failed, such as {failures[0]}")
    reduced = [n for n, c in figure.controls.items() if offer.is_reduced(c, values[n])]
    controls = []
    for name, control in figure.controls.items():
        what = "signs" if isinstance(control, Signs) else name
        label = f"Examples of {what}" if reduced[1:] else "Examples"
        controls.append(offer.description(name, control, values[name], label))
    description = {"name": figure.name, "controls": [c for c in controls if len(c["values"]) > 1]}
    index = {"description": description, "first": first, "chunk": CHUNK, "reduced": reduced}
    yield "index", pack(index)


def _with_tags_shared(batch: Json) -> Json:
    """Each SVG tag once, and frames as lists of their numbers. Deflate sees only 32 kB back."""
    tags: dict[str, int] = {}
    for frame in batch["frames"]:
        frame["svg"] = [tags.setdefault(tag, len(tags)) for tag in frame.get("svg", "").split("<")]
    return batch | {"tags": list(tags)}


def parts(figure: LiveFigure, name: str, most: int) -> dict[str, str]:
    """The parts as scripts, by file name, since a page opened from disk may load nothing else."""
    texts = {
        f"{name}-{part}": base64.b64encode(data).decode() for part, data in files(figure, most)
    }
    return {
        f"{key}.js": f'liveFigurePart({json.dumps(key)},"{text}")' for key, text in texts.items()
    }


def host(figure: LiveFigure, name: str, file: Path | None = None) -> str:
    """The element in which the player starts. Until then it shows a still, kept in any `file`."""
    with redirect_stdout(io.StringIO()):
        still = figure()
    if file:
        file.write_bytes(still.png())
        picture = f"{_FOLDER}/{file.name}"
    else:
        picture = f"data:image/png;base64,{base64.b64encode(still.png()).decode()}"
    (width, height), text = still.image.size, escape(still.text)
    # The picture shows any points and signs, and their labels ask for a click that a still ignores.
    listed = (c for c in figure.controls.values() if not isinstance(c, Points | Signs | NewSample))
    settings = ", ".join(f"{each.label}: {each.describe(each.default)}" for each in listed)
    return (
        f'<div data-frames="{name}" data-folder="{_FOLDER}" data-notebook="{_NOTEBOOK}">'
        f'<figure class="still">'
        f'<img src="{picture}" alt="{text}" width="{width}" height="{height}" loading="lazy">'
        f"<figcaption><em>{escape(settings)}</em> {text}</figcaption></figure></div>"
    )


def located(html: str, folder: str, notebook: str = "") -> str:
    """Figures' elements for a page, given the addresses from there of their files and notebook."""
    html = html.replace(f'="{_FOLDER}', f'="{folder}')
    return html.replace(f'="{_NOTEBOOK}', f'="{escape(notebook)}')


def write(widget_id: str, name: str, folder: str, most: int) -> str:
    """In the kernel: write a figure's files, and give its element."""
    figure = figure_of(widget_id)
    for file, content in parts(figure, name, most).items():
        Path(folder, file).write_text(content, encoding="utf-8")
    return host(figure, name, Path(folder, f"{name}.png"))
