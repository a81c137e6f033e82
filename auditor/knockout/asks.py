"""What a task's words ask for."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Kind = Literal["code", "tests", "refactor", "docs", "config", "types", "removal", "move", "setup", "check", "manual"]


class Ask(NamedTuple):
    kind: Kind
    is_plain: bool  # false where the kind is in doubt, which makes it `code`
    also_tests: bool = False  # a code task that asks for its tests too
    wants_stub: bool = False
    is_about_specs: bool = False  # its work lies in the specs' folders: a design note, research, the list itself
    skip_remark: str | None = None  # as its own line has it: "(skipped: no device)"
    work_paths: tuple[str, ...] = ()  # files and folders that its own line says the work is in
    other_paths: tuple[str, ...] = ()  # those that it only mentions, and those in its sub-bullets
    documents: tuple[str, ...] = ()  # well-known files that it names in words, in lower case: "readme", "changelog"
    tools: tuple[str, ...] = ()  # what a `check` task asks to run: "tests", "lint", "types", "build", or a program
    calls: tuple[str, ...] = ()  # written as `name()` in its own line
    names: tuple[str, ...] = ()  # all that is written as code, sub-bullets included: identifiers, `A.b`, routes
    words: tuple[str, ...] = ()  # the other words of its own line, as written, without its leading verb and fillers


def read_ask(title: str, details: Sequence[str] = ()) -> Ask:
    """`details` are the task's sub-bullets."""
    raise NotImplementedError
