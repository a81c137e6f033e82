"""All that the auditor asks of git. Nothing here writes to a project's `.git`, or runs a program that it names."""

import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from auditor.system.process import capture

_READ_ONLY = ["git", "--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false"]


def _ask(folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] = {}) -> bytes | None:
    done = capture([*_READ_ONLY, *args], folder, {"GIT_NO_LAZY_FETCH": "1", **env}, stdin)
    return done.stdout if done.returncode == 0 else None


def _records(output: bytes | None) -> list[str]:
    return os.fsdecode(output or b"").split("\0")[:-1]


def top_level(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def governs(folder: Path) -> bool:
    """Whether git's view of this folder means anything: it is in a work tree, and not in an ignored part of one."""
    top = top_level(folder)
    return top is not None and (top == folder or not ignored(top, [folder.relative_to(top).as_posix()]))


def files(folder: Path) -> list[str] | None:
    """Tracked and unignored files, or None where git cannot say. Tracked ones may have been deleted since."""
    output = _ask(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard") if governs(folder) else None
    return None if output is None else _records(output)


def ignored(folder: Path, paths: Iterable[str]) -> list[str]:
    asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    return [path.removeprefix("./") for path in _records(_ask(folder, "check-ignore", "-z", "--stdin", stdin=asked))]


def ignored_files(folder: Path) -> list[str]:
    return (
        _records(_ask(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard"))
        if governs(folder)
        else []
    )


def ignored_folders(folder: Path) -> list[str]:
    if not governs(folder):
        return []
    listed = _records(_ask(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
    # git also lists a folder that merely holds nothing but ignored files today.
    return ignored(folder, [path[:-1] for path in listed if path.endswith("/")])


def _word(folder: Path, *args: str) -> str | None:
    return os.fsdecode(_ask(folder, *args) or b"").strip() or None


def commit_of(folder: Path, ref: str = "HEAD") -> str | None:
    """None for an unknown ref, before the first commit, and outside git."""
    if not governs(folder):
        return None
    return _word(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def branch(folder: Path) -> str | None:
    return _word(folder, "symbolic-ref", "--quiet", "--short", "HEAD") if governs(folder) else None


class WorkTree(NamedTuple):
    indexed: dict[str, str]  # path to "mode object-id"
    doubtful: list[str]  # tracked files that the index may be wrong about
    untracked: list[str]


def _without_filters(folder: Path) -> dict[str, str]:
    """Comparing a file with the index would run the clean filter that the repository's settings name."""
    keys = _records(
        _ask(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process|required)$")
    )
    env = {"GIT_CONFIG_COUNT": str(len(keys))} if keys else {}
    for number, key in enumerate(keys):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": ""}
    return env


def work_tree(folder: Path) -> WorkTree | None:
    staged = _ask(folder, "ls-files", "-z", "--stage", "-v") if governs(folder) else None
    if staged is None:
        return None
    careful = ("-c", "core.trustctime=true", "-c", "core.checkStat=default")
    compare = ("diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=all")
    changed = _ask(folder, *careful, *compare, env=_without_filters(folder))
    indexed, doubtful = {}, _records(changed)
    for record in _records(staged):
        about, _, path = record.partition("\t")
        indexed[path] = about[2:-2]
        # git does not look at assume-unchanged and skip-worktree files, nor into submodules.
        if changed is None or about[0] != "H" or about[2:4] == "16":
            doubtful.append(path)
    return WorkTree(indexed, doubtful, _records(_ask(folder, "ls-files", "-z", "--others", "--exclude-standard")))


def is_shallow(folder: Path) -> bool:
    return _word(folder, "rev-parse", "--is-shallow-repository") == "true"


def merge_base(folder: Path, commit: str) -> str | None:
    return _word(folder, "merge-base", commit, "HEAD")


def files_in(folder: Path, commit: str, *only: str) -> dict[str, str]:
    """A commit's files below `folder`, each with its "mode object-id"."""
    listing = _ask(folder, "--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", *only)
    records = (record.partition("\t") for record in _records(listing))
    return {path: about.replace(" blob", "") for about, _, path in records if " blob " in about}


def blobs(folder: Path, limits: Mapping[str, int]) -> dict[str, bytes | None]:
    """The content of each object, or None for one over its limit. One that the clone lacks is left out."""
    if not limits:
        return {}
    headers = (_ask(folder, "cat-file", "--batch-check", stdin="\n".join(limits).encode()) or b"").decode()
    sizes = {words[0]: int(words[2]) for words in map(str.split, headers.splitlines()) if len(words) == 3}
    wanted = [name for name, size in sizes.items() if size <= limits[name]]
    found: dict[str, bytes | None] = dict.fromkeys(sizes.keys() - wanted)
    stream = io.BytesIO(_ask(folder, "cat-file", "--batch", stdin="\n".join(wanted).encode()) or b"")
    for name in wanted:
        if stream.readline():
            found[name] = stream.read(sizes[name] + 1)[:-1]
    return found


def commit_before(folder: Path, ms: int) -> str | None:
    return _word(folder, "rev-list", "-1", f"--min-age={ms // 1000 - 1}", "HEAD", "--") if governs(folder) else None


def tracks(folder: Path, path: Path) -> bool:
    return governs(folder) and bool(_ask(folder, "--literal-pathspecs", "ls-files", "-z", "--", str(path)))


def untracked_folders(folder: Path) -> list[str]:
    """The topmost ones, ignored or not."""
    return [
        path[:-1] for path in _records(_ask(folder, "ls-files", "-z", "--others", "--directory")) if path.endswith("/")
    ]


def check_out(folder: Path, commit: str, target: Path) -> str | None:
    """Check a commit out into a new repository that borrows this one's objects. Gives the commit that it then has."""
    objects = _word(folder, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    target.mkdir()
    if (
        _ask(target, "init", "--quiet", "--template=", f"--object-format={'sha256' if len(commit) == 64 else 'sha1'}")
        is None
    ):
        return None
    (target / ".git/objects/info/alternates").write_bytes(os.fsencode(f"{objects}\n"))
    done = _ask(target, "-c", f"core.hooksPath={os.devnull}", "checkout", "--quiet", "--detach", commit)
    return None if done is None else commit_of(target)
