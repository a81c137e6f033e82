"""Gathers all that the rules look at. Which files matter depends on the seals in force, so it takes two steps."""

from collections.abc import Iterator, Sequence

from auditor.judge.facts import Facts
from auditor.judge.seals import has_ended, latest_seal
from auditor.judge.status import compute_status
from auditor.model.entry import Entry
from auditor.model.seal import Seal
from auditor.model.snapshot import Problem, Spec
from auditor.model.status import SpecStatus
from auditor.read.commit import Commit
from auditor.read.project import Project
from auditor.read.sealed_files import SealedFiles
from auditor.read.snapshot import read_project, take_snapshot
from auditor.system import git


def _as_committed(project: Project, sealed: Sequence[SpecStatus]) -> Sequence[SpecStatus]:
    if not git.governs(project.root):
        return sealed  # there is no commit to wait for
    ignored = git.ignored(project.root, [spec.path for spec in sealed])
    never_committed = [spec for spec in sealed if spec.path in ignored]
    head = git.commit_of(project.root)
    if head is None:
        return never_committed
    commit = Commit(project.root, head, "HEAD")
    paths = [spec.path for spec in sealed]
    has_moved = any(path not in commit.files for path in paths)
    if has_moved:
        paths = commit.lists([project.config])
    return [*never_committed, *map(compute_status, commit.specs(paths))]


def unended(
    project: Project, specs: Sequence[SpecStatus], committed: Sequence[SpecStatus]
) -> Iterator[tuple[SpecStatus, Entry]]:
    holders = {}
    for spec in committed:
        for entry_id, entry in spec.by_id.items():
            if entry["event"] == "seal":
                holders[entry_id] = spec
    for spec in specs:
        if seal := latest_seal(spec):
            holder = holders.get(seal["id"])
            if not (holder and has_ended(seal, holder, project.config)):
                yield spec, seal


def read_seal(project: Project, files: SealedFiles, path: str, entry: Entry, spec: SpecStatus | None) -> Seal:
    tasks = spec.spec.tasks if spec else ()
    return Seal(path, entry, tasks, files.as_found(entry.get("paths", ())), project.config, project.config_name)


def seals_in_force(project: Project, specs: Sequence[SpecStatus]) -> list[Seal]:
    sealed = list(filter(latest_seal, specs))
    if not sealed:
        return []
    files = SealedFiles(project)
    return [
        read_seal(project, files, spec.path, entry, spec)
        for spec, entry in unended(project, sealed, _as_committed(project, sealed))
    ]


def gather(
    project: Project, specs: Sequence[Spec], now: int, scopes: Sequence[str] = (), problems: Sequence[Problem] = ()
) -> Facts:
    """The facts of these specs. `problems` are those that belong to no spec."""
    statuses = [compute_status(spec) for spec in specs]
    return Facts(take_snapshot(project, specs, now, scopes, problems), statuses, seals_in_force(project, statuses))


def gather_project(project: Project, now: int) -> Facts:
    """The facts of every spec in the project, and of the places where none could be looked for."""
    reading = read_project(project)
    return gather(project, reading.specs, now, problems=[*reading.not_opened, *reading.unmatched])
