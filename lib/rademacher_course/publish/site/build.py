"""Build the site with Sphinx, in a scratch folder, and then write it to the user's."""

import asyncio
import io
import os
import shutil
from collections.abc import Mapping, Sequence
from html import escape
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace
from tqdm import tqdm

from rademacher.figures import player

from ... import CourseError
from ...model import Chapter, Course
from ...workspace.folder import read, write_files
from ..assets import contents, static_files
from ..jupyter_kernel import run
from ..links import binder_url
from . import chapter, in_sphinx, pages
from .linking import linked

HERE = Path(__file__).parent
_ORDER = "order.txt"  # the site's chapters, one to a line
_READING = HERE.parents[1] / "extension/static/reading.css"
_EXTENSIONS = "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.githubpages"
_CONFIGURATION: dict[str, object] = {
    "extensions": [*_EXTENSIONS, in_sphinx.__name__],
    "autodoc_default_options": {"members": True},
    "autodoc_typehints": "none",
    "add_module_names": False,
    "default_role": "code",
    "html_theme": "furo",
    "html_static_path": [str(HERE / "static"), str(_READING)],
    "html_css_files": [_READING.name, "course.css", "player.css"],
    "html_js_files": [(f"{name}.js", {"defer": "defer"}) for name in ("player", "site")],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "html_domain_indices": False,
    "html_search_scorer": str(HERE / "ranking.js"),
    "html_show_search_summary": False,  # Sphinx's excerpts show LaTeX; `search.js` writes its own
    "pygments_style": "default",
}


def site(
    folder: Path,
    course: Course,
    chapters: Sequence[Chapter],
    repository: str | None,
    ref: str,
    most: int,
    pdf: bool,
    singly: bool = False,
) -> None:
    """Add `chapters` to the site in `folder`, or update them there.

    A figure gets `most` states at most. `pdf` prints the whole site and, with `singly`, each of
    these chapters. A PDF that the site has already is kept up to date.
    """
    # Whatever can be refused is refused before the minutes of drawing.
    import_module("furo")
    chapters = [each for each in chapters if each.path.stem != "review"]  # the site has its own
    binder = {c: binder_url(repository, c.path, ref) if repository else "" for c in chapters}
    folder, stems = folder.expanduser(), [each.path.stem for each in chapters]
    if taken := pages.RESERVED & {stem.casefold() for stem in stems}:
        raise CourseError(f"the site has a page called {min(taken)} already; rename your notebook")
    order, dropped = _chapters_after(folder, course, stems)
    books = {
        name: [stem]
        for stem in stems
        if (folder / (name := f"chapters/{stem}/{stem}.pdf")).exists() or (pdf and singly)
    }
    printed = [stem for [stem] in books.values()]
    if pdf or (folder / "course.pdf").exists():
        books["course.pdf"] = order
    if books:
        from . import printing

        browser = printing.chromium()
    write_files(folder, {}, command="site", prune=False)

    with TemporaryDirectory() as scratch:
        source, out = Path(scratch, "source"), Path(scratch, "out")
        run(_run_chapters(course, binder, out / "chapters", most, printed))
        for stem in set(order).difference(stems):
            kept, unused = Path("chapters", stem), shutil.ignore_patterns("*.js", "*.pdf")
            shutil.copytree(folder / kept, out / kept, ignore=unused)
        print("Building the pages", flush=True)
        bodies = {s: (out / "chapters" / s / chapter.BODY).read_text("utf-8") for s in order}
        sheet = "".join((out / "chapters" / s / chapter.SHEET).read_text("utf-8") for s in order)
        bodies = linked(bodies | pages.own_pages(course, bodies, sheet, "course.pdf" in books))
        bodies["review"], quiz = pages.without_quiz(bodies["review"])
        _build_pages(source, out, course.title, bodies, order)
        (out / "_static/quiz.js").write_bytes(quiz)
        (out / _ORDER).write_text("\n".join(order), encoding="utf-8")
        if books:
            print("Printing", flush=True)
            parts = {out / name: {s: bodies[s] for s in each} for name, each in books.items()}
            printing.print_books(browser, out, course, parts)
        _write(out, folder, [*stems, *dropped])


