"""Evidence against a task that the diff alone gives: no work (P-1), a placeholder (P-2), a skipped test (P-3)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.knockout.languages.file_kinds import stem_of
from auditor.knockout.model import Change, ChangedTest, Unit
from auditor.knockout.owners.named_files import absent_files, could_be
from auditor.knockout.owners.party import Party
from auditor.knockout.wording.naming import files_called, is_named, own_name, spells_out, stems
from auditor.model.backing import ChangeFinding, LostTest, Place, ProofRule
from auditor.model.phrases import join_limited

_STARTS_WITH_TEST = re.compile(r"test\s", re.IGNORECASE)  # as in "Test that the guide is clear"
_DOCTESTS = re.compile(r"\bdoc(?:umentation)?[ -]?tests?\b", re.IGNORECASE)  # these are written in comments
_STUB_PHRASES = {
    "not_implemented": "only raises an error that says it is not implemented",
    "todo": "has a TODO in place of the work",
    "empty": "has an empty body",
}


class Objection(NamedTuple):
    rule: ProofRule
    reason: str
    at: Place | None = None
    is_empty_change: bool = False


def no_work(party: Party, parties: Sequence[Party], change: Change) -> Objection | None:
    ask = party.ask
    if ask.kind in ("manual", "check"):
        return None
    is_archived = "archive" in party.path.split("/")  # boxes are often ticked only as a spec is put away
    if not change.work and (is_archived or party.is_late):
        return None
    for name in absent_files(party, change):
        candidates = could_be(name, party, parties, change)
        if all(_is_others_work(path, name, party, parties, change) for path in candidates) and not ask.is_about_specs:
            reason = f"it names {name}, which does not exist, and nothing in the change could be it"
            return Objection("P-1", reason, is_empty_change=not change.work)
    has_work_in_specs = ask.is_about_specs or any(change.files[path].is_in_specs for path in party.files)
    if not change.work and not has_work_in_specs:
        return Objection("P-1", "the change holds nothing outside the specs' folders", is_empty_change=True)
    only_prose = all(file.kind == "prose" or file.only_comments for file in change.work)
    # In some projects the product is prose, such as a prompt, and then the task names that file.
    names_its_prose = any(change.files[path].kind == "prose" for path in _changed_work_paths(party, change))
    may_be_by_hand = ask.kind == "tests" and not ask.work_paths and _STARTS_WITH_TEST.match(party.task.title)
    is_plain = ask.is_plain and not may_be_by_hand and not _DOCTESTS.search(party.task.title)
    if only_prose and is_plain and ask.kind in ("code", "tests") and not (names_its_prose or ask.is_about_specs):
        return Objection("P-1", f"it asks for {ask.kind}, and the change holds only prose and comments")
    return None


def _is_others_work(path: str, planned: str, party: Party, parties: Sequence[Party], change: Change) -> bool:
    """Whether a test file only tests the code of other tasks, and has no word of the file that was planned."""
    tests = [test for test in change.tests if test.path == path]
    others = [other for other in parties if other is not party and other.claim]
    subject = stems(stem_of(planned))
    if not tests or not subject or party.own_tests or any(subject & stems(test.key) for test in tests):
        return False
    is_used = any(subject & stems(name) for test in tests for name in test.test.mentions)
    return not is_used and all(any(is_about(test, other) for other in others) for test in tests)


def _changed_work_paths(party: Party, change: Change) -> list[str]:
    return [path for name in party.ask.work_paths for path in files_called(name, change.files)]


def is_interface(unit: Unit, change: Change) -> bool:
    """Its language says so, or it is a stub in a class that another class of the change extends."""
    holder = unit.definition.name.rpartition(".")[0]
    if unit.definition.is_interface or not holder or not unit.definition.stub:
        return unit.definition.is_interface
    declarations = (other.definition for other in change.units if other.definition.kind == "declaration")
    classes = [found.name for found in declarations if holder in found.mentions and found.name != holder]
    overrides = {f"{name}.{own_name(unit.definition)}" for name in classes}
    return any(other.definition.name in overrides and not other.definition.stub for other in change.units)


def _is_left_for_an_open_task(unit: Unit, parties: Sequence[Party]) -> bool:
    open_labels = {party.task.label for party in parties if party.claim is None}
    return not open_labels.isdisjoint(re.findall(r"[A-Za-z]+-?\d+(?:\.\d+)*|\d+(?:\.\d+)+", unit.definition.stub_text))


def _allows_stubs(party: Party) -> bool:
    return party.ask.wants_stub or party.ask.kind in ("setup", "types", "move", "refactor", "removal")


def _is_placeholder(unit: Unit, holders: Sequence[Party], parties: Sequence[Party], change: Change) -> bool:
    stub = unit.definition.stub
    if stub is None or is_interface(unit, change) or any(map(_allows_stubs, holders)):
        return False
    if any(is_named(unit.definition, party.ask, lone_words_count=stub != "empty") for party in holders):
        return True
    if stub == "empty":  # `close()` often has nothing to do, and a change may mean to switch something off
        functions = [held for party in holders for held in (*party.own, *party.shared) if held.is_function]
        return unit.old is None and unit in functions and all(held.definition.stub for held in functions)
    return not _is_left_for_an_open_task(unit, parties)


def _stub_reason(unit: Unit) -> str:
    return f"{unit.definition.name} {_STUB_PHRASES[unit.definition.stub or 'empty']}"


def _old_stubs(party: Party, change: Change) -> Iterator[Unit]:
    """Stubs that the task names as its work, and that the change left as they were."""
    changed = {own_name(unit.definition) for unit in change.units}
    named_files = {path for name in party.ask.work_paths for path in files_called(name, change.outlines)}
    for path in named_files or (change.outlines if not party.has_code else ()):
        for definition in change.outlines[path].definitions:
            is_left = definition.stub in ("not_implemented", "todo") and own_name(definition) not in changed
            if is_left and is_named(definition, party.ask, lone_words_count=False):
                yield Unit(path, definition, is_older=True)


def _sole_share(party: Party, parties: Sequence[Party]) -> list[Unit]:
    others = {unit for other in parties if other is not party for unit in other.shared}
    return [unit for unit in party.shared if unit not in others]


def placeholder(party: Party, parties: Sequence[Party], change: Change) -> Objection | None:
    if party.ask.skip_remark:
        return Objection("P-2", f"its own line says {party.ask.skip_remark}")
    old_stubs = _old_stubs(party, change) if party.ask.kind == "code" else ()
    for unit in (*party.own, *_sole_share(party, parties), *old_stubs):
        if _is_placeholder(unit, [party], parties, change):
            return Objection("P-2", _stub_reason(unit), unit.place)
    for test in party.own_tests:
        if test.test.is_stub and not party.ask.wants_stub and test.test.mark != "skip":
            return Objection("P-2", f"the test {test.test.name} is only a placeholder", test.place)
    return None


def _finding(rule: ProofRule, at: Place, reason: str, owners: Sequence[Party]) -> ChangeFinding:
    ids = join_limited(party.task.id for party in owners)
    whose = f"it is the work of one of {ids}" if len(owners) > 1 else f"it came with {ids}"
    return ChangeFinding(rule, at, f"{reason}; {whose}", [(party.path, party.task.id) for party in owners])


def shared_placeholders(
    parties: Sequence[Party], loose: Mapping[Unit, Sequence[Party]], change: Change
) -> Iterator[ChangeFinding]:
    claimants = [party for party in parties if party.claim]
    for unit in change.units:
        sharers = [party for party in claimants if unit in party.shared]
        owners = sharers if len(sharers) > 1 else list(loose.get(unit, ()))
        if owners and _is_placeholder(unit, owners, parties, change):
            owners.sort(key=lambda party: not spells_out(party.task.title, unit.definition))
            yield _finding("P-2", unit.place, _stub_reason(unit), owners)
    for test in change.tests:
        owners = [party for party in claimants if test in party.shared_tests]
        is_stub = test.test.is_stub and test.test.mark != "skip"
        if owners and is_stub and not any(party.ask.wants_stub for party in owners):
            yield _finding("P-2", test.place, f"the test {test.test.name} is only a placeholder", owners)


def is_about(test: ChangedTest, party: Party) -> bool:
    """Whether the test uses the task's code by name."""
    return any(own_name(unit.definition) in test.test.mentions for unit in party.own if unit.is_function)


