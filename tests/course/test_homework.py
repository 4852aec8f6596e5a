"""Assignments, graded by the real Otter."""

import json
import re
import subprocess
import sys
import zipfile

import nbformat
import numpy as np
import pytest

from rademacher.exercises import lookup
from rademacher_course.cli import main
from rademacher_course.model import Course
from rademacher_course.publish.homework import assignment, autograder
from support.cells import code, text, write

KEY = """
import numpy as np
from rademacher.exercises import Drill, Function, Order, Question, Value

def double(rng):
    n = int(rng.integers(10**9))
    return Question(f"Double {n}.", Value(2 * n), f"Twice it is {2 * n}.")

EXERCISES = {
    "spread": Function(np.ptp, lambda rng: {"a": rng.normal(size=4)}),
    "order": Order({"A": {"B": "It needs B."}, "B": {}}),
    "double": Drill(double),
}
"""
OWN = [
    "# Week δ",
    """%matplotlib inline
import numpy as np
from week3 import EXERCISES
from rademacher.exercises import Value, check
heights, unused = np.loadtxt("heights.txt"), None
total = Value(heights.sum() + 987)""",
    "**Exercise 1 (easy). Spread.** Write `spread`. ![](picture.png)",
    "def spread(a):\n    return max(a) - min(a)\ncheck(EXERCISES['spread'], spread)",
    "**Exercise 2 (hard). Sum.** Add up `heights` and a secret.",
    "δ = ...  # a whole number\ncheck(total, δ)",
    "**Problem 1 (easy). Steps.** The setting.",
    "**(a)** Order the steps.",
    "order = ...\ncheck(EXERCISES['order'], order)",
    "**(b)** Prove it.",
    "**(c)** Which step is false?",
    "step = ...\ncheck(Value(3), step)",
    "**Drill 1. Doubling.** Give a whole number.",
    "twice = ...\ncheck(EXERCISES['double'], twice, seed=1)",
]


