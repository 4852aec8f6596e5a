"""A chapter is live when it opens, and survives a reload, a restart and an edit."""

import re
import shutil
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from rademacher_course.model import ipynb, originals
from support.jupyter import LabPage, jupyter_server

FIGURE = """@live(t=controls.Slider("t", [0, 1, 2], 1), xlim=(0, 9), height=2)
def {}(ax, t):
    ax.axvline(table[t])
    return f"The entry is {{table[t]}}."
"""
OPTIONS = """
<details>
<summary>A. Lower</summary>

✗ It cannot fall.

</details>
<details>
<summary>B. Higher</summary>

✓ It rises.

</details>"""
CELLS = {
    "title": "# 1. Small\n\nSee [the lemma](#Lemma-1.1), [Jensen](tools.ipynb#Jensen) and a "
    "[ghost](tools.ipynb#Samples). " + "These words fill a line. " * 12,
    "imports": "from rademacher.exercises import check\n"
    "from rademacher.figures import controls, live",
    "data": "table = [3, 4, 5]",
    "first": FIGURE.format("first"),
    "question": "**Predict.** Which way?\n" + OPTIONS,
    "second": FIGURE.format("second"),
    "lemma": "#### Lemma 1.1\n\n> Every entry is $\\le 5$.\n\n**Proof.** Look.",
    "why": "**Why?** Which way now?\n" + OPTIONS,
    "stub": 'eight_swaps = ...\ncheck("07.eight_swaps", eight_swaps)',
}
TEXT = {"title", "question", "lemma", "why"}
TAGS = dict(question="predict", why="predict", second="reveal", lemma="reveal", stub="exercise")


def small(**edits):
    cells = [
        (new_markdown_cell if name in TEXT else new_code_cell)(
            source, id=name, metadata={"tags": [TAGS[name]] if name in TAGS else []}
        )
        for name, source in (CELLS | edits).items()
    ]
    return ipynb.encode(new_notebook(cells=cells, metadata=ipynb.METADATA))


def stock(scratch, program, config=""):
    """A Jupyter that is not the course's, with the extension enabled as a hub would."""
    enable = "c.ServerApp.jpserver_extensions = {'rademacher_course.extension': True}"
    (scratch / "config.py").write_text(f"{enable}\n{config}", encoding="utf-8")
    flags = "-m", program, f"--config={scratch / 'config.py'}"
    return jupyter_server(scratch, *flags, command=sys.executable)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """JupyterLab, for a course whose one chapter is the small one."""
    course = tmp_path_factory.mktemp("course")
    (course / "01_small.ipynb").write_bytes(small())
    config = f"""from pathlib import Path
from rademacher_course.model import originals
originals.NOTEBOOKS = Path({str(course)!r})"""
    with stock(tmp_path_factory.mktemp("lab"), "jupyterlab", config) as server:
        yield server


class Student(LabPage):
    def __init__(self, browser, server, folder, **options):
        super().__init__(browser, server, **options)
        self.file = server.folder / folder / "01_small.ipynb"
        self.file.parent.mkdir(exist_ok=True)

    def begin(self, **edits):
        self.file.write_bytes(small(**edits))
        return self.open(f"{self.file.parent.name}/{self.file.name}")

    def cell(self, name):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(list(CELLS).index(name))

    def notice(self, name):
        return self.cell(name).locator(".cell-notice")

    def edit(self, name, source, run=True):
        self.cell(name).locator(".cm-content").fill(source)
        if run:
            self.page.keyboard.press("Control+Enter")

    def shows(self, entry, key="End"):
        figure = self.figure("first")
        figure.get_by_role("slider").press(key)
        expect(figure.get_by_role("status")).to_have_text(f"The entry is {entry}.")

    def kernel(self, method):
        self.page.evaluate(
            f"jupyterapp.shell.currentWidget.sessionContext.{method}.then(() => {{}})"
        )

    def saves(self, action):
        """The choices in the file, once it has been saved in answer to `action`."""
        with self.page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
            action()
        cells = ipynb.read(self.file).cells
        return {c.id: c.metadata.rademacher.chosen for c in cells if "rademacher" in c.metadata}


@pytest.fixture
def student(browser, server, tmp_path):
    students = []

    def student(**options):
        students.append(Student(browser, server, tmp_path.name, **options))
        return students[-1]

    yield student
    students[0].page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    for each in students:
        each.close()


