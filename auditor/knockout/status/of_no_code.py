"""The backing of a task that has nothing to take out."""

from collections.abc import Sequence

from auditor.knockout.concerns.doubts import about_files, why_unreadable
from auditor.knockout.languages.file_kinds import CODE_KINDS, kind_of, stem_of
from auditor.knockout.model import Change, Unit
from auditor.knockout.owners.party import Party
from auditor.knockout.status.other_work import files_holding_its_work
from auditor.knockout.status.shape import Context, Verdict, unknown
from auditor.knockout.wording.naming import is_named, own_name
from auditor.model.backing import Backing, Place
from auditor.model.phrases import join_limited

DONE_EARLIER = "the change holds none of its work; give --base a commit from before that work"
_WORK_NOUNS = {"docs": "docs", "config": "config", "types": "types", "removal": "a removal", "move": "a move"}


def _present_in(paths: Sequence[str]) -> Verdict:
    places = [Place(path, 1, "") for path in paths]
    return Verdict(Backing("present", f"no new behaviour; its work is in {join_limited(paths, 2)}", places), places[0])


def verdict_on_other_work(party: Party, context: Context) -> Verdict:
    if why := next(about_files(party, context.parties, context.change), None):
        return unknown(why)
    if paths := files_holding_its_work(party, context.parties, context.change):
        return _present_in(paths)
    return unknown(f"it asks for {_WORK_NOUNS.get(party.ask.kind, 'a set-up')}, and the change shows none")


def _may_ask_for_no_behaviour(party: Party) -> bool:
    return party.ask.kind == "refactor" or party.ask.wants_stub or not party.ask.is_plain


def _is_empty_class(unit: Unit, change: Change) -> bool:
    definition = unit.definition
    if definition.kind != "declaration" or definition.mentions - {definition.name}:
        return False
    return not any(other.definition.name.startswith(f"{definition.name}.") for other in change.units)


def _is_asked_for(unit: Unit, party: Party) -> bool:
    """A type may be found by its file. A constant must be named, or any would pass for the work."""
    if is_named(unit.definition, party.ask) or own_name(unit.definition) in party.ask.words:
        return True
    return unit.path in party.files and unit.definition.kind != "value"


def _as_declarations(party: Party, change: Change) -> Verdict | None:
    declared = [unit for unit in (*party.own, *party.shared) if not _is_empty_class(unit, change)]
    asked_for = [unit for unit in declared if _is_asked_for(unit, party)]
    if not asked_for and not (declared and _may_ask_for_no_behaviour(party)):
        return None
    reason = "it adds no behaviour: only types, constants or an interface"
    return Verdict(Backing("present", reason, [unit.place for unit in declared]), (asked_for or declared)[0].place)


def _as_files(party: Party, change: Change) -> Verdict | None:
    """The files that it names have changed, and hold data, fixtures or exports."""
    if not party.files or any(unit.is_function and unit.path in party.files for unit in change.units):
        return None
    kinds = {change.files[path].kind for path in party.files}
    is_data = kinds == {"config"} and {kind_of(name) for name in party.ask.work_paths} == {"config"}
    is_fixture = party.writes_tests and kinds <= {"prose", "config", "support"}
    only_exports = not party.has_code and all(stem_of(path) in ("__init__", "index", "mod") for path in party.files)
    if is_data or is_fixture or only_exports or _may_ask_for_no_behaviour(party):
        return _present_in(party.files)
    return None


def _why_its_files_show_nothing(party: Party, context: Context) -> str | None:
    change = context.change
    if why := next(about_files(party, context.parties, change), None):
        return why
    if party.files:
        return why_unreadable(party.files, change)
    claimed = {path for other in context.others(party) if other.claim for path in other.files}
    kinds = ("test", "foreign_test") if party.writes_tests else CODE_KINDS
    unclaimed = [file.path for file in change.work if file.kind in kinds and file.path not in claimed]
    return why_unreadable(unclaimed, change, with_markup=not change.units)


def verdict_with_nothing_to_try(party: Party, context: Context) -> Verdict:
    """For a task that was taken to ask for code or tests."""
    change = context.change
    if why := _why_its_files_show_nothing(party, context):
        return unknown(why)
    doubt = context.first_doubt(party)
    if present := _as_declarations(party, change) or _as_files(party, change):
        return unknown(doubt) if doubt else present
    if party.links.get("own") and not party.has_code and not party.has_tests:
        return unknown("what it was closed with is no longer in the change", may_point=True)
    if not change.work:
        return unknown(DONE_EARLIER)
    if party.writes_tests:
        return unknown(doubt or "no test in the change could be its own", may_point=True)
    if not change.units:
        paths = join_limited([file.path for file in change.work], 2)
        return unknown(f"the change holds no code that can be taken out, only {paths}")
    return unknown(doubt or "no code in the change could be its own", may_point=True)
