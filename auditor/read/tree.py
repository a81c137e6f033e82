"""A hash of the content that a project's checks may read.

That is the tracked and unignored files of its whole repository, without task lists, logs and untracked test reports.
"""

import hashlib
import os
import posixpath
import re
import stat
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from auditor.errors import UsageError
from auditor.model.config import Config
from auditor.read.as_git_sees import as_git_sees
from auditor.read.config import CONFIG_NAMES
from auditor.read.discover import is_record, select_lists
from auditor.read.globs import PathTest, anchored, matcher
from auditor.read.listing import TOOL_FOLDERS, walk_folders
from auditor.read.project import project_at
from auditor.system import git, git_content

_UNREADABLE = "unreadable"
_SUBMODULE = "160000"
_FIRST_ELEMENT = re.compile(rb"<([A-Za-z_][\w.:-]*)")


def _hash(content: Mapping[str, str]) -> str:
    listing = "\0".join([f"{path}\0{content[path]}" for path in sorted(content)])
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


@dataclass(frozen=True)
class Tree:
    """Paths are from the project's root."""

    files: Mapping[str, str]  # path to "mode object-id", as git would have them, so that a commit changes nothing
    tracked: Collection[str]
    outside: Mapping[str, str] = field(default_factory=dict)  # the rest of the repository, such as "../lib/a.py"
    reports: Collection[str] = ()  # tracked test reports, which a check may write again
    submodules: Mapping[str, str] = field(default_factory=dict)  # each with a hash of what git heeds in it

    @cached_property
    def _content(self) -> dict[str, str]:
        return {**self.files, **self.outside}

    @cached_property
    def hash(self) -> str:
        return _hash(self._content)

    def hash_of(self, is_wanted: PathTest) -> str:
        return _hash({path: about for path, about in self._content.items() if is_wanted(path)})

    @property
    def is_whole(self) -> bool:
        """Whether all could be read. If not, an equal hash does not show that the content is the same."""
        return not any(about.startswith(_UNREADABLE) for about in self._content.values())

    @cached_property
    def endings(self) -> set[str]:
        """Each path, and each without one or more of its leading folders."""
        endings = set()
        for path in self.files:
            for leading_folders in range(path.count("/") + 1):
                endings.add(path.split("/", leading_folders)[-1])
        return endings

    def tracked_changes(self, later: "Tree") -> list[str]:
        if self._content == later._content:
            return []
        differing = {path for path, _ in self._content.items() ^ later._content.items()}
        removed_reports = {path for path in self.reports if path not in later._content}
        differing -= {path for path, _ in self.submodules.items() & later.submodules.items()}
        differing -= {*later.reports, *removed_reports}
        return sorted(path for path in differing if path in self.tracked)


def _describe_repository(repository: Tree) -> str:
    mode = _SUBMODULE if repository.is_whole else _UNREADABLE
    return f"{mode} {repository.hash}"


def _describe_folder(path: str) -> str | None:
    if not os.path.lexists(f"{path}/.git"):
        return None
    return _describe_repository(_read(Path(path)))


def _heeded_in_submodule(top: Path, path: str, submodule: Tree) -> str:
    """A check may read all of a submodule, but only a change to this much of it counts as a tracked change."""
    ignore = git_content.submodule_ignore(top, path)
    if ignore == "all":
        return ""
    if ignore == "dirty":
        return git.commit_of(top / path) or ""
    tracked = {name: about for name, about in submodule.files.items() if name in submodule.tracked}
    return _hash({**tracked, **submodule.submodules})


def _describe_regular_file(path: str, status: os.stat_result, algorithm: str) -> str:
    digest = hashlib.new(algorithm, b"blob %d\0" % status.st_size)
    try:
        with open(path, "rb", buffering=0) as file:
            while chunk := file.read(1 << 16):
                digest.update(chunk)
    except PermissionError:
        return f"{_UNREADABLE} {status.st_size}-{status.st_mtime_ns}"  # so that a rewrite still shows
    mode = "100755" if status.st_mode & stat.S_IXUSR else "100644"
    return f"{mode} {digest.hexdigest()}"


def describe_file(path: str, algorithm: str) -> str | None:
    """Its "mode object-id", or None where there is nothing that git would keep."""
    try:
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode):
            return _describe_regular_file(path, status, algorithm)
        if stat.S_ISDIR(status.st_mode):
            return _describe_folder(path)
        if stat.S_ISLNK(status.st_mode):
            target = os.fsencode(os.readlink(path))
            return "120000 " + hashlib.new(algorithm, b"blob %d\0%s" % (len(target), target)).hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return _UNREADABLE
    return None


def _is_repository(folder: Path) -> bool:
    return not os.path.islink(folder) and os.path.lexists(folder / ".git")


def _is_content(path: str) -> bool:
    return TOOL_FOLDERS.isdisjoint(path.split("/"))


