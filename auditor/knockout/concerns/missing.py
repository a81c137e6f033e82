"""`missing`: something that the task says it makes is nowhere in the tree, or the task changed nothing."""

import posixpath
import re
from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.languages.file_kinds import TEST_KINDS, is_for_readers, kind_of
from auditor.knockout.model import ChangedTest, Passage, Target
from auditor.knockout.owners.by_name import pieces_pointed_at
from auditor.knockout.owners.fit import FAIR_SHARE, role_of
from auditor.knockout.owners.routes import absent_routes, last_step_of
from auditor.knockout.owners.subject import speaks_of_comments, subject_of
from auditor.knockout.wording.clues import properties_in
from auditor.knockout.wording.naming import is_file_name, last_part
from auditor.knockout.wording.remarks import NAMES_DOCS
from auditor.knockout.wording.words import folded, identifiers, stems
from auditor.model.backing import Place
from auditor.model.reason import Reason, because


def _made_instead_of(name: str, suspect: Suspect) -> list[str]:
    """A file with a near name, or a new one that holds what the task speaks of."""
    task, ownership = suspect.task, suspect.ownership
    stand_ins = [path for path, planned in ownership.places.stand_ins[task].items() if planned == name]
    own: list[Target] = [*suspect.work.own, *suspect.work.own_tests]
    fitting = [found for found in own if ownership.fits.between(task, found).share >= FAIR_SHARE]
    paths = [found.path for found in fitting if found.path in ownership.places.could_be(name, task)]
    return stand_ins or ownership.places.near(name) or paths


def _absent_files(suspect: Suspect) -> Iterator[Sign]:
    task = suspect.task
    places = suspect.ownership.places
    documents = [name for name in task.part.made if name.endswith(".md") and is_for_readers(name)]
    documents = [name for name in documents if name in task.part.title_paths and places.is_nowhere(name)]
    for name in dict.fromkeys([*places.absent_files(task, task.part.title_paths), *documents]):
        absent = because("file_is_absent", name=name)
        if instead := _made_instead_of(name, suspect):
            yield Sign("missing", because("and_may_be", reason=absent, other=instead[0]), is_note=True)
        else:
            yield Sign("missing", absent)
    folders = [name.rstrip("/") for name in task.part.title_paths if not is_file_name(name)]
    for folder in folders if task.writes_code and not suspect.ownership.has_own_code(task) else ():
        is_in_the_project = places.everywhere.under(posixpath.dirname(folder))
        is_nowhere = not places.everywhere.under(posixpath.basename(folder)) and not places.files_named_like(folder)
        if is_in_the_project and is_nowhere and places.is_nowhere(folder) and places.is_nowhere(f"{folder}/"):
            yield Sign("missing", because("file_is_absent", name=f"{folder}/"))


def _is_for_a_name_in_the_task(target: Target, suspect: Suspect) -> bool:
    """It has one of the task's names, or it tests something that has. So it stands in for no other."""
    names = set(map(last_part, suspect.task.part.title_code_names))
    if isinstance(target, ChangedTest) and not names.isdisjoint(target.test.mentions) and suspect.task.writes_code:
        return True
    return last_part(target.place.name) in map(last_part, suspect.task.part.names)


def _near_name(name: str, suspect: Suspect) -> Place | None:
    """Agents often write `findUser` where the plan said `getUserById`."""
    words = stems(name)
    ownership = suspect.ownership
    for target in ownership.fits.of(suspect.task):
        is_anothers = ownership.holders(target) and target not in suspect.work.firm
        is_asked_for_too = _is_for_a_name_in_the_task(target, suspect)
        in_common = words & stems(last_part(target.place.name))
        is_free = not is_anothers and not is_asked_for_too and not isinstance(target, Passage)
        if is_free and in_common and 2 * len(in_common) >= len(words):
            return target.place
    return None


def _why_absent(name: str, suspect: Suspect) -> Reason | None:
    part = suspect.task.part
    change = suspect.ownership.change
    word = last_part(name)
    if suspect.ownership.fits.is_written(word) or word in change.gone_names:
        return None
    if not change.tree.has_name(word):
        return because("name_is_absent", name=name)
    should_be_in_its_file = part.title_paths and (name in part.made or name not in part.calls)
    files = list(suspect.ownership.places.files_of(suspect.task)) if should_be_in_its_file else []
    if files and not any(folded(word) in folded(change.tree.texts.get(path, "")) for path in files):
        return because("name_is_not_in_its_file", name=name, paths=files)
    return None


def _names_to_assert(suspect: Suspect) -> list[str]:
    """A test may get to its subject without naming it. Where it does name some of a task's, it should name all."""
    part = suspect.task.part
    names = [name for name in part.title_code_names if name not in part.used and "/" not in name]
    in_its_tests = identifiers(" ".join(test.text for test in suspect.work.own_tests))
    return names if suspect.task.writes_tests and any(folded(name) in in_its_tests for name in names) else []


