"""What every chapter's exercises must do: pass their solutions, and refuse what is near them."""

import importlib
import itertools
import re
from decimal import Decimal
from functools import cache

import numpy as np
import pytest

from rademacher.exercises import (
    DOES_NOT_APPLY,
    Drill,
    Function,
    Order,
    Shattered,
    Value,
    Witness,
    catalogue,
    lookup,
)
from rademacher_course.model import statements
from support.chapters import STEMS, cells, chapter
from support.mutation import mutants

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def each(kind=object):
    return pytest.mark.parametrize(
        "name",
        [
            f"{stem[:2]}.{key}"
            for stem in STEMS
            for key, exercise in catalogue(stem[:2]).items()
            if isinstance(exercise, kind)
        ],
    )


@cache
def asked(number):
    """For each check in a chapter: its cell, the variable that it checks, the solution's code."""
    notebook, found = cells(number), {}
    for i, cell in enumerate(notebook):
        call = re.search(r'(?m)^check\("(.+?)", (\w+)(, seed=1)?\)', cell.source)
        if cell.cell_type == "code" and call:
            blocks = re.findall(r"(?s)```python\n(.*?)```", notebook[i + 2].source)
            assert len(blocks) == 1, f"The solution of {call[1]} must have one block of Python."
            assert bool(call[3]) == isinstance(lookup(call[1]), Drill), (
                f"The check of {call[1]} must give seed=1 if, and only if, it is a drill."
            )
            found[call[1]] = cell, call[2], blocks[0]
    return found


def assigned(code):
    """An answer may repeat an import, which changes nothing."""
    rest = (each for each in statements.parse(code) if not statements.is_import(each))
    return statements.names(statements.text(rest)).sets


def solution(name):
    _, variable, code = asked(name[:2])[name]
    variables = vars(chapter(name[:2]))
    exec(code, variables)
    return variables[variable]


@pytest.mark.parametrize("stem", STEMS)
def test_each_exercise_is_asked_with_a_folded_hint_and_solution(stem):
    assert set(asked(stem[:2])) == {f"{stem[:2]}.{key}" for key in catalogue(stem[:2])}, (
        "The notebook must check exactly the exercises of its file of answers."
    )
    kinds = [cell.metadata.get("tags", [""])[0] for cell in cells(stem)]
    hints = [i for i, kind in enumerate(kinds) if kind == "hint"]
    assert len(hints) > len(catalogue(stem[:2])), "A chapter needs an exercise in writing."
    for i in hints:
        question, hint, worked = cells(stem)[i - 1 : i + 2]
        assert kinds[i - 1 : i + 2] == ["exercise", "hint", "solution"], (
            f"The hint {hint.id} must stand between its exercise and its solution."
        )
        assert question.cell_type == "code" or "**A full answer**" in worked.source, (
            f"The solution {worked.id} must list what **A full answer** contains."
        )
    for cell in cells(stem, tag="hint") + cells(stem, tag="solution"):
        assert re.fullmatch(
            r"(?s)<details>\n<summary>\w+</summary>\n\n.*\n</details>", cell.source
        ), f"The cell {cell.id} must be one folded <details> block."


@pytest.mark.parametrize("stem", STEMS)
def test_no_later_cell_reads_a_name_that_an_answer_is_likely_to_use(stem):
    answers = {name for _, _, code in asked(stem[:2]).values() for name in assigned(code)}
    shared = set()
    for cell in cells(stem, "code"):
        if "exercise" in cell.metadata.get("tags", []):
            answers |= assigned(cell.source)
            continue
        for name in shared & statements.names(cell.source).reads:
            unlikely = name == "problem" or "_" in name or (name.isupper() and len(name) > 2)
            assert unlikely and name not in answers, (
                f"{cell.id} reads `{name}` from an earlier cell, and an answer may overwrite it. "
                "Give it a name of two words, or in capitals, that no exercise uses."
            )
        shared |= assigned(cell.source)


@each()
def test_the_stub_is_untried_and_the_solution_is_right(name):
    assert asked(name[:2])[name][0].outputs[-1].text.startswith("○ Not tried yet")
    for seed in [1] if isinstance(lookup(name), Drill) else [0, 1]:
        verdict = lookup(name).judge(solution(name), seed=seed)
        assert verdict, f"The notebook's own solution gets: {verdict}"


