"""Drive the real `rademacher` command and its JupyterLab from Chromium.

with chromium() as browser, jupyter_lab(scratch) as server:
    lab = LabPage(browser, server).open("06_rademacher_complexity.ipynb")
    lab.wait_until_started()
    lab.screenshot("figure.png", ".live-figure")
"""

import json
import os
import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import sync_playwright

from rademacher_course import CourseError
from rademacher_course.publish.site import printing

RADEMACHER = str(Path(sysconfig.get_path("scripts"), "rademacher"))
PATIENCE = 180  # seconds; only a broken run waits this long


@contextmanager
def chromium():
    """A headless Chromium. Without one, a test fails in CI and is skipped elsewhere."""
    try:
        path = printing.chromium()
    except CourseError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=printing.FLAGS) as browser,
    ):
        yield browser


@dataclass
class Server:
    url: str  # ends with a slash
    token: str
    folder: Path  # the notebooks it serves; put your own here
    log: Path
    process: subprocess.Popen


def _announcement(runtime):
    """The server's own account of itself, once it is written and its port answers."""
    for file in runtime.glob("jpserver-*.json"):
        with suppress(json.JSONDecodeError, ConnectionRefusedError):
            info = json.loads(file.read_bytes())
            socket.create_connection(("127.0.0.1", info["port"])).close()
            return info
    return None


@contextmanager
def jupyter_server(scratch, *arguments, settings=None, command=RADEMACHER, port=0):
    """Run `rademacher ARGUMENTS` in `scratch`, apart from the user's own Jupyter files.

    `settings` are JupyterLab defaults, by plugin; the course's own take precedence.
    """
    scratch = Path(scratch)
    home = scratch / "home"
    (home / "config/labconfig").mkdir(parents=True, exist_ok=True)
    (home / "config/labconfig/default_setting_overrides.json").write_text(
        json.dumps(settings or {}), encoding="utf-8"
    )
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    flags = ["--no-browser", "--allow-root", "--expose-app-in-browser", f"--port={port}"]
    log = home / "server.log"
    shutil.rmtree(home / "runtime", ignore_errors=True)
    with log.open("wb") as output:
        process = subprocess.Popen(
            [command, *map(str, arguments), *flags],
            cwd=scratch,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (info := _announcement(home / "runtime")):
            assert process.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.05)
        yield Server(info["url"], info["token"], Path(info["root_dir"]), log, process)
    finally:
        process.terminate()  # Jupyter then shuts its kernels down
        try:
            process.wait(30)
        finally:
            process.kill()


def jupyter_lab(scratch, *flags, windowing="none"):
    """`rademacher lab` on scratch/my-course. With windowing off, every cell is laid out."""
    tracker = {"windowingMode": windowing} if windowing else {}
    settings = {"@jupyterlab/notebook-extension:tracker": tracker}
    return jupyter_server(scratch, "lab", *flags, settings=settings)


class LabPage:
    """One browser tab on a server. `page` is Playwright's; `options` go to its new_context."""

    def __init__(self, browser, server, width=1280, height=900, **options):
        self.server = server
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))

    def open(self, name=None, program="lab"):
        """Open a notebook alone, or go where the command sends its user; wait for the kernel."""
        where = f"lab/tree/{quote(name)}?reset&" if name else "?"
        if program == "notebook":
            where = f"notebooks/{quote(name)}?"
        self.page.goto(f"{self.server.url}{where}token={self.server.token}")
        self.wait_until_idle()
        return self

    def wait_until_idle(self):
        self.page.wait_for_function(
            """() => {
                const panel = window.jupyterapp?.shell.currentWidget;
                const kernel = panel?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle"
                    && panel.isRevealed;
            }"""
        )

    def command(self, name, wait=True, **args):
        """Run a JupyterLab command, such as "docmanager:save"."""
        self.page.evaluate(
            """async ([name, args, wait, seconds]) => {
                const done = window.jupyterapp.commands.execute(name, args);
                if (wait) await new Promise((resolve, reject) => {
                    done.then(resolve, reject);
                    const late = new Error(`${name} did not finish. Is a dialog open?`);
                    setTimeout(reject, 1000 * seconds, late);
                });
            }""",
            [name, args, wait, PATIENCE],
        )

    def add_cell(self, source):
        """Add a code cell at the end, and run it."""
        self.page.evaluate(
            """source => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({cell_type: "code", source});
                notebook.deselectAll();
                notebook.activeCellIndex = notebook.widgets.length - 1;
            }""",
            source,
        )
        self.command("notebook:run-cell")

    def run_all(self):
        """Run All, and wait until the kernel is idle and every widget is drawn."""
        self.command("notebook:run-all-cells")
        self.wait_until_idle()
        self.wait_for_widgets()

    def wait_until_started(self):
        """Wait for the figures that start by themselves."""
        self.page.locator(".live-figure").first.wait_for(state="attached")
        self.page.wait_for_function(
            """() => jupyterapp.shell.currentWidget.content.widgets.every(({node}) =>
                !node.querySelector(".cell-notice.starting"))""",
            polling=100,
        )
        self.wait_for_widgets()
        return self

    def figure(self, name):
        """The figure of that name, scrolled into view and drawn."""
        figure = self.page.locator(f'.live-figure[data-figure="{name}"]')
        figure.evaluate("node => node.scrollIntoView({block: 'center'})")
        return figure

    def wait_for_widgets(self):
        self.page.wait_for_function(
            """() => window.jupyterapp.shell.currentWidget.content.widgets.every(cell => {
                const views = (cell.model.outputs?.toJSON() ?? []).filter(
                    output => output.data?.["application/vnd.jupyter.widget-view+json"]);
                const drawn = cell.node.querySelectorAll(".live-figure, .jupyter-widgets");
                const figures = [...cell.node.querySelectorAll(".live-figure")];
                return drawn.length >= views.length
                    && figures.every(figure => figure.ariaBusy === "false");
            }) || document.querySelector(".jupyter-widgets-error-widget")"""
        )
        if (broken := self.page.locator(".jupyter-widgets-error-widget").first).count():
            broken.dispatch_event("click")  # unfolds the message
            raise AssertionError(f"a widget failed in the browser: {broken.text_content()}")

    def errors(self):
        """The exceptions that the open notebook's cells raised."""
        return self.page.evaluate(
            """() => window.jupyterapp.shell.currentWidget.model.toJSON().cells
                .flatMap(cell => cell.outputs ?? [])
                .filter(output => output.output_type === "error")
                .map(output => `${output.ename}: ${output.evalue}`)"""
        )

    def outside_requests(self):
        """What the page asked of anyone but its server."""
        own = (self.server.url, "blob:", "data:")
        return [url for url in self.requests if not url.startswith(own)]

    def screenshot(self, path, selector=None, index=0):
        """Save the window, or one of the elements that match `selector`."""
        target = self.page.locator(selector).nth(index) if selector else self.page
        target.screenshot(path=path)

    def close(self):
        self.page.context.close()