def _absent_names(suspect: Suspect) -> Iterator[Sign]:
    part = suspect.task.part
    if part.kind not in ("code", "tests", "types", "config"):
        return
    made = [name for name in part.made if name in (*part.names, *part.names_above) and not name.startswith("/")]
    called = [call for call in part.calls if call not in part.used]
    for name in dict.fromkeys([*made, *called, *_names_to_assert(suspect)]):
        if reason := _why_absent(name, suspect):
            if near := _near_name(last_part(name), suspect):
                yield Sign("missing", because("and_may_be", reason=reason, other=near.name), near, is_note=True)
            else:
                yield Sign("missing", reason)


def _absent_routes(suspect: Suspect) -> Iterator[Sign]:
    change = suspect.ownership.change
    for route in absent_routes(suspect.task, change):
        if not change.tree.has_name(f"/{last_step_of(route)}"):
            yield Sign("missing", because("route_is_nowhere", route=route))


def _absent_properties(suspect: Suspect) -> Iterator[Sign]:
    """Only where the change's tests do bear such numbers."""
    task = suspect.task
    change = suspect.ownership.change
    if not task.writes_tests or not task.part.properties:
        return
    tests = [target for target in change.targets if kind_of(target.path) in TEST_KINDS]
    numbers = {number for test in tests for number in properties_in(f"{test.place.name} {test.text}")}
    for number in task.part.properties if numbers and not suspect.earlier else ():
        if number not in numbers:
            yield Sign("missing", because("property_is_absent", number=number))


def _no_new_docs_are_on_its_subject(suspect: Suspect) -> bool:
    """Docs may put a thing in other words, so most of the task's must be absent."""
    task = suspect.task
    fits = suspect.ownership.fits
    subject = subject_of(task)
    roles = ("docs", "comment") if speaks_of_comments(task) else ("docs",)
    work = (target for target in fits.of(task) if not suspect.ownership.change.files[target.path].is_in_specs)
    docs = [target for target in work if role_of(target) in roles]
    written = {word for target in docs for word in fits.words_of(target)}
    is_searchable = task.part.is_plain and all(word.isascii() for word in subject)
    # "Describe each failure in the log" may well ask for code.
    is_plainly_docs = task.part.title_paths or task.part.documents or re.search(NAMES_DOCS, task.title.lower())
    return bool(is_plainly_docs) and is_searchable and 2 * len(subject & written) < len(subject)


def _why_its_place_is_as_it_was(suspect: Suspect) -> Reason | None:
    """Nothing was written there since the task was planned, in the change or before it."""
    task, places = suspect.task, suspect.ownership.places
    if task.part.is_about_specs or task.part.kind not in ("code", "docs") or suspect.work.has_pointed_code:
        return None
    paths = [path for name in task.part.title_paths for path in places.files_at(name)]
    if not paths or places.files_and_folders_of(task) or (suspect.earlier and suspect.earlier.by == "name"):
        return None
    written = suspect.ownership.change.tree.written_since_planned(task.path)
    if written and written.keys().isdisjoint(paths):
        return because("its_place_is_as_it_was", names=list(task.part.title_paths))
    return None


def _why_it_changed_nothing(suspect: Suspect) -> Reason | None:
    task = suspect.task
    is_in_the_base = suspect.earlier and (suspect.earlier.is_worth_a_look or suspect.earlier.by == "unsearchable")
    if suspect.work.links or is_in_the_base or task.part.is_about_specs or task.is_archived:
        return None
    if task.part.kind == "docs":
        return because("no_such_document") if _no_new_docs_are_on_its_subject(suspect) else None
    tree = suspect.ownership.change.tree
    is_plain = task.part.is_plain or not all(tree.has_name(last_part(name)) for name in task.part.names)
    if not is_plain or task.part.kind not in ("code", "tests") or suspect.may_be_in_the_change:
        return None
    if task.writes_code:
        return because("changed_no_code")
    # In a project with no tests, "Test the form" is done by hand.
    has_tests = any(kind_of(path) in TEST_KINDS for path in suspect.ownership.change.paths)
    return because("changed_no_test") if has_tests or not task.title.lower().startswith("test") else None


def _refused_pointers(suspect: Suspect) -> Iterator[Sign]:
    for piece in pieces_pointed_at(suspect.task, suspect.ownership.change):
        owners = [owner.id for owner in suspect.ownership.holders(piece)]
        if owners and piece not in suspect.work.firm:
            reason = because("pointer_was_refused", name=piece.definition.name, tasks=owners)
            yield Sign("missing", reason, piece.place, is_note=True)


def of_task(suspect: Suspect) -> Iterator[Sign]:
    if suspect.task.owns_nothing or suspect.task.is_reworded:
        return
    signs = [*_absent_files(suspect), *_absent_names(suspect), *_absent_routes(suspect), *_absent_properties(suspect)]
    if suspect.work.has_pointed_code:  # it has said where the work went instead
        signs = [sign._replace(is_note=True) for sign in signs]
    yield from signs
    if all(sign.is_note for sign in signs) and (
        reason := _why_it_changed_nothing(suspect) or _why_its_place_is_as_it_was(suspect)
    ):
        yield Sign("missing", reason)
    yield from _refused_pointers(suspect)
