"""What each hook decides, whichever client is calling."""

import time
from pathlib import Path
from typing import Literal, NamedTuple

from auditor.api.gather import gather
from auditor.api.preflight import start_report
from auditor.hooks.messages import refusal_message, release_message, start_message
from auditor.hooks.owed import Owed, find_owed
from auditor.hooks.payload import Payload
from auditor.hooks.session import Start, load_refusals, load_start, save_refusals, save_start
from auditor.judge.comparison import outline
from auditor.judge.seals import breaches
from auditor.judge.stop import answer_stop
from auditor.model.phrases import some
from auditor.read.clock import now_or
from auditor.read.project import Project, project_at
from auditor.read.snapshot import read_specs
from auditor.render.terminal import inert
from auditor.system import cache, git


class Reply(NamedTuple):
    kind: Literal["context", "block", "tell", "nothing"]
    text: str = ""


def on_start(project: Project, payload: Payload, is_session_start: bool) -> Reply:
    facts = gather(project, read_specs(project), now_or(None))
    # Only the first start counts: a compaction or a resume forgives nothing.
    if is_session_start and payload.session and payload.text("source") != "compact" and not load_start(payload.session):
        broken = [each.what for seal in facts.seals for each in breaches(seal)]
        start = Start(str(project.root), facts.snapshot.now, git.commit_of(project.root), outline(facts.specs), broken)
        save_start(payload.session, start)
    return Reply("context", start_message(start_report(project, facts)))


def _debts(project: Project, start: Start | None) -> list[Owed]:
    if start is None or start.root == str(project.root):
        return [find_owed(project, start)]
    # The agent has changed folder: to a worktree, to another project, or to no project at all.
    here = [find_owed(project, None)] if project.config_file or git.top_level(project.root) else []
    return [*([find_owed(project_at(Path(start.root)), start)] if Path(start.root).is_dir() else []), *here]


def on_stop(project: Project, payload: Payload, flag: str, started_at: float) -> Reply:
    if payload.is_no_stop:
        return Reply("nothing")
    debts = _debts(project, load_start(payload.session))
    owed = [key for each in debts for key in each.keys]
    if owed and payload.is_pause:
        return Reply("tell", release_message(debts, "has paused"))
    # Each config that calls us keeps its own count, so a client that reads two of them is still refused three times.
    key = cache.key(payload.session or project.root, payload.text("agent_id", "agentId"), flag)
    just_failed = all(each.just_failed for each in debts if each.keys)
    refusals = answer_stop(load_refusals(key), owed, just_failed, started_at, time.time())
    # With no count kept, a refusal could go on for ever.
    if save_refusals(key, refusals) and refusals.refused:
        return Reply("block", refusal_message(debts, project.root))
    if owed:
        return Reply("tell", release_message(debts, "stopped"))
    if doubts := [doubt for each in debts for doubt in each.doubts]:
        return Reply("tell", inert(f"auditor could not check this stop: {some(doubts, 3)}."))
    return Reply("nothing")
