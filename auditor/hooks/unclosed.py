"""What an agent has claimed in its session and not closed, or has closed with a concern."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from auditor.hooks.session import Start
from auditor.judge.change import without_excuses
from auditor.judge.comparison import Outline, new_claims, outline
from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.judge.seals import breaches, latest_seal
from auditor.judge.status import compute_status
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.commit import Commit
from auditor.read.project import Project
from auditor.read.snapshot import read_project
from auditor.read.tree import read_tree
from auditor.system import git


class UnclosedWork(NamedTuple):
    root: Path
    claims: list[tuple[SpecStatus, TaskStatus]]
    breaches: list[str]
    just_failed: bool
    warnings: list[str]  # what could not be checked
    is_proving: bool
    doubtful: list[tuple[SpecStatus, TaskStatus]]  # closed in this session, with a concern that nobody vouched over

    def _key(self, spec: SpecStatus, task: TaskStatus) -> str:
        return f"{self.root}/{spec.path}:{task.id}"

    @property
    def keys(self) -> list[str]:
        return [self._key(spec, task) for spec, task in self.claims] + self.breaches

    def keys_of_concerns(self, spec: SpecStatus, task: TaskStatus) -> set[str]:
        concerns = task.backing.concerns if task.backing else []
        return {f"{self._key(spec, task)}:{concern.message}" for concern in concerns}

    def without(self, keys: Collection[str]) -> "UnclosedWork":
        return self._replace(
            claims=[(spec, task) for spec, task in self.claims if self._key(spec, task) not in keys],
            breaches=[breach for breach in self.breaches if breach not in keys],
        )


def _outline_at(project: Project, sha: str) -> Outline:
    commit = Commit(project.root, sha, "HEAD")
    return outline([compute_status(spec) for spec in commit.specs(commit.lists([project.config]))])


def _has_just_failed(project: Project, claims: list[tuple[SpecStatus, TaskStatus]]) -> bool:
    """Whether, for every claim, the latest run in its spec is a failed `finish` on the tree as it is."""
    failed_trees = set()
    for spec, task in claims:
        runs = (entry for entry in reversed(spec.spec.entries) if entry["event"] == "run")
        run = next(runs, None)
        if run is None or task.id not in run.get("tasks", ()):
            return False
        failed_trees.add(run.get("tree"))
    return len(failed_trees) == 1 and read_tree(project.root, project.config).hash in failed_trees


def _own_breaches(project: Project, specs: list[SpecStatus], start: Start) -> list[str]:
    if not any(map(latest_seal, specs)):
        return []
    from auditor.load.facts import seals_in_force  # most stops have no seal, and need not load it

    found = [breach for seal in seals_in_force(project, specs) for breach in breaches(seal)]
    if start.breaches is not None:
        return [breach.what for breach in found if breach.what not in start.breaches]
    if start.head is None:
        return []
    commit = Commit(project.root, start.head, "HEAD")
    return [breach.what for breach in found if breach.path and commit.differs(breach.path)]


def _earlier_commits(project: Project, start: Start) -> set[str]:
    """A pull or a branch switch brings in claims that were committed before the session began."""
    commits = {git.commit_before(project.root, start.at), start.head}
    if start.outline is not None:
        commits.discard(start.head)  # the outline shows more than that commit does
    return {sha for sha in commits if sha}


def _is_doubtful(task: TaskStatus) -> bool:
    backing = task.backing if task.state == "closed" and not task.task.children else None
    return backing is not None and bool(backing.concerns) and backing.status != "vouched"


def find_unclosed(project: Project, start: Start) -> UnclosedWork:
    reading = read_project(project)
    problems = reading.not_opened + [spec.problems[0] for spec in reading.specs if spec.hides_claims]
    warnings = [f"{problem.path}: {problem.message}" for problem in problems]

    specs = [compute_status(spec) for spec in reading.specs]
    current = outline(specs)
    own = set(new_claims(start.outline or {}, current))
    if start.outline is not None and own:
        specs = list(without_excuses(specs, own, []))
    claims = []
    for spec in specs:
        for task in spec.statuses:
            if (spec.path, task.id) in own and (is_unclosed(spec, task, project.config) or _is_doubtful(task)):
                claims.append((spec, task))

    if claims and start.outline is None and not git.governs(project.root):
        claims = []
        warnings.append("there are unclosed claims, and no way to tell whether this session made them")
    if claims:
        for sha in _earlier_commits(project, start):
            made_since = set(new_claims(_outline_at(project, sha), current))
            claims = [(spec, task) for spec, task in claims if (spec.path, task.id) in made_since]
    doubtful = [(spec, task) for spec, task in claims if _is_doubtful(task)]
    claims = [(spec, task) for spec, task in claims if is_unclosed(spec, task, project.config)]
    own_breaches = _own_breaches(project, specs, start)
    just_failed = _has_just_failed(project, claims)
    is_proving = project.config.prove != "off"
    return UnclosedWork(project.root, claims, own_breaches, just_failed, warnings, is_proving, doubtful)
