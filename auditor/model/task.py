import hashlib
import re
from functools import lru_cache
from typing import Literal, NamedTuple

TagKind = Literal["check", "test", "file", "repro", "receipt"]

ID_WORDS = r"(?:sub-?)?task|step|子?任务|子?任務|タスク"
_ID_WORD = re.compile(rf"(?:{ID_WORDS})\s*(?=\d)")

TaskKey = tuple[str, str]  # a list's path and a task's ID


class Tag(NamedTuple):
    kind: TagKind
    value: str

    def __str__(self) -> str:
        return f"({self.kind}: {self.value})" if self.value else f"({self.kind})"


class Task(NamedTuple):
    id: str  # unique in its list: the label, or a generated ID
    label: str  # the ID as written, which may be empty or repeated
    line: int
    title: str
    ticked: bool
    optional: bool
    wording: str  # a hash of the title that cosmetic edits leave alone
    context: str  # the heading or parent above it, which tells twins without a label apart
    tags: tuple[Tag, ...]
    children: tuple[int, ...]  # positions in the list
    markdown: str = ""  # the title, with a line break where it first wraps, and after `# ` if it is a heading

    def tagged(self, kind: TagKind) -> list[str]:
        return [tag.value for tag in self.tags if tag.kind == kind]


@lru_cache(maxsize=4096)  # every spec uses the same few IDs
def id_key(task_id: str) -> str:
    """The form in which IDs are compared: `T001` is `t001`, and `Task 3:` is `3`."""
    key = task_id.strip("* .:：").casefold()
    word = _ID_WORD.match(key)
    return key[word.end() :] if word else key


def generated_id(label: str, wording: str, context: str | None = None) -> str:
    """An ID for a task whose label is missing or repeated. Twins, which share a wording, pass their context."""
    digest = wording if context is None else hashlib.sha256((wording + context).encode()).hexdigest()
    return f"{label or 't'}-{digest[:6]}"
