"""Run a chapter, and write all that the site keeps of it into a folder of its own."""

import ast
import json
import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from nbformat.v4 import new_notebook

from ...model import Chapter, Course, Part, ipynb
from ...model.exercises import with_source
from ...model.parts import with_onward
from ...workspace.review import sheet
from .. import markup
from ..jupyter_kernel import JupyterKernel
from ..outputs import widget_ids
from ..slides.deck import deck
from ..slides.outline import outline
from . import frames, verdicts

# The page's body, with its links as the notebook has them. It stays in the site, so that the
# other pages can be made again without running this chapter.
BODY = "body.txt"
SHEET = "sheet.txt"  # its share of the review's sheet
_IN_NOTEBOOK = '<p><em>This answer needs Python, so use <a href="{}">the notebook</a>.</em></p>'
Draws = list[dict[str, Any]]


async def write(
    course: Course, chapter: Chapter, folder: Path, binder: str, most: int, printed: bool
) -> None:
    """`binder` is the chapter's link, if any, and `most` the cap on a figure's states."""
    folder.mkdir(parents=True)
    path, here = chapter.path, f"chapters/{quote(chapter.path.stem)}"
    notebook = markup.movable(course.leading_on(chapter, chapter.public()), path.parent)
    (folder / path.name).write_bytes(ipynb.encode(notebook))
    figures, draws = await _run(chapter, folder, most)

    download = f"{here}/{quote(path.name)}"
    links = [f'<a href="{download}" download>Notebook</a>']
    if binder:
        links.append(f'<a href="{escape(binder)}">Open in Binder</a>')
    if all(path.name != each.path.name for each in course.extras) and outline(chapter):

        def on_slide(part: Part) -> str:
            return frames.located("".join(figures[part].values()), ".", binder or quote(path.name))

        static, scripts = "../../_static", ["../../_static/player.js"]
        slides = deck(course, [chapter], on_slide, static=static, scripts=scripts)
        (folder / "slides.html").write_text(slides, encoding="utf-8")
        links.append(f'<a href="{here}/slides.html">Slides</a>')
    if printed:
        links.append(f'<a href="{here}/{quote(path.stem)}.pdf">PDF</a>')

    body, labels = [], _labels(chapter)
    drills = {labels[stub] for stub in draws if "worked" in draws[stub][0]}
    for part in chapter.parts:
        named = "".join(f'<div id="{name}">{html}</div>' for name, html in figures[part].items())
        html = _content(part, path, frames.located(named, here, binder or download))
        if part in draws:
            html = _answer_box(draws[part])
        elif part.kind == "stub":
            html += _IN_NOTEBOOK.format(escape(binder or download))
        # A drill's solution is for one draw, and here each draw has its own worked answer.
        if html and not (part.kind == "solution" and labels[part] in drills):
            body.append(_cell(part, html, labels.get(part, "")))
    page = markup.parse("\n".join(body))
    if not page.h1:
        page.insert(0, markup.parse(f'<div class="text"><h1>{escape(chapter.title)}</h1></div>'))
    page.select("h1")[0].insert_after(markup.parse(f'<p class="launch">{" ".join(links)}</p>'))
    for heading in page.select(markup.HEADINGS):
        heading["id"] = unquote(str(heading.get("id", "top")))
    for link in page.select("a[href^='#']"):  # the review shows these cells on another page
        link["href"] = f"{quote(path.name)}{link['href']}"
    firsts = {str(cell["data-label"]): cell for cell in reversed(page.select("[data-label]"))}
    for label, first in firsts.items():
        first["id"] = anchor = label.replace(" ", "-")
        first["data-key"] = f"{path.stem}/{first['data-cell'] or anchor}"
    (folder / BODY).write_text(str(page), encoding="utf-8")
    (folder / SHEET).write_text(markup.markdown(sheet([chapter]), path.parent), encoding="utf-8")