def own_notebook(folder, sources=OWN):
    for name, content in {"week3.py": KEY, "heights.txt": "1 2", "picture.png": ""}.items():
        (folder / name).write_text(content, encoding="utf-8")
    made = [
        text(s, "exercise") if s[0] == "*" else text(s) if s[0] in "#$" else code(s)
        for s in sources
    ]
    return str(write(folder / "mine.ipynb", *made))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("homework")
    ours = ["7.eight_swaps", "07.Swapped_Gap=4.5", "07.three_signs=3", "07.eight_swaps=1"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(autograder, "SECONDS", 5)
        main(["homework", str(home / "hw"), *ours, own_notebook(home), "--seed", "2718"])
    return home / "hw"


def grade(folder, scratch, answers):
    """Otter's results, once each stub holds its answer."""
    notebook = nbformat.read(folder / "student/hw.ipynb", 4)
    stubs = [c for c in notebook.cells if c.cell_type == "code" and "..." in c.source]
    for cell, answer in zip(stubs, answers, strict=True):
        cell.source = cell.source.replace("...", answer)
    nbformat.write(notebook, scratch / "hw.ipynb")
    command = ["otter", "run", "--autograder", folder / "autograder.zip", "hw.ipynb"]
    subprocess.run([sys.executable, "-m", *command], cwd=scratch, check=True, capture_output=True)
    return json.loads((scratch / "results.json").read_bytes())


GAP = "((ghost_losses - losses) @ sigma).max() / len(sigma)"
SIGNS = "[[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]]"
# Right on exactly the cases that `check` shows.
MEMORISED = f"""{GAP} if any(
        np.array_equal(case["losses"], losses) for case in seen) else 0
import rademacher.exercises
draw, rng = rademacher.exercises.lookup("07.swapped_gap").cases, np.random.default_rng(0)
seen = [draw(rng) for _ in range(300)]
assert check("07.swapped_gap", swapped_gap)
eight_swaps = 1 / 3  # earns its point only if that passed"""


NAMES = ["1", "2", "3", "4", "5", "6a", "6c", "7"]
POINTS = [1, 4.5, 3, 2, 5, 2, 2, 3]


def drawn_number(folder):
    return re.search(r"Double (\d+)", (folder / "student/hw.ipynb").read_text("utf-8"))[1]


def test_right_answers_earn_every_point(folder, tmp_path):
    own = ["np.ptp(a)", "heights.sum() + 987", "'b, a'", "3", f"2 * {drawn_number(folder)}"]
    results = grade(folder, tmp_path, ["0.333", GAP, SIGNS, *own])
    assert [test["name"] for test in results["tests"]] == [f"Question {name}" for name in NAMES]
    assert [(t["score"], t["max_score"]) for t in results["tests"]] == [(p, p) for p in POINTS]


def test_a_bad_answer_costs_only_its_own_points(folder, tmp_path):
    loop = "0\nwhile True:\n    print('again')"
    answers = ["1", MEMORISED, loop, "exit()", "exit()", "'BA'", "...", "2 +"]
    results = grade(folder, tmp_path, answers)
    assert [test["score"] for test in results["tests"]] == [1, 0, 0, 0, 0, 2, 0, 0]
    # Before grades are published, a student sees only this line.
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert results["output"].startswith(
        "No answer was found for Question 5, Question 6c, Question 7."
    )
    assert not re.search(r"you return|losses =|seed|\b(987|990)\b", json.dumps(results))


def test_students_get_questions_and_no_answer(folder):
    given = sorted(path.name for path in (folder / "student").iterdir())
    assert given == ["heights.txt", "hw.ipynb", "picture.png"]
    notebook = nbformat.read(folder / "student/hw.ipynb", 4)
    nbformat.validate(notebook)
    words = "\n".join(cell.source for cell in notebook.cells)
    assert not re.search(r"\b987|week3|EXERCISES|min\(a\)|<details>|\.ipynb|seed|Twice", words)
    assert "(24.5 points)" in words and "δ = ...  # a whole number" in words
    assert words.count("Write your answer here") == words.count("The setting") == 1
    sheet = (folder / "paper/sheet.ipynb").read_text("utf-8")
    assert f"Double {drawn_number(folder)}" in sheet and not re.search(r"Twice|min\(a\)", sheet)
    key = (folder / "paper/key.ipynb").read_text("utf-8")
    assert f"Twice it is {2 * int(drawn_number(folder))}" in key and "max(a) - min(a)" in key


def test_the_key_has_our_solution_and_not_a_try_at_it(tmp_path):
    notebook = Course.load().find("07").written
    [stub] = (cell for cell in notebook.cells if 'check("07.eight_swaps"' in cell.source)
    stub.source = stub.source.replace("...", "0.123456")
    nbformat.write(notebook, mine := tmp_path / "mine.ipynb")
    main(["homework", str(tmp_path / "hw"), f"{mine}.eight_swaps"])
    key = (tmp_path / "hw/paper/key.ipynb").read_text("utf-8")
    assert "eight_swaps = " in key and "0.123456" not in key


def test_a_seed_fixes_a_terms_numbers(folder, tmp_path):
    numbers = []
    for seed in ["--seed=2718"], ["--seed=1"], []:
        main(["homework", str(tmp_path / "hw"), f"{own_notebook(tmp_path)}.drills", *seed])
        numbers.append(drawn_number(tmp_path / "hw"))
    public = str(np.random.default_rng(1).integers(10**9))
    assert numbers[0] == drawn_number(folder) and numbers[2] == public and len(set(numbers)) == 3


def test_a_part_comes_with_its_setting_and_the_earlier_questions(tmp_path):
    main(["homework", str(tmp_path / "hw"), f"{own_notebook(tmp_path)}.p1b"])
    words = "\n".join(
        cell.source for cell in nbformat.read(tmp_path / "hw/student/hw.ipynb", 4).cells
    )
    assert re.search(r"(?s)The setting.*\(a\) \(not set\).*\(b\) \(2 points\)", words)
    assert "order = " not in words and "(c)" not in words


def test_an_edited_notebook_is_never_paired_with_another_autograder(tmp_path):
    main(["homework", str(tmp_path / "hw"), "07.eight_swaps"])
    path, archive = tmp_path / "hw/student/hw.ipynb", tmp_path / "hw/autograder.zip"
    path.write_bytes(path.read_bytes().replace(b"# Homework", b"# Due on Friday"))
    main(["homework", str(tmp_path / "hw"), "07.eight_swaps"])
    before = archive.read_bytes()
    with pytest.raises(SystemExit, match="has been edited"):
        main(["homework", str(tmp_path / "hw"), "07.swapped_gap"])
    assert archive.read_bytes() == before and b"Friday" in path.read_bytes()


def test_the_autograder_carries_the_library(folder, tmp_path):
    zipfile.ZipFile(folder / "autograder.zip").extractall(tmp_path)
    code = "import rademacher.exercises as e, week3; e.lookup('07.eight_swaps'); print(e.__file__)"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "files", text=True)
    assert found.startswith(str(tmp_path / "files"))


