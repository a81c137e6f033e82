"""A project as a commit holds it."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from auditor.errors import GitError, UsageError
from auditor.model.config import Config
from auditor.model.limits import CONFIG_BYTES, LIST_BYTES, LOG_BYTES
from auditor.model.snapshot import Spec
from auditor.read.as_git_sees import as_git_sees
from auditor.read.config import CONFIG_NAMES, parse_config
from auditor.read.discover import select_lists, spec_names
from auditor.read.files import Unreadable, over_limit
from auditor.read.log import LOG_FILE
from auditor.read.spec import load_spec
from auditor.read.tree import describe_file
from auditor.system import git


class Commit:
    def __init__(self, root: Path, sha: str, name: str) -> None:
        self.root = root
        self.sha = sha
        self.name = name
        self._blobs: dict[str, bytes | None] = {}

    @cached_property
    def files(self) -> Mapping[str, str]:
        return git.files_in(self.root, self.sha)

    def object_in_work_tree(self, path: str) -> str | None:
        about = describe_file(str(self.root / path), git.hash_algorithm(self.sha))
        if about is None:
            return None
        stored = as_git_sees(self.root, {path: about}, self.files, run_filters=False)
        return stored.get(path, about).split()[-1]

    def differs(self, path: str) -> bool:
        """Whether the work tree's file is another than this commit's."""
        committed = self.files[path].split()[1] if path in self.files else None
        return self.object_in_work_tree(path) != committed

    def _fetch(self, limits: Mapping[str, int]) -> None:
        wanted = {self.files[path].split()[1]: limit for path, limit in limits.items()}
        self._blobs |= git.blobs(self.root, {name: limit for name, limit in wanted.items() if name not in self._blobs})

    def load(self, path: str, limit: int, links: int = 8) -> bytes:
        if path not in self.files or not links:
            raise Unreadable(f"is not in {self.name}")
        self._fetch({path: limit})
        mode, name = self.files[path].split()
        data = self._blobs[name]
        if data is None:
            raise over_limit(limit)
        if mode == git.LINK_MODE:
            target = posixpath.join(posixpath.dirname(path), os.fsdecode(data))
            return self.load(posixpath.normpath(target), limit, links - 1)
        return data

    @cached_property
    def config(self) -> Config | UsageError | None:
        """A broken one is handed back and not raised, or the change that fixes it could never pass the gate."""
        for name in CONFIG_NAMES:
            if name not in self.files:
                continue
            try:
                config = parse_config(self.load(name, CONFIG_BYTES), name, f"{self.name}:{name}")
            except Unreadable as error:
                return UsageError(f"{self.name}:{name} {error}")
            except GitError:
                raise  # the config may be sound, and this clone cannot tell
            except UsageError as error:
                return error
            if config is not None:
                return config
        return None

    @property
    def has_config(self) -> bool:
        return self.config is not None

    def lists(self, configs: Sequence[Config]) -> list[str]:
        return sorted({path for config in configs for path in select_lists(self.files, config)})

    def specs(self, lists: Sequence[str]) -> list[Spec]:
        names = spec_names(lists)
        logs = defaultdict(list)
        for path in self.files:
            if path[-4:].lower() == ".log" and LOG_FILE.fullmatch(posixpath.basename(path)):
                logs[posixpath.dirname(path)].append(path)
        logs_of = {path: logs[posixpath.dirname(path)] for path in lists}
        limits = dict.fromkeys(lists, LIST_BYTES)
        for log_paths in logs_of.values():
            limits |= dict.fromkeys(log_paths, LOG_BYTES)
        self._fetch(limits)
        return [load_spec(path, names[path], logs_of[path], self.load) for path in lists]
