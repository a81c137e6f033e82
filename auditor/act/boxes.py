import re
import time
from collections.abc import Collection, Sequence
from pathlib import Path

from auditor.act.in_place import Patch, patch_file
from auditor.act.writes import writing
from auditor.errors import Refused
from auditor.model.limits import LIST_BYTES
from auditor.model.task import Task
from auditor.read.boxes import find_box
from auditor.read.files import Unreadable, decode, read_bytes
from auditor.read.task_list import parse_list

_TRIES = 5
_PAUSE_S = 0.02
_CHANGED = "changed while it was being written; run the command again"


def _patches(data: bytes, path: str, wanted: Collection[tuple[str, str]], ticked: bool) -> list[Patch]:
    text = decode(data)
    listed, _ = parse_list(text, path)
    found = [task for task in listed if (task.id, task.wording) in wanted]
    if len(found) != len(wanted):
        raise Unreadable(_CHANGED)
    numbers = {task.line for task in found if task.ticked != ticked}
    mark = b"x" if ticked else b" "
    pieces = re.split(r"(\r\n|\r|\n)", text)  # each line, and then its line end
    offset = len(data) - len(text.encode())  # past a byte order mark
    patches = []
    for index, piece in enumerate(pieces):
        if index % 2 == 0 and index // 2 + 1 in numbers:
            box = find_box(piece)
            assert box
            start = offset + len(piece[: box.start("mark")].encode())
            patches.append(Patch(start, start + len(box["mark"].encode()), mark))
        offset += len(piece.encode())
    return patches


def set_boxes(root: Path, path: str, tasks: Sequence[Task], ticked: bool) -> None:
    """Tick or clear these tasks' boxes, and change no other byte."""
    wanted = {(task.id, task.wording) for task in tasks if task.ticked != ticked}
    if not wanted:
        return
    # An editor takes no lock. It may be half way through a save, or put a new file in this one's place.
    for _ in range(_TRIES):
        why = _CHANGED
        try:
            data = read_bytes(root / path, LIST_BYTES)
            patches = _patches(data, path, wanted, ticked)
        except Unreadable as error:
            why = str(error)
        else:
            with writing(root, path) as file:
                if patch_file(file, data, patches):
                    return
        time.sleep(_PAUSE_S)
    raise Refused(f"{path} {why}")
