"""The notebooks for practice: exercises, hints and checks, but no answers."""

from collections.abc import Sequence
from pathlib import Path

from ..model import Chapter, Course
from ..model.course import FILE
from ..workspace.folder import write_files


def handout(folder: Path, course: Course, chapters: Sequence[Chapter]) -> None:
    names = [chapter.path.name for chapter in chapters]
    # The chapters link to the appendix.
    course.report(extras := [each for each in course.extras if each.path.name not in names])
    files = course.student_files([*chapters, *extras], solutions=False)
    if course.file:
        ordered = (chapter.path.name for chapter in course.chapters)
        files[FILE] = course.toml([n for n in ordered if n in names or (folder / n).is_file()])
    outcome = write_files(folder, files, command="handout", prune=False)
    print(outcome)
    if others := [name for name in files if not name.endswith(".ipynb")]:
        print(f"Students also get {', '.join(others)}")
    listed = {*names, *(chapter.path.name for chapter in course.notebooks)}
    if course.file and (old := {path.name for path in outcome.folder.glob("*.ipynb")} - listed):
        print(f"The folder still holds {', '.join(sorted(old))}, which the course leaves out.")
    if outcome.kept:
        print("A kept file may still contain solutions.")
