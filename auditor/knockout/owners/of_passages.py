"""Rules that link tasks to documents, settings, data, and code that we cannot parse. Several tasks may write in one."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from auditor.knockout.languages import language_of
from auditor.knockout.languages.conventions import declares_types
from auditor.knockout.languages.file_kinds import CODE_KINDS
from auditor.knockout.model import ChangedFile, ChangeTask, Link, Passage, Target, TaskKind
from auditor.knockout.owners.by_place import link_by_file
from auditor.knockout.owners.by_words import sure_matches
from auditor.knockout.owners.marks import tasks_marked_in
from auditor.knockout.owners.ownership import LinkRule, Ownership
from auditor.knockout.owners.subject import is_in_another_script, share_of_subject, speaks_of_comments, subject_of
from auditor.knockout.wording.naming import last_part

_SOME = 0.35  # of the weight of a task's subject
_MOST = 0.6
_HOLDS_SUCH_WORK: dict[TaskKind, Callable[[ChangedFile], bool]] = {
    "code": lambda file: file.kind == "foreign_source" or file.loaded_by is not None,
    "refactor": lambda file: file.kind == "foreign_source",
    "tests": lambda file: file.kind == "foreign_test",
    "docs": lambda file: file.kind == "prose" or file.only_comments or file.path.startswith(("doc/", "docs/")),
    "config": lambda file: file.kind == "config",
    "types": lambda file: file.kind in CODE_KINDS or declares_types(file.path),
    "removal": lambda file: file.how in ("deleted", "edited") and file.kind != "prose",
    "move": lambda file: file.how in ("moved", "deleted", "edited") and file.kind != "prose",
    "setup": lambda file: file.how == "added" or file.kind == "config",
}


def _may_be_its(task: ChangeTask, passage: Passage, so_far: Ownership) -> bool:
    """A comment is only a docs task's work, and a spec only that of a task about specs."""
    file = so_far.change.files[passage.path]
    is_named = passage.path in so_far.places.files_of(task)
    if passage.role == "comment":
        return task.part.kind == "docs" and (is_named or speaks_of_comments(task) or bool(task.part.title_names))
    if so_far.fits.is_beside_pieces(passage) and (task.writes_code or task.writes_tests):
        return False
    if file.is_in_specs and not (is_named or task.part.is_about_specs):
        return False
    # A task that was closed before this file was touched has no part in it.
    return task.step is None or any(step <= task.step for step in passage.steps)


def _passages_in(path: str, task: ChangeTask, so_far: Ownership) -> list[Passage]:
    targets = so_far.fits.in_file(path)
    return [found for found in targets if isinstance(found, Passage) and _may_be_its(task, found, so_far)]


def _on_its_subject(task: ChangeTask, passages: Sequence[Passage], least: float, so_far: Ownership) -> list[Passage]:
    if share_of_subject(task, passages, so_far) < least:
        return []
    subject = subject_of(task)
    return [passage for passage in passages if not subject or not subject.isdisjoint(so_far.fits.words_of(passage))]


def _workers(so_far: Ownership) -> list[ChangeTask]:
    return [task for task in so_far.claiming if not task.owns_nothing]


def _declared(so_far: Ownership) -> Iterator[Link]:
    unparsed = [passage for passage in so_far.change.passages if not language_of(passage.path)]
    for task, passage in tasks_marked_in(unparsed, _workers(so_far)):
        if passage.role in ("code", "test"):
            yield Link(task, passage, "has_its_id", "declared")
    for task in _workers(so_far):
        for path in task.pointed_paths:
            is_anothers = any(other.claim and other is not task for other in so_far.places.namers_of(path))
            if not is_anothers and (not language_of(path) or not task.may_own_code):
                yield from (Link(task, found, "pointed_at", "declared") for found in _passages_in(path, task, so_far))


