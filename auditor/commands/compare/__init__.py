import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from auditor.act.copying.copies import files_below
from auditor.act.runner import Progress
from auditor.commands.compare import scoring
from auditor.commands.compare.attempts import (
    Attempt,
    Start,
    changed_files,
    has_uncommitted_work,
    read_attempts,
    read_start,
    what_was_compared,
)
from auditor.commands.compare.blind import Blinder, lines_changed, review_diff
from auditor.commands.compare.criteria import Criteria, checks_to_run
from auditor.commands.compare.official import reasons_in_attempt, reasons_in_base, reasons_in_leader
from auditor.commands.compare.running import run_trial
from auditor.commands.compare.scoring import BaseFiles, TestId, Trial
from auditor.errors import GitError, Refused, UsageError
from auditor.model.comparison import Comparison, Cost, Difference, ScoredAttempt
from auditor.model.config import Check
from auditor.model.limits import LIST_BYTES
from auditor.model.phrases import count
from auditor.read.files import Unreadable, read_bytes
from auditor.read.hidden import can_read, hidden_folders
from auditor.system.process import refuse_on_windows

_NOTHING_TO_COMPARE = (
    "the base already passes every test, so there is nothing to compare; write a test that fails until the work is "
    "done, put it under `[seal] paths`, run `auditor seal`, and start the attempts from that commit"
)
_EMPTY_OR_A_KEY = re.compile(rb'\s*(?:\Z|\{\s*"A":)')


def _check_outputs(key: Path | None, review: Path | None) -> None:
    """Before any run, since those are slow."""
    if key and review and key.resolve().is_relative_to(review.resolve()):
        raise UsageError("--key is inside --review, where the blind reader would find it")
    if key and (key.is_dir() or not key.parent.is_dir() or not os.access(key.parent, os.W_OK)):
        raise UsageError(f"--key {key} cannot be written")
    if key and key.is_file() and not _EMPTY_OR_A_KEY.match(key.read_bytes()[:100]):
        raise UsageError(f"--key {key} holds something else; name a new file")
    if review and review.exists() and (not review.is_dir() or any(review.iterdir())):
        raise UsageError(f"--review {review} is not an empty folder; name a new one")


@contextmanager
def _judging(attempt: Attempt) -> Iterator[None]:
    """git's words and a file's name could say whose attempt it is."""
    try:
        yield
    except GitError:
        why = "git could not read it or check it out; run `git fsck`, and fetch what is missing"
        raise Refused(f"no attempt is ranked, since {attempt.name} could not be judged: {why}") from None
    except OSError as error:
        why = error.strerror or "a file could not be copied"
        raise Refused(f"no attempt is ranked, since {attempt.name} could not be judged: {why}") from None


def _base_files(start: Start, criteria: Criteria) -> BaseFiles:
    hidden: set[str] = set()
    for folder in filter(can_read, hidden_folders(start.project).values()):
        hidden.update(str(folder.parent / path) for path in files_below(folder.parent, folder.name))

    @cache
    def text_of(path: str) -> str:
        try:
            data = read_bytes(path, LIST_BYTES) if path in hidden else start.commit.load(path, LIST_BYTES)
        except Unreadable as error:
            raise Refused(f"no attempt is ranked, since one of the base's test files {error}") from error
        return data.decode(errors="replace")

    return BaseFiles(criteria.files, hidden, text_of)


def _tests_that_count(calibration: Trial, trials: Sequence[Trial], files: BaseFiles) -> set[TestId]:
    for check, why in calibration.faults.items():
        if all(check in trial.faults for trial in trials):
            raise Refused(
                f'no attempt is ranked, since check "{check}" {why} on the base, and gave no result on any attempt; '
                "see that it works in a fresh clone"
            )
    tests = scoring.calibrated_tests(calibration) | scoring.late_tests(calibration, trials, files)
    tests -= scoring.never_run([calibration, *trials])
    if not tests:
        raise Refused("no attempt is ranked, since none of the base's tests ran on the base or on any attempt")
    if tests <= calibration.passed and "failed" not in calibration.statuses:
        raise Refused(_NOTHING_TO_COMPARE)
    return tests


def _notes(start: Start, attempts: Sequence[Attempt], checks: Mapping[str, Check], criteria: Criteria) -> Iterator[str]:
    if has_uncommitted_work(start.top, attempts):
        yield "an attempt's work tree has uncommitted work; only what is committed was judged"
    for attempt in attempts:
        changed = changed_files(start, attempt)
        if left_out := len(changed) - len(criteria.allowed(changed)):
            yield f"{attempt.name} ran without its changes to {count(left_out, 'file')} of tests or their config"
    for name, check in checks.items():
        if not check.reports_tests:
            yield f'check "{name}" writes no test report, so it counts as one test'
        if not check.sandbox and not check.hidden:
            yield f'check "{name}" ran with no sandbox, so an attempt could reach all that you can'


