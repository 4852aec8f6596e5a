"""Write the students' notebook and its key, and hand what must stay private to the autograder."""

import ast
import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rademacher import exercises

from ... import CourseError
from ...model import Part, ipynb, own_files, statements
from ...model.parts import Kind, without_headings
from ...workspace.folder import write_files
from .autograder import Test, autograder, try_keys
from .questions import Question

_KINDS = {kind.__name__ for kind in exercises.Exercise.__subclasses__()}
_INSTRUCTIONS = """Replace each `...` with your answer, and keep its name. The notebook is graded \
after a run from top to bottom, so use those names for nothing else. A function is also graded on \
cases that you do not see. Restart the kernel, run all cells, save, and hand in this file."""


def homework(folder: Path, questions: Sequence[Question], seed: int | None = None) -> None:
    """`seed` gives the drills other numbers than those in the chapters."""
    name = folder.expanduser().resolve().name
    wholes = list(dict.fromkeys(question.whole[0] for question in questions))
    questions = sorted(questions, key=lambda q: (wholes.index(q.whole[0]), len(q.whole)))
    labels = [f"{wholes.index(q.whole[0]) + 1}{q.exercise.letter}" for q in questions]
    set_ups = [question.set_up() for question in questions]
    taken = {"np"}.union(*(statements.defined(*code) for code in set_ups))
    renamed = [_variables(q, label, taken) for q, label in zip(questions, labels, strict=True)]
    private: dict[str, bytes] = {}
    tests = [_tests(*each, seed, private) for each in zip(questions, labels, renamed, strict=True)]
    drawn = try_keys(all_tests := [test for each in tests for test in each], private)

    total = _points(sum(question.points for question in questions))
    cells = [new_markdown_cell(f"# Homework ({total})\n\n{_INSTRUCTIONS}")]
    cells.append(new_code_cell("import numpy as np"))
    sheet, key = [new_markdown_cell(f"# Homework ({total})")], [new_markdown_cell("# The key")]
    public: dict[str, bytes] = {}
    shown: set[object] = {cells[-1].source}  # statements of set-up, and exercises
    for i, question in enumerate(questions):
        own: list[NotebookNode] = []
        if question.whole[0] not in shown:
            points = _points(sum(q.points for q in questions if q.whole[0] is question.whole[0]))
            heading = f"## Question {wholes.index(question.whole[0]) + 1} ({points})"
            own.append(new_markdown_cell(f"{heading}\n\nFrom *{question.chapter.title}*."))
        code = [s for s in set_ups[i] if not statements.is_import(s) or ast.unparse(s) not in shown]
        own += [new_code_cell(f"# Set-up\n{statements.text(code)}")] if code else []
        for exercise in (each for each in question.whole if each not in shown):
            worth = _points(question.points) if exercise is question.exercise else "not set"
            own += [_for_students(cell, renamed[i], worth) for cell in question.cells(exercise)]
        shown.update(map(ast.unparse, code), question.whole)
        drills = [drawn[test.name] for test in tests[i] if test.name in drawn]
        own[-1:-1] = [new_markdown_cell(text) for text, _ in drills]
        sheet += (texts := [cell for cell in own if cell.cell_type != "code"])
        key += texts + _answers(question, [worked for _, worked in drills])
        own += [] if tests[i] else [new_markdown_cell("*Write your answer here.*")]
        files = own_files.named_in(own, question.chapter.path.parent)
        _refuse_answers(question, own, files)
        own_files.add(public, files)
        cells += own

    _refuse_edited(folder.expanduser() / f"student/{name}.ipynb", cells)
    notebooks = {f"student/{name}": cells, "paper/sheet": sheet, "paper/key": key}
    files = {f"{path}.ipynb": _notebook(each) for path, each in notebooks.items()}
    files |= {f"{to}/{path}": public[path] for to in ("student", "paper") for path in public}
    if all_tests:
        own_files.add(private, public)
        files["autograder.zip"] = autograder(all_tests, private, _code(cells))
    print(write_files(folder, files, command="homework"))
    print(f"Give students the folder student: {', '.join([f'{name}.ipynb', *public])}")
    graded = sum(test.points for test in all_tests)
    print(f"Keep the rest private. The autograder grades {graded:g} of the {total}.")
    if by_hand := [label for label, each in zip(labels, tests, strict=True) if not each]:
        print(f"Questions to grade by hand: {', '.join(by_hand)}")
    if drawn and seed is None:
        print("The drills have the numbers that are in the chapters. For others, add --seed N.")


