"""What an agent has claimed in its session and not closed."""

from pathlib import Path
from typing import NamedTuple

from auditor.hooks.session import Start
from auditor.judge.change import without_excuses
from auditor.judge.comparison import Outline, new_claims, outline
from auditor.judge.progress import latest
from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.judge.seals import breaches
from auditor.judge.status import compute_status
from auditor.load.facts import seals_in_force
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.commit import Commit
from auditor.read.project import Project
from auditor.read.snapshot import read_specs
from auditor.read.tree import read_tree
from auditor.system import git


class UnclosedWork(NamedTuple):
    root: Path
    claims: list[tuple[SpecStatus, TaskStatus]]
    breaches: list[str]
    just_failed: bool
    warnings: list[str]  # what could not be checked

    @property
    def keys(self) -> list[str]:
        return [*(f"{self.root}/{spec.path}:{each.id}" for spec, each in self.claims), *self.breaches]


def _outline_at(project: Project, sha: str) -> Outline:
    commit = Commit(project.root, sha, "HEAD")
    return outline([compute_status(spec) for spec in commit.specs(commit.lists([project.config]))])


def _has_just_failed(project: Project, claims: list[tuple[SpecStatus, TaskStatus]]) -> bool:
    """Whether, for every claim, the latest run in its spec is a failed `finish` on the tree as it is."""
    runs = [(latest(spec.spec.entries, "run"), each) for spec, each in claims]
    trees = {run.get("tree") if run and each.id in run.get("tasks", ()) else None for run, each in runs}
    return len(trees) == 1 and None not in trees and trees == {read_tree(project.root, project.config).hash}


def _own_breaches(project: Project, specs: list[SpecStatus], start: Start) -> list[str]:
    found = [each for seal in seals_in_force(project, specs) for each in breaches(seal)]
    if start.breaches is not None:
        return [each.what for each in found if each.what not in start.breaches]
    commit = Commit(project.root, start.head, "HEAD") if start.head else None
    return [each.what for each in found if commit and each.path and commit.differs(each.path)]


def _earlier_commits(project: Project, start: Start) -> set[str]:
    """A pull or a branch switch brings in claims that were committed before the session began."""
    commits = {git.commit_before(project.root, start.at), start.head}
    return {sha for sha in commits if sha and (start.outline is None or sha != start.head)}


def find_unclosed(project: Project, start: Start) -> UnclosedWork:
    root, config = project.root, project.config
    specs = [compute_status(spec) for spec in read_specs(project)]
    unread = (spec.spec.problems[0] for spec in specs if spec.spec.hides_claims)
    warnings = [f"{problem.path}: {problem.message}" for problem in unread]
    current = outline(specs)
    own = set(new_claims(start.outline or {}, current))
    if start.outline is not None and own:
        specs = list(without_excuses(specs, own, []))
    every = ((spec, each) for spec in specs for each in spec.statuses)
    claims = [(spec, each) for spec, each in every if (spec.path, each.id) in own and is_unclosed(spec, each, config)]
    if claims and start.outline is None and not git.governs(root):
        claims = []
        warnings.append("there are unclosed claims, and no way to tell whether this session made them")
    for sha in _earlier_commits(project, start) if claims else ():
        own = set(new_claims(_outline_at(project, sha), current))
        claims = [(spec, each) for spec, each in claims if (spec.path, each.id) in own]
    return UnclosedWork(root, claims, _own_breaches(project, specs, start), _has_just_failed(project, claims), warnings)
