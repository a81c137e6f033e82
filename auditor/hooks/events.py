"""What the stop hook decides, whichever client is calling."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from auditor.clients.payloads import HookInput
from auditor.hooks.doubts import untold_concerns
from auditor.hooks.messages import others_message, refusal_message, release_message
from auditor.hooks.owners import update_owners, without_what_others_own
from auditor.hooks.session import Start, load_refusals, load_start, save_refusals, save_start
from auditor.hooks.stop import answer_stop
from auditor.hooks.unclosed import UnclosedWork, find_unclosed
from auditor.model.phrases import join_limited
from auditor.read.clock import now_or
from auditor.read.project import Project, project_at
from auditor.render.terminal import escape_controls
from auditor.system import cache, git


class HookResponse(NamedTuple):
    kind: Literal["context", "block", "tell", "nothing"]
    text: str = ""


def _start_elsewhere(root: Path, start: Start) -> Start:
    """For a worktree or another project that the agent has moved to."""
    head = git.commit_of(root)
    shared = None
    if head and start.head and git.commit_of(root, start.head):  # another repository does not have that commit
        shared = git.merge_base(root, start.head)
    return Start(str(root), start.at, shared or git.commit_before(root, start.at) or head)


def _start_of(session: str, project: Project) -> Start:
    start = load_start(session)
    if start is None:
        start = Start(str(project.root), now_or(None), git.commit_of(project.root))
        if session:  # or a commit would clear what this stop is refused for
            save_start(session, start)
    return start


def _unclosed_work(projects: Sequence[Project], start: Start) -> list[UnclosedWork]:
    by_root = {project.root: project for project in projects}
    home = Path(start.root)
    unclosed = []
    if home.is_dir():
        unclosed.append(find_unclosed(by_root.get(home) or project_at(home), start))
    for root, project in by_root.items():
        is_project = project.config_file or git.top_level(root)
        if root != home and is_project:
            unclosed.append(find_unclosed(project, _start_elsewhere(root, start)))
    return unclosed


def on_stop(projects: Sequence[Project], payload: HookInput, flag: str, started_at: float) -> HookResponse:
    """`projects` has one for each folder of the workspace."""
    if payload.is_no_stop:
        return HookResponse("nothing")
    project = projects[0]
    start = _start_of(payload.session, project)
    found = _unclosed_work(projects, start)
    unclosed = found
    if payload.session:
        unclosed = [without_what_others_own(work, payload.session, start) for work in found]
    unclosed_keys = [key for work in unclosed for key in work.keys]
    if unclosed_keys and payload.is_pause:
        return HookResponse("tell", release_message(unclosed, "has paused"))
    # Each config that calls us keeps its own count, so a client that reads two of them is still refused three times.
    key = cache.key(payload.session or project.root, payload.text("agent_id", "agentId"), flag)
    just_failed = all(work.just_failed for work in unclosed if work.keys)
    refusals = answer_stop(load_refusals(key), unclosed_keys, just_failed, started_at, time.time())
    # With no count kept, a refusal could go on for ever.
    is_held = save_refusals(key, refusals) and refusals.refused
    if payload.session:
        for work in unclosed:
            update_owners(work, payload.session, is_held, now_or(None))
    concerns = "" if payload.is_pause else untold_concerns(found, payload.session, project.root)
    if is_held:
        return HookResponse("block", f"{refusal_message(unclosed, project.root)}\n{concerns}".rstrip())
    if concerns:
        return HookResponse("block", concerns)
    if unclosed_keys:
        return HookResponse("tell", release_message(unclosed, "stopped"))
    if warnings := [warning for work in unclosed for warning in work.warnings]:
        return HookResponse("tell", escape_controls(f"auditor could not check this stop: {join_limited(warnings, 3)}."))
    if any(work.keys for work in found):
        return HookResponse("tell", others_message(found))
    return HookResponse("nothing")
