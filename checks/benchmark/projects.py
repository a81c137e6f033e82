"""The projects that the benchmark times: OpenSpec changes of 50 tasks, 40 of them closed by the real `finish`."""

import random
import shutil
import subprocess
from pathlib import Path

CHANGES = "openspec/changes"
TASKS, CLOSED = 50, 40

_CONFIG = 'require = ["tests"]\n\n[checks.tests]\nrun = ["true"]\n'
_VERBS = ["Add", "Implement", "Test", "Document", "Refactor", "Validate", "Migrate", "Remove"]
_NOUNS = ["session", "token", "cache", "invoice", "profile", "search", "export", "webhook", "quota", "audit"]


def _run(root: Path, *argv: str) -> None:
    subprocess.run(argv, cwd=root, check=True, capture_output=True)


def _commit(root: Path) -> None:
    _run(root, "git", "add", "-A")
    _run(
        root, "git", "-c", "user.name=b", "-c", "user.email=b@example.invalid", "-c", "gc.auto=0", "commit", "-qm", "b"
    )


def _task_list(spec: int) -> str:
    words = random.Random(spec)
    lines = []
    for number in range(TASKS):
        group, step = divmod(number, 10)
        lines += [] if step else ["", f"## {group + 1}. The {words.choice(_NOUNS)} work", ""]
        noun = words.choice(_NOUNS)
        wording = f"{words.choice(_VERBS)} the {noun} step {number} of change {spec} in `src/{noun}.py`"
        lines.append(f"- [{'x' if number < CLOSED else ' '}] {group + 1}.{step + 1} {wording}")
    return "\n".join(["# Tasks", *lines, ""])


def list_path(spec: int) -> str:
    return f"{CHANGES}/change-{spec}/tasks.md"


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def project(home: Path, specs: int, other_files: int = 0) -> Path:
    root = home / f"{specs}-specs-{other_files}-files"
    if not root.exists():
        _write(root / "auditor.toml", _CONFIG)
        for spec in range(specs):
            _write(root / list_path(spec), _task_list(spec))
        for path in [*(f"src/{noun}.py" for noun in _NOUNS), *(f"lib/{n // 100}/{n}.py" for n in range(other_files))]:
            _write(root / path, f"# {path}\n" * 100)
        _run(root, "git", "init", "-q")
        _run(root, "auditor", "finish", "--all")
        _commit(root)
    return root


def archived(root: Path) -> Path:
    """The same lists where `openspec validate --archived` looks for them."""
    copy = root.with_name(f"{root.name}-archived")
    if not copy.exists():
        for change in (root / CHANGES).iterdir():
            shutil.copytree(change, copy / CHANGES / "archive" / f"2026-01-01-{change.name}")
    return copy


def tick(root: Path, spec: int, nth_open: int = 0) -> None:
    group, step = divmod(CLOSED + nth_open, 10)
    file, task = root / list_path(spec), f"{group + 1}.{step + 1} "
    file.write_text(file.read_text().replace(f"[ ] {task}", f"[x] {task}"))


def restore(root: Path) -> None:
    _run(root, "git", "checkout", "-q", "--", ".")
