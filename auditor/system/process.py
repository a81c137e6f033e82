"""Starts every process that the auditor starts. Always an argument list, never a shell."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

# git exports these to its hooks, and they would aim any git that we start at the wrong repository.
_REPOSITORY_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in ("DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "PREFIX", "LITERAL_PATHSPECS")
)


def environment(extra: Mapping[str, str]) -> dict[str, str]:
    return {**{name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}, **extra}


def capture(
    argv: Sequence[str], cwd: Path, env: Mapping[str, str] = {}, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    """Run a trusted tool to its end. A missing one gives exit code 127, as it would in a shell."""
    try:
        return subprocess.run(argv, cwd=cwd, env=environment(env), input=stdin, capture_output=True, check=False)
    except OSError as error:
        return subprocess.CompletedProcess(argv, 127, b"", f"{argv[0]}: {error.strerror}".encode())
