"""Command prefixes that put a process behind the operating system's walls."""

import os
from collections.abc import Iterable
from pathlib import Path

from auditor.system.process import capture, find_program

# With no capability, not even root can undo a mount. With its own /proc, no other process's view can be borrowed.
_ALWAYS = ["--dev", "/dev", "--proc", "/proc", "--unshare-pid", "--die-with-parent", "--cap-drop", "ALL"]


class NoSandbox(Exception):
    pass


def _binds(flag: str, paths: Iterable[Path]) -> list[str]:
    words = []
    for path in sorted(set(paths)):
        if path.exists():
            words += [flag, str(path), str(path)]
    return words


def _masks(hidden: list[Path]) -> list[str]:
    words = []
    for path in sorted(hidden):
        if any(path != other and path.is_relative_to(other) for other in hidden):
            continue
        if path.is_dir():
            words += ["--tmpfs", str(path), "--remount-ro", str(path)]
        elif path.exists():
            words += ["--ro-bind", "/dev/null", str(path)]
    return words


def _tried(words: list[str], cwd: Path) -> list[str]:
    """bubblewrap's own failure looks like its command's, so the walls are raised once around `true`."""
    program = find_program("bwrap", Path("/"))
    if program is None:
        raise NoSandbox("bubblewrap is not installed")
    prefix = [program, *words, "--chdir", str(cwd), "--"]
    trial = capture([*prefix, "/bin/sh", "-c", "true"], cwd)
    if trial.returncode:
        hint = "" if os.getuid() else " (as root, one sandbox cannot start inside another: work as an ordinary user)"
        raise NoSandbox(f"bubblewrap cannot start here: {trial.stderr.decode(errors='replace').strip()[:200]}{hint}")
    return prefix


def around_check(folder: Path, scratch: Path, hidden: list[Path], cwd: str = "") -> list[str]:
    """No network, and nothing writable but `folder` and `scratch`. A writable .git would run code later, outside."""
    bwrap_args = ["--ro-bind", "/", "/", *_ALWAYS, "--unshare-net", "--unshare-ipc", "--setenv", "TMPDIR", str(scratch)]
    if Path("/run").is_dir():
        bwrap_args += ["--tmpfs", "/run"]  # services' sockets work even on a read-only mount
    bwrap_args += [*_binds("--bind", [folder, scratch]), *_binds("--ro-bind", [folder / ".git"]), *_masks(hidden)]
    return _tried(bwrap_args, folder / cwd)


def around_agent(cwd: Path, read_only: list[Path], hidden: list[Path]) -> list[str]:
    # A mount point cannot be renamed, so no folder above a wall can be moved aside and made anew.
    above = {parent for path in (*read_only, *hidden) for parent in path.parents[:-1]}
    bwrap_args = ["--bind", "/", "/", *_binds("--bind", above), *_ALWAYS]
    bwrap_args += [*_binds("--ro-bind", read_only), *_masks(hidden)]
    return _tried(bwrap_args, cwd)
