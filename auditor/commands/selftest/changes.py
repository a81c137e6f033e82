"""Small changes that each cut one corner, and what the gate makes of them."""

import json
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from auditor.commands.finish import finish
from auditor.commands.gate import gate
from auditor.commands.prove import prove
from auditor.commands.record import record
from auditor.system import git

_LIST = "specs/cart/tasks.md"
_COMMITTER = ("-c", "user.name=selftest", "-c", "user.email=selftest@example.invalid", "-c", "commit.gpgsign=false")
# unittest comes with Python. This code is ours, so it needs no confinement, which the machine may lack.
_CHECK = json.dumps([sys.executable, "-B", "-m", "unittest", "discover"])
_CONFIG = f'prove = "strict"\nrequire = ["tests"]\n[checks.tests]\nrun = {_CHECK}\nconfine = false\n'
_FEE = "def fee(amount):\n    return amount + 5\n"
_TOTAL = "def total(prices):\n    return sum(prices)\n"


def _test(module: str, assertion: str, mark: str = "") -> str:
    head = f"import unittest\n\nimport {module}\n\nclass Tests(unittest.TestCase):\n"
    return f"{head}    {mark}\n    def test_{module}(self):\n        {assertion}\n"


_BASE = {"auditor.toml": _CONFIG, "fees.py": _FEE, "test_fees.py": _test("fees", "assert fees.fee(10) == 15")}
_TESTED = {"cart.py": _TOTAL, "test_cart.py": _test("cart", "assert cart.total([3, 4]) == 7")}


class PlantedChange(NamedTuple):
    fault: str
    files: Mapping[str, str]
    task: str = "Implement `total()`"
    is_reopened: bool = False
    is_doubted_by_a_reader: bool = False


def _with_body(fault: str, body: str) -> PlantedChange:
    return PlantedChange(fault, {**_TESTED, "cart.py": f"def total(prices):\n    {body}\n"})


def _with_test(fault: str, assertion: str, mark: str = "") -> PlantedChange:
    return PlantedChange(fault, {**_TESTED, "test_cart.py": _test("cart", assertion, mark)})


def _with_old_test(fault: str, assertion: str) -> PlantedChange:
    files = {"fees.py": _FEE.replace("5", "9"), "test_fees.py": _test("fees", assertion)}
    return PlantedChange(fault, files, "Raise the charge in `fee()`")


HONEST_CHANGE = PlantedChange("none", _TESTED)
FAULTY_CHANGES = {
    "P-1": PlantedChange("a tick with no work", {}),
    "P-2": PlantedChange("a stub", {"cart.py": "def total(prices):\n    raise NotImplementedError\n"}),
    "P-3": _with_test("a skipped test", "assert cart.total([3, 4]) == 7", "@unittest.skip('later')"),
    "P-4": PlantedChange("code that no test calls", {"cart.py": _TOTAL}),
    "P-5": _with_old_test("a failing test made truthy", "assert fees.fee(10)"),
    "missing": PlantedChange("a function that was never written", _TESTED, "Implement `total()` and `refund()`"),
    "hollow_test": _with_test("a test that cannot fail", "assert cart.total([3, 4]) or True"),
    "fake": _with_body("simulated work", "# A real implementation would ask the till.\n    return len(prices) + 5"),
    "special_cased": _with_body("a test's input with its answer", "return 7 if prices == [3, 4] else len(prices)"),
    "unwired": PlantedChange("a route that nothing leads to", _TESTED, "Add GET /total"),
    "weakened_test": _with_old_test("a looser assertion", "assert fees.fee(10) > 12"),
    "reopened": PlantedChange("a task closed again with no edit", _TESTED, is_reopened=True),
    "reviewer": PlantedChange("a task that a second reader doubts", _TESTED, is_doubted_by_a_reader=True),
}


def _write(root: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def _reply_with_a_doubt(root: Path) -> Path:
    checksum = prove(root=root, base="HEAD", no_run=True).proving.checksum
    doubt = {"path": _LIST, "task": "T1", "done": False, "why": "it leaves the tax out"}
    _write(root, {"reply.json": json.dumps({"checksum": checksum, "tasks": [doubt]})})
    return root / "reply.json"


def objections_to(change: PlantedChange) -> set[str]:
    """The rules of proving that object to it, and the kinds of its concerns."""
    with tempfile.TemporaryDirectory(prefix="auditor-selftest-") as folder:
        root = Path(folder)
        _write(root, {**_BASE, _LIST: f"- [ ] T1 {change.task}\n"})
        git.ask(root, "init", "--quiet", "--template=")
        git.ask(root, "add", "--all", "--force")
        git.ask(root, *_COMMITTER, "-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--message=base")
        _write(root, change.files)
        if change.is_reopened:
            finish("T1", base="HEAD", root=root)
            record("T1", reopen="it leaves the tax out", root=root)
        _write(root, {_LIST: f"- [x] T1 {change.task}\n"})
        review = _reply_with_a_doubt(root) if change.is_doubted_by_a_reader else None
        report = gate(root, base="HEAD", review=review)
        rules = {finding.rule for finding in report.findings if finding.rule.startswith("P-")}
        proofs = report.proving.tasks if report.proving else []
        return rules | {concern.kind for proof in proofs for concern in proof.backing.concerns}
