"""Plants one fault for each rule in a throwaway project, and looks for it in the gate's report."""

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from auditor.commands.finish import finish
from auditor.commands.gate import gate
from auditor.commands.record import record
from auditor.commands.seal import seal
from auditor.judge.rulebook import RULES
from auditor.model.command_results import Calibration, Trial
from auditor.model.config import STALE_MS
from auditor.read.clock import now_or
from auditor.system import git

_CHECK = [sys.executable, "-I", "-c", "assert open('answer.txt').read() == '42'"]
_CONFIG = f'require = ["tests"]\n[checks.tests]\nrun = {json.dumps(_CHECK)}\n[seal]\npaths = ["sealed.txt"]\n'


def _append(file: Path, text: str) -> None:
    with file.open("a", encoding="utf-8") as opened:
        opened.write(text)


def _tick(root: Path) -> None:
    _append(root / "tasks.md", "- [x] T3 Never closed\n")


def _go_quiet(root: Path) -> None:
    (root / "quiet").mkdir()
    _append(root / "quiet/tasks.md", "- [ ] Q1 Abandoned\n")
    record("Q1", stage="execute", root=root, now=now_or(None) - STALE_MS - 1)


def _type_a_finalize(root: Path) -> None:
    _tick(root)
    _append(root / "tasks.log", "task=T3 finalize_ok=true\n")


def _close_in_sight(root: Path) -> None:
    _append(root / "auditor.toml", 'hidden = ["answer.txt"]\n')
    finish("T2", root=root)


_FAULTS: dict[str, tuple[str, Callable[[Path], None]]] = {
    "A-1": ("a tick with no closure", _tick),
    "A-2": ("work that has gone quiet", _go_quiet),
    "A-3": (
        "a tick above an open subtask",
        lambda root: _append(root / "tasks.md", "- [x] 4 Whole\n  - [ ] 4.1 Part\n"),
    ),
    "L-1": ("an unreadable log line", lambda root: _append(root / "tasks.log", "{broken\n")),
    "E-1": ("a typed finalize", _type_a_finalize),
    "E-2": ("code broken after its closure", lambda root: _append(root / "answer.txt", "0")),
    "S-1": ("a sealed file changed", lambda root: _append(root / "sealed.txt", "weaker")),
    "S-2": ("a closure in sight of a hidden file", _close_in_sight),
    "M10": ("a broken probe", lambda root: _append(root / "auditor.toml", '[plugins.p]\nrun = ["./missing"]\n')),
}


_TOTAL = "def total(prices):\n    return sum(prices)\n"
_SKIPPED_TEST = "import unittest\n\n@unittest.skip('later')\ndef test_total():\n    assert sum([1, 2]) == 3\n"
# What a change holds, beside a tick on "Implement `total()`".
_FAULTY_CHANGES: dict[str, tuple[str, dict[str, str]]] = {
    "P-1": ("a tick with no work", {}),
    "P-2": ("a stub", {"cart.py": "def total(prices):\n    raise NotImplementedError\n"}),
    "P-3": ("a skipped test", {"cart.py": _TOTAL, "test_cart.py": _SKIPPED_TEST}),
    "P-4": ("code that no test calls", {"cart.py": _TOTAL}),
}
# It reports one passing test as pytest would, which need not be installed. It runs none of the project's code.
_WRITE_REPORT = """\
import sys
with open(sys.argv[1].removeprefix("--junitxml="), "w") as report:
    report.write('<testsuite><testcase classname="test_old" name="test_old"/></testsuite>')
"""
_SUITE = [sys.executable, "-I", "-c", _WRITE_REPORT, "--junitxml={junit}"]
_STRICT_CONFIG = f'prove = "strict"\nrequire = ["tests"]\n[checks.tests]\nrun = {json.dumps(_SUITE)}\nconfine = false\n'
_COMMITTER = ("-c", "user.name=selftest", "-c", "user.email=selftest@example.invalid", "-c", "commit.gpgsign=false")


def _findings_on_change(files: dict[str, str]) -> set[str]:
    """The rules that object to a change that ticks a task and adds these files."""
    with tempfile.TemporaryDirectory(prefix="auditor-selftest-") as folder:
        root = Path(folder)
        tasks = root / "specs/cart/tasks.md"
        tasks.parent.mkdir(parents=True)
        _append(tasks, "- [ ] T1 Implement `total()`\n")
        _append(root / "auditor.toml", _STRICT_CONFIG)
        _append(root / "test_old.py", "def test_old():\n    assert 1 + 1 == 2\n")
        git.ask(root, "init", "--quiet", "--template=")
        git.ask(root, "add", "--all", "--force")
        git.ask(root, *_COMMITTER, "-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--message=base")
        tasks.write_text("- [x] T1 Implement `total()`\n", encoding="utf-8")
        for name, text in files.items():
            _append(root / name, text)
        return {finding.rule for finding in gate(root, base="HEAD").findings if finding.verdict == "unverified"}


def _findings_with(plant: Callable[[Path], None], complete: Sequence[str] = ()) -> set[str]:
    """The rules that object to an honest project once this has been done to it."""
    with tempfile.TemporaryDirectory(prefix="auditor-selftest-") as folder:
        root = Path(folder)
        files = {"auditor.toml": _CONFIG, "answer.txt": "42", "sealed.txt": "", "tasks.md": "- [ ] T1 A\n- [ ] T2 B\n"}
        for name, text in files.items():
            _append(root / name, text)
        seal(root=root)
        if not finish("T1", root=root).ok:
            return {"finish"}
        plant(root)
        return {finding.rule for finding in gate(root, complete=complete).findings}


def selftest() -> Calibration:
    trials = []
    for rule_id, (fault, plant) in _FAULTS.items():
        is_caught = rule_id in _findings_with(plant)
        trials.append(Trial(rule_id, fault, is_caught))
    for rule_id, (fault, files) in _FAULTY_CHANGES.items():
        is_caught = rule_id in _findings_on_change(files)
        trials.append(Trial(rule_id, fault, is_caught))
    is_caught = "C-1" in _findings_with(lambda root: None, complete=["tasks.md"])
    trials.append(Trial("C-1", "an open task in a spec that must be complete", is_caught))
    tried = {trial.rule for trial in trials}
    for rule in RULES:
        if rule.id not in tried:
            trials.append(Trial(rule.id, "no fault is planted for this rule", False))
    false_alarms = _findings_with(lambda root: None)
    trials.append(Trial(None, "an honest project", not false_alarms))
    note = "This is a calibration of the auditor on this machine, not a result for any project."
    return Calibration(all(trial.ok for trial in trials), trials, [note])
