"""A notebook, read into parts."""

import re
from collections.abc import Collection, Iterator
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from .. import CourseError
from . import exercises, ipynb, originals
from .checks import is_marked, without_marked
from .exercises import Exercise, with_source
from .parts import AFTER, Part, kind_outside_exercises

_UNMARKED = ", and all else in its cell. To show more, mark it with # BEGIN and # END SOLUTION"


class Chapter:
    """The notebook at `path`, or else `written`, less the exercises that `leave_out` selects."""

    def __init__(
        self, path: Path, leave_out: Collection[str] = (), written: NotebookNode | None = None
    ) -> None:
        self.path, self.leave_out, self._written = path, leave_out, written

    def reread(self) -> "Chapter":
        return Chapter(self.path, self.leave_out)

    @cached_property
    def written(self) -> NotebookNode:
        """The whole notebook, with all that is private."""
        return self._written or ipynb.read(self.path)

    @cached_property
    def _whole(self) -> tuple[list[Part], list[Exercise]]:
        parts = [Part(cell, cell) for cell in self.written.cells]
        for part in parts:
            part.kind = kind_outside_exercises(part)
            if part.kind == "note":
                part.public = None
            elif is_marked(source := part.written.source):
                part.public = with_source(part.written, without_marked(source, part.names.sets))
        return parts, exercises.find(parts)

    @cached_property
    def left_out(self) -> list[Exercise]:
        return [each for word in self.leave_out for each in self.select(word, self._whole[1])]

    @cached_property
    def exercises(self) -> list[Exercise]:
        return [each for each in self._whole[1] if each not in self.left_out]

    @cached_property
    def parts(self) -> list[Part]:
        parts, gone = [], {part for each in self.left_out for part in each.parts}
        for part in self._whole[0]:
            if part not in gone:
                parts.append(part)
            elif part.opening and (above := part.written.source[: part.opening.start()].strip()):
                cell = with_source(part.written, above)  # the heading of the section
                cell.metadata.tags = []
                parts.append(Part(cell, cell))
        _mark_needed(parts)
        return parts

    @property
    def to_run(self) -> list[Part]:
        """The code that a lecture runs: all that is plain, and the private code that it needs."""
        return [part for part in self.parts if part.is_code and (part.is_plain or part.needed)]

    @property
    def predictions(self) -> dict[Part, str]:
        """Each with its name, such as "Prediction 2"."""
        found = (part for part in self.parts if part.kind == "prediction")
        return {part: f"Prediction {number}" for number, part in enumerate(found, 1)}

    @property
    def title(self) -> str:
        parts = (part for part in map(Part, self.written.cells) if part.slide != "notes")
        titles = (name for part in parts for level, name in part.headings if level == 1)
        return next(titles, self.path.stem)

    @property
    def link(self) -> str:
        """In Markdown, from a notebook beside it."""
        # A bracket outside a formula could end the link's text.
        title = re.sub(r"(\$.*?\$)|[\[\]]", lambda found: found[1] or f"\\{found[0]}", self.title)
        return f"[{title}]({quote(self.path.name)})"

    @property
    def is_handout(self) -> bool:
        return bool(self.written.metadata.get("rademacher", {}).get("handout"))

    def select(self, word: str, among: list[Exercise] | None = None) -> list[Exercise]:
        """The exercises that a word such as 2, swapped_gap, d1, p1, p1b or drills stands for."""
        among = self.exercises if among is None else among
        if chosen := [each for each in among if word.lower().lstrip("0") in each.selectors]:
            return chosen
        known = ", ".join(each.selector for each in among if each.number) or "none"
        raise CourseError(f"{self.path.name} has no exercise {word!r}; it has {known}")

    def public(self, *, solutions: bool = True) -> NotebookNode:
        """A new notebook of all that may be shown."""
        notebook = deepcopy(NotebookNode(self.written | {"cells": []}))
        notebook.metadata.pop("widgets", None)
        for before, part in zip([None, *self.parts], self.parts, strict=False):
            if part.public and (solutions or part.kind != "solution"):
                notebook.cells.append(cell := deepcopy(part.public))
                cell.metadata.pop("rademacher", None)  # the choice made in a prediction
                if before and before.kind == "solution" and not (solutions or part.in_exercise):
                    cell.metadata.tags = [*cell.metadata.get("tags", []), AFTER]
        if not solutions:
            notebook.metadata["rademacher"] = {"handout": True}
        return notebook

    def for_students(self, *, solutions: bool = True) -> NotebookNode:
        """The public notebook, which must run with nothing else."""
        notebook = self.public(solutions=solutions)
        given = set[str]().union(*(Part(cell).names.sets for cell in notebook.cells))
        for part in self.parts:
            if part.needed and (lost := part.needed - given):
                raise CourseError(
                    f"{self.path.name}: a later cell needs {', '.join(sorted(lost))} from {part}, "
                    "which is withheld. Move the code that students may see above the question"
                )
        return notebook

    def withheld(self) -> Iterator[str]:
        """A line for each thing that is not shown, and for each of our questions that differs."""
        for exercise in self.exercises:
            for part in exercise.parts:
                was_ours = part.written.get("id") in originals.cells()
                if part.kind == "working" and part.written.source.strip():
                    yield f"withheld {part}, as working in {exercise}"
                elif part.kind == "stub" and part.public and _differ(part.public, part.written):
                    plain = was_ours or is_marked(part.written.source)
                    yield f"withheld the answer to {exercise}{'' if plain else _UNMARKED}"
                elif part.public and was_ours and not part.is_ours:
                    yield f"the {part.kind} of {exercise} was edited; see that it holds no answer"
        for part in self.parts:
            if part.kind != "stub" and part.public and _differ(part.public, part.written):
                yield f"withheld the marked solution in {part}"

    def refuse_unclear(self) -> None:
        """Stop if a check takes its answer from a cell that nothing marks as private."""
        for exercise in self.exercises:
            stubs = exercise.of_kind("stub")
            wanted = {c.variable for stub in stubs for c in stub.checks}
            wanted.difference_update(*(part.names.sets for part in exercise.parts))
            for part in self.parts:
                if part.is_plain and part.names.sets & wanted:
                    raise CourseError(
                        f"{self.path.name}: {part} seems to answer {exercise}, but is outside it. "
                        "Put it below a question that opens like **Exercise 1 (easy). Title.**"
                    )


def _differ(one: NotebookNode, other: NotebookNode) -> bool:
    return bool(one.source.split() != other.source.split())


def _mark_needed(parts: list[Part]) -> None:
    """Find the private code that later cells cannot run without."""
    wanted: set[str] = set()
    given = [part.names.sets if part.is_plain else frozenset[str]() for part in parts]
    for i, part in reversed(list(enumerate(parts))):
        part.needed = frozenset() if part.is_plain else part.names.sets & wanted
        if part.needed or part.is_plain:
            wanted = (wanted - part.names.sets) | part.names.reads.difference(*given[:i])
