"""A student handles figures in JupyterLab, and things go wrong meanwhile."""

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.jupyter import LabPage, jupyter_lab

CELLS = [
    """import ipywidgets, numpy as np
from rademacher.figures import controls, live, marks
scale = 1""",
    """@live(N=controls.N(), on=controls.Switch("on"), xlim=(0, 1000), ylim=(0, 2), height=2.5)
def sliding(ax, N, on, seed):
    marks.truth(ax, [0, 1000], [0, 2], "rising")
    marks.handles(ax, "N", N, 0.3)
    return f"<b>{scale * N} {on} {seed}" + "" * (1 // (N != 12))""",
    """@live(P=controls.Points("points", [(2, 2), (8, 5)], [1, -1], count=(1, 3), step=1),
      s=controls.Signs("signs", [1, 1]), xlim=(0, 10), ylim=(0, 10), height=3)
def handled(ax, P, s):
    marks.signed(ax, *P[0].T, P[1])
    marks.handles(ax, "s", [1, 9], 9)
    return f"{P[0].astype(int).tolist()} {P[1].tolist()} {s.tolist()}" """,
]


@pytest.fixture(scope="module")
def opened(browser, tmp_path_factory):
    with jupyter_lab(tmp_path_factory.mktemp("mes cours é 课"), windowing=None) as server:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=kernel), server.folder / "a.ipynb"
        )
        lab = LabPage(browser, server, has_touch=True).open("a.ipynb")
        assert lab.page.locator(".live-figure").count() == 0  # it is no chapter, so it waits
        lab.run_all()
        yield lab
        lab.close()


@pytest.fixture
def lab(opened):
    for name in "handled", "sliding":
        opened.figure(name).get_by_role("button", name="Reset").click()
    yield opened
    assert opened.errors() == [] == opened.outside_requests()


def shows(figure, text):
    expect(figure.get_by_role("status")).to_have_text(text)


def occupy_the_kernel(lab):
    lab.page.evaluate(
        """code => new Promise(begun => {
            const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
            kernel.requestExecute({code, stop_on_error: false}).onIOPub =
                message => message.header.msg_type === "stream" && begun();
        })""",
        "import time; print(flush=True); time.sleep(100)",
    )


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_drag_never_blanks_or_jumps_and_ends_on_the_last_value(lab):
    figure, mouse = lab.figure("sliding"), lab.page.mouse
    figure.evaluate(
        """figure => {
            window.seen = [];
            new MutationObserver(() => seen.push([figure.offsetHeight,
                figure.querySelectorAll("svg + svg path").length > 0].join()))
                .observe(figure, {subtree: true, childList: true});
        }"""
    )
    track = figure.get_by_role("slider").bounding_box()
    mouse.move(*centre(figure.get_by_role("slider")))
    mouse.down()
    for fraction in 0.9, 0.2, 1.05:
        mouse.move(track["x"] + fraction * track["width"], track["y"], steps=12)
    mouse.up()
    shows(figure, "<b>1000 False 0")
    [state] = set(lab.page.evaluate("seen"))
    assert state.endswith("true")


def test_its_keys_are_its_own_until_escape(lab):
    figure, cells = lab.figure("sliding"), lab.page.locator(".jp-CodeCell")
    before = cells.count()
    figure.get_by_role("slider").click()
    for key in "x m d d 0 0 b Shift+Enter End ArrowRight Tab 4 1 Enter Tab Tab Space".split():  # noqa: SIM905
        lab.page.keyboard.press(key)
    shows(figure, "<b>40 True 0")
    assert cells.count() == before and lab.page.locator(".jp-Dialog").count() == 0
    for key in "Escape", "b":
        lab.page.keyboard.press(key)
    expect(cells).to_have_count(before + 1)
    lab.command("notebook:delete-cell")


def test_a_typed_value_moves_to_the_nearest_on_offer(lab):
    figure = lab.figure("sliding")
    box = figure.get_by_role("textbox")
    for typed, N in (
        ("1e99", 1000),
        ("−3", 10),
        ("1,000", 1000),
        (" 41 ", 40),
        ("<b>", 40),
        ("", 40),
    ):
        box.fill(typed)
        box.press("Enter")
        expect(box).to_have_value(f"{N:,}")
        shows(figure, f"<b>{N} False 0")


