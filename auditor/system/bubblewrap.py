"""Command prefixes that put a process behind the operating system's walls."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from auditor.system.process import capture, find_program

# With no capability, not even root can undo a mount. With its own /proc, no other process's view can be borrowed.
_ALWAYS = ["--dev", "/dev", "--proc", "/proc", "--unshare-pid", "--die-with-parent", "--cap-drop", "ALL"]
_BELOW_TMP = re.compile(r"/tmp/[^/:,\s'\"]+")
# These start empty, since their tools must write to them. The last holds the output of other checks.
_BUILD_CACHES = {"go-build", "golangci-lint", "staticcheck", "ccache", "sccache", "zig", "pip", "closure-auditor"}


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


def _emptied(folder: Path, kept: Iterable[Path]) -> list[str]:
    """A private, writable folder, in which the `kept` entries can still be read."""
    words = ["--tmpfs", str(folder)]
    for path in sorted(kept):
        if path.is_symlink():  # binding it would show its target where no mask covers it
            words += ["--symlink", os.readlink(path), str(path)]
        else:
            words += ["--ro-bind-try", str(path), str(path)]
    return words


def _private_tmp(folder: Path, named: Iterable[str]) -> list[str]:
    """What the project, the command or the environment points at stays in sight."""
    texts = [str(folder), *named, *os.environ.values()]
    texts += [os.path.realpath(entry) for entry in folder.iterdir() if entry.is_symlink()]
    if (folder / ".git").is_file():  # it names the main work tree
        texts.append((folder / ".git").read_text(encoding="utf-8", errors="replace"))
    mentioned = {Path(match) for text in texts for match in _BELOW_TMP.findall(text)}
    mentioned.update(Path(*Path(text).parts[:3]) for text in texts if text.startswith("/tmp/"))
    kept = [path for path in mentioned if path.parent == Path("/tmp") and path.name != ".." and os.path.lexists(path)]
    return _emptied(Path("/tmp"), kept)


def _private_cache(scratch: Path) -> list[str]:
    """Other entries stay in sight, since Poetry and Playwright install programs there."""
    words = []
    if "GOCACHE" in os.environ:
        words += ["--setenv", "GOCACHE", str(scratch / "go-build")]
    cache = Path(os.path.realpath(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")))
    if not cache.is_dir() or not os.access(cache, os.R_OK) or Path("/tmp").is_relative_to(cache):
        return [*words, "--dir", "/tmp/.cache", "--setenv", "XDG_CACHE_HOME", "/tmp/.cache"]
    return words + _emptied(cache, [entry for entry in cache.iterdir() if entry.name not in _BUILD_CACHES])


def around_check(
    folder: Path, scratch: Path, hidden: list[Path], cwd: str = "", named: Iterable[str] = (), more: Iterable[Path] = ()
) -> list[str]:
    """No network, and no write that lasts but to `folder` and `scratch`. A writable .git would run code later, outside.

    `named` are the words of the command and its variables. `more` are other folders that it may write to.
    """
    bwrap_args = ["--ro-bind", "/", "/", *_ALWAYS, "--unshare-net", "--unshare-ipc", "--setenv", "TMPDIR", str(scratch)]
    if Path("/run").is_dir():
        bwrap_args += ["--tmpfs", "/run"]  # services' sockets work even on a read-only mount
    bwrap_args += [*_private_tmp(folder, named), *_private_cache(scratch)]
    bwrap_args += _binds("--bind", [folder, scratch, *more])
    bwrap_args += [*_binds("--ro-bind", [folder / ".git"]), *_masks(hidden)]
    return _tried(bwrap_args, folder / cwd)


def around_agent(cwd: Path, read_only: list[Path], hidden: list[Path]) -> list[str]:
    # A mount point cannot be renamed, so no folder above a wall can be moved aside and made anew.
    above = {parent for path in (*read_only, *hidden) for parent in path.parents[:-1]}
    bwrap_args = ["--bind", "/", "/", *_binds("--bind", above), *_ALWAYS]
    bwrap_args += [*_binds("--ro-bind", read_only), *_masks(hidden)]
    return _tried(bwrap_args, cwd)