@each(Value | Function | Witness | Shattered)
def test_each_foreseen_mistake_gets_its_message(name):
    assert lookup(name).mistakes, "An exercise must foresee at least one mistake."
    for message, answer in lookup(name).mistakes.items():
        verdict = lookup(name).judge(answer)
        assert verdict.status == "wrong" and message in verdict.message


@each()
def test_an_answer_of_the_wrong_type_is_refused(name):
    for answer in "three", None, {"a": 1}, {1, 2}, [[1], [2, 3]], [], print, np.nan, 1j, object():
        assert lookup(name).judge(answer).status == "wrong", answer


@each(Function)
def test_no_slip_in_the_solution_passes(name):
    exercise, (_, variable, code) = lookup(name), asked(name[:2])[name]
    assert callable(exercise.cases), "draw the cases, so that homework can have hidden ones"
    slips = list(mutants(code, variable, vars(chapter(name[:2]))))
    assert slips, "write the solution with def"
    listed = getattr(importlib.import_module(f"chapters.test_{name[:2]}"), "HARMLESS", {})
    for seed in 0, 1:
        passed = [slip for slip, mutant in slips if exercise.judge(mutant, seed=seed)]
        assert sorted(passed) == sorted(listed.get(name[3:], [])), (
            "Draw cases that expose these slips. List any that leave the solution right in "
            "HARMLESS, in the chapter's test file."
        )


@each(Value)
def test_a_value_may_be_rounded_but_its_last_digit_counts(name):
    if isinstance(lookup(name).right, str):
        pytest.skip("the answer is that the result does not apply")
    exercise, exact = lookup(name), np.array(solution(name), dtype=float)
    if exercise.is_count or exercise.decimals is not None:
        form = f".{exercise.decimals or 0}f"
    else:
        form = f".{(exercise.digits or 3) - 1}e"
    typed = [Decimal(format(number, form)) for number in exact.flat]
    assert exercise.judge(np.reshape(typed, exact.shape))
    for i, number in enumerate(typed):
        unit = 10.0 ** number.as_tuple().exponent
        for step in -unit, unit:
            moved = exact.copy()
            moved.flat[i] += step
            assert not exercise.judge(moved), moved


@each(Drill)
def test_a_drill_varies_and_each_draw_agrees_with_its_worked_answer(name):
    draws = [lookup(name).draw(seed) for seed in range(200)]
    assert len({drawn.text for drawn in draws}) >= 30, "The drill has too few questions."
    for drawn in draws:
        value, where = drawn.exercise, f"For the question {drawn.text!r}"
        assert drawn.text.count("$") % 2 == drawn.worked.count("$") % 2 == 0, (
            f"{where}, pair each $."
        )
        if isinstance(value.right, str):
            assert DOES_NOT_APPLY in drawn.worked, f"{where}, say that it {DOES_NOT_APPLY}."
            continue
        ungrouped = re.sub(r"\{,\}|(?<=\d),(?=\d{3})", "", drawn.worked)
        written = re.findall(r"-?\d+(?:\.\d+)?", ungrouped)
        assert any(value.judge(float(each)) for each in reversed(written)), (
            f"{where}, the worked answer holds no number that passes the check."
        )
        assert not value.judge(DOES_NOT_APPLY)
        assert any(not value.judge(wrong) for wrong in value.mistakes.values()), (
            f"{where}, none of the foreseen mistakes is wrong."
        )


@each(Order)
def test_the_steps_are_shuffled_and_few_orders_pass(name):
    steps = sorted(lookup(name).needs)
    assert not lookup(name).judge(steps), "The steps are printed in a right order."
    orders = itertools.permutations(steps)
    needs = [(a, b) for b, earlier in lookup(name).needs.items() for a in earlier]
    sound = [all(order.index(a) < order.index(b) for a, b in needs) for order in orders]
    assert np.mean(sound) <= 0.1, "A guess would pass too often."


@each(Witness | Shattered)
def test_a_perturbed_witness_is_judged_and_some_are_refused(name):
    exercise, example = lookup(name), np.array(solution(name), dtype=float)
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(100):
        moved, number = example.copy(), rng.choice([0, 1, -1, 0.5, 1e-300, 1e300, -1e300])
        moved[rng.random(example.shape) < rng.uniform(0.1, 1.5)] = number
        verdicts.append(exercise.judge(moved))  # with no error and no warning
    assert not all(verdicts)
