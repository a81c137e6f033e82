"""What breaks a seal, and when one ends."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from auditor.judge.comparison import TaskFingerprint, pair_tasks
from auditor.judge.numbering import Numbering, label_key
from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.model.config import Config
from auditor.model.entry import TRACES, Entry
from auditor.model.seal import Breach, Seal, SealSummary
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import Task, id_key


def latest_seal(spec: SpecStatus) -> Entry | None:
    return next((entry for entry in reversed(spec.by_id.values()) if entry["event"] == "seal"), None)


def _is_over(spec: SpecStatus, status: TaskStatus, config: Config) -> bool:
    if status.state == "open":
        return status.task.optional
    return not is_unclosed(spec, status, config)


def is_complete(spec: SpecStatus, config: Config, but_for: Collection[str] = ()) -> bool:
    return all(status.id in but_for or _is_over(spec, status, config) for status in spec.tasks)


def _sealed_ids_now(sealed: Mapping[str, str], tasks: Sequence[Task]) -> dict[str, str]:
    """For each sealed task that is still in the list, its ID then and its ID now."""
    before = [TaskFingerprint(task_id, wording, False, None) for task_id, wording in sealed.items()]
    after = [TaskFingerprint(task.id, task.wording, False, None, task.markdown) for task in tasks]
    return {before[old].id: after[new].id for new, old in pair_tasks(before, after).items()}


def _later_tasks(sealed: Mapping[str, str], tasks: Sequence[Task]) -> set[str]:
    """The IDs of the tasks that say something that no sealed task said."""
    wordings = set(sealed.values())
    kept = set(_sealed_ids_now(sealed, tasks).values())
    numbering = Numbering(task.id for task in tasks)
    added = [task for task in tasks if task.id not in kept]
    return {task.id for task in added if task.wording not in wordings or numbering.is_word(task.id)}


def accounts_for_every_task(sealed: Mapping[str, str], spec: SpecStatus) -> bool:
    """Whether each sealed task is still in the list, or was closed, skipped or adopted before it left."""
    tasks = spec.spec.tasks
    kept = _sealed_ids_now(sealed, tasks)
    known = [(task.id, task.wording) for task in tasks]
    for entry in spec.spec.entries:
        if entry["event"] in TRACES or entry["event"] == "adopted":
            known.append((entry.get("task", ""), entry.get("wording", "")))
    old_numbering = Numbering(sealed)
    new_numbering = Numbering(task.id for task in tasks)
    with_label = {(label_key(task_id), wording) for task_id, wording in known}
    under_any_number = {wording for task_id, wording in known if not new_numbering.is_word(task_id)}
    for task_id, wording in sealed.items():
        if task_id in kept or (label_key(task_id), wording) in with_label:
            continue
        if old_numbering.is_word(task_id) or wording not in under_any_number:
            return False
    return True


def has_ended(seal: Entry, committed: SpecStatus, config: Config) -> bool:
    """Whether the spec, as committed with this seal, is fully closed or skipped. A later task does not revive it."""
    if seal["id"] not in committed.by_id or committed.spec.hides_claims:
        return False
    sealed = seal.get("wordings", {})
    if any(entry.get("completes") and entry["order"] >= seal["order"] for entry in committed.spec.entries):
        return is_complete(committed, config, _later_tasks(sealed, committed.spec.tasks))
    # Deleting the open tasks closes nothing.
    return is_complete(committed, config) and accounts_for_every_task(sealed, committed)


def _task_breaches(seal: Seal) -> Iterator[Breach]:
    sealed = seal.entry.get("wordings", {})
    kept = _sealed_ids_now(sealed, seal.tasks)
    by_key = {id_key(task.id): task for task in seal.tasks}
    sealed_wordings = set(sealed.values())
    for task_id in sealed:
        if task_id in kept:
            continue
        task = by_key.get(id_key(task_id))
        if task and task.wording not in sealed_wordings:
            what = f"the sealed task {task_id} was reworded"
            yield Breach(seal.path, task.line, task.id, what, "a sealed task was reworded")
        else:
            what = f"the sealed task {task_id} was removed or reworded"
            yield Breach(seal.path, 1, task_id, what, "a sealed task was removed")


def _config_breaches(seal: Seal) -> Iterator[str]:
    config = seal.config
    for name, definition in seal.entry.get("checks", {}).items():
        if name not in config.checks:
            yield f'the sealed check "{name}" was removed'
        elif config.checks[name].definition != definition:
            yield f'the sealed check "{name}" was changed'
    for name in seal.entry.get("require", ()):
        if name not in config.require:
            yield f'"{name}" was taken out of the sealed `require`'
    if len(config.seal.hidden) < seal.entry.get("hidden", 0):
        yield "a folder was taken out of the sealed `hidden`"


def _file_breaches(seal: Seal) -> Iterator[Breach]:
    sealed = seal.entry.get("files", {})
    for path in sorted(sealed.keys() | seal.files.keys()):
        if sealed.get(path) == seal.files.get(path):
            continue
        if path not in sealed:
            how = "added"
        elif path not in seal.files:
            how = "removed"
        else:
            how = "changed"
        yield Breach(path, None, None, f"{path} was {how} under the seal on {seal.path}", f"a sealed file was {how}")


def breaches(seal: Seal) -> list[Breach]:
    if seal.only_in is not None:
        return [breach for breach in _file_breaches(seal) if breach.path in seal.only_in]
    found = list(_task_breaches(seal))
    for what in _config_breaches(seal):
        found.append(Breach(seal.config_name, None, None, what, "the sealed config changed"))
    found.extend(_file_breaches(seal))
    return found


def summarise(seal: Seal) -> SealSummary:
    return SealSummary(seal.path, not breaches(seal), seal.entry.get("reason"))
