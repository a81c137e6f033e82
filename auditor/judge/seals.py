"""What breaks a seal, and when one ends."""

from collections import Counter
from collections.abc import Collection, Iterator

from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.model.config import Config
from auditor.model.entry import TRACES, Entry
from auditor.model.seal import Breach, Seal, SealSummary
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import id_key


def latest_seal(spec: SpecStatus) -> Entry | None:
    return next((entry for entry in reversed(spec.by_id.values()) if entry["event"] == "seal"), None)


def _is_over(spec: SpecStatus, status: TaskStatus, config: Config) -> bool:
    return status.task.optional if status.state == "open" else not is_unclosed(spec, status, config)


def is_complete(spec: SpecStatus, config: Config, but_for: Collection[str] = ()) -> bool:
    return all(each.id in but_for or _is_over(spec, each, config) for each in spec.tasks)


def has_ended(seal: Entry, committed: SpecStatus, config: Config) -> bool:
    """Whether the spec, as committed with this seal, is fully closed or skipped. A later task does not revive it."""
    if seal["id"] not in committed.by_id or committed.spec.hides_claims:
        return False
    sealed = set(seal.get("wordings", {}).values())
    entries = committed.spec.entries
    accounted = {each.task.wording for each in committed.tasks}
    accounted.update(
        entry.get("wording", "") for entry in entries if entry["event"] in TRACES or entry["event"] == "adopted"
    )
    if any(entry.get("completes") and entry["order"] >= seal["order"] for entry in entries):
        return is_complete(committed, config, {each.id for each in committed.tasks if each.task.wording not in sealed})
    # Deleting the open tasks closes nothing.
    return sealed <= accounted and is_complete(committed, config)


def _task_breaches(seal: Seal) -> Iterator[Breach]:
    sealed = seal.entry.get("wordings", {})
    by_key = {id_key(task.id): task for task in seal.tasks}
    left = Counter(task.wording for task in seal.tasks)

    def is_in_place(item: tuple[str, str]) -> bool:
        return id_key(item[0]) in by_key and by_key[id_key(item[0])].wording == item[1]

    known = set(sealed.values())
    for task_id, wording in sorted(sealed.items(), key=is_in_place, reverse=True):
        left[wording] -= 1
        if left[wording] >= 0:
            continue
        task = by_key.get(id_key(task_id))
        if task and task.wording not in known:
            yield Breach(
                seal.path, task.line, task.id, f"the sealed task {task_id} was reworded", "a sealed task was reworded"
            )
        else:
            yield Breach(
                seal.path, 1, task_id, f"the sealed task {task_id} was removed or reworded", "a sealed task was removed"
            )


def _config_breaches(seal: Seal) -> Iterator[str]:
    config, entry = seal.config, seal.entry
    for name, definition in entry.get("checks", {}).items():
        if name not in config.checks or config.checks[name].definition != definition:
            yield f'the sealed check "{name}" was {"changed" if name in config.checks else "removed"}'
    yield from (
        f'"{name}" was taken out of the sealed `require`'
        for name in entry.get("require", ())
        if name not in config.require
    )
    if len(config.seal.hidden) < entry.get("hidden", 0):
        yield "a folder was taken out of the sealed `hidden`"


def _file_breaches(seal: Seal) -> Iterator[Breach]:
    sealed = seal.entry.get("files", {})
    for path in sorted(sealed.keys() | seal.files.keys()):
        if sealed.get(path) != seal.files.get(path):
            how = "added" if path not in sealed else "removed" if path not in seal.files else "changed"
            yield Breach(
                path, None, None, f"{path} was {how} under the seal on {seal.path}", f"a sealed file was {how}"
            )


def breaches(seal: Seal) -> list[Breach]:
    if seal.only_in is not None:
        return [each for each in _file_breaches(seal) if each.path in seal.only_in]
    in_config = (
        Breach(seal.config_name, None, None, what, "the sealed config changed") for what in _config_breaches(seal)
    )
    return [*_task_breaches(seal), *in_config, *_file_breaches(seal)]


def summarise(seal: Seal) -> SealSummary:
    return SealSummary(seal.path, not breaches(seal), seal.entry.get("reason"))
