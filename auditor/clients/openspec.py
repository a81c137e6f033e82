"""Adds our closing guidance to OpenSpec's config, and takes it out again.

The file is edited line by line, since a YAML writer would lose its comments and its layout.
"""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.act.setup import FileEdit, content

_CONFIGS = ("openspec/config.yaml", "openspec/config.yml")  # in the order that OpenSpec tries them
GUIDANCE = {
    "apply": (
        "Close each task as soon as it is done with `auditor finish CHANGE:ID`, which runs the checks and ticks the "
        "box. Do not tick a box yourself. If it refuses, fix the cause and run it again. For a task that is not done, "
        "run `auditor finish CHANGE:ID --skip REASON`. Never edit tasks.log."
    ),
    "archive": (
        "Before archiving, run `auditor audit`. Close each unclosed task of this change with "
        "`auditor finish CHANGE:ID`, and do not archive while one is refused. Keep tasks.log with the change."
    ),
}
_MARK = "# added by auditor"  # on the keys that we add, so that `--undo` leaves those that were there
_KEY = re.compile(r""" *(?P<quote>["']?)(?P<name>\w[\w -]*?)(?P=quote) *:(?P<value>\s.*)?""", re.DOTALL)
_ITEM = re.compile(r" *-(\s.*)?", re.DOTALL)
_STEP = 2


class _OtherForm(Exception):
    """YAML that is not plain indented keys and lists, such as `{…}`, `[…]` or an anchor."""


class _Block(NamedTuple):
    """What is under a key."""

    start: int  # the index of the line after the key
    children: list[int]  # the indexes of its own keys or items
    indent: int  # of those, or of the first one to be added


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _has_content(text: str) -> bool:
    return bool(text.strip()) and not text.strip().startswith("#")


def _block_at(lines: Sequence[str], start: int, key_indent: int) -> _Block:
    inside = []
    for index in range(start, len(lines)):
        line = lines[index]
        if not _has_content(line):
            continue
        is_unindented_item = _indent(line) == key_indent and _ITEM.fullmatch(line)
        if _indent(line) <= key_indent and not is_unindented_item:
            break
        inside.append(index)
    if not inside:
        return _Block(start, [], key_indent + _STEP)
    indent = _indent(lines[inside[0]])
    return _Block(start, [index for index in inside if _indent(lines[index]) <= indent], indent)


def _under(lines: Sequence[str], key_index: int) -> _Block:
    return _block_at(lines, key_index + 1, _indent(lines[key_index]))


def _top(lines: Sequence[str]) -> _Block:
    first = next((index for index, line in enumerate(lines) if _has_content(line)), None)
    if first is not None and lines[first].partition("#")[0].strip() == "---":
        return _block_at(lines, first + 1, -_STEP)
    return _block_at(lines, 0, -_STEP)


def _find_key(lines: Sequence[str], block: _Block, name: str) -> int | None:
    found = None
    for index in block.children:
        if index != block.children[0] and _ITEM.fullmatch(lines[index]):
            continue  # of an unindented list under the key above
        key = _KEY.fullmatch(lines[index])
        if key is None:
            raise _OtherForm
        if key["name"] == name:
            if _has_content(key["value"] or ""):
                raise _OtherForm
            found = index
    return found


def _add(lines: list[str], operation: str, line_end: str) -> None:
    block = _top(lines)._replace(start=len(lines))  # a new top-level key goes at the end
    for name in ("operations", operation, "guidance"):
        index = _find_key(lines, block, name)
        if index is None:
            index = block.start
            lines.insert(index, f"{' ' * block.indent}{name}:  {_MARK}{line_end}")
        block = _under(lines, index)
    items = [lines[index] for index in block.children]
    if not all(_ITEM.fullmatch(item) for item in items):
        raise _OtherForm
    if items and "auditor finish" in "".join(lines[block.start : _end_of(lines, block)]):
        return  # ours, perhaps reworded
    lines.insert(block.start, f'{" " * block.indent}- "{GUIDANCE[operation]}"{line_end}')


def _end_of(lines: Sequence[str], block: _Block) -> int:
    """The index after its last item, which may take several lines."""
    end = block.children[-1] + 1
    while end < len(lines) and _indent(lines[end]) > block.indent:
        end += 1
    return end


def _is_our_item(line: str) -> bool:
    text = line.strip().removeprefix("- ").strip("\"'")
    return bool(_ITEM.fullmatch(line)) and text in GUIDANCE.values()


def _without_ours(lines: Sequence[str]) -> list[str]:
    kept = [line for line in lines if not _is_our_item(line)]
    for index in reversed(range(len(kept))):
        is_our_key = kept[index].rstrip().endswith(_MARK) and _KEY.fullmatch(kept[index])
        if is_our_key and not _under(kept, index).children:
            del kept[index]
    return kept


def _edited(before: bytes, remove: bool) -> bytes:
    bom = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
    line_end = "\r\n" if b"\r\n" in before else "\n"
    lines = [line.decode() for line in before.removeprefix(bom).splitlines(keepends=True)]
    lacks_last_line_end = bool(lines) and not lines[-1].endswith("\n")
    if lacks_last_line_end:
        lines[-1] += line_end
    if remove:
        lines = _without_ours(lines)
    else:
        for operation in GUIDANCE:
            _add(lines, operation, line_end)
    text = "".join(lines)
    if lacks_last_line_end:
        text = text.removesuffix(line_end)
    return bom + text.encode()


def guidance_edits(root: Path, steps: list[str], remove: bool) -> list[FileEdit]:
    """What is left for the person to do goes into `steps`."""
    path = next((path for path in _CONFIGS if (root / path).is_file()), None)
    if path is None:
        return []
    before = content(root, path)
    try:
        after = _edited(before, remove)
    except UnicodeDecodeError:
        steps.append(f"{path} is not UTF-8, so it was left as it is: save it as UTF-8, and run this again")
        return []
    except _OtherForm:
        steps.append(
            f"{path} has YAML other than indented keys and lists, so it was left as it is: "
            "write `operations` in that form, and run this again"
        )
        return []
    if remove and b"auditor finish" in after:
        steps.append(f"{path} still speaks of `auditor finish`, in words that are not ours; remove those yourself")
    if after == before:
        return []
    return [FileEdit(path, before, after)]