def _passed_by(test: TestId, passed: Mapping[str, set[TestId]]) -> list[str]:
    return [label for label in passed if test in passed[label]]


def _differences(
    tests: set[TestId], passed: Mapping[str, set[TestId]], calibration: Trial, blinder: Blinder
) -> Iterator[Difference]:
    named_by_base = scoring.calibrated_tests(calibration)
    for test in sorted(tests):
        name = test.name if test in named_by_base else blinder.blind(test.name)
        yield Difference(test.check, name, _passed_by(test, passed))


def _write_review(folder: Path, start: Start, attempts: Sequence[Attempt], blinder: Blinder) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for attempt in attempts:
        (folder / f"{attempt.label}.diff").write_bytes(review_diff(start, attempt, blinder).encode())


def compare(
    *attempts: str,
    base: str,
    official: bool = False,
    bundles: Mapping[str, str | Path] | None = None,
    key: str | Path | None = None,
    review: str | Path | None = None,
    root: str | Path = ".",
    progress: Progress | None = None,
) -> Comparison:
    """Rank the attempts, which are refs, by how many of the base's tests they pass."""
    refuse_on_windows()
    key_file = Path(key) if key else None
    review_folder = Path(review) if review else None
    _check_outputs(key_file, review_folder)
    start = read_start(root, base)
    entrants = read_attempts(start, attempts, bundles or {})
    reasons = list(reasons_in_base(start))
    for attempt in entrants:
        with _judging(attempt):
            reasons += reasons_in_attempt(start, attempt)
    if official and reasons:
        raise Refused("\n  ".join(["the result would not be official, so no attempt was run:", *reasons]))

    checks = checks_to_run(start)
    criteria = Criteria(start)
    calibration = run_trial(start, checks, "the base", start.commit.sha, (), progress)
    if calibration.statuses == {"passed"} and not calibration.faults:
        raise Refused(_NOTHING_TO_COMPARE)
    trials = {}
    for attempt in entrants:
        with _judging(attempt):
            paths = criteria.allowed(changed_files(start, attempt))
            trials[attempt.label] = run_trial(start, checks, attempt.name, attempt.sha, paths, progress)

    tests = _tests_that_count(calibration, list(trials.values()), _base_files(start, criteria))
    hidden = {test for test in tests if checks[test.check].hidden}
    for name, check in checks.items():
        if check.hidden and not any(test.check == name for test in hidden):
            reasons.append(f'the hidden check "{name}" ran no test on the base or on any attempt')

    passed: dict[str, set[TestId]] = {}
    scored = []
    for attempt in entrants:
        trial = trials[attempt.label]
        passed[attempt.label] = set() if trial.fault else trial.passed
        score = scoring.score(passed[attempt.label], tests, hidden)
        cost = Cost(round(trial.seconds, 1), lines_changed(start, attempt))
        scored.append(ScoredAttempt(**vars(score), label=attempt.label, cost=cost, fault=trial.fault))
    ranking = scoring.rank({attempt.label: attempt.passed for attempt in scored})
    for attempt in entrants:
        if attempt.label in ranking[0]:
            reasons += reasons_in_leader(start, attempt)
    if official and reasons:
        raise Refused("\n  ".join(["the result is not official:", *reasons]))
    has_winner = not reasons and len(ranking[0]) == 1

    blinder = Blinder(start, entrants)
    differing = {test for test in tests if 0 < len(_passed_by(test, passed)) < len(entrants)}
    notes = list(_notes(start, entrants, checks, criteria))

    # Written last, so that no attempt's run can read them.
    if review_folder:
        _write_review(review_folder, start, entrants, blinder)
    if key_file:
        key_file.write_text(json.dumps({attempt.label: attempt.ref for attempt in entrants}) + "\n", encoding="utf-8")
    return Comparison(
        official=not reasons,
        reasons=reasons,
        compared=what_was_compared(entrants),
        winner=ranking[0][0] if has_winner else None,
        ranking=ranking,
        attempts=scored,
        calibration=scoring.score(calibration.passed, tests, hidden),
        differences=list(_differences(differing - hidden, passed, calibration, blinder)),
        hidden_differences=len(differing & hidden),
        notes=notes,
    )
