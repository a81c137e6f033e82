"""The parts of the page that hold code: one for each task, and two for what is no one task's own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from auditor.model.backing import Place, Proving, TaskProof
from auditor.model.cut import ChangedText, Cut, Excerpt, Notice
from auditor.model.task import TaskKey
from auditor.render.page.joining import joined
from auditor.render.page.listing import CONTEXT, Pin, ShownLine, shown_lines
from auditor.render.rows import Row
from auditor.render.standing import BACKED

# A page has to open quickly. Past these limits an excerpt is only named, unless a remark points into it.
_LINES_FOR_ALL_TASKS = 24_000
_LEAST_LINES_FOR_A_TASK = 40
_LINES_FOR_THE_REST = 6_000
_MOST_SHARED_UNDER_A_TASK = 5
_NOTICES: tuple[Notice | None, ...] = ("missed", "unchecked", "caught", None)
_ROLES = ("code", "config", "test", "docs", "comment")

_Pins = dict[int, dict[int, list[Pin]]]  # by the excerpt's position, and then by line


class Listing(NamedTuple):
    excerpt: Excerpt
    lines: Sequence[ShownLine]
    why_no_lines: str
    is_open: bool


class Remark(NamedTuple):
    label: str
    at: Place | None
    message: str
    anchor: str = ""  # of its line. It is empty where the page does not have that line.


class TaskSection(NamedTuple):
    anchor: str
    proof: TaskProof
    row: Row
    details: Sequence[str]  # what the list says of it, besides its title
    remarks: Sequence[Remark]  # the first is its row's cause
    listings: Sequence[Listing]
    notices: Mapping[str, int]
    needs_a_look: bool


class FileSection(NamedTuple):
    path: str
    how: str
    role: str
    listings: Sequence[Listing]
    notices: Mapping[str, int]


def _why_no_lines(text: ChangedText) -> str:
    if text.how in ("deleted", "moved"):
        return f"This file was {text.how}."
    return "Its lines are not shown: it is empty, large, generated or not text, or only its layout changed."


def _listings(excerpts: Sequence[Excerpt], cut: Cut, room: int, pins: _Pins) -> Iterator[Listing]:
    for position, excerpt in enumerate(excerpts):
        text = cut.texts[excerpt.path]
        its_pins = pins.get(position, {})
        if room <= 0 and not its_pins:
            yield Listing(excerpt, [], "Its lines are left out, to keep this page small.", is_open=False)
            continue
        lines = shown_lines(excerpt, text, its_pins)
        room -= len(lines)
        is_open = bool(its_pins) or excerpt.notice == "missed" or (excerpt.role == "code" and bool(lines))
        yield Listing(excerpt, lines, "" if lines else _why_no_lines(text), is_open)


def _notices(excerpts: Sequence[Excerpt]) -> dict[str, int]:
    numbers = Counter(excerpt.notice for excerpt in excerpts)
    return {notice: numbers[notice] for notice in _NOTICES if notice and numbers[notice]}


def _worst_first(excerpt: Excerpt) -> tuple[int, int, str, int]:
    return _NOTICES.index(excerpt.notice), _ROLES.index(excerpt.role), excerpt.path, excerpt.lines.start


def _innermost(excerpts: Sequence[Excerpt], place: Place) -> Excerpt | None:
    holding = (excerpt for excerpt in excerpts if excerpt.path == place.path and place.line in excerpt.lines)
    return min(holding, key=lambda excerpt: len(excerpt.lines), default=None)


def _remarks(proof: TaskProof, row: Row) -> list[Remark]:
    remarks = [Remark(row.label, row.at, row.cause)]
    for label, found in (("concern", proof.backing.further_concerns), ("note", proof.backing.notes)):
        remarks += [Remark(label, Place(one.path, one.line, ""), one.message) for one in found]
    return remarks


class _TaskSections:
    def __init__(self, proving: Proving) -> None:
        self._cut = proving.cut
        self._room = max(_LINES_FOR_ALL_TASKS // max(len(proving.tasks), 1), _LEAST_LINES_FOR_A_TASK)
        self._loose_by_path: dict[str, list[Excerpt]] = defaultdict(list)
        self._shared_by_task: dict[TaskKey, list[Excerpt]] = defaultdict(list)
        for excerpt in sorted([*self._cut.common, *self._cut.unasked], key=_worst_first):
            self._loose_by_path[excerpt.path].append(excerpt)
            for holder in excerpt.holders:
                self._shared_by_task[holder].append(excerpt)

    def _excerpt_at(self, place: Place) -> Excerpt:
        """For a line that is not among the task's own."""
        around = range(max(place.line - CONTEXT, 1), place.line + CONTEXT + 1)
        return _innermost(self._loose_by_path[place.path], place) or Excerpt(place.path, "", "code", around, ())

    def _work_of(self, proof: TaskProof) -> list[Excerpt]:
        """What it shares stands in for its own work, where no run tried any of that."""
        key = (proof.path, proof.task)
        own = sorted(self._cut.of_tasks.get(key, ()), key=_worst_first)
        if any(excerpt.notice for excerpt in own):
            return own
        shared = self._shared_by_task[key][:_MOST_SHARED_UNDER_A_TASK]
        return own + [excerpt._replace(why_here="No one task is known to own this.") for excerpt in shared]

    def _with_places(self, work: Sequence[Excerpt], proof: TaskProof) -> list[Excerpt]:
        excerpts = list(work)
        guesses = proof.backing.code if proof.backing.code_is_a_guess else ()
        for place in proof.places:
            if self._has_line(place) and not _innermost(excerpts, place):
                why = "Probably its work. That is a guess." if place in guesses else ""
                excerpts.append(self._excerpt_at(place)._replace(why_here=why))
        return excerpts

    def _has_line(self, place: Place) -> bool:
        text = self._cut.texts.get(place.path)
        return text is not None and 1 <= place.line <= len(text.lines)

    def _pinned(
        self, anchor: str, remarks: Sequence[Remark], excerpts: Sequence[Excerpt]
    ) -> tuple[list[Remark], _Pins]:
        """Gives each remark the anchor of its line."""
        pins: _Pins = defaultdict(lambda: defaultdict(list))
        anchored = []
        for remark in remarks:
            if remark.at and self._has_line(remark.at) and (holder := _innermost(excerpts, remark.at)):
                position = excerpts.index(holder)
                pin = Pin(f"{anchor}-code-{position + 1}-line-{remark.at.line}", remark.label, remark.message)
                pins[position][remark.at.line].append(pin)
                anchored.append(remark._replace(anchor=pin.anchor))
            else:
                anchored.append(remark)
        return anchored, pins

    def section(self, anchor: str, proof: TaskProof, row: Row) -> TaskSection:
        work = self._work_of(proof)
        excerpts = self._with_places(joined(work), proof)
        if proof.at and (first := _innermost(excerpts, proof.at)):
            excerpts.sort(key=lambda excerpt: excerpt is not first)
        remarks, pins = self._pinned(anchor, _remarks(proof, row), excerpts)
        has_no_finding = row.label in (*BACKED, "not checked", "shared") and not proof.overrode
        return TaskSection(
            anchor=anchor,
            proof=proof,
            row=row,
            details=[ask for ask in proof.asks if ask not in proof.title],
            remarks=remarks,
            listings=list(_listings(excerpts, self._cut, self._room, pins)),
            notices=_notices(work),
            needs_a_look=not has_no_finding,
        )