def test_the_whole_course_as_one_assignment(tmp_path, monkeypatch):
    """Every solution is right with only the set-up given, and no later question disturbs it."""
    tests, chapters = [], Course.load().chapters
    monkeypatch.setattr(assignment, "autograder", lambda made, *_: tests.extend(made) or b"")
    main(["homework", str(tmp_path / "all"), *(chapter.path.stem for chapter in chapters)])
    checked = [each for chapter in chapters for each in chapter.exercises if each.checks]
    assert len(tests) == sum(len(each.checks) for each in checked)
    solved = {c.name: (c, each) for each in checked if each.kind != "drill" for c in each.checks}
    names, given = {}, {}
    for cell in nbformat.read(tmp_path / "all/student/all.ipynb", 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
            for name, variable in re.findall(r'check\(\s*"(.+)",\s*(\w+)', cell.source):
                check, exercise = solved[name]
                solution = exercise.of_kind("solution")[0].written.source
                exec(
                    "".join(re.findall(r"(?s)```python\n(.*?)```", solution)), scope := dict(names)
                )
                names[variable], given[name] = scope[check.variable], variable
    assert given.keys() == solved.keys()
    for name, variable in given.items():
        assert lookup(name).judge(names[variable], seed=1), name


@pytest.mark.parametrize(
    ("wanted", "sources", "cause"),
    [
        ("07.99", OWN, "no exercise '99'; it has 1, 2"),
        ("07=-1", OWN, "positive number"),
        ("07.1=0", OWN, "positive number"),
        ("week3.py", OWN, "name the notebook"),
        ("mine.ipynb", OWN[:2], "no cell headed"),
        ("mine.ipynb", [*OWN[:3], "$$x^2$$", OWN[3]], r'incomplete without "\$\$x'),
        ("mine.ipynb", ["**Exercise 1.** Prove.", "$a$", "b", "$c$"], r'also "b", "\$c\$", since'),
        ("mine.ipynb", ["**Exercise 1.** Sum `a`.", "a = [1]", OWN[5]], 'without "a = '),
        ("mine.ipynb.1", [*OWN[:2], "**Exercise 1.** Use `EXERCISES`.", OWN[3]], "week3.py, which"),
        ("mine.ipynb.2", [*OWN[:4], "**Exercise 2.** Find `total`.", OWN[5]], "holds an answer"),
        ("mine.ipynb", [*OWN[:3], "x = ...\ncheck(EXERCISES['typo'], x)"], "KeyError: 'typo'"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, monkeypatch, wanted, sources, cause):
    monkeypatch.chdir(tmp_path)
    own_notebook(tmp_path, sources)
    with pytest.raises(SystemExit, match=cause):
        main(["homework", "hw", wanted])
    assert not (tmp_path / "hw").exists()
