"""Progress, a sheet of results and a quiz, each read from the chapters as they were last saved."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from urllib.parse import quote

from IPython.display import Markdown

from rademacher.exercises import Drill, Verdict, check, lookup

from ..model import Chapter, Course, Exercise, Part
from . import predictions
from .versions import is_work, mark, sources

_VERDICTS = {"✗": "wrong", "○": "untried", "✓": "right"}  # a cell gets the first that it shows
_FRESH = 1000  # added to a quiz's seed, since a chapter's own drills use the seeds 1, 2, 3, ...
_COLUMNS = {"right": "Right", "wrong": "Wrong", "written": "Written", "untried": "Not tried"}


@dataclass(frozen=True)
class Task:
    kind: str  # "exercise" or "prediction"
    label: str
    part: Part  # its first cell
    status: str  # "right", "wrong", "untried", or "written" for an answer that no check judges


@dataclass(frozen=True)
class Question:
    chapter: Chapter
    part: Part
    text: str
    drill: str = ""  # its name, unless this is a prediction


def tasks(chapter: Chapter) -> list[Task]:
    """The chapter's exercises, and then its predictions."""
    asked = [each for each in chapter.exercises if each.number and not each.of_kind("problem")]
    return [
        Task("exercise", str(each), each.parts[0], _status(chapter, each)) for each in asked
    ] + [
        Task("prediction", label, part, predictions.status(part.written))
        for part, label in chapter.predictions.items()
    ]


def _status(chapter: Chapter, exercise: Exercise) -> str:
    if not exercise.checks:
        written = any(part.written.source.strip() for part in exercise.of_kind("working"))
        given = sources(chapter.path.name, chapter.written)
        question = exercise.parts[0].written
        edited = mark(chapter.written) and is_work(question, given)
        return "written" if written or edited else "untried"
    status = "untried"
    for part in exercise.parts:
        outputs = part.written.get("outputs", []) if part.checks or part.kind == "stub" else []
        lines = "".join(output.get("text", "") for output in outputs).splitlines()
        shown = {line[:1] for line in lines} | {"✗" for output in outputs if "ename" in output}
        last = next((_VERDICTS[sign] for sign in _VERDICTS if sign in shown), "untried")
        status = status if last == "untried" else last
    return status


def progress(chapters: Sequence[Chapter]) -> str:
    """A table in Markdown, in which each count opens into links."""
    rows = [["Chapter", *_COLUMNS.values()], [":--"] * (1 + len(_COLUMNS))]
    for chapter in chapters:
        found = tasks(chapter)
        rows.append([chapter.link.replace("|", r"\|")])
        for status in _COLUMNS:
            links = [
                f"[{t.label}]({_address(chapter, t.part)})" for t in found if t.status == status
            ]
            folded = f"<details><summary>{len(links)}</summary>{'<br>'.join(links)}</details>"
            rows[-1].append(folded if links else "")
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def sheet(chapters: Sequence[Chapter]) -> str:
    """Every definition and numbered result, in Markdown."""
    blocks = []
    for chapter in chapters:
        if entries := list(_entries(chapter)):
            blocks += [f"### {chapter.title}", *entries]
    return "\n\n".join(['<div class="review-sheet">', *blocks, "</div>"])


def _entries(chapter: Chapter) -> Iterator[str]:
    for part in chapter.parts:
        if part.public and part.kind == "definition":
            yield _linked(chapter, part.statement)
        elif part.public and part.kind == "result":
            statement = _linked(chapter, part.statement)
            address = f"{quote(chapter.path.name)}#{part.label.replace(' ', '-')}"
            yield (
                f"**[{part.label}]({address})**"
                + ("\n\n" if statement[:2] == "$$" else " ")
                + statement
            )


def questions(
    chapters: Sequence[Chapter], seed: int = 0, length: int | None = 10
) -> list[Question]:
    """The predictions that were wrong, and then drills and other predictions in turn."""
    wrong, others, drills = list[Question](), list[Question](), list[Question]()
    for chapter in chapters:
        for task in tasks(chapter):
            if task.kind == "prediction" and task.part.public:
                question = Question(chapter, task.part, _linked(chapter, task.part.public.source))
                (wrong if task.status == "wrong" else others).append(question)
        for exercise in chapter.exercises:
            for each in exercise.checks if exercise.kind == "drill" else []:
                with suppress(ValueError):  # an instructor's own drill has no name to look up
                    if isinstance(drill := lookup(each.name), Drill):
                        text = drill.draw(_FRESH + seed).text
                        drills.append(Question(chapter, exercise.parts[0], text, each.name))
    for group in wrong, others, drills:
        random.Random(seed).shuffle(group)
    in_turn = [each for pair in zip_longest(drills, others) for each in pair if each]
    return [*wrong, *in_turn][:length]


class Review:
    """The course in the current folder, for the `review` notebook. No chapters means all."""

    def __init__(self) -> None:
        self._asked: list[Question] = []
        self._seed = 0

    def progress(self, *chapters: int | str) -> Markdown:
        return Markdown(progress(_chosen(chapters)))

    def sheet(self, *chapters: int | str) -> Markdown:
        button = '<button class="print-sheet" hidden>Print this sheet</button>'
        return Markdown(f"{button}\n\n{sheet(_chosen(chapters))}")

    def quiz(self, *chapters: int | str, seed: int = 0, length: int = 10) -> Markdown:
        """With no chapters named, this asks about those in which anything has been tried."""
        chosen = _chosen(chapters)
        begun = [c for c in chosen if any(task.status != "untried" for task in tasks(c))]
        self._asked = questions(begun if begun and not chapters else chosen, seed, length)
        self._seed = seed
        blocks = []
        for number, each in enumerate(self._asked, 1):
            place = f"[{each.chapter.title}]({_address(each.chapter, each.part)})"
            blocks += [f"#### Question {number}", f"From {place}."]
            if each.drill:
                blocks += [each.text, f"*Answer below, with* `review.check({number}, ...)`."]
            else:
                blocks += ['<div class="quiz-options">', each.text, "</div>"]
        return Markdown("\n\n".join(blocks) or "These chapters have no predictions or drills.")

    def check(self, number: int, answer: object) -> Verdict | None:
        """Judge the answer to a drill of the last quiz."""
        drills = {n: each.drill for n, each in enumerate(self._asked, 1) if each.drill}
        if number in drills:
            return check(drills[number], answer, seed=_FRESH + self._seed)
        numbers = ", ".join(map(str, drills))
        print(f"○ Give the number of a drill: {numbers}." if drills else "○ The quiz has no drill.")
        return None


def _chosen(names: Sequence[int | str]) -> list[Chapter]:
    course = Course.load(Path())
    return course.select([str(name) for name in names]) if names else course.chapters


def _linked(chapter: Chapter, text: str) -> str:
    """The text, with links that work outside its chapter."""
    return text.replace("](#", f"]({quote(chapter.path.name)}#")


def _address(chapter: Chapter, part: Part) -> str:
    return f"{quote(chapter.path.name)}#cell-id={part.written.get('id', '')}"
