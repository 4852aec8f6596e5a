"""The README and docs point only at things that exist."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from rademacher_course.cli import main
from rademacher_course.model import Course
from support.chapters import cells

ROOT = Path(__file__).parents[2]


def test_each_result_of_the_lectures_has_its_heading():
    text = (ROOT / "docs/coverage.md").read_text(encoding="utf-8")
    links = re.findall(r"\[\d\d: (.+?)\]\(\.\./notebooks/(\w+)\.ipynb\)", text)
    assert len(links) == text.count(".ipynb")
    for heading, name in links:
        prose = "\n".join(cell.source for cell in cells(name, "markdown"))
        assert heading in re.findall(r"(?m)^#+ (.*)", prose), name


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_example_figures_run():
    text, names = (ROOT / "docs/figures.md").read_text(encoding="utf-8"), {"__name__": "__main__"}
    for code in re.findall(r"(?s)```python\n(.*?)```", text):
        exec(code, names)
    assert "allows 5.0%" in names["worst_gap"]().text and names["worst_gap"].wide.reusable
    assert names["by_hand"](t=0.1).text == "1 wrong."


def write_the_example_chapter(folder):
    text = (ROOT / "docs/writing.md").read_text(encoding="utf-8")
    settings, answers, *blocks = re.findall(r"(.*)\n\n```(\w+)\n((?s:.*?))\n```", text)
    (folder / "course.toml").write_text(settings[2], encoding="utf-8")
    (folder / "two_points.py").write_text(answers[2], encoding="utf-8")
    new = {"python": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    made = [
        new[language](source, metadata={"tags": re.findall(r"tagged `(\w+)`", sentence)})
        for sentence, language, source in blocks
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=made), folder / "07b_two_points.ipynb")


def test_the_example_chapter_works_for_its_author_and_for_students(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_the_example_chapter(tmp_path)
    main(["refresh", "07b"])
    chapter = Course.load(tmp_path).find("07b")
    kinds = " ".join(part.kind for part in chapter.parts)
    assert kinds == "text code prediction figure result question stub solution"
    assert "has the error 1.25" in str(chapter.written) and "✓ Right" in str(chapter.written)

    main(["handout", "spring"])
    given = Course.load(tmp_path / "spring")
    assert (given.title, len(given.chapters)) == ("Learning theory, spring term", 2)
    last_line = given.find("07").written.cells[-1].source.splitlines()[-1]
    assert last_line == "Next: [7b. The best constant](07b_two_points.ipynb)"
    notebook = NotebookClient(given.find("07b").written).execute(cwd="spring")
    stub, links = notebook.cells[-2:]
    assert stub.source.startswith("least = ...\n") and stub.outputs[0].text.startswith("○")
    assert links.source == "Previous: [7. Symmetrization](07_symmetrization.ipynb)"