def test_a_chapter_opened_in_a_running_jupyterlab_has_its_one_kernel_early(student):
    lab = student().begin().wait_until_started()
    lab.file.with_name("a #2 é.ipynb").write_bytes(small())
    path, held = f"{lab.file.parent.name}/a #2 é.ipynb", []
    # Jupyter's own start waits for this request.
    lab.page.route("**/checkpoints?*", lambda route: held.append(route))
    with lab.page.expect_response(lambda response: "/prepare/" in response.url):
        lab.command("docmanager:open", wait=False, path=path)

    def kernels():
        address = f"{lab.server.url}api/sessions?token={lab.server.token}"
        return [
            s["kernel"]["id"] for s in lab.page.request.get(address).json() if s["path"] == path
        ]

    [early] = kernels()
    lab.page.unroute_all(behavior="ignoreErrors")
    lab.wait_until_idle()
    assert kernels() == [early]


def test_a_kernel_asked_for_twice_at_once_leaves_only_jupyterlabs(student):
    lab = student().begin().wait_until_started()
    lab.file.with_name("twice.ipynb").write_bytes(small())
    given, left = lab.page.evaluate(
        """async (path) => {
            const { sessions, serverSettings: { baseUrl, token } } = jupyterapp.serviceManager;
            const early = fetch(`${baseUrl}rademacher/prepare/${path}`, {
                method: "POST", headers: { Authorization: `token ${token}` },
            });
            const session = await sessions.startNew({ path, name: "", type: "notebook" });
            await early;
            await sessions.refreshRunning();
            const left = [...sessions.running()].filter((each) => each.path === path);
            return [session.id, left.map((each) => each.id)];
        }""",
        f"{lab.file.parent.name}/twice.ipynb",
    )
    assert left == [given]


def test_a_choice_is_saved_and_nothing_else_gives_the_answer_away(student):
    lab = student().begin().wait_until_started()
    page, question = lab.page, lab.cell("question")
    question.locator("p", has_text="Which way?").dblclick()
    page.keyboard.press("ArrowDown")
    expect(lab.cell("why")).to_have_class(re.compile("jp-mod-active"))
    expect(question.locator("p", has_text="It rises")).to_be_hidden()
    expect(lab.cell("lemma")).to_be_hidden()

    assert lab.saves(question.locator("summary").first.dblclick) == {"question": "A"}
    question.locator("summary").last.click()
    why = lab.cell("why").locator("summary").last
    assert lab.saves(lambda: why.press("Enter")) == {"question": "A", "why": "B"}
    saved = lab.file.read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(saved, 4))
    assert "widget-view" not in saved and saved.count('"image/png": "') == 2

    page.reload()
    expect(question.locator("p", has_text="It cannot fall")).to_be_visible()
    expect(lab.cell("why").locator("p", has_text="It rises")).to_be_visible()
    expect(lab.figure("second")).to_be_visible()
    assert lab.saves(question.get_by_role("button", name="Clear my choice").click) == {"why": "B"}
    expect(question.locator("p", has_text="It cannot fall")).to_be_hidden()
    expect(lab.cell("lemma")).to_be_hidden()
    assert lab.saves(question.get_by_role("button", name="Skip").click)["question"] == "skipped"
    expect(lab.cell("lemma")).to_be_visible()


def test_changing_the_code(student):
    lab = student().begin().wait_until_started()
    lab.edit("stub", "table = 1 / 3\n" + CELLS["stub"].replace("...", "table"))
    expect(lab.notice("stub")).to_contain_text("overwritten “table”")
    lab.edit("first", CELLS["first"])
    lab.notice("first").get_by_role("button", name="Restore").click()
    expect(lab.page.locator(".cell-notice")).to_have_count(0)
    lab.shows(5)

    lab.edit("data", "table = [6, 7, 8")
    expect(lab.cell("data")).to_contain_text("SyntaxError")
    expect(lab.notice("first")).to_contain_text("failed with SyntaxError")
    lab.edit("data", "table = [6, 7, 8]", run=False)
    expect(lab.notice("first")).to_contain_text("out of date")
    lab.notice("first").get_by_role("button").click()
    lab.shows(8)
    expect(lab.notice("second")).to_contain_text("out of date")

    lab.command("notebook:clear-all-cell-outputs")
    expect(lab.notice("first")).to_contain_text("cleared")
    lab.kernel("restartKernel()")
    expect(lab.notice("first")).to_contain_text("restarted")
    lab.edit("stub", CELLS["stub"].replace("...", "1 / 3"))
    expect(lab.cell("stub")).to_contain_text("✓")
    expect(lab.notice("first")).to_contain_text("differs from the course")
    lab.notice("first").get_by_role("button").click()
    lab.shows(6, "Home")
    assert lab.errors() == []


