"""What the gate judges, and by whose rules: the whole project, or a change against its base."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.commands.gate.config_change import changed_keys
from auditor.commands.gate.decision import Inherited, inherited_findings
from auditor.commands.gate.seals import seals_for_change
from auditor.commands.gate.undone import undone_tasks
from auditor.errors import UsageError
from auditor.judge.change import TaskMatch, dropped_tasks, lost_tags, match_tasks, reworded_tasks, without_excuses
from auditor.judge.comparison import new_claims, outline
from auditor.judge.facts import Facts
from auditor.judge.rulebook import apply_rules
from auditor.judge.status import compute_status
from auditor.load.facts import gather
from auditor.load.nested import refuse_nested_projects
from auditor.model.config import Config
from auditor.model.gate import DroppedTask, RewordedTask, UndoneTask
from auditor.model.phrases import MERGE_FIRST, join_limited, new_claims_note
from auditor.model.snapshot import Problem, Snapshot, Spec
from auditor.model.status import SpecStatus
from auditor.model.task import Tag, TaskKey
from auditor.read.base import Base
from auditor.read.commit import Commit
from auditor.read.discover import discover, spec_names
from auditor.read.project import Project
from auditor.read.snapshot import (
    has_no_list_at_all,
    not_opened_problems,
    read_project,
    take_snapshot,
    unmatched_problems,
)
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
    old_entries: Collection[str] = ()  # the IDs of the log entries that the merge base has
    reworded: Sequence[RewordedTask] = ()
    undone: Sequence[UndoneTask] = ()
    judges_every_claim: bool = True
    base: Base | None = None


def _every_claim(specs: Sequence[SpecStatus]) -> set[TaskKey]:
    claims = set()
    for spec in specs:
        for task in spec.tasks:
            if task.claims_done and task.state != "legacy":
                claims.add((spec.path, task.id))
    return claims


def _unmatched_notes(unmatched: Sequence[Problem]) -> list[str]:
    """These do not block, since a glob may be waiting for its first list."""
    return [problem.message for problem in unmatched]


def whole_project(project: Project, now: int) -> Scope:
    reading = read_project(project)
    refuse_nested_projects(project, [spec.path for spec in reading.specs])
    facts = gather(project, reading.specs, now, problems=reading.not_opened)
    return Scope(project, facts, _every_claim(facts.specs), notes=_unmatched_notes(reading.unmatched))


def _unchanged_files(base: Base, specs: Sequence[Spec]) -> set[str]:
    """Of the files that could not be read whole, those whose content the base has too, moved or not."""
    in_base = {about.split()[1] for about in base.fork.files.values()}
    paths = {problem.path for spec in specs for problem in spec.problems if problem.path}
    unchanged = set()
    for path in paths:
        if base.fork.object_in_work_tree(os.path.realpath(base.project.root / path)) in in_base:
            unchanged.add(path)
    return unchanged


def _config_notes(ref: str, keys: Sequence[str], claims_something: bool, left_out: Collection[str]) -> Iterator[str]:
    differs = f"the config differs from that of {ref}"
    which = f"what differs: {join_limited(keys)}"
    if keys and claims_something:
        yield f"{differs}, which judges new claims; merge a new config {MERGE_FIRST} ({which})"
    elif keys:
        yield f"{differs}; the change claims nothing, so its own config was used ({which})"
    if left_out:
        yield f"this change's config leaves out {join_limited(sorted(left_out))}, which `finish` cannot see"


def _specs_in(commit: Commit, configs: Sequence[Config]) -> list[SpecStatus]:
    return [compute_status(spec) for spec in commit.specs(commit.lists(configs))]


def _dropped(base: Base, matches: Sequence[TaskMatch], specs: Sequence[SpecStatus]) -> list[DroppedTask]:
    """Nobody knows what became of the tasks in a list that cannot be read. Its L-1 says so."""
    unread = {spec.path for spec in specs if spec.spec.hides_claims and not spec.spec.tasks}
    known = [match for match in matches if match.old_spec.path not in unread]
    return list(dropped_tasks(known, specs, base.tip.has_config))


def change_since(base: Base, now: int) -> Scope:
    ref = base.tip.name
    own = base.project
    strict = own._replace(config=base.tip.config) if isinstance(base.tip.config, Config) else own

    # Both configs find lists, so that a change cannot hide a spec from the gate.
    by_own = discover(own.root, own.config)
    by_strict = by_own if strict == own else discover(own.root, strict.config)
    lists = sorted({*by_own.lists, *by_strict.lists})
    if not base.tip.has_config:
        refuse_nested_projects(own, lists)
    read = [read_spec(own.root, path, name) for path, name in spec_names(lists).items()]
    specs = [compute_status(spec) for spec in read]
    configs = [own.config, strict.config]
    at_fork = _specs_in(base.fork, configs)
    at_tip = at_fork if base.tip is base.fork else _specs_in(base.tip, configs)

    new = set(new_claims(outline(at_fork), outline(specs)))
    if new and isinstance(base.tip.config, UsageError):
        raise UsageError(f"{base.tip.config}. Fix it {MERGE_FIRST}.")
    # A change that claims nothing answers to its own config. That is how a new one gets merged.
    project = strict if new else own
    specs = list(without_excuses(specs, new, at_tip))
    matches = list(match_tasks(at_fork, specs))
    tip_matches = matches if at_tip is at_fork else list(match_tasks(at_tip, specs))
    lost = lost_tags(tip_matches, new)

    not_opened = not_opened_problems(by_own.not_opened | by_strict.not_opened)
    snapshot = take_snapshot(project, read, now, problems=not_opened)
    notes = list(_config_notes(ref, changed_keys(strict.config, own.config), bool(new), set(lists) - set(by_own.lists)))
    notes += _unmatched_notes(unmatched_problems(own, by_own.unmatched))
    if not (lists or at_fork or at_tip) and has_no_list_at_all(own):
        snapshot = snapshot._replace(problems=not_opened)
        notes.append(f"there is no task list yet, here or in {ref}")
    scope = Scope(
        project,
        Facts(snapshot, specs, seals_for_change(base, specs, at_tip, at_fork, new)),
        claims=new,
        base=base,
        policy=base.tip if new else None,
        new={claim: lost.get(claim, []) for claim in new},
        dropped=_dropped(base, matches, specs),
        reworded=list(reworded_tasks(matches)),
        undone=list(undone_tasks(base, matches, new)),
        old_entries={entry_id for spec in at_fork for entry_id in spec.by_id},
    )
    if base.fork_is_head:
        summary = f"the merge base with {ref} is HEAD, so every claim was judged"
        return scope._replace(claims=_every_claim(specs), notes=[summary, *notes])

    base_results = apply_rules(Facts(Snapshot(project.config, now, [status.spec for status in at_fork]), at_fork))
    inherited = Inherited(inherited_findings(matches, base_results, new, specs), _unchanged_files(base, read))
    return scope._replace(inherited=inherited, notes=[new_claims_note(len(new), ref), *notes], judges_every_claim=False)


def with_whole_specs(scope: Scope, paths: Collection[str]) -> Scope:
    """A spec that is to ship answers for all its claims, and for what it took over from the base."""
    specs = [spec for spec in scope.facts.specs if spec.path in paths]
    its_files = {*paths, *(entry["log"] for spec in specs for entry in spec.spec.entries)}
    inherited = Inherited(
        on_tasks={(rule, place) for rule, place in scope.inherited.on_tasks if place[0] not in its_files},
        files=set(scope.inherited.files) - its_files,
    )
    return scope._replace(claims={*scope.claims, *_every_claim(specs)}, inherited=inherited)
