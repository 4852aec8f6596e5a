"""The course as a whole: its syllabus, its list of the lectures' results, and its cells' ids."""

import re
from collections import Counter
from pathlib import Path

import pytest

from rademacher_course.model import Part, originals
from rademacher_course.publish.site import offer
from support.chapters import STEMS, cells, figures, minutes, prose

DOCS = Path(__file__).parents[2] / "docs"
LECTURE = 75


def syllabus():
    """For each chapter's number: its week, minutes, core minutes and figure."""
    row = r"(?m)^\| (\d+) \| (\d+)\. .* \| (\d+) \| (\d+) \| `(\w+)` \|$"
    rows = re.findall(row, (DOCS / "teaching.md").read_text(encoding="utf-8"))
    return {int(n): (int(week), int(whole), int(core), name) for week, n, whole, core, name in rows}


@pytest.mark.parametrize("stem", STEMS)
def test_the_syllabus_gives_the_chapters_minutes_and_a_figure_of_its_core(stem):
    _, whole, core, name = syllabus()[int(stem[:2])]
    assert (whole, core) == (minutes(stem), minutes(stem, core=True)), "Update docs/teaching.md."
    assert core <= LECTURE, "A core must fit in one lecture."
    shown = [f for cell in cells(stem) if not Part(cell).optional for f in Part(cell).figures]
    assert name in shown, f"The syllabus names {name}, which is not a figure of the core."


def test_the_syllabus_fills_fourteen_weeks_in_order_and_reaches_chapter_6_by_the_fourth():
    weeks = [week for week, *_ in syllabus().values()]
    assert list(syllabus()) == [int(stem[:2]) for stem in STEMS]
    assert weeks == sorted(weeks) and set(weeks) == set(range(1, 15))
    assert max(Counter(weeks).values()) <= 2, "A week has two lectures."
    assert weeks[6] <= 4


def test_the_cores_before_rademacher_complexity_take_at_most_four_hours():
    assert sum(minutes(stem, core=True) for stem in STEMS[:6]) <= 240


def test_the_coverage_marks_exactly_the_optional_sections():
    text = (DOCS / "coverage.md").read_text(encoding="utf-8")
    links = re.findall(r"\[\d\d: (.+?)\]\(\.\./notebooks/(\w+)\.ipynb\)( \*\(optional\)\*)?", text)
    assert links
    for heading, stem, mark in links:
        pattern = rf"(?m)^#+ {re.escape(heading)}$"
        cell = next(cell for cell in cells(stem, "markdown") if re.search(pattern, cell.source))
        assert Part(cell).optional == bool(mark), f"{stem}: {heading}"


@pytest.mark.parametrize("page", ["coverage.md", "errata.md"])
def test_the_results_that_a_page_cites_exist(page):
    result = r"(?:Theorem|Lemma|Proposition|Corollary|Claim) \d+\.\d+"
    cited = set(re.findall(result, (DOCS / page).read_text(encoding="utf-8")))
    stated = {label for stem in STEMS for label in re.findall(rf"#### ({result})", prose(stem))}
    assert cited and cited <= stated


def test_no_cell_id_occurs_in_two_notebooks():
    ids = Counter(cell.id for path in originals.notebooks() for cell in cells(str(path)))
    shared = [name for name, count in ids.items() if count > 1]
    assert not shared, "The tools look cells up by their id alone."


@pytest.mark.parametrize("stem", STEMS)
def test_the_site_offers_every_value_that_a_figure_declares(stem):
    left_out = {
        figure.name: names
        for _, figure in figures(stem)
        if (names := offer.left_out(figure.controls, offer.offered(figure.controls)))
    }
    assert not left_out, "Name fewer values, or fewer presets."
