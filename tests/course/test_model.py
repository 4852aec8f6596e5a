"""Reading a course, its chapters and their parts."""

import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_notebook

from rademacher_course import CourseError
from rademacher_course.cli import main
from rademacher_course.model import Chapter, Course, statements
from support.cells import code, text, write

QUESTION = text("**Exercise 1 (easy). Five.** What is five?", "exercise")


def chapter(*cells, leave_out=()):
    return Chapter(Path("mine.ipynb"), leave_out, new_notebook(cells=list(cells)))


def kinds(*cells):
    return " ".join(part.kind for part in chapter(*cells).parts)


def test_the_model_loads_no_numpy():
    script = "import sys, rademacher_course.model as m; m.Course.load().find('7').parts; "
    subprocess.run([sys.executable, "-c", script + "assert 'numpy' not in sys.modules"], check=True)


def test_our_own_course_has_nothing_to_report(capsys):
    course = Course.load()
    course.report(course.notebooks)
    assert capsys.readouterr().err == "", "tag a cell inside an exercise, or move it out"


def test_a_figure_is_found_by_its_syntax_or_its_tag():
    mentions = code('"""\n@live(N=1)\n"""')
    calls = code("if True:\n    @figures.live (N=1)\n    def f(ax, N): ...")
    assert kinds(mentions, calls, code("mine.picture", "figure")) == "code figure figure"


def test_an_exercise_runs_to_its_solution_or_else_to_the_next_heading():
    work, heading, solution = text("So..."), text("## A heading"), text("5", "solution")
    assert kinds(QUESTION, heading, solution, work) == "question working solution text"
    assert kinds(QUESTION, work, heading, text("On.")) == "question working text text"
    assert kinds(QUESTION, work, text("On.", "after-exercise")) == "question working text"


def test_a_part_of_a_problem_knows_its_setting_and_the_earlier_parts():
    openings = "**Problem 2 (hard). Discs.**", "**(a)** One.", "**(b)** Two.", "**Drill 1. N.**"
    read = chapter(*(text(opening, "exercise") for opening in openings))
    [part] = read.select("P2b")
    assert (part.difficulty, list(map(str, part.context))) == ("hard", ["Problem 2", "Problem 2a"])
    assert [len(read.select(word)) for word in ("p2", "drills", "d1")] == [3, 1, 1]


def test_working_runs_only_if_a_later_cell_cannot_do_without_it():
    working = map(code, ["a = 1", "b = a", "print(b)", "table = i = 0"])
    later = code("for i in table:\n    print(i, b)")
    read = chapter(code("table = []"), QUESTION, *working, text("## On"), later)
    assert [part.written.source for part in read.parts if part.needed] == ["a = 1", "b = a"]


@pytest.mark.parametrize(
    ("source", "sets", "reads"),
    [("x = x + y", "x", "xy"), ("x = 1\ny = [x * k for k in z]\nz.sort()", "xy", "z")],
)
def test_the_names_that_a_cell_sets_and_reads(source, sets, reads):
    found = statements.names(source)
    assert (found.sets - {"k"}, found.reads) == (set(sets), set(reads))


@pytest.mark.parametrize(
    "sources",
    [
        ["x = 1234\ncheck(Value(5), x)"],
        ["five = Value(5)\nhalf = 1234  # 1234\nx = 2 * half\ncheck(five, answer=x)"],
        ["x = ...\nx = 1234\ncheck(Value(5), x)"],
        ["def f(a):\n    return a[..., 1234]\ncheck(Function(abs, [{'a': 1}]), f)"],
        ["%time pass\ncheck(Value(5), 1234)"],
        ["x = 1234", "print(x, 1234)", "check(Value(5), x)"],
        ["# BEGIN SOLUTION\ny = 1234\nx = y\n# END SOLUTION\ncheck(Value(5), x)"],
        ["# BEGIN SOLUTION\nx = 1234\ncheck(Value(5), x)"],
        ["x = 1234  # SOLUTION\ncheck(Value(5), x)"],
        [
            "def f(a):\n    ### BEGIN SOLUTION\n    return 1234\n    ### END SOLUTION\n"
            "check(Function(abs, [{'a': 1}]), f)"
        ],
    ],
)
def test_an_answered_stub_becomes_a_blank_one_that_runs(capsys, sources):
    _, stub = chapter(QUESTION, *map(code, sources)).public().cells
    assert "1234" not in stub.source
    exec(f"from rademacher.exercises import *\n{stub.source}", {})
    assert "Not tried yet" in capsys.readouterr().out


