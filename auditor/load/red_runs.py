"""Finds the checks whose last run on this very content did not pass."""

from collections.abc import Iterator, Sequence

from auditor.judge.coverage import depends_on
from auditor.model.entry import Entry
from auditor.model.phrases import join_limited
from auditor.model.status import SpecStatus
from auditor.read.project import Project
from auditor.read.tree import read_tree

_RED = ("failed", "timed_out")


def red_run_notes(project: Project, specs: Sequence[SpecStatus]) -> Iterator[str]:
    config = project.config
    runs: list[Entry] = []
    for spec in specs:
        runs += [entry for entry in spec.spec.entries if entry["event"] == "run" and not entry.get("void")]
    ever_red = {run.get("check") for run in runs if run.get("outcome") in _RED}
    names = [name for name in config.checks if name in ever_red]
    if not names:  # which spares reading the tree
        return
    tree = read_tree(project.root, config)
    runs.sort(key=lambda run: (run["order"], run["line"]))
    for name in names:
        check = config.checks[name]
        content = tree.hash_of(depends_on(check, config)) if check.paths else tree.hash
        definition = check.definition
        own = [run for run in runs if run.get("check") == name and run.get("definition") == definition]
        on_this_content = [run for run in own if run.get("content", run.get("tree")) == content]
        if on_this_content and on_this_content[-1].get("outcome") in _RED:
            note = f'the last run of check "{name}" on this content was red'
            tests = on_this_content[-1].get("failed_tests")
            yield f"{note}: {join_limited(tests)}" if tests else note
