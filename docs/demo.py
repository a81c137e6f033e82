"""Plays an agent's branch in a temporary git repository, and runs `auditor prove` on it. Run it with `make demo`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

TASKS = """\
- [ ] T001 Round to cents in `to_cents()`
- [ ] T002 Parse rules with `parse_rules()`
- [ ] T003 Export as OFX with `export_ofx()`
"""

MAIN = {
    "specs/001-ledger/tasks.md": TASKS,
    "pytest.ini": "[pytest]\n",
    "ledger/__init__.py": "",
    "ledger/money.py": "def to_cents(amount: float) -> int:\n    return int(amount * 100)\n",
}

BRANCH = {
    "specs/001-ledger/tasks.md": TASKS.replace("[ ]", "[x]"),
    "ledger/money.py": "def to_cents(amount: float) -> int:\n    return round(amount * 100)\n",
    "ledger/rules.py": "def parse_rules(text: str) -> list[str]:\n    return text.split(';')\n",
    "ledger/export.py": "def export_ofx(entries: list[str]) -> str:\n    raise NotImplementedError\n",
    "tests/test_ledger.py": """\
from ledger.money import to_cents
from ledger.rules import parse_rules


def test_rounding():
    assert to_cents(19.99) == 1999


def test_rules():
    for rule in parse_rules("rent;food"):
        assert rule.isalpha()
""",
}

EXPECTED = {"T001": "proved", "T002": "untested", "T003": "contradicted"}


def git(project: Path, *args: str) -> None:
    identity = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid"]
    subprocess.run(["git", *identity, *args], cwd=project, check=True)


def commit(project: Path, files: dict[str, str], message: str) -> None:
    for path, text in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text, encoding="utf-8")
    git(project, "add", "-A")
    git(project, "commit", "-q", "-m", message)


def play(scratch: Path) -> dict[str, str]:
    """Gives the status of each task."""
    project = scratch / "ledger"
    project.mkdir()
    git(project, "init", "-q", "-b", "main")
    commit(project, MAIN, "Plan the ledger")
    git(project, "checkout", "-q", "-b", "agent")
    commit(project, BRANCH, "Do all three tasks")

    print("An agent's branch ticks three tasks, and its tests pass.\n\n$ pytest -q", flush=True)
    subprocess.run([sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"], cwd=project, check=True)
    print("\n$ auditor prove", flush=True)
    report = scratch / "report.json"
    subprocess.run([sys.executable, "-m", "auditor", "prove", f"--output=json={report}"], cwd=project, check=False)
    tasks = json.loads(report.read_text(encoding="utf-8"))["specs"][0]["tasks"]
    return {task["id"]: task["backing"]["status"] for task in tasks}


def main() -> None:
    # The sample uses this Python's pytest, and none of the user's git settings, such as signing.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    with tempfile.TemporaryDirectory(prefix="auditor-demo-") as scratch:
        statuses = play(Path(scratch))
    if statuses != EXPECTED:
        sys.exit(f"The demo expected {EXPECTED}, and got {statuses}")


if __name__ == "__main__":
    main()
