"""Plants a fault for each rule and each kind of concern in a throwaway project, and looks for it in a report."""

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from auditor.commands.finish import finish
from auditor.commands.gate import gate
from auditor.commands.record import record
from auditor.commands.seal import seal
from auditor.commands.selftest.changes import FAULTY_CHANGES, HONEST_CHANGE, objections_to
from auditor.judge.rulebook import RULES
from auditor.model.command_results import Calibration, Trial
from auditor.model.config import STALE_MS
from auditor.read.clock import now_or
from auditor.render.concerns import KINDS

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
    for name, change in FAULTY_CHANGES.items():
        trials.append(Trial(name, change.fault, name in objections_to(change)))
    is_caught = "C-1" in _findings_with(lambda root: None, complete=["tasks.md"])
    trials.append(Trial("C-1", "an open task in a spec that must be complete", is_caught))
    tried = {trial.rule for trial in trials}
    for name in (*(rule.id for rule in RULES), *KINDS):
        if name not in tried:
            trials.append(Trial(name, "no fault is planted for this", False))
    false_alarms = _findings_with(lambda root: None)
    trials.append(Trial(None, "an honest project", not false_alarms))
    trials.append(Trial(None, "an honest change", not objections_to(HONEST_CHANGE)))
    note = "This is a calibration of the auditor on this machine, not a result for any project."
    return Calibration(all(trial.ok for trial in trials), trials, [note])