def test_play_new_sample_a_failing_frame_and_hovering(lab):
    figure = lab.figure("sliding")
    figure.get_by_role("button", name="New sample").click()
    figure.get_by_role("button", name="Play").click()
    shows(figure, "<b>1000 False 1")
    for key in "Home", "ArrowRight":
        figure.get_by_role("slider").press(key)
    expect(figure).to_contain_text("This figure failed. ZeroDivisionError")
    figure.get_by_role("slider").press("ArrowRight")
    shows(figure, "<b>16 False 1")
    lab.page.mouse.move(*centre(figure.locator("svg + svg > path").first))
    expect(figure.locator(".readout")).to_contain_text("rising: ")
    y, x = map(float, figure.locator(".readout").inner_text()[8:].split(" at "))
    assert x == pytest.approx(500, abs=10) and y == pytest.approx(x / 500, abs=0.01)


def test_points_are_dragged_clicked_added_and_removed(lab):
    figure, mouse = lab.figure("handled"), lab.page.mouse
    points = figure.locator(".handle.moves")
    (x0, y0), (x1, y1) = centre(points.nth(0)), centre(points.nth(1))

    def at(x, y):
        return x0 + (x - 2) * (x1 - x0) / 6, y0 + (y - 2) * (y1 - y0) / 3

    mouse.move(x0, y0)
    mouse.down()
    mouse.move(*at(4, -3), steps=5)
    mouse.up()
    shows(figure, "[[4, 0], [8, 5]] [1, -1] [1, 1]")
    points.nth(1).tap()
    mouse.click(*at(5, 7))
    mouse.click(*at(3, 5))  # one more than there is room for
    figure.get_by_role("button", name="signs: 2").click()
    shows(figure, "[[4, 0], [8, 5], [5, 7]] [1, 1, 1] [1, -1]")
    points.nth(0).dblclick()
    for key in "ArrowUp", "ArrowLeft", "Space":
        points.nth(0).press(key)
    for _ in range(2):
        points.last.press("Delete")
    shows(figure, "[[7, 6]] [-1] [1, -1]")


def test_a_finger_adds_and_drags_points_and_the_page_stays(lab):
    figure, screen = lab.figure("handled"), lab.page.context.new_cdp_session(lab.page)
    points, place = figure.locator(".handle.moves"), figure.bounding_box()
    (x0, y0), (x1, y1) = centre(points.nth(0)), centre(points.nth(1))

    def touch(kind, *fingers):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    lab.page.touchscreen.tap(x1, y0)  # first, since a tap just after a flick only ends that
    touch("touchStart", {"x": x0, "y": y0})
    for part in 0.5, 1, 1.5, 2:
        touch("touchMove", {"x": x0, "y": y0 + part * (y1 - y0)})
    touch("touchEnd")
    shows(figure, "[[2, 8], [8, 5], [8, 2]] [1, -1, 1] [1, 1]")
    assert figure.bounding_box() == place


def test_a_sliders_handle_moves_it(lab):
    figure = lab.figure("sliding")
    x, y = centre(figure.locator(".handle"))
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(1270, y, steps=4)
    lab.page.mouse.up()
    figure.locator(".handle").press("ArrowLeft")
    shows(figure, "<b>800 False 0")


def test_later_cells_do_not_reach_it_and_its_own_keeps_the_settings(lab):
    lab.figure("sliding").get_by_role("slider").press("End")
    lab.add_cell("scale = 2")
    figure = lab.figure("sliding")
    figure.get_by_role("checkbox").check()
    shows(figure, "<b>1000 True 0")
    top = figure.bounding_box()["y"]
    lab.page.keyboard.press("Escape")
    lab.page.keyboard.press("Control+Enter")
    shows(figure, "<b>2000 True 0")
    assert figure.bounding_box()["y"] == pytest.approx(top, abs=2)
    expect(lab.page.get_by_text("A still picture.").first).to_be_hidden()
    lab.add_cell("scale = 1")
    lab.run_all()


