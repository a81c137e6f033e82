"""The changed files, folders and classes that each task names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from auditor.knockout.languages.file_kinds import CODE_KINDS, TEST_KINDS, ending_of, kind_of, stem_of
from auditor.knockout.model import Change, ChangeTask
from auditor.knockout.wording.naming import Paths, documents_among, has_a_like_name, is_file_name, telling_name

_CROWD = 100  # tasks


def _is_same_sort(name: str, path: str) -> bool:
    for kinds in (CODE_KINDS, TEST_KINDS, ("prose",)):
        if kind_of(name) in kinds:
            return kind_of(path) in kinds
    return ending_of(name) == ending_of(path) or stem_of(name) == stem_of(path)


def _names_worked_on(task: ChangeTask) -> list[str]:
    return [name for name in (*task.part.title_names, *task.part.names) if name not in task.part.used]


class NamedPlaces:
    def __init__(self, tasks: Sequence[ChangeTask], change: Change) -> None:
        self._change = change
        self.changed = Paths(change.files)
        self.everywhere = Paths(change.paths)
        self._exact = {task: self._named_by(task) for task in tasks}
        self._named_by_a_claim = {path for task in tasks if task.claim for path in self._exact[task]}
        self.stand_ins = {task: self._stand_ins_for(task) if task.claim else {} for task in tasks}
        self._files = {task: dict.fromkeys([*self._exact[task], *self.stand_ins[task]]) for task in tasks}
        self._file_namers = self._namers_by(self.files_of)
        self._file_makers = self._namers_by(self._files_made_by)
        self._folder_namers = self._namers_by(self.files_in_folders_of)
        self._class_namers = self._namers_by(_names_worked_on)

    def _named_by(self, task: ChangeTask) -> list[str]:
        if task.owns_nothing:
            return []
        paths = [path for name in task.part.places for path in self.changed.called(name)]
        if task.part.kind == "docs":
            paths += documents_among(task.part.documents, self._change.files)
        return paths

    def files_at(self, name: str) -> list[str]:
        """That file, or those in that folder, changed or not."""
        return self.everywhere.called(name) if is_file_name(name) else self.everywhere.under(name)

    def is_nowhere(self, name: str) -> bool:
        return not (self.everywhere.called(name) or self.changed.called(name) or name in self._change.out_of_sight)

    def near(self, name: str) -> list[str]:
        """The files that an absent one may be: in another folder, or with another ending or spelling."""
        return [path for path in self.files_named_like(name) if _is_same_sort(name, path)]

    def files_named_like(self, name: str) -> list[str]:
        return self._by_telling_name.get(telling_name(name), [])

    @cached_property
    def _by_telling_name(self) -> Mapping[str, list[str]]:
        by_name = defaultdict(list)
        for path in sorted(self._change.paths):
            by_name[telling_name(path)].append(path)
        return by_name

    def absent_files(self, task: ChangeTask, names: Sequence[str]) -> list[str]:
        """Of these, the files that are nowhere. One that the task is to remove is rightly so."""
        if task.part.kind in ("removal", "move", "manual", "check"):
            return []
        absent = []
        for name in names:
            # Code reads and writes data files, which need not be in the repository.
            is_data = kind_of(name) in ("config", "prose") and (task.writes_code or task.writes_tests)
            if is_file_name(name) and not is_data and self.is_nowhere(name):
                absent.append(name)
        return absent

    @cached_property
    def unnamed_work(self) -> list[str]:
        work = [file for file in self._change.work if file.how != "deleted" and not file.only_comments]
        return [file.path for file in work if file.path not in self._named_by_a_claim]

    def could_be(self, name: str, task: ChangeTask) -> list[str]:
        """The changed files that no other task names, and that might be an absent one under another name."""
        return [path for path in (*self._exact[task], *self.unnamed_work) if _is_same_sort(name, path)]

    def _stand_ins_for(self, task: ChangeTask) -> dict[str, str]:
        """Each changed file that has a name like one which the task planned, with that name."""
        absent = self.absent_files(task, task.part.title_paths)
        absent = [name for name in absent if not stem_of(name).isupper()]  # tools look for SECURITY.md by that name
        return {path: name for name in absent for path in self.could_be(name, task) if has_a_like_name(name, path)}

    def files_of(self, task: ChangeTask) -> Mapping[str, None]:
        """An ordered set: the changed files that the task names, or that stand in for those."""
        return self._files[task]

    def files_mentioned_by(self, task: ChangeTask) -> list[str]:
        return [path for name in task.part.other_paths for path in self.changed.called(name)]

    def files_in_folders_of(self, task: ChangeTask) -> list[str]:
        folders = [] if task.owns_nothing else [name for name in task.part.places if not is_file_name(name)]
        return [path for name in folders for path in self.changed.under(name)]

    def files_and_folders_of(self, task: ChangeTask) -> list[str]:
        """The changed files that the task names, and then those in the folders that it names."""
        return [*self.files_of(task), *self.files_in_folders_of(task)]

    def makes(self, task: ChangeTask, path: str) -> bool:
        """As in "Create" and then that path."""
        return task in self._file_makers.get(path, [])

    def _files_made_by(self, task: ChangeTask) -> list[str]:
        return [path for name in task.part.made for path in self.changed.called(name) if path in self._files[task]]

    def rivals_for(self, path: str) -> list[ChangeTask]:
        """The tasks that name a file. Where a crowd does, that tells none apart, and only those that make it count."""
        namers = self.namers_of(path)
        return namers if len(namers) <= _CROWD else self._file_makers.get(path, [])

    def _namers_by(self, named_by: Callable[[ChangeTask], Iterable[str]]) -> Mapping[str, list[ChangeTask]]:
        namers = defaultdict(list)
        for task in self._files:
            for name in dict.fromkeys(named_by(task)):
                namers[name].append(task)
        return dict(namers)

    def namers_of(self, path: str) -> list[ChangeTask]:
        return self._file_namers.get(path, [])

    def namers_of_folder_of(self, path: str) -> list[ChangeTask]:
        return self._folder_namers.get(path, [])

    def namers_of_class(self, name: str) -> list[ChangeTask]:
        return self._class_namers.get(name, [])
