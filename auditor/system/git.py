"""All that the auditor asks of git. Nothing here writes to a project's `.git`, or runs a program that it names.

When git fails, that is a GitError. None or an empty list is always git's own answer, or means that there is no `.git`.
"""

import io
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from subprocess import CompletedProcess
from typing import NamedTuple

from auditor.errors import GitError
from auditor.system.process import absolute_search_path, capture

_READ_ONLY = ["git", "--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false"]
_ENV = {"GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}  # in English, because warnings are read below
_MOST_CHARACTERS = 600
_SUBMODULE = "160000"
LINK_MODE = "120000"

FETCH_EVERYTHING = "run `git fetch --refetch --no-filter`, or clone again without --filter"
# Words in git's message, and the fix. For dubious ownership, git prints the command itself.
_FIXES = {
    "git: No such file or directory": "install git, or put it on PATH",
    "promisor remote": FETCH_EVERYTHING,
    "lazy fetching disabled": FETCH_EVERYTHING,
    "index file": "remove .git/index, and run `git reset`",
    "not a git repository": "repair or remove the `.git` here or above; for a moved work tree, `git worktree repair`",
}
# git passes over what it cannot open, with a warning and exit code 0.
_NOT_OPENED = re.compile(r"^warning: (?:could not open directory|unable to access) '(.*)': (.*)$", re.MULTILINE)


def _failure(folder: Path, args: Sequence[str], done: CompletedProcess[bytes]) -> GitError:
    command = next((word for word in args if not word.startswith("-") and "=" not in word), "")
    words = " ".join(done.stderr.decode(errors="replace").split()) or f"exit code {done.returncode}"
    message = f"`git {command}` failed in {folder}: {words[:_MOST_CHARACTERS]}"
    for sign, fix in _FIXES.items():
        if sign in words:
            return GitError(f"{message}; {fix}")
    return GitError(message)


def _run(
    folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] = {}, may_say_no: bool = False
) -> CompletedProcess[bytes]:
    """`may_say_no` is for the commands whose exit code 1 is an answer."""
    done = capture([*_READ_ONLY, *args], folder, {**_ENV, "PATH": absolute_search_path(), **env}, stdin)
    said_no = may_say_no and done.returncode == 1
    if done.returncode != 0 and not said_no:
        raise _failure(folder, args, done)
    return done


def ask(folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] = {}) -> bytes:
    """What a git command prints. Any exit code but 0 is a GitError."""
    return _run(folder, *args, stdin=stdin, env=env).stdout


