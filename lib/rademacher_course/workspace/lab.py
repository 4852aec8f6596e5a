"""Open the course in JupyterLab, on copies that belong to the student."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from ..model import Course, originals
from ..model.course import FILE
from . import record
from .folder import read
from .update import update

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

# Laid out like Jupyter's own etc/jupyter. binder/postBuild installs the same files.
SETTINGS = Path(__file__).with_name("jupyter")


def lab(folder: Path, course: Course, flags: Sequence[str] = ()) -> None:
    """Bring the copies in `folder` up to date and open the first or the last one in use."""
    folder = folder.expanduser().resolve()
    print(prepare(folder, course), flush=True)
    state, first = folder / ".jupyter", Course.load(folder).notebooks[0].path.name
    returning = any(state.glob("workspaces/*"))  # JupyterLab then reopens what was open
    serve(folder, "/lab" if returning else address(first), state, flags)


def prepare(folder: Path, course: Course) -> str:
    """Give `folder` the course as it is now, and say what was done."""
    if course.file and course.file.parent.resolve() != folder:
        course.report(course.notebooks)
        files = {FILE: course.toml([chapter.path.name for chapter in course.chapters])}
        files |= course.student_files(course.notebooks, solutions=True)
    elif FILE in record.decode(read(record.path(folder, "lab")) or b""):
        return f"Using {folder}. To update it, name your instructor's folder with --course."
    else:  # ours, or those of ours that an instructor has chosen for this very folder
        names = {chapter.path.name for chapter in Course.load(folder).notebooks}
        files = {p.name: p.read_bytes() for p in originals.notebooks() if p.name in names}
    return str(update(folder, files))


def address(notebook: str) -> str:
    return f"/lab/tree/{quote(notebook)}"


def serve(
    folder: Path,
    page: str,
    state: Path,
    flags: Sequence[str],
    extend: Callable[["ServerApp"], None] | None = None,
) -> None:
    """Run JupyterLab in `folder`, and open the address `page`, until it is shut down.

    Its layout and preferences go to `state`, not to the user's own Jupyter configuration.
    `extend` is given the server before it starts.
    """
    search = [str(SETTINGS), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ.update(
        JUPYTER_CONFIG_PATH=os.pathsep.join(filter(None, search)),
        JUPYTERLAB_SETTINGS_DIR=str(state / "settings"),
        JUPYTERLAB_WORKSPACES_DIR=str(state / "workspaces"),
        # A "python3" kernel that the user installed elsewhere would not have this package.
        JUPYTER_PREFER_ENV_PATH="1",
    )
    if not any(re.match(r"--(debug|(\w+\.)?log.level)", flag) for flag in flags):
        # Jupyter's usual log would bury the news of an update.
        flags = ["--log-level=WARN", "--LabApp.log_level=WARN", *flags]
    print("Starting Jupyter. Ctrl-C here stops it.", flush=True)
    from jupyterlab.labapp import LabApp  # reads the variables above as it is imported

    server = LabApp.initialize_server(
        [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url={page}", *flags]
    )
    if extend:
        extend(server)
    server.start()
