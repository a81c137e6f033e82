"""Reads the base and the attempts. Only errors in the arguments name a ref, and they come before any label."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple

import tomli

from auditor.errors import UsageError
from auditor.judge.status import compute_status
from auditor.load.facts import unended
from auditor.model.entry import Entry
from auditor.model.status import SpecStatus
from auditor.read.base import read_base
from auditor.read.commit import Commit
from auditor.read.files import Unreadable, decode, read_input
from auditor.read.project import Project
from auditor.read.tree import work_tree_files
from auditor.system import git


class Start(NamedTuple):
    """The base, which all attempts started from and are judged by."""

    top: Path
    project: Project  # with the base's config
    commit: Commit  # its paths start at `top`
    specs: list[SpecStatus]
    seals: dict[str, Entry]  # those in force, by the path of their list

    def root_in(self, copy: Path) -> Path:
        return copy / self.project.root.relative_to(self.top)

    def from_top(self, path: str) -> str:
        return os.path.relpath(self.project.root / path, self.top)


class Attempt(NamedTuple):
    label: str
    ref: str
    sha: str
    bundle: Mapping[str, Any]

    @property
    def name(self) -> str:
        return f"Bundle {self.label}"


def read_start(root: str | Path, ref: str) -> Start:
    tip = read_base(root, ref).tip
    config = tip.config
    if isinstance(config, UsageError):
        raise config
    if config is None or not config.checks:
        raise UsageError("the base has no check to judge by; run `auditor init` there, and commit the config")
    top = git.top_level(tip.root) or tip.root
    project = Project(tip.root, config, None)
    specs = [compute_status(spec) for spec in tip.specs(tip.lists([config]))]
    seals = {spec.path: entry for spec, entry in unended(project, specs, specs)}
    return Start(top, project, Commit(top, tip.sha, "the base"), specs, seals)


def _read_bundle(file: Path) -> dict[str, Any]:
    try:
        bundle = tomli.loads(decode(read_input(file, "bundle")))
    except Unreadable as error:
        raise UsageError(f"the bundle {file} {error}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the bundle {file} is not valid TOML: {error}") from error
    model = bundle.get("model")
    if not isinstance(model, str) or not model.strip():
        raise UsageError(f'the bundle {file} needs a line such as model = "NAME"')
    return bundle


def read_attempts(start: Start, refs: Sequence[str], bundles: Mapping[str, str | Path]) -> list[Attempt]:
    if not 2 <= len(refs) <= len(ascii_uppercase):
        raise UsageError(f"give from 2 to {len(ascii_uppercase)} attempts to compare")
    for ref in bundles:
        if ref not in refs:
            raise UsageError(f'--bundle names "{ref}", which is not one of the attempts')
    ref_of: dict[str, str] = {}
    for ref in refs:
        sha = git.commit_of(start.top, ref)
        if sha is None:
            raise UsageError(f'unknown ref "{ref}"; an attempt is a branch, a tag or a commit of this clone')
        if sha in ref_of:
            raise UsageError(f'"{ref_of[sha]}" and "{ref}" are the same commit')
        if git.ask(start.top, "rev-list", "-1", f"{sha}..{start.commit.sha}", "--"):
            raise UsageError(f'"{ref}" does not descend from the base; give --base the commit that all started from')
        ref_of[sha] = ref
    described = {ref: _read_bundle(Path(file)) for ref, file in bundles.items()}
    labelled = zip(ascii_uppercase, sorted(ref_of.items()), strict=False)
    return [Attempt(label, ref, sha, described.get(ref, {})) for label, (sha, ref) in labelled]


def changed_files(start: Start, attempt: Attempt) -> list[str]:
    before = start.commit.files
    after = git.files_in(start.top, attempt.sha)
    return sorted(path for path in {*before, *after} if before.get(path) != after.get(path))


def what_was_compared(attempts: Sequence[Attempt]) -> Literal["models", "bundles"]:
    settings = [{key: value for key, value in attempt.bundle.items() if key != "model"} for attempt in attempts]
    if settings[0] and all(setting == settings[0] for setting in settings):
        return "models"
    return "bundles"


def _differs_from_commit(folder: Path, sha: str) -> bool:
    differing = work_tree_files(folder).items() ^ git.files_in(folder, sha).items()
    return any(git.top_level(folder / path) == folder for path, _ in differing)  # a submodule's files are no part of it


def has_uncommitted_work(top: Path, attempts: Sequence[Attempt]) -> bool:
    shas = {attempt.sha for attempt in attempts}
    folder = top
    for line in os.fsdecode(git.ask(top, "worktree", "list", "--porcelain")).split("\n"):
        key, _, value = line.partition(" ")
        if key == "worktree":
            folder = Path(value)
        is_attempts_tree = key == "HEAD" and value in shas and (folder / ".git").exists()
        if is_attempts_tree and _differs_from_commit(folder, value):
            return True
    return False