async def _run(
    chapter: Chapter, folder: Path, most: int
) -> tuple[dict[Part, dict[str, str]], dict[Part, Draws]]:
    """Fill in the public cells' outputs. Gives their figures by name, and how to judge stubs."""
    figures: dict[Part, dict[str, str]] = {part: {} for part in chapter.parts}
    # A blank stub runs too, since it may define the exercise that it checks.
    cells = {
        part: cell
        for part in chapter.parts
        if part.is_code and (part.needed or part.public is part.written or part.kind == "stub")
        if (cell := part.written if part.needed else part.public)
    }
    # The page's source shows the answer, so only what has a published solution is judged there.
    judged = {
        stub: ast.unparse(each.checks[0].exercise)
        for each in chapter.exercises
        if each.of_kind("solution") or (each.kind == "drill" and not chapter.is_handout)
        for stub in each.of_kind("stub")
        if stub.checks and len(each.checks) == 1
    }
    notebook, draws = new_notebook(), {}
    notebook.cells = list(cells.values())
    if not cells:
        return figures, {}
    async with JupyterKernel(notebook, chapter.path) as kernel:
        for index, (part, cell) in enumerate(cells.items()):
            await kernel.run(index)
            stills = (out.get("metadata", {}).get("still") for out in cell.outputs)
            names = dict.fromkeys(filter(None, stills)) if cell is part.public else {}
            for name, widget in zip(names, widget_ids(cell), strict=False):
                place = f"{name}-{index}", str(folder)
                figures[part][name] = await kernel.call(frames.write, widget, *place, most)
            if part in judged and (found := await kernel.call(verdicts.draws, judged[part])):
                draws[part] = found
    return figures, draws


def _labels(chapter: Chapter) -> dict[Part, str]:
    """Such as "Prediction 2" or "Problem 1a", for each cell that belongs to one."""
    labels = chapter.predictions
    for place, exercise in enumerate(chapter.exercises, 1):
        named = exercise.number and str(exercise) not in labels.values()
        labels |= dict.fromkeys(exercise.parts, str(exercise) if named else f"Question {place}")
    return labels


def _cell(part: Part, html: str, label: str) -> str:
    classes = {"prediction": "predict"}.get(part.kind, part.kind) + " reveal" * part.reveal
    about = label and f' data-label="{label}" data-cell="{escape(part.written.get("id", ""))}"'
    return f'<div class="{classes}"{about}>{html}</div>'


def _content(part: Part, path: Path, figures: str) -> str:
    """Text as it reads. Code stands before its outputs or, if it was folded, under them."""
    if not (cell := part.public) or cell.cell_type == "raw" or not cell.source.strip():
        return ""
    if not part.is_code:  # the theme links to the neighbours that this site has
        return markup.source(with_source(cell, with_onward(cell.source)), path.parent)
    html = markup.source(cell, path.parent)
    if part.kind == "stub":
        return html
    outputs = markup.outputs(cell, path.parent, figures)
    if part.kind in ("hint", "solution"):
        return f"<details><summary>{part.kind.title()}</summary>{html}{outputs}</details>"
    if not (figures or part.folded):
        return html + outputs
    comment = re.match(r"# *(.+)", cell.source)
    caption = f"<summary>Code{f' · {escape(comment[1])}' if comment else ''}</summary>"
    return f'{outputs}<details class="listing">{caption}{html}</details>'


def _answer_box(draws: Draws) -> str:
    """`tasks.js` adds the form. A drill's first question is written out, for print."""
    for draw in draws:
        draw |= {key: markup.markdown(draw[key]) for key in ("text", "worked") if key in draw}
    first = draws[0].get("text") and (
        f'<div class="asked">{draws[0]["text"]}</div><details class="worked">'
        f"<summary>Worked answer</summary><div>{draws[0]['worked']}</div></details>"
    )
    return f'<div class="answer" data-draws="{escape(json.dumps(draws))}">{first or ""}</div>'
