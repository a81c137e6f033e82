"""Turns the text of a task list into tasks."""

import re
from collections import Counter
from dataclasses import dataclass

from auditor.model.phrases import count
from auditor.model.snapshot import NO_TASK, Problem
from auditor.model.spellings import HEADING, wording_hash
from auditor.model.task import Task, generated_id, id_key
from auditor.read.boxes import LINE_START, box_in_cell, find_box, is_tick
from auditor.read.done_marks import done_mark_problems
from auditor.read.files import decode
from auditor.read.markdown import NESTED, hidden_blocks
from auditor.read.wording import find_tags, split_label

_ENDS_WORDING = re.compile(r"```|~~~|<!--|\||</?(?:details|summary|div)\b|[-*_= ]++$")
_CONFLICT_MARKER = re.compile(r"(?:<{7,}|>{7,})(?: |$)")
_HEADING_DEPTH = -10  # headings nest like list items, outside all of them

ParsedList = tuple[list[Task], list[Problem]]


@dataclass(slots=True)
class _Draft:
    line: int
    mark: str
    optional: bool
    lines: list[str]
    number: str  # written before the box
    parent: int | None
    heading: str
    is_heading: bool = False


def _is_ticked_line(line: str) -> bool:
    box = find_box(line)
    return box is not None and is_tick(box["mark"])


def _blank_hidden(text: str, lines: list[str], path: str) -> list[Problem]:
    problems = []
    for block in hidden_blocks(text):
        if block.suspect:
            ticks = [index + 1 for index in block.lines if _is_ticked_line(lines[index])]
            if ticks:
                message = f"{count(len(ticks), 'tick')} could not be checked, being inside {block.suspect}"
                line = block.lines.start
                fix = "close it, or remove it"
                if block.suspect == NESTED:
                    line = ticks[0]
                    fix = "close each fence, and make an outer one longer than those inside it"
                problems.append(Problem(path, line, "ticks are hidden", message, fix))
        for index in block.lines:
            lines[index] = ""
    return problems


def _words_of_row(line: str, box: re.Match[str]) -> str:
    without_box = line[: box.start()] + line[box.end() :]
    cells = [cell.strip("> \t") for cell in without_box.split("|")]
    return " ".join(cell for cell in cells if cell)


def _scan(lines: list[str]) -> list[_Draft]:
    drafts: list[_Draft] = []
    enclosing: list[tuple[int, int]] = []  # depth and position of each task that later ones can nest under
    wrapping: list[str] | None = None  # the lines of the task that a next line of text would continue
    section = ""
    for line_number, line in enumerate(lines, 1):
        if not line:
            wrapping = None
            continue
        start = LINE_START.match(line)
        assert start  # every part of the pattern is optional
        indent, heading, marker, dotted, mark, star = start.groups()
        opens_block = heading or marker or (dotted and mark is not None)
        is_task = opens_block and mark is not None
        cell = None if is_task else box_in_cell(line)
        if not opens_block and not cell:
            words = line[len(indent) :]
            if not words or _ENDS_WORDING.match(words):
                wrapping = None
            elif wrapping is not None:
                wrapping.append(words)
                continue
            if not words:
                continue
        depth = _HEADING_DEPTH + len(heading) if heading else len(indent.expandtabs(4))
        while enclosing and enclosing[-1][0] >= depth:
            enclosing.pop()
        parent = enclosing[-1][1] if enclosing else None
        wrapping = None
        if cell:
            drafts.append(_Draft(line_number, cell["mark"], False, [_words_of_row(line, cell)], "", parent, section))
        elif is_task:
            number = dotted or ""
            if marker and not dotted:
                number = marker[:-1]  # `3.` gives 3, and a bullet gives nothing
            enclosing.append((depth, len(drafts)))
            drafts.append(_Draft(line_number, mark, bool(star), [line[start.end() :]], number, parent, section))
            if heading:
                drafts[-1].is_heading = True
            else:
                wrapping = drafts[-1].lines
        elif heading:
            section = line[start.end() :]
    return drafts


def _nests_its_children(drafts: list[_Draft], keys: list[str]) -> bool:
    pairs = zip(drafts, keys, strict=True)
    return any(draft.parent is not None and key.startswith(f"{keys[draft.parent]}.") for draft, key in pairs)


