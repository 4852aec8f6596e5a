"""Carry a user's work from their copy of a notebook into another version of it, cell by cell."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from difflib import SequenceMatcher
from pathlib import Path
from textwrap import indent

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..model import Chapter, Part, statements
from . import predictions
from .versions import Version, digest, give_ids, is_work

CHANGED = "You changed the next cell, and so has the course. Its new version comes after yours."
REMOVED = "You changed the next cell, and this version of the course does not have it."
NO_EXERCISE = "You worked on the next exercise, and this version of the course does not have it."
TWO = "You have two versions of the next cell. The one from your other copy comes first."


class Merge:
    """The work in `mine`, which came from one of the versions `old`, put into `new`.

    `new` came from one of the versions `given`, and may hold work too. Where the work in the two
    differs both stay, unless `replace` lets `mine` win.
    """

    def __init__(
        self,
        mine: NotebookNode,
        old: Sequence[Version],
        new: NotebookNode,
        given: Sequence[Version],
        replace: bool = False,
    ) -> None:
        self.old, self.given, self.replace = old, given, replace
        self.new = Chapter(Path(), written=deepcopy(new))
        self.parts = {part.written.id: part for part in self.new.parts}
        self.mine = Chapter(Path(), written=self._with_ids_restored(deepcopy(mine)))
        self.notes: list[str] = []

    def update(self) -> NotebookNode:
        """All that the user did, including the cells that they deleted or moved."""
        base, ids = self.old[0], [cell.id for cell in self.mine.written.cells]
        deleted = {id for id in self.parts.keys() - ids if base.holds(self.parts[id].written)}
        moved = base.cells.keys() & ids & self.parts.keys()
        matcher = SequenceMatcher(None, list(base.cells), ids, autojunk=False)
        for _, start, size in matcher.get_matching_blocks():
            moved -= set(ids[start : start + size])
        self.new.written.metadata = self.mine.written.metadata | self.new.written.metadata
        return self._merged(deleted, moved)

    def add(self) -> NotebookNode:
        """Only what the user wrote or chose, so that no cell of `new` goes missing."""
        return self._merged(set(), set())

    def _with_ids_restored(self, mine: NotebookNode) -> NotebookNode:
        """A pasted cell has a new id. It is known by its text, and an answer by its check."""
        absent = (self.parts.keys() | self.old[0].cells) - {cell.id for cell in mine.cells}
        ids = {given[0]: id for id, given in self.old[0].cells.items() if id in absent}
        ids |= {c.name: id for id, p in self.parts.items() if p.kind == "stub" for c in p.checks}
        for cell in mine.cells:
            if cell.id not in self.parts and is_work(cell, self.old):
                keys = [digest(cell), *(check.name for check in Part(cell, None).checks)]
                cell.id = next((ids[key] for key in keys if ids.get(key) in absent), cell.id)
                absent.discard(cell.id)
        return mine

    def _merged(self, deleted: set[str], moved: set[str]) -> NotebookNode:
        at = {id: [] if id in deleted | moved else [part] for id, part in self.parts.items()}
        after: dict[str, list[Part]] = {id: [] for id in ["", *at]}
        starts, kept = self._follow_exercises()
        place = ""  # the nearest cell above that survives
        for part in self.mine.parts:
            cell, place = part.written, starts.get(part, place)
            if cell.id in moved:
                after[place] += self._reconciled(part)
            elif cell.id in at:
                place = cell.id
                at[place] = self._reconciled(part)
            elif part in kept:
                after[place] += self._noted(part, kept[part])
            elif is_work(cell, self.old) and not _is_blank(cell):
                after[place] += self._noted(part, REMOVED) if self._is_removed(part) else [part]
        merged = after[""] + [part for id in at for part in at[id] + after[id]]
        self.new.written.cells = list(self._with_lost_variables(merged))
        return give_ids(self.new.written)

    def _follow_exercises(self) -> tuple[dict[Part, str], dict[Part, str]]:
        """Where each exercise now starts, and the cells and note of worked ones that are gone.

        Working stays inside its exercise, because only there is it private.
        """
        first = {p.written.id: e.parts[0].written.id for e in self.new.exercises for p in e.parts}
        starts, kept = dict[Part, str](), dict[Part, str]()
        for exercise in self.mine.exercises:
            cells = [part.written for part in exercise.parts]
            asking = [part.written.id for part in exercise.of_kind("problem", "question", "stub")]
            if now := [first[id] for id in asking if id in first]:
                starts[exercise.parts[0]] = now[0]
            elif self._is_removed(exercise.parts[0]) and any(
                is_work(cell, self.old) and not _is_blank(cell) for cell in cells
            ):
                for each in [*exercise.context, exercise]:
                    kept = dict.fromkeys(each.parts, "") | kept
                kept[exercise.parts[0]] = NO_EXERCISE
        return starts, kept

    def _is_removed(self, part: Part) -> bool:
        id = part.written.id
        return id in self.old[0].cells and id not in self.given[0].cells and id not in self.parts

    def _reconciled(self, part: Part) -> list[Part]:
        """What becomes of a cell that both notebooks have."""
        other = self.parts[part.written.id]
        mine, new = part.written, other.written
        _merge_roles(part, self.old[0], other)
        predictions.carry_choice(mine, new)
        if not is_work(mine, self.old) or digest(mine) == digest(new):
            return [other]
        if is_work(new, self.given):
            return [part] if self.replace else self._both(part, other, TWO)
        names = [{check.name for check in each.checks} for each in (part, other)]
        answers = other.kind == "stub" and part.is_code and (names[0] & names[1] or not names[0])
        if self.old[0].holds(new) or (answers and not _is_blank(mine)):
            return [part]
        return self._both(part, other, CHANGED)

    def _both(self, part: Part, other: Part, note: str) -> list[Part]:
        cells = self.new.written.cells
        copies = {digest(cell) for cell in cells if is_work(cell, self.given)}
        if _is_blank(part.written) or digest(part.written) in copies:
            return [other]
        part.written.id = f"yours-{digest(part.written)}"
        return [*self._noted(part, note), other]

    def _noted(self, part: Part, note: str) -> list[Part]:
        if part.is_code and not part.may_fail:  # if the old code fails, Run All goes on
            metadata = part.written.metadata
            metadata.tags = [*metadata.get("tags", []), "raises-exception"]
        if not note:
            return [part]
        self.notes.append(note)
        text = f"> **Your work was kept.** {note} Delete what you do not need, and this note."
        id, metadata = f"note-{digest(part.written)}", _preface(part.written)
        return [Part(new_markdown_cell(text, id=id, metadata=metadata), None), part]

    def _with_lost_variables(self, merged: Sequence[Part]) -> Iterator[NotebookNode]:
        """The cells, with the old code for each variable that the user's cells would now lack."""
        defined = set[str]()
        for part in merged:
            if part in self.mine.parts:
                above = self.mine.parts[: self.mine.parts.index(part)]
                once = set[str]().union(*(each.names.sets for each in above))
                if lost := sorted(part.names.reads & once - defined):
                    code = statements.needed([s for each in above for s in each.code], lost)
                    yield _old_set_up(statements.text(code), ", ".join(lost), part.written)
                    defined.update(lost)
            defined |= part.names.sets
            yield part.written


