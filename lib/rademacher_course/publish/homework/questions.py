"""The exercises that a command line asks for, and the code that each one needs."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from nbformat import NotebookNode

from ... import CourseError
from ...model import Chapter, Course, Exercise, Part, statements
from ...model.checks import Check, checks
from ...model.exercises import with_source

POINTS = {"easy": 2, "medium": 3, "hard": 5}
_REQUEST = re.compile(r"(.*?)(?:\.(?!(?:ipynb|py)(?:=|$))(\w+))?(?:=([^=/\\]*))?", re.I | re.DOTALL)


@dataclass
class Question:
    """One exercise or drill, or one part of a problem."""

    chapter: Chapter
    exercise: Exercise
    points: float

    def __str__(self) -> str:
        return f"{self.exercise} of {self.chapter.path.name}"

    @property
    def whole(self) -> list[Exercise]:
        """What must be shown with it, and then the exercise itself."""
        return [*self.exercise.context, self.exercise]

    def key(self, check: Check, term: int | None) -> str:
        """Code that sets the `exercise` which this check is given, and a drill's `seed`."""
        parts = self.chapter.parts[: self.chapter.parts.index(self.exercise.parts[-1]) + 1]
        seed = ast.unparse(check.seed) if check.seed else 0
        if term is not None:  # never the chapter's own seed, and not the same for two drills
            seed = int.from_bytes(sha256(f"{term} {check.name}".encode()).digest()[:8])
        last = f"exercise, seed = {ast.unparse(check.exercise)}, {seed}"
        code = [each for part in parts for each in part.code]
        return f"{statements.text(statements.needed(code, statements.names(last).reads))}\n{last}"

    def cells(self, exercise: Exercise) -> list[NotebookNode]:
        """What students get of its own exercise, or of one in its context."""
        cells = []
        for part in exercise.of_kind("problem", "question", "stub"):
            if part.public and (part.kind != "stub" or exercise is self.exercise):
                source = part.public.source
                if part.kind == "stub":
                    source = _without_checks(source, exercise.kind == "drill")
                cells.append(with_source(part.public, source))
        return cells

    def set_up(self) -> list[ast.stmt]:
        """The chapter's code that the question, its stub, its hint or its solution refers to."""
        cells = [cell for each in self.whole for cell in self.cells(each)]
        shown = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        prose = "\n".join(cell.source for cell in cells if cell.cell_type != "code")
        quoted = set(re.findall(r"(?<![.\w])\w+", " ".join(re.findall(r"`+([^`]+)`+", prose))))
        quoted -= {n.arg for n in statements.walk(statements.parse(shown)) if type(n) is ast.arg}
        answers = {check.variable for each in self.whole for check in each.checks}
        own = statements.names(shown).sets | answers
        names = (quoted | statements.names(shown).reads) - own
        self._refuse_incomplete(names)
        for part in self.exercise.of_kind("hint", "solution"):
            blocks = re.findall(r"(?s)```python\n(.*?)```", part.written.source)
            names |= part.names.reads.union(*(statements.names(block).reads for block in blocks))
        above = self.chapter.parts[: self.chapter.parts.index(self.exercise.parts[0])]
        public = (Part(p.public) for p in above if p.public and not p.in_exercise)
        code = [s for part in public for s in part.code if not statements.defined(s) & answers]
        return statements.needed(code, names - own)

    def _refuse_incomplete(self, names: set[str]) -> None:
        """Stop at a withheld cell that may be part of the question."""
        for exercise in self.whole:
            stubs = exercise.of_kind("stub")
            asked = exercise.parts[: exercise.parts.index(stubs[0])] if stubs else exercise.parts
            is_whole = all(part.is_ours for part in exercise.of_kind("problem", "question"))
            for part in [] if is_whole else exercise.of_kind("working", "stub"):
                is_text = not part.is_code and part.written.source.strip()
                if part.names.sets & names or (is_text and part in asked):
                    later = exercise.parts[exercise.parts.index(part) + 1 :]
                    rest = ", ".join(str(each) for each in later if each.kind == "working")
                    also = rest and f", and also {rest}, since what follows a solution is public"
                    raise CourseError(
                        f"{self} may be incomplete without {part}. Tag that cell `exercise` if "
                        f"students should see it. If it is your answer, tag it `solution`{also}. "
                        "In the cell with the check, put the answer between # BEGIN SOLUTION and "
                        "# END SOLUTION"
                    )


def _without_checks(source: str, is_drill: bool) -> str:
    """A stub less each check that would show an answer, and the code that only it needs."""
    code = statements.parse(source := source.strip())
    calls = [s for s in code if any(is_drill or not check.is_ours for check in checks([s]))]
    answers = {check.variable for check in checks(calls)}
    behind = statements.needed(code, statements.used(*calls) - answers)
    rest = [each for each in code if each.lineno not in {s.lineno for s in [*calls, *behind]}]
    rest += statements.needed(code, statements.used(*rest))
    gone = _lines(code) - _lines(rest)
    kept = (line for number, line in enumerate(source.split("\n"), 1) if number not in gone)
    return "\n".join(kept).strip()


def _lines(code: Sequence[ast.stmt]) -> set[int]:
    return {line for each in code for line in range(each.lineno, (each.end_lineno or 0) + 1)}


def choose(requests: Sequence[str], course: Course) -> list[Question]:
    """The questions for requests such as 07, 07.2, 07.swapped_gap=4 and mine.ipynb, once each."""
    chapters: dict[object, Chapter] = {}
    chosen: dict[Exercise, Question] = {}
    for request in requests:
        match = _REQUEST.fullmatch(request.strip())
        assert match  # every part is optional
        name, word, points = match.groups()
        if name.lower().endswith(".py"):
            raise CourseError(f"{name} has no questions; name the notebook that asks them")
        if points is not None and not (re.fullmatch(r"\d*\.?\d+", points) and float(points)):
            raise CourseError(f"the points in {request!r} must be a positive number")
        chapter = course.find(name)
        chapter = chapters.setdefault(chapter.path.resolve(), chapter)
        settings = {each.context[0] for each in chapter.exercises if each.context}
        found = chapter.select(word) if word else chapter.exercises
        if not (found := [each for each in found if each.number and each not in settings]):
            raise CourseError(
                f'{chapter.path.name} has no cell headed like "**Exercise 1 (easy). Title.**"'
            )
        for exercise in found:
            question = Question(chapter, exercise, POINTS[exercise.difficulty])
            question = chosen.setdefault(exercise, question)
            question.points = float(points or question.points)
    course.report(list(chapters.values()))
    return list(chosen.values())
