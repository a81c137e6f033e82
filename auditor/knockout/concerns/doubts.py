"""Reasons why a task cannot count as shown, though there is no evidence against it."""

from collections.abc import Iterator, Sequence

from auditor.knockout.concerns.against import is_about
from auditor.knockout.languages.file_kinds import foreign_language, stem_of
from auditor.knockout.model import Change
from auditor.knockout.owners.named_files import absent_files, could_be, untouched_files
from auditor.knockout.owners.party import Party
from auditor.knockout.wording.naming import files_called, has_a_like_name, own_name

# Their files are work, and are not what a unit test could be asked to notice.
_MARKUP = ("HTML", "CSS", "SQL", "shell", "Nix", "Terraform", "notebook")


def _used_names(party: Party, change: Change) -> set[str]:
    """All that the task's code or tests define, call or import, and the functions that call them."""
    units = [*party.own, *party.shared]
    names = {name for unit in units for name in (*unit.definition.called_as, *unit.definition.mentions)}
    for test in (*party.own_tests, *party.shared_tests):
        names.update(test.test.mentions, test.test.name.split("::"))
    names.update(own_name(unit.definition) for unit in change.units if unit.path in party.files)
    own_names = {own_name(unit.definition) for unit in units}
    for outline in change.outlines.values():
        names.update(own_name(found) for found in outline.definitions if not own_names.isdisjoint(found.mentions))
    return names


def _is_imported(name: str, party: Party, change: Change) -> bool:
    paths = {unit.path for unit in (*party.own, *party.shared)}
    paths.update(test.path for test in (*party.own_tests, *party.shared_tests))
    imports = [text for path in paths if path in change.outlines for text in change.outlines[path].imports]
    return any(stem_of(name) in text for text in imports)


def about_files(party: Party, parties: Sequence[Party], change: Change) -> Iterator[str]:
    is_alone = sum(other.claim is not None and other.ask.kind == party.ask.kind for other in parties) == 1
    for name in absent_files(party, change):
        candidates = could_be(name, party, parties, change)
        if not any(is_alone or has_a_like_name(name, path) for path in candidates):
            yield f"it names {name}, which does not exist"
    for name in untouched_files(party, change):
        has_other_files = any(files_called(other, change.files) for other in party.ask.work_paths)
        is_only_used = (has_other_files or party.writes_tests) and _is_imported(name, party, change)
        if not is_only_used:
            yield f"it names {name}, where the change did no work"
    for document in party.ask.documents if party.ask.kind == "docs" else ():
        if not any(document in path.lower() for path in change.files):
            yield f"it names the {document}, and the change touches none"


def why_unreadable(paths: Sequence[str], change: Change, with_markup: bool = True) -> str | None:
    for path in paths:
        file = change.files[path]
        if file.fault:
            return file.fault
        language = foreign_language(path)
        if language and file.how != "deleted" and (with_markup or language not in _MARKUP):
            return f"{path} is {language}, and code in that language cannot be taken out"
    return None


def doubts(party: Party, parties: Sequence[Party], change: Change) -> Iterator[str]:
    """For a task that has code or tests of its own, or a share in some."""
    yield from about_files(party, parties, change)
    used = _used_names(party, change) | set(change.gone_names) | {own_name(unit.definition) for unit in change.moved}
    for call in party.ask.calls:
        if call.rpartition(".")[2] not in used:
            yield f"it names {call}(), which its part of the change neither touches nor calls"
    named = [path for name in party.ask.work_paths for path in files_called(name, change.files)]
    if party.writes_code and sum(other.claim is not None and other.writes_code for other in parties) == 1:
        named += [file.path for file in change.work if file.kind == "source"]
    if why := why_unreadable(named, change, with_markup=False):
        yield why
    for route in party.absent_routes:
        yield f"it names the route {route}, which no changed code or test mentions"
    stopped = [test for test in change.marked if test.old is not None]
    for test in (*change.deleted_tests, *stopped):
        is_of_gone_code = not test.test.mentions.isdisjoint(change.gone_names)
        if is_about(test, party) and not is_of_gone_code:
            yield f"its code lost a test: {test.key}"
