import os
from pathlib import Path

from auditor.act.identity import without_local_paths
from auditor.act.log_writer import new_stamp, open_log
from auditor.act.runner import Progress
from auditor.act.turns import sole_runner
from auditor.errors import Refused, UsageError
from auditor.judge.proof import required_checks
from auditor.judge.sealed_tests import SealedTests, name_sealed_tests
from auditor.judge.seals import latest_seal
from auditor.load.lookup import Lookup
from auditor.model.command_results import Sealed
from auditor.model.config import Check, Config
from auditor.model.log_format import SealLine
from auditor.model.phrases import count, join_limited
from auditor.model.status import SpecStatus
from auditor.read.clock import now_or
from auditor.read.project import Project
from auditor.read.sealed_files import SealedFiles

_KEEP_GOING = "--continue-on-collection-errors --maxfail=0"


def _notes(tests: SealedTests, has_files: bool) -> list[str]:
    if not has_files:
        return ["no file is under `[seal] paths`, so no test is sealed"]
    if not tests.names:
        return ["no required check writes a test report, so the files are sealed and their tests are not named"]
    notes = []
    if tests.uncollected:
        notes.append(
            f"no test could be collected from {join_limited(tests.uncollected)}; each such file must show a pass"
        )
    if tests.skipped:
        notes.append(
            f"{count(len(tests.skipped), 'test')} skipped now will not have to pass: {join_limited(tests.skipped, 3)}"
        )
    if tests.expected_to_fail:
        notes.append(
            f"tests that are marked as expected to fail will have to pass: {join_limited(tests.expected_to_fail, 3)}"
        )
    return notes


def _running_every_test(project: Project) -> Project:
    """pytest would run no test once a file cannot be imported, which is usual before the work is done."""

    def thorough(check: Check) -> Check:
        options = check.env.get("PYTEST_ADDOPTS", os.environ.get("PYTEST_ADDOPTS", ""))
        return check._replace(env={**check.env, "PYTEST_ADDOPTS": f"{options} {_KEEP_GOING}"})

    checks = {name: thorough(check) for name, check in project.config.checks.items()}
    return project._replace(config=project.config._replace(checks=checks))


def _reporting_checks(spec: SpecStatus, config: Config) -> list[str]:
    """The checks that the spec's tasks require, and that can name their tests."""
    required = dict.fromkeys(name for status in spec.tasks for name in required_checks(status.task, config))
    return [name for name in required if name in config.checks and config.checks[name].reports_tests]


def _idle_patterns(sealed_files: SealedFiles, config: Config) -> list[str]:
    including = [pattern for pattern in config.seal.paths if not pattern.startswith("!")]
    return [pattern for pattern in including if not sealed_files.under([pattern])]


def seal(
    spec: str | None = None,
    *,
    reason: str | None = None,
    root: str | Path = ".",
    now: int | None = None,
    progress: Progress | None = None,
) -> Sealed:
    lookup = Lookup(root)
    project, config = lookup.project, lookup.project.config
    owner = lookup.spec(spec)
    earlier = latest_seal(owner)
    if earlier and not (reason and reason.strip()):
        raise UsageError(f"{owner.path} has been sealed before; say why again with --reason")
    if owner.spec.hides_claims or not owner.tasks:
        raise Refused(f"{owner.path} cannot be sealed: {owner.spec.problems[0].message}")
    sealed_files = SealedFiles(project)
    files = sealed_files.hashes(config.seal.paths)
    with sole_runner(_running_every_test(project), now, progress) as runner:
        checks = _reporting_checks(owner, config) if files else []
        runs = {name: runner.run(name) for name in checks}
    tests = name_sealed_tests(files, runs)
    ts = now_or(now)
    if earlier:
        ts = max(ts, earlier["order"] + 1)
    line = SealLine(
        **new_stamp(ts),
        **runner.identity,
        event="seal",
        wordings={status.id: status.task.wording for status in owner.tasks},
        checks={name: check.definition for name, check in config.checks.items()},
        require=list(config.require),
        paths=list(config.seal.paths),
        files=files,
        sealed_tests=tests.names,
        tree=runner.tree.hash,
    )
    if config.seal.hidden:
        line["hidden"] = len(config.seal.hidden)
    if tests.uncollected:
        line["uncollected"] = tests.uncollected
    if reason is not None:
        line["reason"] = without_local_paths(reason, project.root)
    with open_log(project, owner) as log:
        log.append([line])
    notes = [run.message for run in runs.values() if not run.cases]
    notes.extend(_notes(tests, bool(files)))
    if files and (idle := _idle_patterns(sealed_files, config)):
        notes.append(f"no file matches {join_limited(idle)}")
    test_count = sum(len(names) for names in tests.names.values())
    counts = {"tasks": len(owner.tasks), "checks": len(config.checks), "files": len(files), "tests": test_count}
    return Sealed(owner.path, line["id"], counts, list(tests.uncollected), line.get("reason"), notes)
