"""Lets a pass serve again on the same content.

The log has no test names, so the cache keeps them. Without the cache the check simply runs again.
"""

import math
from typing import cast

from auditor.act.runner import Runner
from auditor.model.entry import Entry
from auditor.model.limits import LOG_BYTES
from auditor.model.log_format import RunLine
from auditor.model.run import Case, NamedTests, Run
from auditor.read.clock import now_or
from auditor.read.discover import discover
from auditor.read.files import Unreadable, read_bytes
from auditor.read.log import parse_log
from auditor.read.spec import log_paths
from auditor.system import cache

REUSE_MS = 30 * 60 * 1000


def _key(runner: Runner, name: str) -> str:
    definition = runner.project.config.checks[name].definition
    shape = (Case._fields, NamedTests._fields)  # another release may keep other fields
    return cache.key(runner.project.root, runner.content_of(name), name, definition, shape)


def remember(runner: Runner, run: Run, logged_beside: str) -> None:
    """Failures are kept too, since the latest run on this content is the one that counts."""
    entry = run.entry.copy()
    if run.excused:  # it passed only for those who excuse the same tests
        entry["outcome"] = "failed"
    kept = {
        "entry": entry,
        "cases": run.cases,
        "output": run.output,
        "list": logged_beside,
        "reason": run.reason,
        "tests": run.tests,
    }
    cache.save("runs", _key(runner, run.entry["check"]), kept)


def _runs_on_this_content(runner: Runner, name: str) -> list[Entry]:
    """The runs of a check in all the project's logs. Unreadable where one may have been missed."""
    root = runner.project.root
    found = discover(root, runner.project.config)
    if found.not_opened:
        raise Unreadable("may be in a folder that cannot be opened")
    content = runner.content_of(name)
    content_hash = content.encode()
    entries = []
    for path in {log for list_path in found.lists for log in log_paths(root, list_path)}:
        # Logs are long, and few of their lines are about this content.
        lines = [line for line in read_bytes(root / path, LOG_BYTES).splitlines() if content_hash in line]
        log = parse_log(b"\n".join(lines), path)
        if log.problems:
            raise Unreadable("has an unreadable line about this content")
        entries += log.entries
    definition = runner.project.config.checks[name].definition
    runs = [
        entry for entry in entries if entry["event"] == "run" and entry.get("content", entry.get("tree")) == content
    ]
    return [run for run in runs if run.get("check") == name and run.get("definition") == definition]


def _came_before(run: Entry, copies: list[Entry]) -> bool:
    """`copies` are the lines of one other run. Clocks differ between machines, so a shared log has to agree."""
    if run["order"] > copies[0]["order"]:
        return False
    for copy in copies:
        if copy["log"] == run["log"]:
            return run["line"] < copy["line"]
    return run["order"] < copies[0]["order"]


def _is_plain_pass(run: Entry) -> bool:
    return run.get("outcome") == "passed" and not run.get("red")


def _still_counts(run_id: str, runs: list[Entry], now: int, longest_ms: float) -> bool:
    """Whether the logs show that run as a recent pass, with nothing but passes since."""
    copies = [run for run in runs if run.get("id") == run_id and _is_plain_pass(run)]
    if not copies or not 0 <= now - copies[0]["order"] <= longest_ms:
        return False
    return all(_is_plain_pass(run) or _came_before(run, copies) for run in runs)


def recent_pass(runner: Runner, name: str, now: int | None, is_tagged: bool = False) -> Run | None:
    """None means that the check has to run, which is also the answer to any doubt."""
    kept = cache.load("runs", _key(runner, name))
    if not kept or kept["entry"]["outcome"] != "passed" or not runner.tree.is_whole:
        return None
    goes_by_paths = bool(runner.project.config.checks[name].paths) and not is_tagged
    if not goes_by_paths and kept["entry"]["tree"] != runner.tree.hash:
        return None
    try:
        runs = _runs_on_this_content(runner, name)
    except Unreadable:
        return None
    if not _still_counts(kept["entry"]["id"], runs, now_or(now), math.inf if goes_by_paths else REUSE_MS):
        return None
    entry = {key: value for key, value in kept["entry"].items() if key not in ("task", "wording", "twin", "tasks")}
    cases = [Case(*fields) for fields in kept["cases"]]
    if len(runner.known_failures(name, cases).known) != sum(case.status == "failed" for case in cases):
        return None  # a failure that was excused then has been tagged or sealed since
    tests = NamedTests(*kept.get("tests", ()))
    reason = kept.get("reason", "passed")
    return Run(cast(RunLine, entry), reason, cases, output=kept["output"], reused=True, tests=tests)
