"""`unwired`: the task promises a command-line option, and the product does not take it, or never reads it."""

import re
from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.languages import idioms
from auditor.knockout.languages.file_kinds import CODE_KINDS, kind_of
from auditor.knockout.model import Change, Line
from auditor.knockout.wording.promises import promised_options
from auditor.model.reason import because

_LINES_OF_A_DECLARATION = 3


def _code_with(option: str, change: Change) -> list[str]:
    paths = change.tree.files_with(max(option.split("-"), key=len))
    return [path for path in paths if f"--{option}" in change.tree.texts[path]]


def _is_read(option: str, declaration: Line, change: Change) -> bool:
    """Under its own name, on any line but those that declare it or only take it as a parameter."""
    tree = change.tree
    for name in {option.removeprefix("no-").replace("-", joint) for joint in ("_", "")}:
        for path in tree.files_with(name):
            lines = tree.texts[path].split("\n")
            for line in (lines[number - 1] for number in tree.lines_using(name, path)):
                if line.strip() != declaration.text.strip().lower() and not idioms.DEFINES.match(line):
                    return True
    return sum(len(re.findall(rf"""["'-]{option}["']""", tree.texts[path])) for path in _code_with(option, change)) > 1


def _declaration(option: str, change: Change) -> Line | None:
    for path in _code_with(option, change):
        for line in change.added.get(path, ()) if kind_of(path) in CODE_KINDS else ():
            if f"--{option}" in line.text and not line.is_comment:
                start = max(line.number - _LINES_OF_A_DECLARATION, 0)
                text = " ".join(change.tree.texts[path].split("\n")[start : line.number])
                return line if idioms.DECLARES_AN_OPTION.search(text) else None
    return None


def of_task(suspect: Suspect) -> Iterator[Sign]:
    change = suspect.ownership.change
    options = promised_options(suspect.task.title) if suspect.task.writes_code else []
    if not options or not change.tree.has_all_code:
        return
    code = [text for path, text in change.tree.texts.items() if kind_of(path) in CODE_KINDS]
    for option in options:
        if declaration := _declaration(option, change):
            is_plain = not idioms.NAMES_ITS_OPTIONS_OTHERWISE.search(change.tree.texts[declaration.path])
            if is_plain and not _is_read(option, declaration, change):
                yield Sign("unwired", because("option_is_never_read", option=option), declaration.place)
        elif not _code_with(option, change) and not any(map(idioms.MAKES_OPTIONS_OF_NAMES.search, code)):
            at = next((piece.place for piece in suspect.work.own), None)
            yield Sign("unwired", because("option_is_not_taken", option=option), at)
