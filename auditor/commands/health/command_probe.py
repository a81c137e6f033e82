import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from auditor.model.health import PluginState
from auditor.system.process import find_program, supervise

ProbeAnswer = tuple[PluginState, str]

_PLAIN_FLAGS = frozenset({"-u", "-x", "-eu", "-B"})  # those that take no value in any of these
_INTERPRETER = re.compile(r"(?:python[\d.]*|sh|bash|dash|zsh|node|ruby|perl|php)")


def _script_of(argv: Sequence[str]) -> str | None:
    """The file that an interpreter is told to run, where that is plain to see."""
    if not _INTERPRETER.fullmatch(os.path.basename(argv[0])):
        return None
    words = [word for word in argv[1:] if word not in _PLAIN_FLAGS]
    if not words or words[0].startswith("-"):
        return None
    return words[0]


def why_it_cannot_start(argv: Sequence[str], root: Path, env: Mapping[str, str] = {}) -> ProbeAnswer | None:
    """A program that is not installed is the outside's fault. A script of the project's that is missing is ours."""
    program = argv[0]
    if not find_program(program, root, env):
        if len(program.split()) != 1:
            return "degraded", "its first word is no program's name; give each argument as a string of its own"
        if "/" in program:
            return "degraded", "its script is missing or not runnable"
        return "unavailable", "its program is not on PATH"
    script = _script_of(argv)
    if script is not None and not os.path.exists(root / script):
        return "degraded", "its script is missing"
    return None


def _discard(chunk: bytes) -> None:
    pass


def probe_command(argv: Sequence[str], root: Path, timeout_s: float, tick: Callable[[], None]) -> ProbeAnswer:
    if answer := why_it_cannot_start(argv, root):
        return answer
    code = supervise(argv, root, {}, timeout_s, (_discard, _discard), tick)
    if code is None:
        raise TimeoutError
    if code < 0:
        return "degraded", f"it died on signal {-code}"
    if code == 126:
        return "degraded", "exit 126: something that it runs is not runnable"
    if code == 127:
        return "unavailable", "exit 127: a program that it runs is not on PATH"
    if code != 0:
        return "failing", f"exit {code}"
    return "ready", "exit 0"
