import re
from collections.abc import Sequence
from pathlib import Path

from auditor.act.writes import replace_file
from auditor.errors import Refused
from auditor.model.entry import DRAFT_LIST
from auditor.model.limits import LIST_BYTES
from auditor.model.task import Task
from auditor.read.boxes import find_box
from auditor.read.files import Unreadable, decode, read_bytes
from auditor.read.task_list import parse_list


def set_boxes(root: Path, path: str, tasks: Sequence[Task], ticked: bool) -> None:
    """Tick or clear these tasks' boxes, and change no other byte."""
    wanted = {(task.id, task.wording) for task in tasks if task.ticked != ticked}
    if not wanted:
        return
    # An editor takes no lock, so find the boxes in the very bytes that get written back.
    try:
        data = read_bytes(root / path, LIST_BYTES)
        text = decode(data)
    except Unreadable as error:
        raise Refused(f"{path} {error}") from error
    listed, _ = parse_list(text, path)
    found = [task for task in listed if (task.id, task.wording) in wanted]
    if len(found) != len(wanted):
        raise Refused(f"{path} changed while it was being written; run the command again")
    mark = "x" if ticked else " "
    pieces = re.split(r"(\r\n|\r|\n)", text)  # each line, and then its line end
    for task in found:
        index = 2 * (task.line - 1)
        line = pieces[index]
        box = find_box(line)
        assert box
        pieces[index] = line[: box.start("mark")] + mark + line[box.end("mark") :]
    bom = data[: len(data) - len(text.encode())]
    replace_file(root, path, bom + "".join(pieces).encode(), DRAFT_LIST)