def _merge_roles(mine: Part, old: Version, new: Part) -> None:
    """Give both cells the new tags and slide type, with the user's changes to the old ones."""
    if given := old.cells.get(mine.written.id):
        _, slide, *tags = given
        own, theirs = (part.written.metadata.get("tags", []) for part in (mine, new))
        merged = [tag for tag in theirs if tag in own or tag not in tags]
        merged += [tag for tag in own if tag not in [*tags, *theirs]]
        slide = (new.slide if (mine.slide or "") == slide else mine.slide) or ""
        for part in mine, new:
            if merged != part.written.metadata.get("tags", []):
                part.written.metadata.tags = list(merged)
            if slide != (part.slide or ""):
                part.written.metadata.slideshow = {"slide_type": slide}


def _old_set_up(code: str, names: str, user: NotebookNode) -> NotebookNode:
    source = (
        f"# Set-up for your next cell, from the earlier version of this chapter: {names}\n"
        f"def as_before():  # a function, so that no other variable changes\n"
        f"{indent(code, '    ')}\n    return {names}\n\n\n{names} = as_before()"
    )
    metadata = _preface(user) | {"jupyter": {"source_hidden": True}}
    cell: NotebookNode = new_code_cell(source, id=f"set-up-{digest(user)}", metadata=metadata)
    return cell


def _preface(cell: NotebookNode) -> NotebookNode:
    """The metadata of what we put above `cell`: it is on no slide, and hidden whenever that is."""
    metadata: NotebookNode = from_dict({"slideshow": {"slide_type": "skip"}})
    if Part(cell).reveal:
        metadata.tags = ["reveal"]
    return metadata


def _is_blank(cell: NotebookNode) -> bool:
    return not (cell.source.strip() or cell.get("attachments"))