def _children(drafts: list[_Draft], keys: list[str]) -> dict[int, list[int]]:
    children: dict[int, list[int]] = {}
    latest: dict[str, int] = {}
    nests = _nests_its_children(drafts, keys)
    has_flat_children: set[int] = set()
    for position, (draft, key) in enumerate(zip(drafts, keys, strict=True)):
        if draft.parent is not None:
            children.setdefault(draft.parent, []).append(position)
        above = key.rpartition(".")[0]
        while above and above not in latest:
            above = above.rpartition(".")[0]
        if above and (parent := latest[above]) != draft.parent:
            # A plain numbered list in another section only happens to have the number.
            coincidence = drafts[parent].number == above and drafts[parent].heading != draft.heading
            if key.endswith((".0", ".1")):
                has_flat_children.add(parent)
            # Where children are indented, a 6.5 level with 6 was slipped in between 6 and 7.
            is_peer = nests and draft.parent == drafts[parent].parent and parent not in has_flat_children
            if not coincidence and not is_peer:
                children.setdefault(parent, []).append(position)
        latest[key] = position
    return children


def _give_unique_ids(tasks: list[Task], keys: list[str]) -> None:
    key_uses = Counter(keys)
    if len(key_uses) == len(keys) and "" not in key_uses:
        return
    wording_uses = Counter(task.wording for task in tasks)
    given: Counter[str] = Counter()
    for position, (task, key) in enumerate(zip(tasks, keys, strict=True)):
        if key and key_uses[key] == 1:
            continue
        context = task.context if wording_uses[task.wording] > 1 else None
        new_id = generated_id(task.label, task.wording, context)
        given[id_key(new_id)] += 1
        repeat = given[id_key(new_id)]
        if repeat > 1:
            new_id = f"{new_id}-{repeat}"
        tasks[position] = task._replace(id=new_id)


def _markdown(draft: _Draft, title: str) -> str:
    if draft.is_heading:
        return HEADING + title
    wrapped = " ".join(" ".join(draft.lines[1:]).split())
    if not title.endswith(f" {wrapped}"):
        return title
    return f"{title[: -len(wrapped) - 1]}\n{wrapped}"


def _build(drafts: list[_Draft]) -> list[Task]:
    tasks: list[Task] = []
    for draft in drafts:
        text = " ".join(draft.lines).strip()
        if "  " in text or not text.isprintable():  # only the space is both white and printable
            text = " ".join(text.split())
        label, starred, title = split_label(text)
        if draft.number and (not label or "." in draft.number):
            label = draft.number
            starred = False
            title = text
        tags = find_tags(title) if "(" in title or "（" in title else ()
        context = draft.heading.strip() if draft.parent is None else tasks[draft.parent].wording
        optional = draft.optional or starred
        ticked = is_tick(draft.mark)
        markdown = _markdown(draft, title) if draft.is_heading or len(draft.lines) > 1 else title
        wording = wording_hash(title)
        tasks.append(Task(label, label, draft.line, title, ticked, optional, wording, context, tags, (), markdown))
    keys = [id_key(task.label) for task in tasks]
    for position, children in _children(drafts, keys).items():
        tasks[position] = tasks[position]._replace(children=tuple(children))
    _give_unique_ids(tasks, keys)
    return tasks


def _conflict(text: str, lines: list[str], path: str) -> Problem | None:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    for number, line in enumerate(lines, 1):
        if _CONFLICT_MARKER.match(line):
            message = "the list has merge conflict markers, so its tasks could not be read"
            return Problem(path, number, "a list has conflict markers", message, "resolve the conflict")
    return None


def parse_list(text: str, path: str) -> ParsedList:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    problems = _blank_hidden(text, lines, path)
    if conflict := _conflict(text, lines, path):
        return [], [conflict]
    tasks = _build(_scan(lines))
    problems.extend(done_mark_problems(lines, tasks, path))
    if not tasks and not problems:
        fix = "write tasks as `- [ ] T001 …`, or add the file to `exclude`"
        problems.append(Problem(path, 1, NO_TASK, "the list has no task, so nothing was checked", fix))
    return tasks, problems


def parse_list_file(data: bytes, path: str) -> ParsedList:
    """Unreadable if it is not text."""
    return parse_list(decode(data), path)
