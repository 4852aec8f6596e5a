"""The site on a phone: the text of every chapter, and one instructor's notebook in full."""

import re
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from rademacher.exercises import Order, Value
from rademacher_course.model.originals import NOTEBOOKS, notebooks
from rademacher_course.publish.assets import SLIDES
from rademacher_course.publish.links import binder_url
from support import own_notebook
from support.jupyter import RADEMACHER
from support.slides import QUESTION, code, lecture, text

SEVEN = NOTEBOOKS / "07_symmetrization.ipynb"
PAGES = ["index", *(path.stem for path in notebooks()), "library", "problems", "certificates"]
PAGES += ["functions"]
DRILL = """from rademacher.exercises import DOES_NOT_APPLY, Drill, Order, Question, Value, check

def root(rng):
    x = int(rng.integers(-9, 30))
    right = x**0.5 if x >= 0 else DOES_NOT_APPLY
    return Question(f"The root of [{x}], $\\\\sqrt x$?", Value(right, digits=3), f"Worked for {x}.")
"""
SOLUTION = text("skip", own_notebook.SOLUTION.replace("One in three", "For one draw"), "solution")
PRACTICE = [
    text("slide", "# Practice\n\n## Regularization\n\nFirst words."),
    text("skip", "A **ghost sample** is a second one.", "definition"),
    text("skip", "Take [ghost samples](#Regularization), as in [the lemma](mine.ipynb#Lemma-1.2)."),
    text("skip", f"**Why?** {QUESTION}", "predict"),
    code("skip", DRILL),
    text("skip", "**Drill 1. Roots.**", "exercise"),
    code("skip", "x = ...\ncheck(Drill(root), x, seed=1)", "exercise"),
    text("skip", "<details><summary>Hint</summary>Mind the sign.</details>", "hint"),
    SOLUTION,
    text("skip", "**Problem 1 (easy). Parts.** A setting.", "exercise"),
    text("skip", "**(a)** Put them in order.", "exercise"),
    code("skip", "y = ...\ncheck(Order({'A': {'B': 'It needs B.'}, 'B': {}}), y)", "exercise"),
    text("skip", "It is BA.", "solution"),
    text("skip", "**(b)** Write a function.", "exercise"),
    code("skip", 'swapped_gap = ...\ncheck("07.swapped_gap", swapped_gap)', "exercise"),
]


def build(*words):
    built = subprocess.run([RADEMACHER, "site", *words], capture_output=True, encoding="utf-8")
    assert built.returncode == 0 and "WARNING" not in built.stdout, built.stdout + built.stderr


def without_code(path, folder):
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    nbformat.write(notebook, folder / path.name)
    return folder / path.name


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("sites")


@pytest.fixture(scope="module")
def texts(root):
    build(root / "texts", *(without_code(path, root) for path in notebooks()))
    return root / "texts"


@pytest.fixture(scope="module")
def folder(browser, root):
    """A real chapter down to its theorem, and then the instructor's notebook added to it."""
    notebook, short = nbformat.read(SEVEN, 4), root / "short" / SEVEN.name
    end = next(i for i, cell in enumerate(notebook.cells) if "## Theorem 7.1" in cell.source)
    del notebook.cells[end + 1 :]
    short.parent.mkdir()
    nbformat.write(notebook, short)
    build(root / "site", "--frames=4", short, lecture(root / "practice.ipynb", *PRACTICE))
    build(root / "site", "--pdf", own_notebook.write(root), "--frames=60", "--repository=A/B")
    return root / "site"