def _points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def _code(cells: Sequence[NotebookNode]) -> list[str]:
    return [cell.source for cell in cells if cell.cell_type == "code"]


def _digest(cells: Sequence[NotebookNode]) -> str:
    return sha256(repr([cell.source for cell in cells if cell.source]).encode()).hexdigest()


def _notebook(cells: Sequence[NotebookNode]) -> bytes:
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # not random, so that the same questions give the same file
    metadata = ipynb.METADATA | {"rademacher": {"questions": _digest(cells)}}
    return ipynb.encode(new_notebook(cells=cells, metadata=metadata))


def _refuse_edited(path: Path, cells: Sequence[NotebookNode]) -> None:
    """An edited notebook is kept, so it must not be left beside another assignment's autograder."""
    if path.is_file():
        found = ipynb.read(path)
        given = found.metadata.get("rademacher", {}).get("questions")
        is_edited = _digest(found.cells) != given
        if is_edited and _digest(cells) not in (given, _digest(found.cells)):
            raise CourseError(
                f"{path} has been edited, and would not match the new autograder. "
                "Move it elsewhere, or name another folder"
            )


def _variables(question: Question, label: str, taken: set[str]) -> dict[str, str]:
    """What each answer is called here: two chapters may use one name."""
    variables = {}
    for name in dict.fromkeys(check.variable for check in question.exercise.checks):
        variables[name] = f"{name}_{label}" if name in taken else name
        taken.add(variables[name])
    return variables


def _for_students(cell: NotebookNode, variables: dict[str, str], worth: str) -> NotebookNode:
    copy: NotebookNode
    if cell.cell_type == "code":
        copy, place = new_code_cell(cell.source), r"(?<![.\w]){}\b(?= *[=(),])"
    else:
        text = cell.source
        if opening := Part(cell).opening:  # the chapter's numbers and headings go
            title = f"**{opening['title']}.**" if opening["title"] else ""
            lead = f"{opening[0]} ({worth})**" if opening["letter"] else title
            above = without_headings(text[: opening.start()])
            text = above + lead + text[opening.end() :].removeprefix("**")
        # The chapters are not beside the homework, so a link into one keeps only its text.
        text = re.sub(r"\[([^\[\]]*)\]\((?:[\w%-]+\.ipynb[^)]*|#[^)]*)\)", r"\1", text.strip())
        pictures = {"attachments": cell.attachments} if cell.get("attachments") else {}
        copy, place = new_markdown_cell(text, **pictures), r"(?<=`){}\b"
    for old, new in variables.items():
        copy.source = re.sub(place.format(old), new, copy.source)
    return copy


def _answers(question: Question, worked: Sequence[str]) -> list[NotebookNode]:
    """For the key: the drills' worked answers, or our solution, or else the instructor's own."""
    ours = {part.kind for part in question.exercise.parts if part.is_ours}
    kinds: list[Kind] = ["solution"] if ours >= {"question", "solution"} else ["stub", "solution"]
    texts = [
        f"```python\n{part.written.source}\n```" if part.is_code else part.written.source
        for part in question.exercise.of_kind(*kinds)
        if part.kind == "solution" or (part.public and part.public.source != part.written.source)
    ]
    text = re.sub(r"</?details>|<summary>.*</summary>", "", "\n\n".join(worked or texts)).strip()
    return [_for_students(new_markdown_cell(f"### Answer\n\n{text}"), {}, "")] if text else []


def _refuse_answers(
    question: Question, cells: Sequence[NotebookNode], files: dict[str, bytes]
) -> None:
    sources = {"its set-up": "\n".join(_code(cells))} | own_files.modules(files)
    for place, source in sources.items():
        for node in statements.walk(statements.parse(source)):
            if (kind := statements.called(node)) in _KINDS:
                raise CourseError(
                    f"{question} would give students {place}, which holds an answer; "
                    f"keep what they need apart from the {kind}"
                )


def _tests(
    question: Question,
    label: str,
    variables: dict[str, str],
    seed: int | None,
    files: dict[str, bytes],
) -> list[Test]:
    """One for each `check`, and they share the points. What they read is added to `files`."""
    tests, checks = [], question.exercise.checks
    for number, check in enumerate(checks, 1):
        name = f"Question {label}" + (f".{number}" if len(checks) > 1 else "")
        key, points = question.key(check, seed), question.points / len(checks)
        tests.append(Test(name, str(question), key, variables[check.variable], points))
        own_files.add(files, own_files.named_in([new_code_cell(key)], question.chapter.path.parent))
    return tests
