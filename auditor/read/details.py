"""What a list says of its tasks, beyond their titles."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.model.task import Task
from auditor.read.boxes import LINE_START
from auditor.read.markdown import hidden_blocks

_HEADING_DEPTH = -10  # headings nest like list items, outside all of them


def visible_lines(list_text: str) -> list[str]:
    """Those in fenced code and in comments are empty."""
    text = list_text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    for block in hidden_blocks(text):
        for index in block.lines:
            lines[index] = ""
    return lines


def details_of(list_text: str, tasks: Sequence[Task]) -> dict[int, list[str]]:
    """Each task's sub-bullets, by its line. A child task is none, and keeps its own."""
    bullets: dict[int, list[list[str]]] = {task.line: [] for task in tasks}
    enclosing: list[tuple[int, int]] = []  # depth and line of each task that a bullet can be under
    wrapping: list[str] | None = None  # the lines of the bullet that a next line of text would continue
    for number, line in enumerate(visible_lines(list_text), 1):
        start = LINE_START.match(line)
        assert start  # every part of the pattern is optional
        is_task = number in bullets
        words = line[start.end() :].strip()
        if not is_task and (not words or words.startswith("<!--")):
            wrapping = None
            continue
        if wrapping is not None and not (is_task or start["heading"] or start["marker"]):
            wrapping.append(words)
            continue

        depth = len(start["indent"].expandtabs(4))
        if start["heading"]:
            depth = _HEADING_DEPTH + len(start["heading"])
        while enclosing and enclosing[-1][0] >= depth:
            enclosing.pop()

        wrapping = None
        if is_task:
            enclosing.append((depth, number))
            wrapping = []  # the rest of its title, which is not kept here
        elif start["marker"] and enclosing:
            wrapping = [words]
            owner = enclosing[-1][1]
            bullets[owner].append(wrapping)
    return {line: [" ".join(parts) for parts in found] for line, found in bullets.items()}


class Surroundings(NamedTuple):
    """What stands around a task."""

    heading: str
    below: list[str]  # the lines up to the next task or heading, other than bullets and fenced code


def surroundings_of(list_text: str, tasks: Sequence[Task]) -> dict[int, Surroundings]:
    """By each task's line."""
    task_lines = {task.line for task in tasks}
    found = {}
    heading = ""
    below: list[str] = []
    for number, line in enumerate(visible_lines(list_text), 1):
        start = LINE_START.match(line)
        assert start
        words = line[start.end() :].strip()
        if number in task_lines:
            below = []
            found[number] = Surroundings(heading, below)
        elif start["heading"]:
            heading = words
            below = []
        elif words and not start["marker"]:
            below.append(words)
    return found


def introductions_of(list_text: str, tasks: Sequence[Task]) -> dict[int, str]:
    """By each task's line: the text between its heading and the first task under that heading."""
    task_lines = {task.line for task in tasks}
    found = {}
    lines: list[str] = []
    introduction = None
    for number, line in enumerate(visible_lines(list_text), 1):
        start = LINE_START.match(line)
        assert start
        if start["heading"]:
            lines = []
            introduction = None
        if number in task_lines:
            introduction = "\n".join(lines) if introduction is None else introduction
            found[number] = introduction
        elif not start["heading"]:
            lines.append(line)
    return found
