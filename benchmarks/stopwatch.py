"""A JupyterLab tab that times its controls. The clocks themselves are in stopwatch.js."""

import random
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
from support.jupyter import RADEMACHER, LabPage, chromium, jupyter_lab, jupyter_server  # noqa: E402

__all__ = ["RADEMACHER", "TimedPage", "chromium", "jupyter_lab", "jupyter_server"]


class TimedPage(LabPage):
    """Its methods take element handles: a locator searches the whole page at every use."""

    def __init__(self, browser, server):
        super().__init__(browser, server)
        self.page.add_init_script(path=HERE / "stopwatch.js")

    def delay(self, ms):
        self.page.evaluate("ms => stopwatch.delay = ms", ms)

    def quiet(self):
        return self.page.evaluate("stopwatch.quiet()")

    def press(self, root, key):
        """Ms from a key press on the focused control to its picture."""
        root.evaluate("root => void (window.result = stopwatch.press(root))")
        time.sleep(0.05 + random.uniform(0, 1 / 60))  # at any phase of the screen's frame
        self.page.keyboard.press(key)
        return self.page.evaluate("result")

    def to_and_fro(self, root, count):
        return [self.press(root, ["ArrowLeft", "ArrowRight"][i % 2]) for i in range(count)]

    def drag(self, root):
        return root.evaluate("root => stopwatch.drag(root)")

    def drag_point(self, point):
        for _ in range(2):  # the page may still move after the first scroll
            time.sleep(0.3)
            point.hover(force=True)
        self.page.mouse.down()
        self.quiet()
        pictures = point.evaluate("point => stopwatch.dragPoint(point)")
        self.page.mouse.up()
        return pictures

    def execute(self, code):
        """Start some code in the kernel, and do not wait for it."""
        self.page.evaluate(
            """code => void jupyterapp.shell.currentWidget.sessionContext.session.kernel
                .requestExecute({code})""",
            code,
        )

    def finish(self):
        self.delay(0)
        self.command("kernelmenu:shutdown")
        self.close()