def _read(top: Path, run_filters: bool = False) -> Tree:
    work_tree = git.work_tree(top)
    is_in_git = work_tree is not None
    if work_tree is None:
        walked = walk_folders(top)
        work_tree = git.WorkTree({}, [], walked.files, walked.not_opened)
    files = dict(work_tree.indexed)
    any_object_id = next(iter(files.values()), "").rpartition(" ")[2]
    algorithm = git.hash_algorithm(any_object_id)
    untracked = [path.rstrip("/") for path in work_tree.untracked if _is_content(path)]
    on_disk = {}
    submodules = {}
    for path in {*work_tree.doubtful, *untracked}:
        if files.get(path, "").startswith(_SUBMODULE) and _is_repository(top / path):
            submodule = _read(top / path, run_filters)
            on_disk[path] = _describe_repository(submodule)
            submodules[path] = _heeded_in_submodule(top, path, submodule)
        elif description := describe_file(f"{top}/{path}", algorithm):
            on_disk[path] = description
        else:
            files.pop(path, None)
    files.update(on_disk)
    if is_in_git:
        files.update(as_git_sees(top, on_disk, work_tree.indexed, run_filters))
    for path in filter(_is_content, work_tree.not_opened):
        files.setdefault(path, _UNREADABLE)
    return Tree(files, work_tree.indexed.keys(), submodules=submodules)


def work_tree_files(top: Path) -> Mapping[str, str]:
    """Every tracked and unignored file, lists and logs included, with its "mode object-id"."""
    return _read(top).files


def _is_test_report(path: Path) -> bool:
    """A glob such as `**/*.xml` also matches `pom.xml`, so the file's first element decides."""
    try:
        with path.open("rb") as file:
            element = _FIRST_ELEMENT.search(file.read(4096))
    except OSError:
        return False  # then it counts as content
    return element is not None and element[1] in (b"testsuite", b"testsuites")


def _records_and_reports(top: Path, paths: Collection[str], prefix: str, config: Config) -> tuple[set[str], set[str]]:
    """Of `paths`, the lists and logs, and the test reports, of the project whose paths start with `prefix`."""
    own = [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]
    records = {prefix + path for path in filter(is_record(select_lists(own, config)), own)}
    reports: set[str] = set()
    for pattern in {posixpath.join(check.cwd, check.junit) for check in config.checks.values() if check.junit}:
        matches = [prefix + path for path in filter(matcher(anchored([pattern])), own)]
        reports.update(path for path in matches if _is_test_report(top / path))
    return records, reports


def _other_projects(top: Path, paths: Collection[str]) -> dict[str, Config]:
    """The config of each project that has one among `paths`, by the prefix of its paths."""
    configs = {"": Config()}
    for folder in {posixpath.dirname(path) for path in paths if path.endswith(CONFIG_NAMES)}:
        try:
            project = project_at(top / folder)
        except UsageError:
            continue  # then its lists count as content, which at worst makes a check run again
        if project.config_file:
            configs[posixpath.join(folder, "")] = project.config
    return configs


def _seen_from(root: Path, top: Path, tree: Tree) -> Tree:
    """A tree that was read at the repository's top, with its paths from a project's root."""
    below_top = root.relative_to(top)
    prefix = f"{below_top.as_posix()}/"
    way_up = "../" * len(below_top.parts)

    def from_root(path: str) -> str:
        return path.removeprefix(prefix) if path.startswith(prefix) else way_up + path

    files = {from_root(path): about for path, about in tree.files.items() if path.startswith(prefix)}
    outside = {from_root(path): about for path, about in tree.files.items() if not path.startswith(prefix)}
    submodules = {from_root(path): heeded for path, heeded in tree.submodules.items()}
    return Tree(files, set(map(from_root, tree.tracked)), outside, set(map(from_root, tree.reports)), submodules)


def read_tree(root: Path, config: Config, run_filters: bool = False) -> Tree:
    """`run_filters` lets git run its clean filters, so it is only for a command that runs checks anyway."""
    top = git.top_level(root)
    if top is None or not git.governs(root):
        top = root
    whole = _read(top, run_filters)
    prefix = "" if top == root else f"{root.relative_to(top).as_posix()}/"
    records, reports = _records_and_reports(top, whole.files, prefix, config)
    if top != root:
        outside = [path for path in whole.files if not path.startswith(prefix)]
        for other_prefix, other_config in _other_projects(top, outside).items():
            other_records, other_reports = _records_and_reports(top, outside, other_prefix, other_config)
            records |= other_records
            reports |= other_reports

    tracked_reports = {path for path in reports if path in whole.tracked}
    left_out = records | (reports - tracked_reports)
    files = {path: about for path, about in whole.files.items() if path not in left_out}
    tree = Tree(files, whole.tracked, reports=tracked_reports, submodules=whole.submodules)
    return tree if top == root else _seen_from(root, top, tree)