@pytest.fixture(scope="module")
def url(root):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=root)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def phone(browser):
    with browser.new_context(viewport={"width": 390, "height": 800}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        yield page
        assert not faults


@pytest.fixture
def page(browser):
    with phone(browser) as page:
        yield page


@pytest.fixture(scope="module")
def reader(browser):
    """One tab for all the chapters, so that MathJax is compiled once, and what it has asked for."""
    with phone(browser) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        yield page, asked


@pytest.fixture
def mine(page, folder):
    """The instructor's page, from disk."""
    visit(page, (folder / "mine.html").as_uri())
    return page


def visit(page, address):
    page.goto(address)
    page.evaluate("async () => { await window.typeset; await document.fonts.ready }")


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_typeset_narrow_and_self_contained(reader, url, root, texts, name):
    page, asked = reader
    asked.clear()
    visit(page, f"{url}texts/{name}.html")
    assert all(address.startswith(url) for address in asked)
    assert sum((root / urlsplit(a).path[1:]).stat().st_size for a in asked) < 1_500_000
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    page.evaluate("document.querySelectorAll('.prediction-button').forEach(skip => skip.click())")
    expect(page.locator(".unrevealed")).to_have_count(0)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not page.locator("mjx-merror, mjx-mtext[style*='red']").count()
    assert "$" not in "".join(page.locator("article p").all_inner_texts())


def test_every_link_leads_to_its_place(texts):
    pages = {p.name: BeautifulSoup(p.read_bytes(), "html.parser") for p in texts.glob("*.html")}
    ids = {name: {"", *(each["id"] for each in p.select("[id]"))} for name, p in pages.items()}
    links = [
        (name, urlsplit(a["href"]))
        for name, p in pages.items()
        for a in p.select("article a:not(template a)")
    ]
    links = [(name, to.path or name, unquote(to.fragment)) for name, to in links if not to.scheme]
    assert any(anchor == "Theorem-7.1" for _, _, anchor in links)
    broken = [
        (name, path, anchor)
        for name, path, anchor in links
        if not (texts / unquote(path)).is_file() or anchor not in ids.get(path, {""})
    ]
    assert broken == []


def test_an_instructors_own_cells_come_through_but_not_their_notes(mine, folder):
    widths = mine.evaluate(
        "[...document.querySelectorAll('article img:not(.still *)')].map(i => i.naturalWidth)"
    )
    assert widths[:3] == [60, 60, 60] and widths[3] > 300
    expect(mine.locator(".printed")).to_have_text("total 42.0")
    assert mine.locator("mjx-mtable").count() and not mine.locator("mjx-merror").count()
    assert not mine.get_by_role("link", name="nothing").count()
    binder = mine.get_by_role("link", name="Open in Binder")
    assert binder.get_attribute("href") == binder_url("A/B", "mine.ipynb")
    assert [p for p in folder.rglob("*.*") if p.is_file() and b"PRIVATE" in p.read_bytes()] == []
    mine.get_by_role("link", name="the theorem").click()
    expect(mine.get_by_role("heading", name="Theorem 7.1")).to_be_in_viewport()


def test_wide_formulas_scroll_within_the_page(mine):
    assert mine.evaluate("document.documentElement.scrollWidth") <= 390
    expect(mine.locator("mjx-container.wide")).to_have_count(2)  # the others fit, with no shadow
    for wide in mine.locator("mjx-container.wide").all():
        expect(wide).to_have_attribute("tabindex", "0")
        assert wide.evaluate("e => { e.scrollLeft = 50; return e.scrollLeft }") == 50


def test_a_figure_has_an_anchor_that_opens_with_its_settings(page, folder):
    visit(page, f"{(folder / 'mine.html').as_uri()}?sliders.a=11#sliders")
    expect(page.locator("#sliders").get_by_role("status")).to_have_text("a=11 b=5 seed=0")
    expect(page.locator("#sliders").get_by_role("button", name="Copy link")).to_be_in_viewport()


def test_a_prediction_hides_its_answer_until_it_is_made(mine):
    answer = mine.get_by_text("It was that.")
    expect(answer).to_be_hidden()
    mine.get_by_text("A. This").click()
    expect(mine.get_by_text("Not this one.")).to_be_visible()
    expect(answer).to_be_visible()
    mine.reload()
    expect(answer).to_be_visible()
    expect(mine.get_by_text("Not this one.")).to_be_visible()
    mine.get_by_role("button", name="Clear my choice").click()
    mine.reload()
    expect(answer).to_be_hidden()


@pytest.mark.parametrize("anchoring", ["auto", "none"])
def test_a_link_opens_what_a_prediction_hides_and_stays_there(page, folder, anchoring):
    page.set_viewport_size({"width": 390, "height": 400})
    style = f"document.documentElement.style.overflowAnchor = '{anchoring}'"
    page.add_init_script(f"addEventListener('DOMContentLoaded', () => {style})")
    visit(page, f"{(folder / 'mine.html').as_uri()}#Lemma-1.2")
    expect(page.locator("[data-figure=points]")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_text("It was that.")).to_be_in_viewport()
    page.wait_for_function("document.querySelector(':target').getBoundingClientRect().top < 120")


def test_a_number_is_checked_in_the_page(mine):
    for typed, verdict in [
        ("1 / 3", "✓ Right."),
        ("0,333", "✓ Right."),
        ("0.33", "It is close"),
        ("1", "You forgot to divide."),
        ("−7", "Try the hint."),
        ("", "Type a number"),
        ("1/0", "Type a number"),
    ]:
        mine.get_by_label("Your answer").fill(typed)
        mine.get_by_role("button", name="Check").click()
        expect(mine.locator(".answer output")).to_contain_text(verdict)
    typed, verdict = mine.get_by_label("Your answer"), mine.locator(".answer output")
    typed.fill("1/3")
    typed.press("Enter")
    mine.reload()
    expect(typed).to_have_value("1/3")
    expect(verdict).to_have_text("✓ Right.")
    mine.get_by_role("button", name="Clear", exact=True).click()
    mine.reload()
    expect(typed).to_have_value("")
    expect(verdict).to_be_empty()


def test_the_page_judges_as_check_does(page):
    order = Order({"A": {"C": "It uses C."}, "B": {}, "C": {"B": "It uses B."}}, {"D": "False."})
    steps = ["".join(each) for n in range(1, 5) for each in product("ABCD", repeat=n)]
    numbers = [*(f"{x / 400}" for x in range(120, 140)), "1", "does not apply"]
    values = Value(1 / 3, {"Divide.": 1}), Value("does not apply", {"Look again.": 0.325})
    judge = (SLIDES.parents[1] / "site/scripts/judge.js").read_text("utf-8")
    page.add_script_tag(content=judge.replace("export ", ""))
    for exercise, answers in (order, steps), *((value, numbers) for value in values):
        said = page.evaluate("([r, all]) => all.map(a => judge(r, a))", [exercise.rules(), answers])
        real = [exercise.judge(float(a) if a[0].isdigit() else a) for a in answers]
        assert said == [re.sub(r"\S+ is not it\. ", "", str(verdict)) for verdict in real]


def test_drills_ordered_steps_and_answers_that_need_python(page, folder):
    visit(page, (folder / "practice.html").as_uri())
    drill, seen = page.locator("[data-label='Drill 1'] .answer"), set()
    for _ in range(12):
        drill.get_by_role("button", name="Fresh numbers").click()
        seen.add(x := int(re.search(r"\[(-?\d+)]", drill.locator(".asked").inner_text())[1]))
        expect(drill.locator(".asked mjx-container")).to_be_visible()
        expect(drill.get_by_text("Worked answer")).to_be_hidden()
        drill.get_by_role("button", name="It does not apply").click()
        expect(drill.locator("output")).to_contain_text("✓" if x < 0 else "✗")
        drill.get_by_label("Your answer").fill(f"{abs(x) ** 0.5:.4f}")
        drill.get_by_role("button", name="Check").click()
        expect(drill.locator("output")).to_contain_text("✗" if x < 0 else "✓")
    assert min(seen) < 0 < max(seen) and len(seen) == 12
    page.reload()
    drill.get_by_text("Worked answer").click()
    expect(drill.get_by_text(f"Worked for {x}.")).to_be_visible()
    assert "For one draw" not in page.content()

    steps = page.locator("[data-label='Problem 1a'] form")
    for typed, verdict in ("ab", "It needs B."), ("b, a", "✓ Right."), ("12", "letters"):
        steps.get_by_label("Your answer").fill(typed)
        steps.get_by_role("button", name="Check").click()
        expect(steps.locator("output")).to_contain_text(verdict)
    link = page.locator("[data-label='Problem 1b']").get_by_role("link", name="the notebook")
    assert (folder / link.get_attribute("href")).is_file()


def test_a_link_shows_its_statement_in_place(browser, page, folder):
    visit(page, (folder / "practice.html").as_uri())
    page.get_by_role("link", name="ghost samples").hover()
    expect(page.locator(".preview")).to_contain_text("A ghost sample is a second one.")
    page.get_by_role("link", name="ghost samples").press("Tab")
    expect(page.locator(".preview")).to_contain_text("It was that.")
    with browser.new_context(has_touch=True) as context:
        visit(tapped := context.new_page(), (folder / "mine.html").as_uri())
        tapped.get_by_role("link", name="the theorem").tap()
        expect(tapped.locator(".preview blockquote mjx-container").first).to_be_visible()
        tapped.get_by_role("button", name="Go there").tap()
        tapped.wait_for_url("**/07_symmetrization.html#Theorem-7.1")


def test_the_review_has_progress_a_quiz_and_a_sheet(page, url, folder):
    visit(page, f"{url}site/practice.html#Prediction-1")
    page.get_by_text("A. One").click()
    page.get_by_label("I have done this one").check()
    visit(page, f"{url}site/review.html")
    progress = page.locator("#progress details", has_text="Practice")
    progress.get_by_text("1 done, 1 wrong, 2 untried").click()
    expect(progress.get_by_role("link")).to_have_text(["Prediction 1", "Drill 1", "Problem 1a"])
    for stated in "Theorem 7.1", "It was that.", "is a second one":
        expect(page.locator("#sheet")).to_contain_text(stated)

    assert not page.locator("template[data-chapter]").count()  # they would make the page heavy
    page.get_by_label("Mine").check()
    for _ in range(5):
        page.get_by_role("button", name="New quiz").click()
        expect(page.locator("#questions > div")).to_have_count(3)
        expect(page.locator("#questions > div").first).to_contain_text("Which is larger?")
    page.get_by_text("B. Two").click()
    expect(page.locator("#questions .right mjx-container")).to_be_visible()
    page.get_by_role("button", name="It does not apply").click()
    expect(page.get_by_text("Worked answer")).to_be_visible()
    page.reload()
    expect(progress).to_contain_text("1 done, 1 wrong, 2 untried")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear all my answers").click()
    expect(progress).to_contain_text("4 untried")


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("Theorem 7.1", "07_symmetrization.html#Theorem-7.1"),
        ("symmetrisation", "07_symmetrization.html"),
    ],
)
def test_a_search_finds_what_was_named_first(page, url, texts, query, place):
    visit(page, f"{url}texts/search.html?q={query}")
    assert page.locator("#search-results li > a").first.get_attribute("href").startswith(place)


