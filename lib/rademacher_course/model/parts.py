"""What one cell of a chapter is. No other module looks at tags or matches headings."""

import ast
import re
from dataclasses import dataclass
from typing import Literal

from nbformat import NotebookNode

from . import originals, statements
from .checks import Check, checks

Kind = Literal[
    "text", "code", "result", "definition", "figure", "prediction", "note",
    "problem", "question", "stub", "hint", "solution", "working",
]  # fmt: skip

EXERCISE_TAGS = {"exercise", "hint", "solution"}
AFTER = "after-exercise"  # the tag that ends an exercise which has no solution cell
_HEADING = re.compile(r"^(#+) +(.*\S)", re.M)
_RESULT = re.compile(r"^#+ +((?:Theorem|Lemma|Proposition|Corollary|Claim) +[\w.]*\w).*", re.M)
_ONWARD = re.compile(r"^(Previous|Next): \[.*\.ipynb\)\s*\Z", re.M)
_QUESTION = re.compile(
    r"^\*\*(?:(?P<kind>Exercise|Drill|Problem) (?P<number>\d+)"
    r"(?: \((?P<difficulty>easy|medium|hard)\))?[.:]? *(?P<title>.*?)\.?\*\*"
    r"|\((?P<letter>[a-z])\))",
    re.MULTILINE | re.IGNORECASE,
)


@dataclass(eq=False)
class Part:
    """One cell. `written` is what its file holds, and `public` what may be shown, if anything."""

    written: NotebookNode
    public: NotebookNode | None = None
    kind: Kind = "text"
    in_exercise: bool = False
    needed: frozenset[str] = frozenset()  # what later cells read that only this private code sets

    @property
    def is_code(self) -> bool:
        return bool(self.written.cell_type == "code")

    @property
    def tags(self) -> set[str]:
        return {tag.lower() for tag in self.written.metadata.get("tags", [])}

    @property
    def slide(self) -> str | None:
        """Its slide type: "slide", "subslide", "fragment", "skip", "notes" or "-"."""
        return self.written.metadata.get("slideshow", {}).get("slide_type") or None

    @property
    def optional(self) -> bool:
        return "optional" in self.tags

    @property
    def reveal(self) -> bool:
        """Whether it is hidden until the last prediction before it is answered."""
        return "reveal" in self.tags

    @property
    def folded(self) -> bool:
        return bool(self.written.metadata.get("jupyter", {}).get("source_hidden"))

    @property
    def is_plain(self) -> bool:
        """Whether it is outside every exercise, and shown just as it was written."""
        return self.public is self.written and not self.in_exercise

    @property
    def may_fail(self) -> bool:
        return "raises-exception" in self.tags

    @property
    def is_ours(self) -> bool:
        """Whether it is a cell of one of our chapters, unedited."""
        ours = originals.cells().get(self.written.get("id", ""))
        return ours is not None and ours.source.split() == self.written.source.split()

    @property
    def code(self) -> list[ast.stmt]:
        return list(statements.parse(self.written.source)) if self.is_code else []

    @property
    def names(self) -> statements.Names:
        return statements.names(self.written.source if self.is_code else "")

    @property
    def checks(self) -> list[Check]:
        return checks(self.code)

    @property
    def figures(self) -> list[str]:
        """The functions that it decorates with `live`."""
        return [
            statement.name
            for statement in self.code
            if isinstance(statement, ast.FunctionDef)
            and "live" in map(statements.called, statement.decorator_list)
        ]

    @property
    def label(self) -> str:
        """A result's name, such as "Theorem 7.1"."""
        match = _RESULT.search(self.written.source)
        return match[1] if match and self.kind == "result" else ""

    @property
    def statement(self) -> str:
        """The public text of a definition, or what a result quotes below its heading."""
        text = self.public.source if self.public else ""
        if self.kind == "result" and (heading := _RESULT.search(text)):
            text = text[heading.end() :]
            if quotation := re.search(r"(?m)(^>.*\n?)+", text):
                text = re.sub(r"(?m)^> ?", "", quotation[0])
        return without_headings(text).strip()

    @property
    def headings(self) -> list[tuple[int, str]]:
        """The level and the text of each."""
        text = "" if self.is_code else re.sub(r"(?s)```.*?```", "", self.written.source)
        return [(len(marks), name) for marks, name in _HEADING.findall(text)]

    @property
    def opening(self) -> re.Match[str] | None:
        """The start of a question, such as `**Exercise 3 (medium). Title.**` or `**(a)**`."""
        match = _QUESTION.search(self.written.source)
        if self.is_code or self.tags & {"hint", "solution"} or self.slide == "notes" or not match:
            return None
        return match if match["kind"] or "exercise" in self.tags else None

    def __str__(self) -> str:
        first_line = self.written.source.strip().partition("\n")[0]
        return f'"{first_line[:50]}"'


def kind_outside_exercises(part: Part) -> Kind:
    if part.slide == "notes":
        return "note"
    if part.is_code:
        calls = map(statements.called, statements.walk(part.code))
        return "figure" if "figure" in part.tags or "live" in calls else "code"
    if "predict" in part.tags:
        return "prediction"
    if "definition" in part.tags:
        return "definition"
    return "result" if _RESULT.search(part.written.source) else "text"


def without_headings(text: str) -> str:
    return _HEADING.sub("", text)


def with_onward(text: str, line: str = "") -> str:
    """The text with `line` in place of a last line that links to the previous or next chapter."""
    return _ONWARD.sub(lambda _: line, text)