def _chapters_after(
    folder: Path, course: Course, stems: Sequence[str]
) -> tuple[list[str], set[str]]:
    """The chapters that the site will have, in order, and those that it has and will lose."""
    earlier = {body.parent.name for body in folder.glob(f"chapters/*/{chapter.BODY}")}
    downloads = [*folder.glob("notebooks/*.ipynb"), *folder.glob("chapters/*/*.ipynb")]
    built = {path.stem for path in downloads if (folder / f"{path.stem}.html").exists()}
    listed = [each.path.stem for each in course.notebooks] if course.file else []
    dropped = built.difference(listed, stems) if course.file else set()
    if lost := built.difference(earlier, stems, dropped):
        raise CourseError(
            f"an earlier version built {folder}, and {min(lost)} would be lost; "
            "build all its chapters once, or name a new folder"
        )
    for stem in sorted(dropped):
        print(f"Taking {stem} off the site, since {course.file} leaves it out")
    present = earlier.difference(dropped).union(stems)
    before = (read(folder / _ORDER) or b"").decode().splitlines()
    if present == set(stems):  # naming every chapter sets their order
        order = list(stems)
    elif before == sorted(before):
        order = sorted(present)
    else:  # the order was chosen, so new chapters go last
        order = [*before, *sorted(present)]
    return [stem for stem in dict.fromkeys([*listed, *order]) if stem in present], dropped


async def _run_chapters(
    course: Course, binder: Mapping[Chapter, str], folder: Path, most: int, printed: list[str]
) -> None:
    waiting = iter(binder.items())

    async def work() -> None:
        for each, link in waiting:
            link = "" if each.is_handout else link  # what Binder opens has the solutions
            stem = each.path.stem
            await chapter.write(course, each, folder / stem, link, most, stem in printed)
            progress.update()

    with tqdm(desc="Drawing the figures", total=len(binder), unit="chapter") as progress:
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(os.cpu_count() or 1, 8)):  # each kernel takes some 300 MB
                    workers.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None


def _build_pages(
    source: Path, out: Path, title: str, bodies: Mapping[str, str], order: Sequence[str]
) -> None:
    index = ".. raw:: html\n   :file: index.txt\n"
    for names in [*order, "review"], [*pages.DOCS, "functions"]:
        index += "\n   ".join(["\n\n.. toctree::", ":hidden:", "", *names])
    texts = {"index.txt" if name == "index" else f"{name}.html": bodies[name] for name in bodies}
    source.mkdir()
    shutil.copy(HERE / "functions.rst", source)
    for name, text in (texts | {"index.rst": index}).items():
        (source / name).write_text(text, encoding="utf-8")
    options, warnings = _CONFIGURATION | {"html_title": escape(title)}, io.StringIO()
    with docutils_namespace():
        doctrees = out.with_name("doctrees")
        Sphinx(source, None, out, doctrees, "html", options, None, warnings).build()
    print(warnings.getvalue().replace(f"{source}{os.sep}", ""), end="")
    own = {"site.js": player.classic(HERE / "scripts/site.js"), "player.css": player.STYLE}
    own["player.js"] = player.classic("files.js")
    for name, content in (static_files() | {n: text.encode() for n, text in own.items()}).items():
        (out / "_static" / name).parent.mkdir(parents=True, exist_ok=True)
        (out / "_static" / name).write_bytes(content)


def _write(out: Path, folder: Path, stems: Sequence[str]) -> None:
    """Each chapter's folder has its own record, so the chapters that did not run are left alone."""
    parts = {
        name: write_files(folder / name, contents(out / name), command="site")
        for name in (f"chapters/{stem}" for stem in stems)
    }
    shutil.rmtree(out / "chapters")
    outcome = write_files(folder, contents(out), command="site")
    for name, part in parts.items():
        outcome.written += part.written
        outcome.kept += [f"{name}/{kept}" for kept in part.kept]
    print(outcome)
