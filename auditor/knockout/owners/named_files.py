"""Matches the files that tasks name with those of the change."""

from collections.abc import Sequence

from auditor.knockout.languages.file_kinds import CODE_KINDS, TEST_KINDS, ending_of, kind_of, stem_of
from auditor.knockout.model import Change, ChangedFile
from auditor.knockout.owners.party import Party
from auditor.knockout.wording.naming import files_called, files_under, has_a_like_name, is_file_name


def pointed_paths(party: Party) -> list[str]:
    return [pointer.partition("::")[0] for pointer in party.links.get("pointed", ())]


def absent_files(party: Party, change: Change) -> list[str]:
    """The files that the task's work is to be in, and that are nowhere. A file that it is to remove is rightly so."""
    if party.ask.kind in ("removal", "move", "manual", "check"):
        return []
    absent = []
    for name in party.ask.work_paths:
        is_somewhere = files_called(name, change.paths) or files_called(name, change.files) or name in change.ignored
        # Code reads and writes data files, which need not be in the repository.
        is_data = kind_of(name) in ("config", "prose") and (party.writes_code or party.writes_tests)
        if is_file_name(name) and not is_somewhere and not is_data:
            absent.append(name)
    return absent


def _gained_no_code(file: ChangedFile) -> bool:
    """Only its comments have changed, or only the tests in a source file."""
    return file.only_comments or (file.kind == "test" and kind_of(file.path) == "source")


def untouched_files(party: Party, change: Change) -> list[str]:
    untouched = []
    for name in party.ask.work_paths:
        changed = files_called(name, change.files)
        has_no_code = party.writes_code and changed and all(_gained_no_code(change.files[path]) for path in changed)
        if has_no_code or (not changed and files_called(name, change.paths)):
            untouched.append(name)
    return untouched


def _is_same_sort(name: str, path: str) -> bool:
    for kinds in (CODE_KINDS, TEST_KINDS, ("prose",)):
        if kind_of(name) in kinds:
            return kind_of(path) in kinds
    return ending_of(name) == ending_of(path) or stem_of(name) == stem_of(path)


def could_be(name: str, party: Party, parties: Sequence[Party], change: Change) -> list[str]:
    """The changed files that no other task names, and that might be an absent one under another name."""
    claimed = {path for other in parties if other is not party and other.claim for path in other.files}
    candidates = []
    for file in change.work:
        holds_work = file.how != "deleted" and not file.only_comments
        if holds_work and file.path not in claimed and _is_same_sort(name, file.path):
            candidates.append(file.path)
    return candidates


def _documents(party: Party, change: Change) -> list[str]:
    return [path for path in change.files if any(name in path.lower() for name in party.ask.documents)]


def link_files(parties: Sequence[Party], change: Change) -> None:
    for party in parties:
        for name in (*party.ask.work_paths, *party.ask.other_paths, *pointed_paths(party)):
            party.files += files_called(name, change.files)
            party.folders += files_under(name, change.files)
        party.files += _documents(party, change)
    stand_ins = []
    for party in parties:
        for name in absent_files(party, change):
            candidates = could_be(name, party, parties, change)
            stand_ins += [(party, path) for path in candidates if has_a_like_name(name, path)]
    for party, path in stand_ins:
        party.files.append(path)
