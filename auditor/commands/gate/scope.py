"""What the gate judges, and by whose rules: the whole project, or a change against its base."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.commands.gate.decision import Inherited, inherited_findings
from auditor.commands.gate.seals import seals_for_change
from auditor.errors import UsageError
from auditor.judge.change import dropped_tasks, lost_tags, match_tasks, without_excuses
from auditor.judge.comparison import new_claims, outline
from auditor.judge.facts import Facts
from auditor.judge.rulebook import apply_rules
from auditor.judge.status import compute_status
from auditor.load.facts import gather
from auditor.model.config import Config
from auditor.model.gate import DroppedTask, TaskKey
from auditor.model.phrases import MERGE_FIRST, count, join_limited
from auditor.model.snapshot import Snapshot, Spec
from auditor.model.status import SpecStatus
from auditor.model.task import Tag
from auditor.read.base import Base
from auditor.read.commit import Commit
from auditor.read.discover import find_lists, spec_names
from auditor.read.project import Project
from auditor.read.snapshot import read_specs, take_snapshot
from auditor.read.spec import read_spec


class Scope(NamedTuple):
    project: Project  # with the config that judges
    facts: Facts
    claims: Collection[TaskKey]  # those whose tags are replayed
    policy: Commit | None = None  # where that config came from, if not from the work tree
    new: Mapping[TaskKey, Sequence[Tag]] = {}  # each new claim, with the tags that the base has for it and it lacks
    inherited: Inherited = Inherited()
    dropped: Sequence[DroppedTask] = ()
    notes: Sequence[str] = ()


def _every_claim(specs: Sequence[SpecStatus]) -> set[TaskKey]:
    return {
        (spec.path, each.id) for spec in specs for each in spec.tasks if each.claims_done and each.state != "legacy"
    }


def whole_project(project: Project, now: int) -> Scope:
    facts = gather(project, read_specs(project), now)
    return Scope(project, facts, _every_claim(facts.specs))


def _unchanged_files(base: Base, specs: Sequence[Spec]) -> set[str]:
    """Of the files that could not be read whole, those whose content the base has too, moved or not."""
    known = {about.split()[1] for about in base.fork.files.values()}
    paths = {problem.path for spec in specs for problem in spec.problems if problem.path}
    return {
        path for path in paths if base.fork.object_in_work_tree(os.path.realpath(base.project.root / path)) in known
    }


def _config_notes(ref: str, differs: bool, claims_something: bool, left_out: Collection[str]) -> Iterator[str]:
    if differs and claims_something:
        yield f"the config differs from that of {ref}, which judges new claims; merge a new config {MERGE_FIRST}"
    elif differs:
        yield f"the config differs from that of {ref}; the change claims nothing, so its own config was used"
    if left_out:
        yield f"this change's config leaves out {join_limited(sorted(left_out))}, which `finish` cannot see"


def change_since(base: Base, now: int) -> Scope:
    own, ref = base.project, base.tip.name
    strict = own._replace(config=base.tip.config) if isinstance(base.tip.config, Config) else own
    # Both configs find lists, so that a change cannot hide a spec from the gate.
    own_lists = find_lists(own.root, own.config)
    lists = own_lists if strict == own else sorted({*own_lists, *find_lists(own.root, strict.config)})
    read = [read_spec(own.root, path, name) for path, name in spec_names(lists).items()]
    specs = list(map(compute_status, read))
    configs = [own.config, strict.config]
    at_fork = list(map(compute_status, base.fork.specs(base.fork.lists(configs))))
    at_tip = at_fork if base.tip is base.fork else list(map(compute_status, base.tip.specs(base.tip.lists(configs))))
    new = set(new_claims(outline(at_fork), outline(specs)))
    if new and isinstance(base.tip.config, UsageError):
        raise UsageError(f"{base.tip.config}. Fix it {MERGE_FIRST}.")
    # A change that claims nothing answers to its own config. That is how a new one gets merged.
    project = strict if new else own
    specs = list(without_excuses(specs, new, at_tip))
    matches = list(match_tasks(at_fork, specs))
    lost = lost_tags(matches if at_tip is at_fork else list(match_tasks(at_tip, specs)), new)
    tags = {claim: lost.get(claim, []) for claim in new}
    facts = Facts(take_snapshot(project, read, now), specs, seals_for_change(base, specs, at_tip, at_fork, new))
    notes = list(_config_notes(ref, strict != own, bool(new), set(lists) - set(own_lists)))
    scope = Scope(
        project,
        facts,
        new,
        base.tip if new else None,
        tags,
        dropped=list(dropped_tasks(matches, specs, base.tip.has_config)),
    )
    if base.fork_is_head:
        return scope._replace(
            claims=_every_claim(specs), notes=[f"the merge base with {ref} is HEAD, so every claim was judged", *notes]
        )
    base_results = apply_rules(Facts(Snapshot(project.config, now, [each.spec for each in at_fork]), at_fork))
    inherited = Inherited(inherited_findings(matches, base_results, new, specs), _unchanged_files(base, read))
    return scope._replace(
        inherited=inherited, notes=[f"{count(len(new), 'new claim')} since the merge base with {ref}", *notes]
    )