def _records(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _line(output: bytes) -> str | None:
    return os.fsdecode(output).strip() or None


def top_level(folder: Path) -> Path | None:
    for candidate in (folder, *folder.parents):
        if os.path.lexists(candidate / ".git"):
            return candidate
    return None


def main_work_tree(top: Path) -> Path | None:
    """None unless `top` is a linked work tree."""
    if not (top / ".git").is_file():
        return None
    first_line = os.fsdecode(ask(top, "worktree", "list", "--porcelain")).partition("\n")[0]
    main = Path(first_line.removeprefix("worktree "))
    return main if main != top and (main / ".git").exists() else None


def governs(folder: Path) -> bool:
    """Whether git's view of this folder means anything: it is in a work tree, and not in an ignored part of one."""
    top = top_level(folder)
    if top is None:
        return False
    return top == folder or not ignored(top, [folder.relative_to(top).as_posix()])


def _not_opened(folder: Path, stderr: bytes) -> dict[str, str]:
    """The folders and .gitignore files below `folder` that git warned of, each with the reason."""
    top = top_level(folder) or folder
    reasons = {}
    for name, reason in _NOT_OPENED.findall(os.fsdecode(stderr)):
        path = top / name
        if not os.path.isabs(name) and path.is_relative_to(folder) and ".git" not in Path(name).parts:
            reasons[path.relative_to(folder).as_posix()] = reason
    return reasons


class Listing(NamedTuple):
    files: list[str]  # tracked ones may have been deleted since
    sparse: set[str]  # those that a sparse checkout may have left out
    not_opened: dict[str, str]  # folders and .gitignore files, each with the reason
    links: list[str]


def files(folder: Path) -> Listing | None:
    """Tracked and unignored files, or None outside git."""
    if not governs(folder):
        return None
    done = _run(folder, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
    listing = Listing([], set(), _not_opened(folder, done.stderr), [])
    for record in _records(done.stdout):
        is_tracked = record[0] != "?"
        path = record.partition("\t")[2] if is_tracked else record[2:]  # after "TAG MODE OBJECT-ID STAGE", or "? "
        listing.files.append(path)
        if record[0] == "S":
            listing.sparse.add(path)
        is_link = record.startswith(LINK_MODE, 2) if is_tracked else os.path.islink(f"{folder}/{path}")
        if is_link:
            listing.links.append(path)
    return listing


def _is_in_repository(top: Path, path: Path) -> bool:
    """git refuses a question about a path that is outside, behind a link, or in a submodule."""
    if path == top:
        return True
    return Path(os.path.realpath(path.parent)) == path.parent and top_level(path.parent) == top


def ignored(folder: Path, paths: Iterable[str]) -> list[str]:
    top = top_level(folder)
    if top is None:
        return []
    asked = [path for path in paths if _is_in_repository(top, folder / path)]
    stdin = b"".join(os.fsencode(f"./{path}\0") for path in asked)
    done = _run(folder, "check-ignore", "-z", "--stdin", stdin=stdin, may_say_no=True)
    return [path.removeprefix("./") for path in _records(done.stdout)]


def ignored_files(folder: Path) -> list[str]:
    if not governs(folder):
        return []
    return _records(ask(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard"))


def untracked_files(folder: Path) -> list[str]:
    """Without the ignored ones."""
    return _records(ask(folder, "ls-files", "-z", "--others", "--exclude-standard"))


def _folders_among(paths: Iterable[str]) -> list[str]:
    return [path[:-1] for path in paths if path.endswith("/")]


def ignored_entries(folder: Path) -> list[str]:
    """The topmost ignored files and folders, and the folders that hold nothing else. A folder ends with a slash."""
    return _records(ask(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))


def ignored_folders(folder: Path) -> list[str]:
    if not governs(folder):
        return []
    return ignored(folder, _folders_among(ignored_entries(folder)))


def untracked_folders(folder: Path) -> list[str]:
    """The topmost ones, ignored or not."""
    return _folders_among(_records(ask(folder, "ls-files", "-z", "--others", "--directory")))


def tracks(folder: Path, path: Path) -> bool:
    top = top_level(folder)
    if top is None or not governs(folder) or not _is_in_repository(top, folder / path):
        return False
    return bool(ask(folder, "--literal-pathspecs", "ls-files", "-z", "--", str(path)))


def _object_named(folder: Path, name: str) -> str | None:
    return _line(_run(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", name, may_say_no=True).stdout)


def commit_of(folder: Path, ref: str = "HEAD") -> str | None:
    """None for an unknown ref, before the first commit, and outside git."""
    if not governs(folder):
        return None
    commit = _object_named(folder, f"{ref}^{{commit}}")
    if commit is None and ref == "HEAD":
        # git says the same of a damaged HEAD as of a branch that has no commit yet.
        is_unborn = branch(folder) is not None and _object_named(folder, "HEAD") is None
        if not is_unborn:
            raise GitError(f"git cannot read the commit that is checked out in {folder}; run `git fsck`")
    return commit


def branch(folder: Path) -> str | None:
    """None on a detached HEAD, and outside git."""
    if not governs(folder):
        return None
    return _line(_run(folder, "symbolic-ref", "--quiet", "--short", "HEAD", may_say_no=True).stdout)


def commit_before(folder: Path, ms: int) -> str | None:
    head = commit_of(folder)
    if head is None:
        return None
    return _line(ask(folder, "rev-list", "-1", f"--min-age={ms // 1000 - 1}", head, "--"))


def is_shallow(folder: Path) -> bool:
    return _line(ask(folder, "rev-parse", "--is-shallow-repository")) == "true"


def merge_base(folder: Path, commit: str) -> str | None:
    """None where the commit and HEAD have no history in common."""
    return _line(_run(folder, "merge-base", commit, "HEAD", may_say_no=True).stdout)


class WorkTree(NamedTuple):
    indexed: dict[str, str]  # path to "mode object-id"
    doubtful: list[str]  # tracked files that the index may be wrong about
    untracked: list[str]
    not_opened: dict[str, str]  # as in a Listing


def config_values(folder: Path, pattern: str, *source: str) -> dict[str, str]:
    printed = _run(folder, "config", *source, "-z", "--get-regexp", pattern, may_say_no=True).stdout
    values = {}
    for record in _records(printed):
        key, _, value = record.partition("\n")
        values[key] = value
    return values


def without_filters(folder: Path) -> dict[str, str]:
    """Comparing a file with the index would run the clean filter that the repository's settings name."""
    keys = config_values(folder, r"^filter\..*\.(clean|process|required)$")
    if not keys:
        return {}
    env = {"GIT_CONFIG_COUNT": str(len(keys))}
    for number, key in enumerate(keys):
        env[f"GIT_CONFIG_KEY_{number}"] = key
        env[f"GIT_CONFIG_VALUE_{number}"] = ""
    return env


def work_tree(folder: Path) -> WorkTree | None:
    """None outside git."""
    if not governs(folder):
        return None
    staged = ask(folder, "ls-files", "-z", "--stage", "-v")
    careful = ("-c", "core.trustctime=true", "-c", "core.checkStat=default")
    compare = ("diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=all")
    compared = _run(folder, *careful, *compare, env=without_filters(folder))
    # Of a file that it cannot reach, git complains, and then takes it as unchanged.
    missed_some = bool(compared.stderr)
    indexed = {}
    doubtful = _records(compared.stdout)
    for record in _records(staged):
        about, _, path = record.partition("\t")  # "TAG MODE OBJECT-ID STAGE"
        indexed[path] = about[2:-2]
        # git does not look at assume-unchanged and skip-worktree files, nor into submodules.
        if missed_some or about[0] != "H" or about.startswith(_SUBMODULE, 2):
            doubtful.append(path)
    others = _run(folder, "ls-files", "-z", "--others", "--exclude-standard")
    return WorkTree(indexed, doubtful, _records(others.stdout), _not_opened(folder, others.stderr))


def files_in(folder: Path, commit: str, *only: str) -> dict[str, str]:
    """A commit's files below `folder`, each with its "mode object-id"."""
    found = {}
    for record in _records(ask(folder, "--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", *only)):
        about, _, path = record.partition("\t")
        if " blob " in about:
            found[path] = about.replace(" blob", "")
    return found


def sparse_files(folder: Path) -> dict[str, str]:
    """Those that git is told not to look for in the work tree, each with its "mode object-id"."""
    records = (record.partition("\t") for record in _records(ask(folder, "ls-files", "-z", "--stage", "-t")))
    return {path: about[2:-2] for about, _, path in records if about.startswith("S")}


def submodules(folder: Path) -> list[str]:
    """Those below `folder`, checked out or not."""
    records = _records(ask(folder, "ls-files", "-z", "--stage"))
    return [record.partition("\t")[2] for record in records if record.startswith(_SUBMODULE)]


def absent_objects(folder: Path, names: Iterable[str]) -> set[str]:
    """Those that a partial clone lacks."""
    headers = ask(folder, "cat-file", "--batch-check", stdin="\n".join(names).encode()).decode().splitlines()
    return {header.removesuffix(" missing") for header in headers if header.endswith(" missing")}


def blobs(folder: Path, limits: Mapping[str, int]) -> dict[str, bytes | None]:
    """The content of each object, or None for one over its limit."""
    if not limits:
        return {}
    sizes = {}
    for header in ask(folder, "cat-file", "--batch-check", stdin="\n".join(limits).encode()).decode().splitlines():
        if header.endswith(" missing"):
            raise GitError(f"the clone in {folder} lacks a committed file (git says: {header}); {FETCH_EVERYTHING}")
        name, _, size = header.split()
        sizes[name] = int(size)
    wanted = [name for name, size in sizes.items() if size <= limits[name]]
    found: dict[str, bytes | None] = dict.fromkeys(sizes)
    stream = io.BytesIO(ask(folder, "cat-file", "--batch", stdin="\n".join(wanted).encode()))
    for name in wanted:
        stream.readline()  # the header again
        found[name] = stream.read(sizes[name])
        stream.readline()
    return found


def hash_algorithm(object_id: str) -> str:
    return "sha256" if len(object_id) == 64 else "sha1"


def _borrow_objects(folder: Path, commit: str, target: Path) -> None:
    places = ask(folder, "rev-parse", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow")
    objects, shallow = places.splitlines()
    target.mkdir(parents=True)
    ask(target, "init", "--quiet", "--template=", f"--object-format={hash_algorithm(commit)}")
    (target / ".git/objects/info/alternates").write_bytes(objects + b"\n")
    if os.path.exists(shallow):
        (target / ".git/shallow").write_bytes(Path(os.fsdecode(shallow)).read_bytes())


def start_copy(folder: Path, commit: str, target: Path) -> None:
    """Make a new repository at this commit, which is HEAD, with the same branches and tags but no files yet."""
    _borrow_objects(folder, commit, target)
    refs = ask(folder, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/tags")
    (target / ".git/packed-refs").write_bytes(refs)
    on_branch = _run(folder, "symbolic-ref", "--quiet", "HEAD", may_say_no=True).stdout
    (target / ".git/HEAD").write_bytes(b"ref: " + on_branch if on_branch else f"{commit}\n".encode())
    ask(target, "read-tree", commit)


def check_out(folder: Path, commit: str, target: Path) -> str | None:
    """Check a commit out into a new repository that borrows this one's objects. Gives the commit that it then has."""
    _borrow_objects(folder, commit, target)
    args = ("-c", f"core.hooksPath={os.devnull}", "checkout", "--quiet", "--detach", commit)
    done = _run(target, *args)
    if b"error: " in done.stderr:  # git leaves out a file whose content the clone lacks, and still exits 0
        raise GitError(f"{_failure(folder, args, done)}; {FETCH_EVERYTHING}")
    return commit_of(target)