def test_the_reference_has_the_marks_and_the_controls(texts):
    reference = BeautifulSoup((texts / "functions.html").read_bytes(), "html.parser")
    for name in "figures.marks.handles", "figures.controls.Points", "bounds.mcdiarmid_deviation":
        assert reference.find(id=f"rademacher.{name}").find_next("dd").text.strip()


def test_the_front_page_and_the_slides_have_live_figures(page, folder):
    page.set_viewport_size({"width": 1280, "height": 720})
    for address in "index.html", "chapters/07_symmetrization/slides.html":
        page.goto((folder / address).as_uri() + "#/1" * ("slides" in address))
        live = page.locator("[data-figure=two_samples]")
        expect(live.get_by_role("status")).to_contain_text("Errors")
        before = live.get_by_role("status").inner_text()
        live.get_by_role("slider").press("Home")
        expect(live.get_by_role("status")).not_to_have_text(before)


def test_search_excerpts_show_neither_latex_nor_code(page, url, folder):
    visit(page, f"{url}site/search.html?q=zebra")
    excerpt = page.locator("#search-results .context")
    expect(excerpt).to_contain_text("A zebra has … a stripe.")
    assert not re.search(r"\\|import", excerpt.inner_text())
    expect(excerpt.locator("mark")).to_have_text("zebra")


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("name", ["index", "mine", "practice", "review"])
def test_axe_finds_nothing_serious(page, url, folder, name, theme):
    page.emulate_media(color_scheme=theme)
    visit(page, f"{url}site/{name}.html")
    for host in page.locator("[data-frames]").all()[:1]:
        host.scroll_into_view_if_needed()
        expect(page.locator(".live-figure").first).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    found = Axe().run(page).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"][:200]) for v in serious] == []


