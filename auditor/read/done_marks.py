"""Lines that call a task done without a ticked box. `finish` could not clear such a mark, so it is no claim."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from auditor.model.snapshot import Problem
from auditor.model.task import ID_WORDS, Task, id_key
from auditor.read.boxes import LINE_START, find_box, is_tick

_SIGNS = "✅✓✔☑√☒🗸🗹"
_WIDE_HINTS = (*_SIGNS, "完成", "完了")
_HINTS = ("done", "complete", "finished", "check_mark", "<input", "~~", "x]", "x**]", "(x)", "[v]")

_CHECK = rf"(?:[{_SIGNS}]\ufe0f?|:(?:white|heavy)_check_mark:)"
_WORD = r"(?:done|completed?|finished|已?完成|完了)"
_SHOUTED = r"(?-i:DONE|COMPLETED?)\b"
_LABELLED = rf"\\?[\[(（【] ?(?:{_CHECK} ?)?{_WORD} ?\\?[\])）】]"
_ODD_BOX = r"\(x\)|\[(?:x|v|xx|\*\*x\*\*)\](?![(\[])|<input[^>]{0,80}checked[^>]{0,80}>"
_LEADING = rf"[*_`• ]*+(?:(?P<plain>{_LABELLED})|{_CHECK}(?: ?{_WORD}:)?|{_ODD_BOX}|{_WORD}\**[:：]|{_SHOUTED}|~~)"
_AFTER_ID = rf"[*_`\]:：. ]*+(?>\[(?!x\])\w{{1,5}}\] ?)*+(?:{_CHECK}|{_LABELLED}|\[x\](?![(\[]))"
_TRAILING = (
    rf"(?:{_CHECK}[*_ ]*+(?:{_WORD}\b.{{0,60}}|[(（][^()]{{0,60}}[)）])?|{_LABELLED}| \[x\]"
    rf"|(?:[-–—:：] |\*\*){_WORD}|(?<!NOT )(?<!not )(?<!BE )\b{_SHOUTED})[*_.! ]*+$"
)
_OVERRULES_BOX = rf"(?:{_CHECK}[*_ ]*+{_WORD}|\[{_SHOUTED}\]|[-–—] {_SHOUTED})[*_.! ]*+$"
_STATUS = rf"[*_` ]*+(?:{_CHECK}[*_ ]*+(?:{_WORD}.{{0,40}})?|{_WORD}|{_LABELLED})[*_`. ]*+"
_STATUS_LINE = r"[*_]*+(?:status|状态|状態)[*_]*+[:：](.*)"
_TASK_COLUMN = r"\|[* ]*+(?:tasks?|任务|タスク)(?: id| name)?[* ]*+\|"
_NUMBER = r"\d++(?>\.\d++)*+[a-z]?"
_ID = rf"[*_`~\[ ]*+(?P<id>(?:(?P<sure>(?:{ID_WORDS})[ -]?|T-?)|[A-Z]{{1,4}}-?)?{_NUMBER})(?![a-z0-9%/])"
_LEGEND = r"[*`]* *(?:=|means)"
_INVISIBLE = r"\x1b\[[0-9;]*m|[\u200b-\u200f\u2060]"  # colour codes and zero-width characters, which come with a paste
_LONGEST_END = 120
_LONGEST_OVERRULE = 24


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def _shape(label: str) -> str:
    """`1.2` and `4.10` have one shape, and so have `A1` and `A7`."""
    return _pattern(r"\d+").sub("0", id_key(label))


def _lines_with(hints: Iterable[bytes], data: bytes) -> Iterator[int]:
    for hint in hints:
        index = 0
        counted_to = 0
        offset = data.find(hint)
        while offset >= 0:
            index += data.count(b"\n", counted_to, offset)
            counted_to = offset
            yield index
            offset = data.find(hint, offset + 1)


def _hinted_lines(lines: Sequence[str], tasks: Sequence[Task]) -> list[int]:
    """Searching the whole text for plain strings keeps an ordinary list quick."""
    unticked = list(lines)
    for task in tasks:
        if task.ticked:
            unticked[task.line - 1] = ""
    data = "\n".join(unticked).encode().lower()
    hints = _HINTS if data.isascii() else (*_HINTS, *_WIDE_HINTS)
    return sorted(set(_lines_with(map(str.encode, hints), data)))


class _Page:
    """A list's visible lines, counted from 0, and its tasks."""

    def __init__(self, lines: Sequence[str], tasks: Sequence[Task]) -> None:
        self._lines = lines
        self._tasks = tasks

    @cached_property
    def _task_at(self) -> dict[int, Task]:
        return {task.line - 1: task for task in self._tasks}

    @cached_property
    def _ticked_keys(self) -> set[str]:
        return {id_key(task.label) for task in self._tasks if task.ticked}

    @cached_property
    def _shapes(self) -> set[str]:
        if not self._tasks:
            return {_shape("1.1"), _shape("1.1.1")}
        return {_shape(task.label) for task in self._tasks} - {"0"}

    @cached_property
    def _headings(self) -> list[int]:
        return [index for index, line in enumerate(self._lines) if line.startswith("#")]

    @cached_property
    def _sections_with_ticks(self) -> set[int]:
        found: set[int] = set()
        enclosing: list[tuple[int, int]] = []  # level and index of each heading
        for index, line in enumerate(self._lines):
            if line.startswith("#"):
                level = len(line) - len(line.lstrip("#"))
                enclosing = [heading for heading in enclosing if heading[0] < level]
                enclosing.append((level, index))
            if index in self._task_at and self._task_at[index].ticked:
                found.update(heading_index for _, heading_index in enclosing)
        return found

    @cached_property
    def _task_rows(self) -> set[int]:
        """The rows of each table that has a column of tasks."""
        rows = set()
        for index, line in enumerate(self._lines):
            if line.startswith("|") and (index - 1 in rows or _pattern(_TASK_COLUMN).search(line)):
                rows.add(index)
        return rows

    def _split(self, index: int) -> tuple[re.Match[str], str]:
        start = LINE_START.match(self._lines[index])
        assert start  # every part of the pattern is optional
        words_start = start.end("indent") if not (start["marker"] or start["heading"]) else start.end()
        return start, self._lines[index][words_start:].strip()

    def _unticked_id(self, words: str) -> re.Match[str] | None:
        """The task ID that the words start with. A summary that repeats a ticked box claims nothing new."""
        match = _pattern(_ID).match(words)
        if not match or id_key(match["id"]) in self._ticked_keys:
            return None
        is_sure = match["sure"] and not match["sure"].lower().startswith("step")
        return match if is_sure or _shape(match["id"]) in self._shapes else None

    def _is_between_boxes(self, index: int, start: re.Match[str]) -> bool:
        """Whether a task is the item just before or after this one, in the same list."""
        for neighbour in (index - 1, index + 1):
            if start["marker"] and neighbour in self._task_at:
                other, _ = self._split(neighbour)
                if other["marker"] and other["indent"] == start["indent"]:
                    return True
        return False

    def _is_done_row(self, index: int) -> bool:
        cells = self._lines[index].strip("> |").split("|")
        if not any(_pattern(_STATUS).fullmatch(cell) for cell in cells):
            return False
        ids = [match for cell in cells[:2] if (match := _pattern(_ID).match(cell))]
        if any(id_key(match["id"]) in self._ticked_keys for match in ids):
            return False
        if any(self._unticked_id(cell) for cell in cells[:2]):
            return True
        # Beside boxes, a table without IDs is a summary of them.
        return not self._tasks and index - 1 in self._task_rows

    def _is_status_of_a_heading(self, index: int, words: str) -> bool:
        status = _pattern(_STATUS_LINE).match(words)
        if not status or not _pattern(_STATUS).fullmatch(status[1]):
            return False
        above = bisect(self._headings, index)
        if above == 0 or self._headings[above - 1] in self._sections_with_ticks:
            return False
        _, title = self._split(self._headings[above - 1])
        return self._unticked_id(title) is not None

    def says_done(self, index: int) -> bool:
        if task := self._task_at.get(index):
            return bool(_pattern(_OVERRULES_BOX).search(task.title[-_LONGEST_OVERRULE:]))
        box = find_box(_pattern(_INVISIBLE).sub("", self._lines[index]))
        if box and is_tick(box["mark"]):
            return True
        start, words = self._split(index)
        if words.startswith("|"):
            return self._is_done_row(index)
        leading = _pattern(_LEADING).match(words)
        if leading and leading["plain"] and start["marker"]:
            return not _pattern(_LEGEND).match(words, leading.end())
        task_id = self._unticked_id(words[leading.end() :] if leading else words)
        is_detail = start["indent"] and not leading
        if not task_id and (is_detail or not self._is_between_boxes(index, start)):
            return self._is_status_of_a_heading(index, words)
        if start["heading"] and index in self._sections_with_ticks:
            return False
        if start["heading"] and task_id and not task_id["sure"] and self._tasks and not _pattern(_WORD).search(words):
            return False  # `6.1 Storage ✅` may be a numbered section that describes a feature
        if leading or (task_id and _pattern(_AFTER_ID).match(words, task_id.end())):
            return True
        return bool(_pattern(_TRAILING).search(words[-_LONGEST_END:]))


def done_mark_problems(lines: Sequence[str], tasks: Sequence[Task], path: str) -> Iterator[Problem]:
    page = _Page(lines, tasks)
    for index in _hinted_lines(lines, tasks):
        if page.says_done(index):
            message = f"line {index + 1} marks a task as done without a ticked box, so it could not be checked"
            fix = "write the task as `- [x] …` and close it, or take the mark away"
            yield Problem(path, index + 1, "a done mark has no ticked box", message, fix)
