"""Copies of the notebooks for Colab, which opens one file and nothing of its repository."""

import re
import sys
from pathlib import Path
from urllib.parse import quote

from nbformat.v4 import new_code_cell

from .. import CourseError
from ..model import Course, ipynb
from ..workspace.folder import write_files
from .links import COLAB, colab_url, git, parse_repository

_INSTALL = """\
# Set-up: install the course's library, if it is missing
import importlib.util

if importlib.util.find_spec("rademacher") is None:
    %pip install --quiet "rademacher[figures] @ git+https://github.com/{}@{}"
    importlib.invalidate_caches()"""


def named(ref: str) -> str:
    """For HEAD, the branch that the copies will be committed to."""
    if name := git("branch", "--show-current") if ref == "HEAD" else ref:
        return name
    raise CourseError("no branch is checked out here; run this in your clone, or give --ref")


def write_copies(repository: str, ref: str) -> Course:
    """Write them into the clone that holds the working directory. Returns its course."""
    root = git("rev-parse", "--show-toplevel")
    folder = Path(root, "notebooks")
    if not root or not any(folder.glob("*.ipynb")):
        raise CourseError("run this in your clone of the course: it writes copies to commit there")
    course = Course.load(folder)
    course.report(course.notebooks)
    links = {each.path.name: colab_url(repository, each.path, ref) for each in course.notebooks}
    install = _INSTALL.format(parse_repository(repository), quote(ref))
    files = {}
    for chapter in course.notebooks:
        notebook = course.for_students(chapter)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":  # Colab cannot follow a relative link
                cell.source = re.sub(
                    r"(?<=\]\()[\w-]+\.ipynb", lambda name: links.get(name[0], name[0]), cell.source
                )
        notebook.cells.insert(0, new_code_cell(install, id="install"))
        files[chapter.path.name] = ipynb.encode(notebook)
    outcome = write_files(Path(root, COLAB), files, command="links")
    print(f"{outcome}\nThe links work once that folder is pushed to {ref}.", file=sys.stderr)
    return course