def test_the_pdf_has_contents_true_page_numbers_and_solutions_last(folder):
    pdf = PdfReader(folder / "course.pdf")
    pages = [" ".join(page.extract_text().split()) for page in pdf.pages]
    for title in "7. Symmetrization", "Mine", "Answers, hints and solutions":
        number = int(re.search(rf"{title} ?(\d+)", pages[0])[1])
        assert title in pages[number - 1][:40]
    [own] = [text for text in pages if "A third?" in text]
    solved = int(re.search(r"Solution: page ?(\d+)", own)[1])
    assert [i + 1 for i, text in enumerate(pages) if "One in three" in text] == [solved]
    whole = " ".join(pages)
    assert whole.index("The root of") < whole.index("A setting.") < whole.rindex("Worked for")
    assert re.findall(r"Drill 1: (\w+)", whole)[:2] == ["hint", "answer"]
    assert solved >= number and "\\frac" not in "".join(pages)
    theorem = pdf.named_destinations["/chapter0-Theorem-7.1"]
    assert "Theorem 7.1" in pages[pdf.get_destination_page_number(theorem)]
    alone = PdfReader(folder / "chapters/mine/mine.pdf").pages
    assert "printed at their starting values" in pages[1]
    assert "Mine" in alone[0].extract_text()[:20] and sum(len(p.images) for p in alone) >= 4