def task_sections(proving: Proving, rows: Mapping[TaskKey, Row]) -> list[TaskSection]:
    sections = _TaskSections(proving)
    numbered = enumerate(proving.tasks, 1)
    return [sections.section(f"task-{number}", proof, rows[proof.path, proof.task]) for number, proof in numbered]


def loose_sections(proving: Proving) -> tuple[list[FileSection], list[FileSection]]:
    """The common code, and the code that no task asked for. What is probably some task's goes with the first."""
    guessers: dict[tuple[str, int], list[TaskKey]] = defaultdict(list)
    for proof in proving.tasks:
        for place in proof.backing.code if proof.backing.code_is_a_guess else ():
            guessers[place.path, place.line].append((proof.path, proof.task))
    common = list(proving.cut.common)
    unasked = []
    for excerpt in proving.cut.unasked:
        if holders := [task for line in excerpt.lines for task in guessers.get((excerpt.path, line), ())]:
            common.append(excerpt._replace(holders=list(dict.fromkeys(holders)), why_here="Only a guess."))
        else:
            unasked.append(excerpt)
    return _file_sections(common, proving.cut), _file_sections(unasked, proving.cut)


def _file_sections(excerpts: Sequence[Excerpt], cut: Cut) -> list[FileSection]:
    """Product code comes first."""
    first_roles: dict[str, int] = {}
    for excerpt in excerpts:
        first_roles[excerpt.path] = min(first_roles.get(excerpt.path, len(_ROLES)), _ROLES.index(excerpt.role))
    in_order = sorted(excerpts, key=lambda excerpt: (first_roles[excerpt.path], excerpt.path, excerpt.lines.start))
    notices = {path: _notices(list(alike)) for path, alike in groupby(in_order, lambda excerpt: excerpt.path)}
    every_listing = _listings(joined(in_order), cut, _LINES_FOR_THE_REST, {})
    sections = []
    for path, grouped in groupby(every_listing, lambda listing: listing.excerpt.path):
        listings = [listing._replace(is_open=True) for listing in grouped]
        sections.append(FileSection(path, cut.texts[path].how, _ROLES[first_roles[path]], listings, notices[path]))
    return sections
