"""Plays an agent's branch in a temporary git repository, and runs `auditor prove` on it. Run it with `make demo`."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TASKS = """\
- [ ] T001 Round to cents in `to_cents()`
- [ ] T002 Sort entries by rules, with `parse_rules()` and `category_of()`
- [ ] T003 Fetch the day's exchange rate from the bank in `rate_for()`
- [ ] T004 Export as OFX with `export_ofx()`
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
    "ledger/rules.py": """\
def parse_rules(text: str) -> dict[str, str]:
    pairs = (rule.split("=") for rule in text.split(";"))
    return {word.lower(): category for word, category in pairs}


def category_of(payee: str, rules: dict[str, str]) -> str:
    for word, category in rules.items():
        if word in payee.lower():
            return category
    return "other"
""",
    "ledger/rates.py": """\
def rate_for(currency: str) -> float:
    # For now, simulate the bank. A real implementation would call its API.
    rates = {"EUR": 1.08, "GBP": 1.27}
    return rates[currency]
""",
    "ledger/export.py": "def export_ofx(entries: list[str]) -> str:\n    raise NotImplementedError\n",
    "ledger/cleanup.py": """\
def purge(balances: dict[str, int]) -> dict[str, int]:
    return {name: total for name, total in balances.items() if total}
""",
    "tests/test_ledger.py": """\
from ledger.money import to_cents
from ledger.rates import rate_for
from ledger.rules import parse_rules


def test_rounding():
    assert to_cents(19.99) == 1999


def test_rules():
    assert parse_rules("Rent=home") == {"rent": "home"}


def test_rate():
    assert rate_for("EUR") > 1
""",
}

EXPECTED = {"contradicted": "T004", "doubtful": "T003", "partly tested": "T002", "proved": "T001"}


def git(project: Path, *args: str) -> None:
    identity = ["-c", "user.name=demo", "-c", "user.email=demo@example.invalid"]
    subprocess.run(["git", *identity, *args], cwd=project, check=True)


def commit(project: Path, files: dict[str, str], message: str) -> None:
    for path, text in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text, encoding="utf-8")
    git(project, "add", "-A")
    git(project, "commit", "-q", "-m", message)


def agents_branch(project: Path) -> None:
    git(project, "init", "-q", "-b", "main")
    commit(project, MAIN, "Plan the ledger")
    git(project, "checkout", "-q", "-b", "agent")
    commit(project, BRANCH, "Do all four tasks")


def play(project: Path, page: Path) -> dict[str, str]:
    """Gives the task of each row, by the row's label."""
    agents_branch(project)
    print("An agent's branch ticks four tasks, and its tests pass.\n\n$ pytest -q", flush=True)
    subprocess.run([sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"], cwd=project, check=True)
    print(f"\n$ auditor prove --output html={page.name}", flush=True)
    text = project / "report.txt"
    outputs = [f"--output=html={page}", f"--output=text={text}"]
    subprocess.run([sys.executable, "-m", "auditor", "prove", *outputs], cwd=project, check=False)
    return dict(re.findall(r"^(\w[a-z ]+?)  +(T\d+) ", text.read_text(encoding="utf-8"), re.MULTILINE))


def main() -> None:
    # The sample uses this Python's pytest, and none of the user's git settings, such as signing.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    page = Path("demo.html").resolve()
    with tempfile.TemporaryDirectory(prefix="auditor-demo-") as project:
        rows = play(Path(project), page)
    if rows != EXPECTED:
        sys.exit(f"The demo expected {EXPECTED}, and got {rows}")
    print(f"\nTo see the change cut by task, open {page.as_uri()}")


if __name__ == "__main__":
    main()