def owners_of_skip(test: ChangedTest, parties: Sequence[Party]) -> list[Party]:
    claimants = [party for party in parties if party.claim]
    in_step = [party for party in claimants if party.step in test.steps]
    candidates = in_step or claimants
    likeliest_first = [
        [party for party in claimants if test in party.own_tests or test in party.shared_tests],
        [party for party in candidates if is_about(test, party)],
        [party for party in candidates if test.path in party.files],
        [party for party in candidates if party.writes_code or party.writes_tests],
    ]
    return next((owners for owners in likeliest_first if owners), candidates)


def skip_reason(test: ChangedTest) -> str:
    return f"the {'new test' if test.old is None else 'test'} {test.test.name} is now always skipped"


def skipped_test(party: Party, parties: Sequence[Party], change: Change) -> Objection | None:
    for test in change.marked:
        if test.test.mark == "skip" and owners_of_skip(test, parties) == [party]:
            return Objection("P-3", skip_reason(test), test.place)
    return None


def shared_skips(parties: Sequence[Party], change: Change) -> Iterator[ChangeFinding]:
    for test in change.marked:
        owners = owners_of_skip(test, parties)
        if test.test.mark == "skip" and len(owners) > 1:
            yield _finding("P-3", test.place, skip_reason(test), owners)


def lost_tests(change: Change, claims_something: bool) -> Iterator[LostTest]:
    yield from change.left_out
    for test in change.deleted_tests:
        yield LostTest(test.place, "deleted", f"the test {test.test.name} was deleted")
    for test in change.marked:
        if test.test.mark == "stop":
            yield LostTest(test.place, "stopped", f"the test {test.test.name} no longer has to run and pass")
        elif not claims_something:
            yield LostTest(test.place, "skipped", skip_reason(test))
