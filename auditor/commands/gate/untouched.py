"""The checks that `gate --base` may leave out, since the change touches nothing that they depend on."""

from collections.abc import Collection, Iterable

from auditor.act.runner import Runner
from auditor.judge.coverage import depends_on, tagged_checks
from auditor.model.globs import matcher
from auditor.model.seal import Seal
from auditor.model.task import Task
from auditor.read.base import Base
from auditor.read.changed_files import ChangedFiles


def _changed_content(runner: Runner, base: Base, not_content: Collection[str]) -> list[str]:
    """Without the untracked reports, briefs and replies, which the job itself has made."""
    tree = runner.tree
    change = ChangedFiles(runner.project, base.fork.sha)
    paths = []
    for path in change.paths:
        is_content = path not in not_content and (path in tree.files or path in tree.outside)
        if is_content or path in tree.tracked or not change.is_added(path):
            paths.append(path)
    return paths


def _packages_that_need(changed: Collection[str], runner: Runner) -> set[str]:
    """Their folders, by today's manifests. A package may have gained a dependency since its `paths` were written."""
    from auditor.act.detect import detect_checks  # it is slow to load

    checks = [found.check for found in detect_checks(runner.project.root).values() if found.check.paths]
    return {check.cwd for check in checks if any(map(matcher(check.paths), changed))}


def untouched_checks(
    runner: Runner, base: Base, tasks: Iterable[Task], seals: Iterable[Seal], not_content: Collection[str]
) -> set[str]:
    config = runner.project.config
    # Only the base's `paths` may leave a check out. And with no change to look at, every claim is judged.
    if config != base.tip.config or base.fork_is_head:
        return set()
    kept = tagged_checks(tasks, config)
    for seal in seals:
        kept.update(name for name, tests in seal.entry.get("sealed_tests", {}).items() if tests)
        if seal.entry.get("uncollected"):
            kept.update(seal.entry.get("sealed_tests", {}))
    candidates = [name for name, check in config.checks.items() if check.paths and not check.hidden]
    candidates = [name for name in candidates if name not in kept]
    if not candidates:
        return set()
    changed = _changed_content(runner, base, not_content)
    if runner.project.config_name in changed:
        return set()
    untouched = [name for name in candidates if not any(map(depends_on(config.checks[name], config), changed))]
    needed_now = _packages_that_need(changed, runner) if untouched else set()
    return {name for name in untouched if config.checks[name].cwd not in needed_now}