def test_markers_keep_the_rest_of_a_stub():
    source = "data = [1, 2]  # given\n# BEGIN SOLUTION\nx = 3\n# END SOLUTION\ncheck(key, x)"
    stub = chapter(QUESTION, code(source)).public().cells[1]
    assert stub.source == "data = [1, 2]  # given\nx = ...\ncheck(key, x)"


def test_an_answer_outside_any_exercise_stops_the_command():
    with pytest.raises(CourseError, match='"x = 5" seems to answer'):
        Course.load().report([chapter(code("x = 5"), code("check(key, x)"))])


def test_an_edited_question_of_ours_is_reported():
    read = Course.load().find("07")
    next(cell for cell in read.written.cells if "**Exercise 1 " in cell.source).source += " 1/3"
    assert list(read.withheld()) == [
        "the question of Exercise 1 was edited; see that it holds no answer"
    ]


@pytest.mark.parametrize("name", ["7", " 07 ", "07_Symmetrization.IPYNB", "SYMMETRIZATION"])
def test_finds_a_chapter(name):
    assert Course.load().find(name).path.name == "07_symmetrization.ipynb"


@pytest.mark.parametrize("name", ["", "70", "07_", "*", "missing/07_symmetrization.ipynb"])
def test_an_unknown_chapter_lists_the_known(name):
    with pytest.raises(CourseError, match="the chapters are 00_start_here, 01"):
        Course.load().find(name)


def test_course_toml_chooses_the_chapters_and_the_exercises(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    second = text("**Exercise 2.** Go on from Exercise 1.", "exercise")
    first = text(f"## Exercises\n\n{QUESTION.source}", "exercise")
    write(Path("12b_mine.ipynb"), text("# Mine\n[Next](13_chaining.ipynb)"), first, second)
    write(Path("scratch.ipynb"))
    settings = 'title = "δ"\nchapters = ["12b", "7"]\nleave_out = ["12b.1", "7.three_signs"]'
    Path("course.toml").write_text(settings, encoding="utf-8")
    main(["handout", "h"])
    printed = capsys.readouterr()
    assert "left out: scratch.ipynb" in printed.err
    assert "12b_mine.ipynb: links to 13, which the course leaves out" in printed.err
    assert "12b_mine.ipynb: refers to Exercise 1, which" in printed.err
    given = Course.load(Path("h"))
    assert [given.title, *(each.title[:4] for each in given.chapters)] == ["δ", "Mine", "7. S"]
    assert [cell.source for cell in given.chapters[0].written.cells[1:]] == [
        "## Exercises",
        second.source,
        "Next: [7. Symmetrization](07_symmetrization.ipynb)",
    ]
    assert given.chapters[0].parts[-1].is_plain, "The links must not count as an answer."
    assert "07.three_signs" not in str(given.chapters[1].written)
    main(["links", "a/b"])
    assert [row[:6] for row in capsys.readouterr().out.splitlines()[2:]] == ["| Mine", "| 7. S"]
    Path("course.toml").write_text(settings.replace(', "7"]', "]"), encoding="utf-8")
    main(["handout", "h"])
    assert "still holds 07_symmetrization.ipynb, which" in capsys.readouterr().out


def test_a_title_with_brackets_makes_a_link():
    link = chapter(text("# Losses in (0, 1] and $[0, 2]$")).link
    assert link.startswith(r"[Losses in (0, 1\] and $[0, 2]$](")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("title = ", "not valid TOML"),
        ("chapter = []", "unknown key chapter"),
        ("chapters = [7]", "names in quotes"),
        ('chapters = ["7x"]', "no chapter or notebook '7x'"),
        ('leave_out = ["07"]', "an exercise, such as"),
        ('leave_out = ["07.nothing"]', "no exercise 'nothing'"),
    ],
)
def test_a_mistake_in_course_toml_is_named(tmp_path, settings, cause):
    (tmp_path / "course.toml").write_text(settings, encoding="utf-8")
    with pytest.raises(SystemExit, match=cause):
        main(["handout", str(tmp_path / "h"), "07", "--course", str(tmp_path)])
