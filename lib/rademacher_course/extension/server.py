"""The server's part: it serves the page's scripts, outlines notebooks, and starts kernels early."""

import mimetypes
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from queue import Empty
from typing import Any

import nbformat
from jupyter_core.utils import ensure_async
from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler, FileFindHandler
from jupyter_server.services.sessions.sessionmanager import ModelName
from jupyter_server.utils import to_os_path, url_path_join
from tornado.web import authenticated

from ..model import Chapter, Part, statements
from .outline import Outline, outline
from .stills import freeze_on_save
from .work import Work


class NotebookHandler(APIHandler):
    auth_resource = "kernels"

    def read(self, path: Any, notebook: Any) -> tuple[list[Part], Outline]:
        file = Path(to_os_path(path, self.contents_manager.root_dir))
        parts = Chapter(file, written=nbformat.from_dict(notebook)).parts
        return parts, outline(parts, file.parent)


class OutlineHandler(NotebookHandler):
    """Outlines the cells as the page has them, which may not be saved."""

    @authenticated
    @authorized(action="execute")  # type: ignore[untyped-decorator]
    def post(self) -> None:
        notebook: Any = self.get_json_body()
        self.finish(asdict(self.read(notebook["path"], notebook)[1]))


class PrepareHandler(NotebookHandler):
    """Starts a chapter's kernel and its imports, while the browser is still loading the chapter."""

    @authenticated
    @authorized(action="execute")  # type: ignore[untyped-decorator]
    async def post(self, path: str) -> None:
        notebook = (await ensure_async(self.contents_manager.get(path, type="notebook")))["content"]
        parts, found = self.read(path, notebook)
        own = [parts[i] for i, role in found.roles.items() if role.own]
        kernel = notebook.metadata.get("kernelspec", {}).get("name")
        if own and kernel == "python3" and not await self.session_manager.session_exists(path):
            session = await self.session_manager.create_session(
                path=path, name=ModelName(Path(path).name), type="notebook", kernel_name=kernel
            )
            imports = statements.text(filter(statements.is_import, own[0].code))
            await self.run(session["kernel"]["id"], f"{imports}\nimport rademacher.figures.widget")
            await self.drop_if_spare(session["id"], path)
        self.finish()

    async def drop_if_spare(self, ours: str, path: str) -> None:
        """If JupyterLab asked for a kernel just as ours was starting, it was given a second one."""
        sessions = await self.session_manager.list_sessions()
        users = {s["id"]: s["kernel"]["connections"] for s in sessions if s["path"] == path}
        if len(users) > 1 and users.get(ours) == 0:
            await self.session_manager.delete_session(ours)

    async def run(self, kernel_id: str, code: str) -> None:
        """Run code apart from the notebook's variables. Its errors are left for the cells."""
        kernel: Any = self.kernel_manager.get_kernel(kernel_id)  # typed as if it were not async
        await kernel.ready
        client = kernel.client()
        try:
            client.execute(f"exec({code!r}, {{}})", silent=True, stop_on_error=False)
            with suppress(Empty):
                await client.get_shell_msg(timeout=60)
        finally:
            client.stop_channels()


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(freeze_on_save)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, which stops a module
    base, static = url_path_join(server.base_url, "rademacher"), Path(__file__).with_name("static")
    routes = [
        (f"{base}/outline", OutlineHandler),
        (f"{base}/prepare/(.+)", PrepareHandler),
        (f"{base}/work", Work),
        (f"{base}/static/(.*)", FileFindHandler, {"path": str(static)}),
    ]
    server.web_app.add_handlers(".*", routes)
