"""The files that tasks name, in tags and in prose."""

import hashlib
import os
import posixpath
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from auditor.model.task import Task
from auditor.read.files import inside, sha256_of
from auditor.read.globs import anchored, as_typed, matcher
from auditor.read.tree import Tree
from auditor.system import git

_PATH_IN_PROSE = re.compile(
    r"(?<![\w/.:@*{}<>~-])(?>[\w.-]{1,80}+/){1,12}+[\w-][\w.-]{0,80}\.[a-z]{1,5}(?![\w/*])", re.ASCII
)


def _matches(root: Path, pattern: str, files: Collection[str]) -> list[str]:
    # A plain path comes first: `app/[id]/page.tsx` is no glob, and git may ignore a file that a build makes.
    if (root / pattern).is_file():
        candidates = [pattern]
    else:
        is_glob = any(character in pattern for character in "*?\\")
        glob = pattern if is_glob else pattern.replace("[", "\\[")
        candidates = list(filter(matcher(anchored([glob])), files))
    return sorted(path for path in candidates if inside(root, root / path) and (root / path).is_file())


def hash_tagged(root: Path, patterns: Iterable[str], files: Collection[str]) -> dict[str, str]:
    """For each `file` tag that matches, the SHA-256 of its file, or of the list of its files' hashes."""
    hashes = {}
    for pattern in set(patterns):
        with suppress(OSError, ValueError):  # a tag that gets no hash is not met
            paths = _matches(root, as_typed(pattern).lstrip("/"), files)
            digests = [sha256_of(root / path) for path in paths]
            if len(digests) == 1:
                hashes[pattern] = digests[0]
            elif digests:
                hashes[pattern] = hashlib.sha256("\n".join(digests).encode()).hexdigest()
    return hashes


def missing_paths(root: Path, task: Task, tree: Tree) -> list[str]:
    """Paths in a task's prose that nothing in the tree ends with."""
    tagged = " ".join(task.tagged("file"))
    named = {posixpath.normpath(path) for path in _PATH_IN_PROSE.findall(task.title)[:20] if path not in tagged}
    return sorted(path for path in named if not posixpath.exists(root / path) and path not in tree.endings)


def ignored_tagged(root: Path, task: Task, tree: Tree) -> list[str]:
    """Tagged files that are here, and that a fresh clone will lack."""
    paths = (as_typed(path).lstrip("/") for path in task.tagged("file"))
    doubtful = [path for path in paths if path not in tree.files and os.path.isfile(root / path)]
    return git.ignored(root, doubtful) if doubtful else []
