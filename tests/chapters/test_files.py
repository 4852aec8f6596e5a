"""The house rules of a chapter's file. Each failure says which rule was broken, and where."""

import re

import nbformat
import pytest

from rademacher_course.model import Part
from rademacher_course.model.originals import NOTEBOOKS
from support.chapters import STEMS, cells, minutes, prose, says

pytestmark = pytest.mark.parametrize("stem", STEMS)
RESULT = "(?:Theorem|Lemma|Proposition|Corollary|Claim)"
LINK = r"\]\((\w+\.ipynb)?(?:#([^)]+))?\)"


def anchors(stem, file):
    """The cell of each heading, in the notebook that a link names or else in this one."""
    return {
        heading.replace(" ", "-"): cell
        for cell in cells(str(NOTEBOOKS / file) if file else stem, "markdown")
        for _, heading in Part(cell).headings
    }


def test_it_is_valid_small_and_holds_no_widget_state(stem):
    text = (NOTEBOOKS / f"{stem}.ipynb").read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(text, 4))
    assert len(text.encode()) < 600_000, "A chapter must be under 600 kB."
    assert "vnd.jupyter.widget" not in text and "widgets" not in nbformat.reads(text, 4).metadata, (
        f"A chapter is stored with no widgets. Run `rademacher refresh {stem}`."
    )


def test_it_is_executed_so_that_nbval_has_something_to_compare(stem):
    for count, cell in enumerate(cells(stem, "code"), 1):
        assert cell.execution_count == count, f"Run `rademacher refresh {stem}`."
        assert all(o.get("name") != "stderr" for o in cell.outputs), f"{cell.id} prints a warning."
        if Part(cell).figures:
            picture, sentence = cell.outputs[-2:]
            assert "image/png" in picture.data and "text/plain" in sentence.data, (
                f"The figure in {cell.id} must be the last thing that its cell shows."
            )


def test_it_has_the_parts_of_a_chapter(stem):
    text = prose(stem)
    assert text.startswith(f"# {int(stem[:2])}. "), "A chapter opens with its number and title."
    assert len(re.findall(r"(?m)^# ", re.sub(r"(?s)```.*?```", "", text))) == 1, "Use one title."
    parts = ["## Summary", *["## Problems"] * (int(stem[:2]) > 0), "Further read"]
    assert re.search("(?s)" + ".*".join(parts), text), f"A chapter ends with {parts}, in order."
    for cell in cells(stem):
        assert "slideshow" in cell.metadata, f"The cell {cell.id} needs a slide type."


def test_it_gives_its_reading_time(stem):
    says(stem, f"About {minutes(stem)} minutes", f"the core takes {minutes(stem, core=True)}")


def test_its_latex_is_plain(stem):
    found = re.findall(r"\\(?:newcommand|def|mbox|operatorname|label|eqref|tag)\b", prose(stem))
    assert not found, "Not every front end typesets these commands."
    rows = re.findall(r"(?m)^\|.*", prose(stem))
    in_tables = [formula for row in rows for formula in re.findall(r"\$[^$]*\$", row)]
    assert not [f for f in in_tables if "|" in f], "In a table, a | would end the column."


def test_its_results_are_numbered_in_order(stem):
    numbers = re.findall(rf"(?m)^#### {RESULT} (.*)", prose(stem))
    wanted = [f"{int(stem[:2])}.{i + 1}" for i in range(len(numbers))]
    assert numbers == wanted, "Results are numbered from 1, with no gaps."
    assert not re.findall(rf"(?m)^> \*\*{RESULT}", prose(stem)), "A result needs a heading."


def test_each_proof_opens_with_its_plan(stem):
    for cell in cells(stem, "markdown"):
        hasty = re.search(r"(\*\*Proof[^*\n]*(\*\* *\*\*)?|[Pp]roof\n\n\*\*)Step 1", cell.source)
        assert not hasty, f"The proof in {cell.id} must give its plan before its first step."


def test_it_opens_on_a_figure_and_folds_its_code(stem):
    first = next(i for i, cell in enumerate(cells(stem)) if Part(cell).figures)
    before = [cell.source for cell in cells(stem)[:first] if cell.cell_type == "markdown"]
    assert len(" ".join(before).split()) <= 120, "The first figure comes within 120 words."
    for cell in cells(stem, "code"):
        part = Part(cell)
        if (
            part.figures or re.search(r"(?m)^import ", cell.source)
        ) and "exercise" not in part.tags:
            assert part.folded and cell.source.startswith("# "), f"Fold {cell.id}, under a comment."


def test_each_prediction_has_one_right_option_and_hides_what_follows(stem):
    option = r"(?s)<details>\n<summary>([A-E])\. [^$<\n]+</summary>\n\n([✓✗]) .*?\n\n</details>"
    order = [cell for cell in cells(stem) if {"predict", "reveal"} & Part(cell).tags]
    assert "predict" in Part(order[0]).tags, f"No question comes before the reveal {order[0].id}."
    for cell, after in zip(order, [*order[1:], None], strict=True):
        if "predict" not in Part(cell).tags:
            continue
        revealed = after and "reveal" in Part(after).tags
        assert cell.source.startswith("**Why?**") or (
            cell.source.startswith("**Predict.**") and revealed
        ), f"{cell.id} must open with **Why?**, or with **Predict.** and have a reveal after it."
        found = re.findall(option, cell.source)
        assert (
            "".join(letter for letter, _ in found) == "ABCDE"[: cell.source.count("<details>")]
        ), f"The options of {cell.id} must be lettered, in plain text, with feedback after ✓ or ✗."
        verdicts = [verdict for _, verdict in found]
        assert verdicts.count("✓") == 1 < len(verdicts), f"{cell.id} needs one right option."


def test_its_exercises_drills_and_problems_are_numbered(stem):
    grade = r" \((?:easy|medium|hard)\)"
    for kind, rest in ("Exercise", grade), ("Drill", ""), ("Problem", grade):
        found = re.findall(rf"(?m)^\*\*{kind} (\d+){rest}\. ", prose(stem))
        wanted = range(1, len(re.findall(rf"(?m)^\*\*{kind} \d", prose(stem))) + 1)
        assert found == list(map(str, wanted)), f"Each {kind} needs the next number, and its form."
    asked = "\n\n".join(cell.source for cell in cells(stem, "markdown", "exercise"))
    for problem in re.split(r"(?m)^\*\*Problem \d", asked)[1:]:
        letters = "".join(re.findall(r"(?m)^\*\*\((\w)\)\*\*", problem))
        assert letters in ("ab", "abc", "abcd", "abcde"), "A problem has two to five parts."


def test_its_links_lead_to_headings(stem):
    for file, place in re.findall(LINK, prose(stem)):
        assert place in ["", *anchors(stem, file)], f"There is no heading {file}#{place}."


def test_the_core_needs_nothing_optional(stem):
    for cell in (cell for cell in cells(stem, "markdown") if not Part(cell).optional):
        for file, place in re.findall(LINK, cell.source):
            if re.match(RESULT, place) and (target := anchors(stem, file).get(place)):
                assert not Part(target).optional, f"{cell.id} is core, and {place} is not."


def test_it_links_to_its_neighbours(stem):
    i = STEMS.index(stem)
    for other in STEMS[max(i - 1, 0) : i] + STEMS[i + 1 : i + 2]:
        assert f"({other}.ipynb)" in cells(stem)[-1].source, f"The last cell must link to {other}."
