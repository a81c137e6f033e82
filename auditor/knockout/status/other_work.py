"""Tasks that ask for no new behaviour: does the change hold that work?"""

from collections.abc import Callable, Mapping, Sequence

from auditor.knockout.languages.file_kinds import CODE_KINDS
from auditor.knockout.model import Change, ChangedFile
from auditor.knockout.owners.party import Party
from auditor.model.config import Config

_IS_SUCH_WORK: dict[str, Callable[[ChangedFile], bool]] = {
    "docs": lambda file: file.kind == "prose" or file.only_comments or file.path.startswith(("doc/", "docs/")),
    "config": lambda file: file.kind == "config",
    "types": lambda file: file.kind in CODE_KINDS or file.path.endswith((".d.ts", ".pyi", "py.typed")),
    "removal": lambda file: file.how == "deleted",
    "move": lambda file: file.how in ("moved", "deleted"),
    "setup": lambda file: file.how == "added" or file.kind == "config",
}
# Words in a check's name or command that show what it runs.
_TOOL_WORDS = {
    "tests": ("test", "jest"),
    "lint": ("lint", "ruff", "flake8", "clippy", "biome"),
    "types": ("type", "mypy", "pyright", "tsc"),
}


def files_holding_its_work(party: Party, parties: Sequence[Party], change: Change) -> list[str]:
    kind = party.ask.kind
    if named := [*party.files, *party.folders, *(unit.path for unit in (*party.own, *party.shared))]:
        return list(dict.fromkeys(named))
    if party.ask.is_about_specs:
        return [file.path for file in change.files.values() if file.is_in_specs or file.kind == "prose"]
    if kind == "removal" and (party.ask.calls or party.ask.names):
        names = {name.rpartition(".")[2] for name in (*party.ask.calls, *party.ask.names)}
        if not names.isdisjoint(change.gone_names):
            return [file.path for file in change.work if file.kind in CODE_KINDS and file.how != "added"]
    peers = [other for other in parties if other.claim and other.ask.kind == kind]
    claimed = {name for other in peers for name in other.ask.work_paths}
    found = [file.path for file in change.work if _IS_SUCH_WORK[kind](file) and file.path not in claimed]
    if kind == "move":
        found += [unit.path for unit in change.moved]
    if not found and kind in ("removal", "move", "config"):
        # These may be edits anywhere. The files that other tasks' code is in show nothing, unless a name has gone.
        busy = {unit.path for other in parties for unit in (*other.own, *other.shared)}
        edited = [file.path for file in change.work if file.kind != "prose" and file.how == "edited"]
        edited = [path for path in edited if not change.files[path].only_comments and change.files[path].kind != "test"]
        found = [path for path in edited if path not in busy or (change.gone_names and kind != "config")]
    return list(dict.fromkeys(found))


def _runs(tool: str, name: str, config: Config) -> bool:
    check = config.checks[name]
    if tool == "tests" and check.reports_tests:
        return True
    text = " ".join([name, *check.run]).lower()
    return any(word in text for word in _TOOL_WORDS.get(tool, (tool.lower(),)))


def why_check_is_not_shown(party: Party, config: Config, passed: Mapping[str, bool]) -> str | None:
    if not passed:
        return "it asks to run a check, and none has run"
    for tool in party.ask.tools:
        if not any(_runs(tool, name, config) for name in passed):
            return f"it asks to run {tool}, and no check does"
    failed = [name for name, has_passed in passed.items() if not has_passed]
    return f'it asks to run a check, and "{failed[0]}" does not pass' if failed else None