def test_held_frames_show_while_a_cell_runs_and_others_when_it_ends(lab):
    figure = lab.figure("sliding")
    figure.get_by_role("slider").press("End")
    shows(figure, "<b>1000 False 0")
    figure.get_by_role("slider").press("Home")
    shows(figure, "<b>10 False 0")
    occupy_the_kernel(lab)
    figure.get_by_role("slider").press("End")
    shows(figure, "<b>1000 False 0")
    for _ in range(9):
        figure.get_by_role("button", name="New sample").click()
    expect(figure).to_have_attribute("aria-busy", "true")
    lab.command("notebook:interrupt-kernel")
    shows(figure, "<b>1000 False 9")


def test_pyplot_in_a_figure_leaves_the_students_own_plots_working(lab):
    for name, line in ("opens", "plt.figure()"), ("ends", "plt.plot([0, 1]); plt.show()"):
        lab.add_cell(f"import matplotlib.pyplot as plt\n@live()\ndef {name}(ax):\n    {line}")
    expect(lab.figure("opens")).to_contain_text("Remove plt.figure()")
    expect(lab.figure("ends").locator("svg + svg > path")).to_have_count(1)
    lab.add_cell("plt.plot([1, 0]);")
    expect(lab.page.locator(".jp-CodeCell").last.locator("img")).to_have_count(1)
    for _ in range(3):
        lab.command("notebook:delete-cell")


def test_a_point_with_few_places_moves_with_no_kernel_once_it_has_been_touched(lab):
    figure = lab.figure("handled")
    point = figure.locator(".handle.moves").first
    point.focus()
    lab.page.wait_for_function(
        """() => {
            const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
            window.rests = kernel.status === "idle" ? (window.rests ?? 0) + 1 : 0;
            return rests > 20;
        }""",
        polling=50,
    )
    occupy_the_kernel(lab)
    try:
        for key in 5 * ["ArrowUp"] + 3 * ["ArrowRight"]:
            point.press(key)
        shows(figure, "[[5, 7], [8, 5]] [1, -1] [1, 1]")
    finally:
        lab.command("notebook:interrupt-kernel")


def test_an_interrupted_frame_says_so_and_the_next_is_drawn(lab):
    lab.add_cell(
        "import pathlib, time\n@live(on=controls.Switch('on'))\ndef stuck(ax, on):\n"
        "    if on and not pathlib.Path('begun').exists():\n"
        "        pathlib.Path('begun').touch()\n        time.sleep(500)\n"
        "    return f'{on}'"
    )
    figure = lab.figure("stuck")
    figure.get_by_role("checkbox").check()
    while not (lab.server.folder / "begun").exists():
        lab.page.wait_for_timeout(50)
    lab.command("notebook:interrupt-kernel")
    expect(figure).to_contain_text("You interrupted the drawing.")
    figure.get_by_role("checkbox").uncheck()
    figure.get_by_role("checkbox").check()
    shows(figure, "True")
    lab.command("notebook:delete-cell")


def test_it_is_accessible_and_stacks_on_a_phone(lab):
    found = Axe().run(lab.page, context=".live-figure").response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] != "minor"] == []
    lab.page.set_viewport_size({"width": 700, "height": 800})
    figure = lab.figure("handled")
    expect(figure.locator("svg").first).to_have_attribute("viewBox", "0 0 273.6 266.4")
    assert figure.evaluate("figure => figure.scrollWidth <= figure.clientWidth")
    lab.page.set_viewport_size({"width": 1280, "height": 900})


def test_it_goes_in_a_box_and_links_to_other_widgets(lab):
    lab.add_cell(
        "other = ipywidgets.IntText()\n"
        "ipywidgets.link((sliding, 'N'), (other, 'value'))\nipywidgets.VBox([other, sliding])"
    )
    boxed, number = (
        lab.page.locator(".widget-vbox .live-figure"),
        lab.page.locator(".widget-vbox [type=number]"),
    )
    number.fill("137")
    number.press("Enter")
    shows(boxed, "<b>137 False 0")
    boxed.get_by_role("slider").press("End")
    expect(number).to_have_value("1000")
    lab.command("notebook:delete-cell")
