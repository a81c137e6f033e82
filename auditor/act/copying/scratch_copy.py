"""One copy of a project, in which checks run confined, each on the same files."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from auditor.act.check_command import InCopy
from auditor.act.check_process import ProcessResult, run_check
from auditor.act.copying import python_environments
from auditor.act.copying.aiming import aimed_at
from auditor.act.copying.conditions import ToWatch, digest_of_conditions
from auditor.act.copying.copies import Copies, write_in_copy
from auditor.act.copying.folders import can_run_programs, place_for_copies, temporary_folder
from auditor.act.copying.ignored import Wanted
from auditor.act.copying.same_files import Originals, SameFiles
from auditor.act.copying.surroundings import mirror_home
from auditor.act.test_runners import TEST_RUNNERS, runner_of
from auditor.act.test_runners.shape import Selection, Warming
from auditor.act.warm_process import WarmProcess
from auditor.model.config import Check
from auditor.read.hidden import hidden_folders
from auditor.read.project import Project
from auditor.system import git
from auditor.system.confinement.walls import Mechanism, Walls

# A socket's whole path may have about 100 characters, so tests need a temporary folder with a short one.
_LONGEST_TMP_PATH = 32
_CACHES_IN_TMP = tuple(prefix for runner in TEST_RUNNERS for prefix in runner.caches_in_tmp)
_USERS_FOLDERS = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "VIRTUAL_ENV", "CONDA_PREFIX")


class Warmed(NamedTuple):
    process: WarmProcess
    additions: Originals  # what its start-up wrote. Each of its runs finds that too.
    made_files: bool  # whether some of that is in the project, and so may have been made from its code


class ScratchCopy:
    def __init__(
        self,
        project: Project,
        cleanup: ExitStack,
        ignored: Wanted,
        commit: str | None = None,
        overlay: Sequence[str] = (),
    ) -> None:
        """Of the commit, or else of the work tree. It is removed when `cleanup` closes."""
        self._project = project
        self._checkout = git.top_level(project.root) or project.root
        self._hidden = list(hidden_folders(project).values())
        self._scratch = cleanup.enter_context(temporary_folder("auditor-prove-", place_for_copies()))
        self._copies = Copies(self._checkout, self._hidden)
        self._top = self._copies.make_room(self._scratch / "copy")
        self._copies.make(self._top, commit, overlay, ignored)
        self.root = self._top / project.root.relative_to(self._checkout)
        self.lasting = self._scratch / "lasting"  # for what runs share, such as a compiler's output
        self.lasting.mkdir()
        self._tmp = self._scratch / "tmp"
        if len(str(self._tmp)) > _LONGEST_TMP_PATH and can_run_programs(Path("/tmp")):
            self._tmp = cleanup.enter_context(temporary_folder("auditor-", Path("/tmp")))
        self._tmp.mkdir(exist_ok=True)
        store = cleanup.enter_context(temporary_folder("auditor-prove-", self._scratch.parent))
        left_alone = (str(self.lasting), *(f"{self._tmp}/{prefix}" for prefix in _CACHES_IN_TMP))
        folders = [self._scratch] if self._tmp.is_relative_to(self._scratch) else [self._scratch, self._tmp]
        self._same_files = SameFiles(folders, lambda path: path.startswith(left_alone), store, self._copies.sources)
        self._was_used = False
        self._python_variables: dict[str, dict[str, str]] = {}  # by the definition of a check

    def _start_afresh(self, additions: Originals | None = None) -> None:
        if self._was_used or additions:
            self._tmp.mkdir(exist_ok=True)
            self._same_files.put_back(additions)
            self._was_used = False

    def write(self, path: str, data: bytes | None) -> None:
        """For all later runs. The path is from the project's root, and None removes the file."""
        self._start_afresh()
        from_top = os.path.relpath(self.root / path, self._top)
        write_in_copy(self._top, from_top, data)
        self._same_files.keep_file((self._top / from_top).parent.resolve() / os.path.basename(path))

    def keep_what_it_made(self) -> None:
        """Later runs start from the files that the last one left, which was a build."""
        self._same_files.keep_all()

    def _stand_ins(self, check: Check) -> list[str]:
        """Where tests write without asking: temporary folders, the home folder, the project and its packages."""
        variables = {**os.environ, **check.env}
        folders = ["/tmp", "/var/tmp", tempfile.gettempdir(), os.path.expanduser("~"), str(self._checkout)]
        folders += [variables[name] for name in _USERS_FOLDERS if variables.get(name)]
        folders += [str(self._checkout / folder) for folder in self._copies.dependencies]
        return sorted({os.path.realpath(folder) for folder in folders})

    @property
    def own_folders(self) -> list[str]:
        return [str(self._scratch), str(self._tmp)]

    def _may_write(self, check: Check) -> list[str]:
        return [os.path.realpath(self._project.root / os.path.expanduser(path)) for path in check.may_write]

    def _walls(self, check: Check, caches: Sequence[Path]) -> Walls:
        own = [*self.own_folders, *map(str, caches)]
        return Walls(own, self._may_write(check), self._stand_ins(check), check.may_connect)

    def _variables_for_python(self, check: Check) -> dict[str, str]:
        if check.definition not in self._python_variables:
            folder = self._project.root / check.cwd
            self._python_variables[check.definition] = python_environments.variables_for(check, folder, self.lasting)
        return self._python_variables[check.definition]

    def conditions_of(self, check: Check, texts: Mapping[Path, bytes]) -> str | None:
        """A digest of the check, its variables, the installed packages, the ignored files and what `texts` name."""
        dependencies = [self._checkout / path for path in self._copies.dependencies]
        if environment := self._variables_for_python(check).get("VIRTUAL_ENV"):
            dependencies.append(Path(environment))
        to_watch = ToWatch(self._checkout, dependencies, self._copies.ignored_brought, texts, self._may_write(check))
        return digest_of_conditions(check, self._project.root / check.cwd, to_watch)

    def _variables(self, check: Check, mechanism: Mechanism | None) -> dict[str, str]:
        variables = dict(self._variables_for_python(check))
        if not check.sandbox and "TMPDIR" not in check.env:  # a sandbox has its own
            variables["TMPDIR"] = str(self._tmp)
        if mechanism in ("landlock", "seatbelt") and "HOME" not in check.env:  # these have no stand-ins of their own
            home = self._scratch / "home"
            if not home.exists():
                mirror_home(Path(os.path.expanduser("~")), home, self._may_write(check))
            variables["HOME"] = str(home)
        return variables

    def _ready_for(self, check: Check, mechanism: Mechanism | None) -> tuple[Check, InCopy]:
        self._start_afresh()
        self._was_used = True
        variables = self._variables(check, mechanism)
        check = aimed_at(check, self._checkout, self._top, self._copies.is_dependency, self._scratch / "site")
        check = check._replace(env={**check.env, **variables})
        test_runner = runner_of(check, self.root / check.cwd)
        caches: list[Path] = []
        if test_runner and test_runner.in_copy:
            check, caches = test_runner.in_copy(check, self.lasting)
        return check, InCopy(self.lasting, mechanism, self._walls(check, caches))

    def run(
        self,
        check: Check,
        mechanism: Mechanism | None,
        tick: Callable[[], None],
        only: Selection | None = None,
        most_memory: int | None = None,
    ) -> ProcessResult:
        """With no `mechanism`, it runs unconfined. Raises Unstartable."""
        check, in_copy = self._ready_for(check, mechanism)
        return run_check(check, self.root, self._hidden, tick, only, in_copy._replace(most_memory=most_memory))

    def warm_up(
        self,
        check: Check,
        warming: Warming,
        mechanism: Mechanism | None,
        tick: Callable[[], None],
        only: Selection,
        cleanup: ExitStack,
    ) -> Warmed:
        """Raises NotWarm and Unstartable."""
        check, in_copy = self._ready_for(check, mechanism)
        process = WarmProcess(check, warming, self.root, self._hidden, tick, only, in_copy, cleanup)
        additions = self._same_files.additions()
        made_files = any(path.startswith(f"{self._top}/") and os.path.isfile(path) for path in additions)
        return Warmed(process, additions, made_files)

    def run_warm(self, warmed: Warmed, only: Selection, timeout_s: float, most_memory: int | None) -> ProcessResult:
        self._start_afresh(warmed.additions)
        self._was_used = True
        return warmed.process.run(only, timeout_s, most_memory)