def test_a_second_tab_leaves_the_first_alive(student):
    first = student().begin().wait_until_started()
    second = student().open(f"{first.file.parent.name}/{first.file.name}").wait_until_started()
    second.shows(3, "Home")
    first.shows(5)


def test_an_instructors_chapter_starts_with_a_click_and_can_be_interrupted(student):
    lab = student()
    wait = "import os\nprint('begun')\nwhile not os.path.exists('go'): pass\n"
    mine = {name: f"{CELLS[name]}\n# mine" for name in ("imports", "first", "second")}
    lab.begin(**mine, data=wait + CELLS["data"], stub="open('answered', 'w')")
    start = lab.notice("first").get_by_role("button", name="Start this chapter")
    start.click()
    expect(lab.cell("data").locator(".jp-OutputArea")).to_contain_text("begun")
    lab.kernel("session.kernel.interrupt()")
    expect(lab.notice("first")).to_contain_text("interrupted")
    assert lab.errors() == []
    (lab.file.parent / "go").touch()
    start.click()
    lab.shows(5)
    expect(lab.page.locator(".cell-notice")).to_have_count(0)
    assert lab.page.locator(".live-figure").count() == 2
    assert not (lab.file.parent / "answered").exists()


def test_a_module_in_the_way_is_named_and_not_imported(student):
    lab = student()
    (lab.file.parent / "numpy.py").write_text("open('imported', 'w')", encoding="utf-8")
    expect(lab.begin().notice("first")).to_contain_text("“numpy.py” in this folder")
    assert not (lab.file.parent / "imported").exists()


@pytest.mark.parametrize("phone", [False, True])
def test_a_link_shows_its_statement_in_place(student, phone):
    lab = student(width=390, height=800, has_touch=True) if phone else student(width=1900)
    tools = [
        new_markdown_cell("## Jensen\n\n> Means obey $x^2$.\n\n**Why.** Convexity."),
        new_markdown_cell("## Samples\n\nWe begin."),
        new_markdown_cell("A **ghost** is a copy.", metadata={"tags": ["definition"]}),
    ]
    (lab.file.parent / "tools.ipynb").write_bytes(ipynb.encode(new_notebook(cells=tools)))
    page = lab.begin().wait_until_started().page
    width = lab.cell("title").locator("p").bounding_box()["width"]
    assert 290 < width < 700, "the text should have a comfortable measure"
    preview, link = page.locator(".preview"), lab.cell("title").get_by_role
    for name, statement in ("ghost", "is a copy"), ("Jensen", "Means obey"), ("lemma", "Every"):
        (link("link", name=name).tap if phone else link("link", name=name).hover)()
        expect(preview).to_contain_text(statement)
        expect(preview).to_be_in_viewport(ratio=1)
        expect(preview).not_to_contain_text(re.compile(r"Convexity|Proof|\$"))
        page.keyboard.press("Escape")
        expect(preview).to_be_hidden()
    link("link", name="Jensen").focus()
    expect(preview).to_contain_text("Means obey")
    expect(lab.cell("lemma")).to_be_hidden()
    link("link", name="lemma").focus()
    expect(preview).to_contain_text("Every")
    preview.get_by_role("button", name="Go there").click()
    expect(page.locator("p", has_text="Look.")).to_be_in_viewport()


def test_a_real_chapter_starts_in_notebook_7_and_the_text_keeps_its_place(browser, tmp_path):
    name = shutil.copy(next(originals.NOTEBOOKS.glob("07_*")), tmp_path / "07.ipynb").name
    with stock(tmp_path, "notebook") as server:
        lab, held = LabPage(browser, server), []
        lab.page.route("**/outline*", lambda route: held.append(route), times=1)
        page = lab.open(name, "notebook").page
        heading, tops = page.get_by_role("heading", name="Theorem 7.1").first, []
        while not held or len(tops) < 4 or len(set(tops[-4:])) > 1:
            page.wait_for_timeout(300)
            tops.append(heading.bounding_box()["y"])
            heading.evaluate("node => node.scrollIntoView({block: 'start'})")
        held[0].continue_()
        lab.wait_until_started()
        assert heading.bounding_box()["y"] == pytest.approx(tops[-1], abs=3)

        figure = lab.figure("two_samples")
        before = figure.get_by_role("status").text_content()
        for key in "x", "m", "End":  # shortcuts that would cut the cell, or turn it into text
            figure.get_by_role("slider").first.press(key)
        expect(figure.get_by_role("status")).not_to_have_text(before)
        expect(page.locator(".reveal").first).to_be_hidden()
        page.locator(".predict summary").first.click()
        expect(page.locator(".predict .chosen")).to_have_count(1)
        assert lab.errors() == []
        lab.close()