def _in_named_file(so_far: Ownership) -> Iterator[Link]:
    """A file that a task makes, or takes away, is all its own. In any other, the lines must be about its subject."""
    for task in _workers(so_far):
        for path in so_far.places.files_of(task):
            passages = _passages_in(path, task, so_far)
            is_alone = not any(other.claim and other is not task for other in so_far.places.namers_of(path))
            file = so_far.change.files[path]
            is_whole = file.how in ("deleted", "moved") or (file.how == "added" and so_far.places.makes(task, path))
            is_its_code = is_alone and file.kind not in ("prose", "config") and task.part.kind != "docs"
            if not (is_whole or is_its_code or (is_alone and is_in_another_script(task, passages, so_far))):
                passages = _on_its_subject(task, passages, _SOME, so_far)
            yield from (link_by_file(task, passage, so_far) for passage in passages)


def _in_named_folder(so_far: Ownership) -> Iterator[Link]:
    for task in _workers(so_far):
        paths = so_far.places.files_in_folders_of(task)
        passages = [passage for path in paths for passage in _passages_in(path, task, so_far)]
        if task.part.kind != "setup":
            passages = _on_its_subject(task, passages, _SOME, so_far)
        yield from (Link(task, passage, "in_named_folder", "named") for passage in passages)


def _comments_on_named_code(so_far: Ownership) -> Iterator[Link]:
    comments = defaultdict(list)
    for passage in so_far.change.passages:
        if passage.role == "comment":
            comments[last_part(passage.name)].append(passage)
    for task in _workers(so_far):
        if task.part.kind == "docs" and speaks_of_comments(task):
            for name in task.part.title_names:
                yield from (Link(task, passage, "named", "named") for passage in comments.get(last_part(name), ()))


def _matched(so_far: Ownership) -> Iterator[Link]:
    def is_free(task: ChangeTask, target: Target) -> bool:
        if not isinstance(target, Passage) or not _may_be_its(task, target, so_far):
            return False
        # The imports of a file that we can parse are no task's work, but to take them away is.
        return not language_of(target.path) or not (task.writes_code or task.writes_tests)

    for task in _workers(so_far):
        if not so_far.places.files_of(task) and task.part.kind != "docs":
            yield from sure_matches([task], so_far, is_free)


def _docs_on_its_subject(so_far: Ownership) -> Iterator[Link]:
    for task in _workers(so_far):
        names_a_file = task.part.title_paths or task.part.documents
        if task.part.kind != "docs" or names_a_file or not subject_of(task):
            continue
        fitting = [target for target in so_far.fits.of(task) if isinstance(target, Passage)]
        for passage in (found for found in fitting if found.role in ("docs", "comment")):
            if _may_be_its(task, passage, so_far) and share_of_subject(task, [passage], so_far) >= _MOST:
                yield Link(task, passage, "matched", "matched")


def _in_own_step(so_far: Ownership) -> Iterator[Link]:
    """For the only task of its kind in a step. Beside other tasks, the lines must be about its subject."""
    by_step_and_kind = defaultdict(list)
    for task in _workers(so_far):
        by_step_and_kind[task.step, task.part.kind].append(task)
    for (step, kind), (task, *others) in by_step_and_kind.items():
        if others or so_far.places.files_of(task) or task.part.title_paths or task.part.documents:
            continue
        files = so_far.change.files.values()
        paths = [file.path for file in files if _HOLDS_SUCH_WORK[kind](file) or task.part.is_about_specs]
        passages = [found for path in paths for found in _passages_in(path, task, so_far) if step in found.steps]
        passages = [found for found in passages if not so_far.holders(found) or kind in ("docs", "setup")]
        is_alone = len(so_far.turns.in_step(step or 0)) == 1 and kind != "docs"
        if not (is_alone or task.writes_code or is_in_another_script(task, passages, so_far)):
            passages = _on_its_subject(task, passages, _MOST if kind == "docs" else _SOME, so_far)
        yield from (Link(task, passage, "in_own_step", "observed") for passage in passages)


RULES: tuple[LinkRule, ...] = (
    _declared,
    _in_named_file,
    _in_named_folder,
    _comments_on_named_code,
    _matched,
    _docs_on_its_subject,
    _in_own_step,
)
