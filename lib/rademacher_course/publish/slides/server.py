"""Serve the slides from a Jupyter server, which supplies the token and looks after the kernels."""

import asyncio
import json
import sys
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import cast

from jupyter_client.multikernelmanager import AsyncMultiKernelManager
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import HTTPError, authenticated

from rademacher.figures import player

from ... import CourseError
from ...model import Chapter, Course, Part
from ..assets import SLIDES, static_files
from ..outputs import widget_ids
from .deck import deck
from .live_notebook import LiveNotebook

PAGE = "/slides/"
_NO_SLIDES = "<!DOCTYPE html><title>No slides</title><h1>No slides. The terminal says why.</h1>"
_TYPES = {".css": "text/css", ".js": "text/javascript; charset=utf-8"}


class Lecture:
    """Notebooks, each with a kernel that has run it."""

    def __init__(self, course: Course, chapters: Sequence[Chapter], core: bool) -> None:
        self.course, self.chapters, self.core = course, chapters, core
        self.running: list[LiveNotebook] = []
        self.page, self.shown = "", False
        self.turn = asyncio.Lock()

    def add_to(self, server: ServerApp) -> None:
        """Put the slides at `PAGE` on a Jupyter server that is about to start."""
        self.manager = cast(AsyncMultiKernelManager, server.kernel_manager)
        files = static_files() | {"live.js": player.classic(SLIDES / "live.js").encode()}
        server.web_app.settings.update(lecture=self, slide_files=files)
        base = url_path_join(server.base_url, PAGE)
        routes = [(base, _Page), (f"{base}static/(.+)", _Static), (f"{base}frames/(.+)", _Frames)]
        server.web_app.add_handlers(".*", routes)
        server.io_loop.add_callback(self.run)  # the notebooks run while the browser opens

    async def run(self) -> None:
        """Make the page afresh, from the notebooks and their data as they are now."""
        async with self.turn:
            while self.running:
                await self.running.pop().stop()
            try:
                if self.shown:
                    self.chapters = [chapter.reread() for chapter in self.chapters]
                    self.course.report(self.chapters)
                for chapter in self.chapters:
                    self.running.append(await LiveNotebook(chapter, self.manager).run())
                self.page = deck(
                    self.course,
                    self.chapters,
                    self._figures,
                    scripts=["static/live.js"],
                    core=self.core,
                    private=True,
                    failures=[failure for each in self.running for failure in each.failures],
                )
            except (CourseError, OSError) as error:  # its message may quote a withheld cell
                print(f"rademacher: {error}", file=sys.stderr, flush=True)
                self.page = _NO_SLIDES

    def owner(self, widget: str) -> LiveNotebook | None:
        return next((each for each in self.running if widget in each.widgets), None)

    def _figures(self, part: Part) -> str:
        html = ""
        for widget in widget_ids(part.written):
            if owner := self.owner(widget):
                state = owner.widgets[widget]
                figure = {"id": widget, "about": state["_description"], "state": state["_values"]}
                html += f'<div data-widget="{escape(json.dumps(figure))}"></div>'
        return html


class _Page(JupyterHandler):
    @authenticated
    async def get(self) -> None:
        if self.get_argument("token", ""):
            # A cookie now stands for the token, which the class must not see in the address.
            return self.redirect(self.request.path)
        self.set_header("Cache-Control", "no-store")
        self.xsrf_token  # noqa: B018  (reading it sets the cookie)
        lecture: Lecture = self.settings["lecture"]
        # The speaker's view and the printer load the page too, and must leave the kernels alone.
        if self.request.arguments.keys().isdisjoint(["receiver", "print-pdf"]):
            if lecture.shown:
                await lecture.run()
            lecture.shown = True
        async with lecture.turn:
            self.finish(lecture.page)


class _Static(JupyterHandler):
    @authenticated
    def get(self, name: str) -> None:
        if name not in self.settings["slide_files"]:
            raise HTTPError(404)
        self.set_header("Content-Type", _TYPES.get(Path(name).suffix, "application/octet-stream"))
        self.finish(self.settings["slide_files"][name])


class _Frames(JupyterHandler):
    @authenticated
    async def post(self, widget: str) -> None:
        owner = self.settings["lecture"].owner(widget)
        frames = owner and await owner.answer(widget, self.get_json_body() or {})
        self.set_header("Content-Type", "application/octet-stream")
        self.set_status(200 if frames else 410)
        self.finish(frames)
