"""How quickly figures answer, in JupyterLab and Chromium, beside `interact` and bqplot.

python benchmarks/sliders.py             the reference figure, then every chapter
python benchmarks/sliders.py 06 12       the reference figure, then these chapters
python benchmarks/sliders.py reference   the reference figure only

python benchmarks/sliders.py points [COMMAND] [CHAPTER ...]
    A dragged point, in each figure that has one. To compare another version in the same run, give
    as COMMAND the path of the `rademacher` in its own environment.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from statistics import median

import nbformat
from stopwatch import HERE, RADEMACHER, TimedPage, chromium, jupyter_lab, jupyter_server

from rademacher.figures.figure import pack
from rademacher_course.model import Course
from support.run import run

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
# Focus would make the player fetch frames, so this keeps the news from it.
FOCUS_UNHEARD = """field => {
    const stop = event => event.stopPropagation();
    for (const type of ["focus", "focusin"])
        addEventListener(type, stop, {capture: true, once: true});
    field.focus();
}"""
SKIP_PREDICTIONS = """() => {
    const skips = button => button.textContent === "Skip, and show me";
    for (let b; b = [...document.querySelectorAll("button")].find(skips); ) b.click();
}"""

results = defaultdict(dict)


def note(measure, name, *values):
    """Keep the median for the summary. None is a move that changed no picture."""
    if values := [value for value in values if value is not None]:
        results[measure][name] = median(values)


def reference(browser, server):
    for kind in "live", "interact", "bqplot":
        cell = nbformat.v4.new_code_cell(f"import peers\npeers.with_{kind}()")
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata=KERNEL)
        nbformat.write(notebook, server.folder / f"{kind}.ipynb")
        lab = TimedPage(browser, server).open(f"{kind}.ipynb")
        lab.run_all()
        time.sleep(2)
        root = lab.page.query_selector(".jp-Cell-outputArea")
        slider = root.query_selector(".noUi-handle, [type=range]")
        slider.focus()
        lab.quiet()
        move = median(lab.to_and_fro(root, 30))
        slider.hover()
        lab.page.mouse.down()
        lab.delay(100)
        print(
            f"reference, {kind}: a move {move:.0f} ms; a delayed drag {lab.drag(root):.1f} a second"
        )
        lab.finish()


def figures(lab):
    """Each figure in view, with its name and its first slider, if it has one."""
    lab.page.evaluate(SKIP_PREDICTIONS)
    for root in lab.page.query_selector_all(".live-figure"):
        root.evaluate("root => root.scrollIntoView({block: 'center'})")
        time.sleep(0.3)
        yield root, root.get_attribute("data-figure"), root.query_selector("[type=range]")


def first_move(lab, root, slider):
    field = slider or root.query_selector(".handle, [type=checkbox], [aria-pressed=false]")
    field.evaluate(FOCUS_UNHEARD)
    if not slider:
        return lab.press(
            root, "ArrowLeft" if "moves" in (field.get_attribute("class") or "") else "Space"
        )
    return lab.press(
        root, "ArrowRight" if slider.evaluate("s => s.value !== s.max") else "ArrowLeft"
    )


def near(lab, path):
    start = time.perf_counter()
    lab.open(path.name).page.locator(".live-figure").first.wait_for()
    note("opening to the first live figure, s", path.stem, time.perf_counter() - start)
    lab.wait_until_started()
    timed = []
    for root, name, slider in figures(lab):
        name = f"{path.stem[:2]} {name}"
        note("a move to a frame not yet there, ms", name, first_move(lab, root, slider))
        lab.quiet()
        if slider:
            lab.execute("import time; time.sleep(0.6)")
            note("a move to a held frame, while a cell runs, ms", name, *lab.to_and_fro(root, 5))
            timed.append(name)
            lab.wait_until_idle()
        if point := root.query_selector(".handle.moves:not(.sliding)"):
            point.focus()
            lab.quiet()
            note(
                "a free point's move, ms",
                name,
                *(lab.press(root, k) for k in ("ArrowRight", "ArrowUp", "ArrowRight")),
            )
    lab.add_cell("import peers\npeers.with_interact_each(globals())")
    for i, name in enumerate(timed):
        root = lab.page.locator(".widget-interact").nth(i)
        root.locator("img").scroll_into_view_if_needed()
        lab.wait_until_idle()
        root.locator(".noUi-handle").press("ArrowRight")
        lab.quiet()
        note("the same move under interact, ms", name, *lab.to_and_fro(root.element_handle(), 3))
    lab.command("notebook:delete-cell")


def far(lab, path):
    lab.page.evaluate(
        "jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => {})"
    )
    lab.wait_until_idle()
    start = time.perf_counter()
    lab.run_all()
    note("Run All on a new kernel, s", path.stem, time.perf_counter() - start)
    lab.delay(100)
    for root, name, slider in figures(lab):
        if slider:
            name = f"{path.stem[:2]} {name}"
            slider.focus()
            note("all of a slider's frames, delayed, ms", name, lab.quiet())
            note("pictures a second in a delayed drag", name, lab.drag(root))
            lab.quiet()


def frame_sizes(path):
    for [figure] in run(path)[1].values():
        name, control = next(iter(figure.controls.items()))
        known = list(figure.frames([{}])["backgrounds"])
        batch = figure.frames([{name: value} for value in control.values[:4]], known=known)
        size = len(pack(batch)) / len(batch["frames"]) / 1000
        note("a frame in a batch of four, kB", f"{path.stem[:2]} {figure.name}", size)


def points(browser, scratch, command, version, names):
    with jupyter_server(scratch, "lab", command=command) as server:
        for path in sorted(server.folder.glob("[0-9]*.ipynb")):
            if "controls.Points(" in path.read_text("utf-8") and path.name[:2] in (
                names or [path.name[:2]]
            ):
                lab = TimedPage(browser, server).open(path.name).wait_until_started()
                lab.delay(100)
                lab.run_all()
                for root, name, _ in figures(lab):
                    if point := root.query_selector(".handle.moves:not(.sliding)"):
                        measure = f"pictures a second in a point's delayed drag, {version}"
                        note(measure, f"{path.stem[:2]} {name}", lab.drag_point(point))
                lab.finish()


def compare(words):
    names = [word for word in words if word.isdigit()]
    commands = {"this version": RADEMACHER} | {word: word for word in words if word not in names}
    with chromium() as browser:
        for version, command in commands.items():
            if command != RADEMACHER:
                os.environ.pop("PYTHONPATH", None)  # it may lead to this version
            with tempfile.TemporaryDirectory() as scratch:
                points(browser, scratch, os.path.abspath(command), version, names)


def main(names):
    # For the kernels. A module beside the chapters would keep them from starting.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(HERE), os.getenv("PYTHONPATH")]))
    course = Course.load()
    chosen = [] if names == ["reference"] else course.select(names)
    paths = [chapter.path for chapter in chosen if chapter not in course.extras]
    with (
        tempfile.TemporaryDirectory() as scratch,
        chromium() as browser,
        jupyter_lab(scratch, windowing=None) as server,
    ):
        reference(browser, server)
        for path in paths:
            print(path.stem, flush=True)
            lab = TimedPage(browser, server)
            near(lab, path)
            far(lab, path)
            lab.finish()
            frame_sizes(path)
    ours = results["a move to a held frame, while a cell runs, ms"]
    for name, ms in results["the same move under interact, ms"].items():
        note("times as quick as interact", name, ms / ours[name] if name in ours else None)


def report():
    for measure, found in results.items():
        ranked = [f"{name} {found[name]:.1f}" for name in sorted(found, key=found.get)]
        if found:
            print(f"\n{measure}: median {median(found.values()):.1f} of {len(found)}")
            print(f"  least: {'; '.join(ranked[:4])}\n  most: {'; '.join(ranked[-4:])}")


if __name__ == "__main__":
    try:
        if sys.argv[1:2] == ["points"]:
            compare(sys.argv[2:])
        else:
            main(sys.argv[1:])
    finally:
        report()
