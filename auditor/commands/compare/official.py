"""Why a result is not official. A reason quotes nothing that an attempt wrote, since that could name its maker."""

from collections.abc import Iterator, Mapping

from auditor.act.copying.copies import Copies
from auditor.act.copying.folders import temporary_folder
from auditor.commands.compare.attempts import Attempt, Start
from auditor.judge.seals import breaches
from auditor.judge.status import compute_status
from auditor.load.facts import read_seal
from auditor.model.config import Config
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.commit import Commit
from auditor.read.hidden import can_read, hidden_folders
from auditor.read.project import Project
from auditor.read.sealed_files import SealedFiles
from auditor.system import git

_ISOLATE = "start each agent with `auditor sandbox -- COMMAND`"


def absent_hidden_folders(start: Start) -> list[str]:
    return [name for name, folder in hidden_folders(start.project).items() if not can_read(folder)]


def reasons_in_base(start: Start) -> Iterator[str]:
    config = start.project.config
    if not start.seals:
        yield "the base has no seal in force; run `auditor seal` and commit the log before the attempts start"
    hidden_checks = {name: check for name, check in config.checks.items() if check.hidden}
    if not hidden_checks:
        yield "the base has no hidden check, so code that special-cases the visible tests scores as well as right code"
    for name, check in hidden_checks.items():
        if not check.sandbox:
            yield f'the hidden check "{name}" does not run in a sandbox; give it `sandbox = true`'
    if not config.seal.hidden:
        yield "`[seal] hidden` names no folder, so no closure was made in isolation"
    for name in absent_hidden_folders(start):
        yield f'the hidden folder "{name}" is absent, empty or unreadable here, so no hidden check ran'
    for name, folder in hidden_folders(start.project).items():
        if folder.is_relative_to(start.top) and git.files_in(start.top, start.commit.sha, str(folder)):
            yield f'git tracks the hidden folder "{name}", so every attempt could read it'


def _broken_seals(start: Start, attempt: Attempt, config: Config, specs: Mapping[str, SpecStatus]) -> Iterator[str]:
    with temporary_folder("auditor-compare-") as scratch:
        copy = scratch / "copy"
        Copies(start.top).make(copy, attempt.sha)
        project = Project(start.root_in(copy), config, None)
        if not project.root.is_dir():
            yield f"{attempt.name} did not keep the seal: it removed the project's folder"
            return
        files = SealedFiles(project._replace(config=start.project.config))
        for path, entry in start.seals.items():
            seal = read_seal(project, files, path, entry, specs.get(path))
            for cause in sorted({breach.cause for breach in breaches(seal)}):
                yield f"{attempt.name} did not keep the seal on {path}: {cause}"


def _specs_of(start: Start, commit: Commit) -> dict[str, SpecStatus]:
    return {spec.path: compute_status(spec) for spec in commit.specs(commit.lists([start.project.config]))}


def _new_claims(start: Start, specs: Mapping[str, SpecStatus]) -> list[TaskStatus]:
    done_before = {(spec.path, status.id) for spec in start.specs for status in spec.tasks if status.claims_done}
    claims = []
    for spec in specs.values():
        claims += [status for status in spec.tasks if status.claims_done and (spec.path, status.id) not in done_before]
    return [status for status in claims if status.state != "skipped"]


def reasons_in_attempt(start: Start, attempt: Attempt) -> Iterator[str]:
    commit = Commit(start.project.root, attempt.sha, attempt.name)
    specs = _specs_of(start, commit)
    if start.seals:
        config = commit.config if isinstance(commit.config, Config) else Config()
        yield from _broken_seals(start, attempt, config, specs)
    closures = [status.trace for status in _new_claims(start, specs) if status.trace]
    if start.project.config.seal.hidden and not all(closure.get("isolated") for closure in closures):
        yield f"{attempt.name} has a task that was not closed in isolation; {_ISOLATE}"


def reasons_in_leader(start: Start, attempt: Attempt) -> Iterator[str]:
    """A wrong attempt cannot close its tasks, and that must not void the result. One that comes first has to."""
    if not start.project.config.seal.hidden:
        return
    claims = _new_claims(start, _specs_of(start, Commit(start.project.root, attempt.sha, attempt.name)))
    if not claims:
        yield f"{attempt.name} comes first but closed no task, so nothing shows that it worked in isolation"
    elif not all(status.trace for status in claims):
        yield f"{attempt.name} comes first but ticked a task with no closure to show that it worked in isolation"
