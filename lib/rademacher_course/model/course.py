"""A course: ours, or the one that an instructor's course.toml describes."""

import json
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .. import CourseError
from . import ipynb, originals, own_files
from .chapter import Chapter
from .parts import AFTER, with_onward

FILE = "course.toml"
_KEYS = {"title": str, "instructor": str, "chapters": list, "leave_out": list}


@dataclass
class Course:
    chapters: list[Chapter]
    extras: list[Chapter]  # such as the appendix
    title: str = "Statistical learning theory"
    instructor: str = ""
    file: Path | None = None  # its course.toml
    folder: Path = originals.NOTEBOOKS

    @classmethod
    def load(cls, folder: Path = originals.NOTEBOOKS) -> "Course":
        """The course in `folder`, where a copy of one of our notebooks stands for it."""
        file = next((p for p in (folder / FILE, originals.NOTEBOOKS / FILE) if p.is_file()), None)
        settings = _settings(file) if file else {}
        ours = [
            folder / path.name if (folder / path.name).is_file() else path
            for path in originals.notebooks()
        ]
        paths = [path for path in ours if path.name[0].isdigit()]
        extras = [path for path in ours if path not in paths]
        own = [p for p in sorted(file.parent.glob("*.ipynb")) if p not in ours] if file else []
        if "chapters" in settings:
            paths = [_find(name, [*ours, *own]) for name in settings["chapters"]]
        leave_out: dict[Path, list[str]] = {path: [] for path in [*paths, *ours, *own]}
        for entry in settings.get("leave_out", []):
            name, _, word = entry.rpartition(".")
            if not name:
                raise CourseError(f'leave_out takes an exercise, such as "07.2", and not {entry!r}')
            leave_out[_find(name, list(leave_out))].append(word)
        return cls(
            [Chapter(path, leave_out[path]) for path in dict.fromkeys(paths)],
            [Chapter(path, leave_out[path]) for path in extras if path not in paths],
            settings.get("title", cls.title),
            settings.get("instructor", ""),
            file,
            folder,
        )

    @property
    def notebooks(self) -> list[Chapter]:
        return [*self.chapters, *self.extras]

    def unlisted(self) -> list[str]:
        """The notebooks in its folder that are neither in it nor ours."""
        known = {path.name for path in [*originals.notebooks(), *(c.path for c in self.chapters)]}
        return sorted({path.name for path in self.folder.glob("*.ipynb")} - known)

    def find(self, name: str) -> Chapter:
        """The chapter called 7, 07, symmetrization or 07_symmetrization, or a notebook by path."""
        known = {chapter.path.resolve(): chapter for chapter in self.notebooks}
        path = Path(name)
        if not (name.lower().endswith(".ipynb") and path.is_file()):
            return known[_find(name, list(known))]
        same_name = (each.leave_out for each in self.notebooks if each.path.name == path.name)
        return known.setdefault(path.resolve(), Chapter(path, next(same_name, ())))

    def select(self, names: Sequence[str]) -> list[Chapter]:
        """The notebooks with these names, once each, or else all. Their copies must not collide."""
        chosen: dict[str, Chapter] = {}
        for chapter in map(self.find, names):
            first = chosen.setdefault(chapter.path.name.casefold(), chapter).path
            if not first.samefile(chapter.path):
                raise CourseError(f"{first} and {chapter.path} have the same name; rename one")
        return list(chosen.values()) or self.notebooks

    def toml(self, names: Sequence[str]) -> bytes:
        """A course.toml for students, who have the chapters with these file names."""
        values = {"title": self.title, "instructor": self.instructor, "chapters": list(names)}
        lines = (
            f"{key} = {json.dumps(each, ensure_ascii=False)}\n" for key, each in values.items()
        )
        return "".join(lines).encode()

    def for_students(self, chapter: Chapter, *, solutions: bool = True) -> NotebookNode:
        return self.leading_on(chapter, chapter.for_students(solutions=solutions))

    def leading_on(self, chapter: Chapter, notebook: NotebookNode) -> NotebookNode:
        """That copy of the chapter, changed to end with links to its neighbours in this course."""
        names = [each.path.name for each in self.chapters]
        if self.file and chapter.path.name in names:
            i = names.index(chapter.path.name)
            around = {"Previous": self.chapters[:i][-1:], "Next": self.chapters[i + 1 : i + 2]}
            line = " · ".join(f"{word}: {each.link}" for word in around for each in around[word])
            leading = [cell for cell in notebook.cells if with_onward(cell.source) != cell.source]
            for cell in leading:
                cell.source = with_onward(cell.source, line)
            if line and not leading:
                metadata = {"tags": [AFTER], "slideshow": {"slide_type": "skip"}}
                notebook.cells.append(new_markdown_cell(line, id="onward", metadata=metadata))
                if notebook.nbformat_minor < 5:  # older formats have no ids
                    del notebook.cells[-1]["id"]
        return notebook

    def student_files(self, chapters: Iterable[Chapter], *, solutions: bool) -> dict[str, bytes]:
        """The public notebooks and the files that they name, by path."""
        files: dict[str, bytes] = {}
        for chapter in chapters:
            notebook = self.for_students(chapter, solutions=solutions)
            files[chapter.path.name] = ipynb.encode(notebook)
            own_files.add(files, own_files.named_in(notebook.cells, chapter.path.parent))
        return files

    def report(self, chapters: Sequence[Chapter]) -> None:
        """Say what will not be shown of `chapters`, and what they refer to that is left out."""
        for chapter in chapters:
            chapter.refuse_unclear()
            for line in [*chapter.withheld(), *self._loose_references(chapter)]:
                print(f"{chapter.path.name}: {line}", file=sys.stderr)

    def _loose_references(self, chapter: Chapter) -> Iterator[str]:
        cells = (part.public for part in chapter.parts if part.public and not part.is_code)
        text = "\n".join(with_onward(cell.source) for cell in cells)
        linked = {unquote(name) for name in re.findall(r"\]\(([\w%-]+\.ipynb)", text)}
        here = {each.path.name for each in [*self.notebooks, chapter]}
        if absent := sorted(name.partition("_")[0] for name in linked - here):
            yield f"links to {', '.join(absent)}, which the course leaves out"
        for exercise in chapter.left_out:
            if re.search(rf"(?i)\b{re.escape(str(exercise))}\b", text) or any(
                exercise in each.context for each in chapter.exercises
            ):
                yield f"refers to {exercise}, which the course leaves out"


def _settings(file: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise CourseError(f"{file} is not valid TOML: {error}") from error
    for key, value in settings.items():
        if key not in _KEYS:
            raise CourseError(f"{file} has the unknown key {key}; it takes {', '.join(_KEYS)}")
        if not isinstance(value, _KEYS[key]) or not all(isinstance(each, str) for each in value):
            form = "text in quotes" if _KEYS[key] is str else 'a list of names in quotes, as ["07"]'
            raise CourseError(f"{key} in {file} must be {form}")
    return settings


def _find(name: str, among: Sequence[Path]) -> Path:
    wanted = name.strip().lower().removesuffix(".ipynb")
    for path in among:
        stem = path.stem.lower()
        if wanted and {wanted, wanted.zfill(2)} & {stem, *stem.split("_", 1)}:
            return path
    known = ", ".join(path.stem for path in among)
    raise CourseError(f"there is no chapter or notebook {name!r}; the chapters are {known}")
