"""`unwired`: the task promises that the product uses its code, and nothing in the product leads there."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from auditor.knockout.concerns.shape import Sign
from auditor.knockout.concerns.unreached_code import NewCode, unreached_code
from auditor.knockout.languages import idioms
from auditor.knockout.languages.file_kinds import CODE_KINDS, kind_of
from auditor.knockout.measured import Measured
from auditor.knockout.model import ChangeTask, Passage, Piece
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording import promises
from auditor.knockout.wording.naming import last_part
from auditor.knockout.wording.words import stems
from auditor.model.reason import Reason, because


def _does_work(code: NewCode) -> bool:
    """A value that nothing reads is seldom the point."""
    return not isinstance(code.target, Piece) or code.target.definition.kind != "value"


def _is_spelt_by(code: NewCode, line: str) -> bool:
    """Whether most words of its name are in that line of a task."""
    words = stems(code.name or code.place.name)
    return 2 * len(words & stems(line)) > len(words)


def _has_a_line_that_spells(task: ChangeTask, code: NewCode) -> bool:
    return any(_is_spelt_by(code, line) for line in task.part.text.title_and_bullets)


class _Judge:
    def __init__(self, ownership: Ownership, measured: Measured) -> None:
        self._ownership = ownership
        self._tree = ownership.change.tree
        self._unreached = unreached_code(ownership.change, ())
        # A test that names the top of some unused code gets to the rest of it unnamed. So only tops count.
        tops = {code.target.key for code in self._unreached.tops if isinstance(code.target, Piece)}
        if at_run_time := tops.intersection(measured.reached_unnamed):
            self._unreached = unreached_code(ownership.change, at_run_time)
        self._by_target: dict[Piece | Passage, list[NewCode]] = defaultdict(list)
        self._tops_by_name: dict[str, list[NewCode]] = defaultdict(list)
        for code in self._unreached.every:
            self._by_target[code.target].append(code)
        self._unreached_lines = {(code.path, line) for code in self._unreached.every for line in code.lines}
        self._tops = set(filter(_does_work, self._unreached.tops))
        for code in filter(_does_work, self._unreached.tops):
            self._tops_by_name[code.name].append(code)
        self._to_be_wired = stems(
            " ".join(task.title for task in ownership.tasks if task.claim is None and self._promises_a_use(task))
        )

    @cached_property
    def _is_a_program(self) -> bool:
        """In a library, most code is for others to call."""
        texts = self._tree.texts
        sources = [path for path in texts if kind_of(path) in CODE_KINDS]
        return any(idioms.is_a_main_program(path) for path in sources)

    @cached_property
    def _spelt_by(self) -> Mapping[ChangeTask, list[NewCode]]:
        """Code that is no one's own goes to the one task, if any, that has a line which spells its name."""
        ownership = self._ownership
        by_word = defaultdict(set)
        for task in ownership.claiming_coders:
            for word in stems(" ".join(task.part.text.title_and_bullets)):
                by_word[word].add(task)
        found = defaultdict(list)
        for code in filter(self._tops.__contains__, self._unreached.tops):
            if all(link.is_shared for link in ownership.links_to(code.target)):
                near = {task for word in stems(code.name) for task in by_word.get(word, ())}
                tasks = [task for task in near if _has_a_line_that_spells(task, code)]
                if len(tasks) == 1:
                    found[tasks[0]].append(code)
        return found

    def _is_exported(self, code: NewCode) -> bool:
        paths = self._tree.files_with(code.holder or code.name)
        return any(idioms.lists_exports(path, self._tree.texts[path]) for path in paths)

    def _promises_a_use(self, task: ChangeTask) -> bool:
        title = task.title
        if promises.promises_a_route(title) or promises.promises_to_wire(title):
            return True
        return promises.promises_a_way_in(title) and self._is_a_program

    def _place_of_use(self, task: ChangeTask, code: NewCode) -> str | None:
        """A file or a function, other than its own, in which the task says that the code is used."""
        places = self._ownership.places.everywhere
        paths = [path for name in task.part.title_paths for path in places.called(name)[:1]]
        made_here = {piece.path for piece in self._ownership.of(task).own if piece.is_new} | {code.path}
        paths = [path for path in paths if path not in made_here and kind_of(path) in CODE_KINDS]
        names = [last_part(name) for name in task.part.title_code_names]
        names = [name for name in names if name not in (code.name, code.holder) and name not in self._tops_by_name]
        names = [name for name in names if name in map(last_part, task.part.calls) and self._tree.files_with(name)]
        return next((place for place in (*paths, *names) if promises.promises_a_use_in(place, task.title)), None)

    def _own_tops(self, task: ChangeTask) -> list[NewCode]:
        work = self._ownership.of(task)
        targets: list[Piece | Passage] = [*work.own, *work.passages]
        own = [code for target in targets for code in self._by_target.get(target, ())]
        return sorted((code for code in own if code in self._tops), key=lambda code: (code.path, code.lines.start))

    def _has_code_in_use(self, task: ChangeTask) -> bool:
        work = self._ownership.of(task)
        running = [piece for piece in work.own if piece.definition.kind in ("function", "statement")]
        in_use = [piece for piece in running if (piece.path, piece.definition.line) not in self._unreached_lines]
        return bool(in_use or (work.passages and not running))

    def _is_promised(self, task: ChangeTask, code: NewCode) -> bool:
        place = self._place_of_use(task, code)
        if not code.name and not (place or self._is_a_program or promises.promises_a_route(task.title)):
            return False  # a library's users load its files
        if place or self._promises_a_use(task):
            return not self._has_code_in_use(task) or _is_spelt_by(code, task.title)
        lines = task.part.text.title_and_bullets
        wiring = [line for line in lines if promises.promises_to_wire(line) or promises.promises_a_route(line)]
        showing = [line for line in lines if promises.promises_to_show(line) and self._is_a_program]
        return any(_is_spelt_by(code, line) for line in (*wiring, *showing))

    def _reason(self, task: ChangeTask, tops: Sequence[NewCode]) -> Reason:
        code = tops[0]
        if not code.name:
            reason = because("nothing_loads", path=code.path, name=code.place.name)
        elif self._ownership.tests_naming(code.name):
            reason = because("only_tests_refer_to", name=code.name)
        else:
            reason = because("nothing_refers_to", name=code.name)
        if place := self._place_of_use(task, code):
            reason = because("and_not_its_place", reason=reason, place=place)
        return because("and_more", reason=reason, more=len(tops) - 1) if len(tops) > 1 else reason

    def sign_against(self, task: ChangeTask) -> Sign | None:
        """A task that is to wire in another's code answers for that too."""
        own = self._own_tops(task)
        named = [code for name in task.part.title_names for code in self._tops_by_name.get(last_part(name), ())]
        spelt = self._spelt_by.get(task, [])
        tops = [code for code in dict.fromkeys([*own, *named, *spelt]) if not self._is_left_to_an_open_task(code)]
        if promised := [code for code in tops if self._is_promised(task, code)]:
            return Sign("unwired", self._reason(task, promised), promised[0].place, [task])
        tested = [code for code in tops if code in own and self._ownership.tests_naming(code.name)]
        tested = [code for code in tested if self._is_a_program and not self._is_exported(code)]
        return Sign("unwired", self._reason(task, tested), tested[0].place, [task], is_note=True) if tested else None

    def _is_left_to_an_open_task(self, code: NewCode) -> bool:
        words = stems(code.name or code.place.name)
        return bool(words) and 2 * len(words & self._to_be_wired) >= len(words)


def of_change(ownership: Ownership, measured: Measured) -> Iterator[Sign]:
    tasks = [task for task in ownership.claiming if task.is_examined and task.may_own_code]
    if tasks:
        yield from filter(None, map(_Judge(ownership, measured).sign_against, tasks))
