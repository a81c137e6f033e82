"""Finds the new code that nothing in the product leads to. It goes by names, so it works in any language."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from auditor.knockout.languages import idioms, language_of
from auditor.knockout.languages.conventions import is_called_unasked, is_for_exports
from auditor.knockout.languages.file_kinds import MARKUP, foreign_language, stem_of
from auditor.knockout.languages.kit.names import reachable
from auditor.knockout.languages.shape import Definition, Outline
from auditor.knockout.model import Change, Passage, Piece
from auditor.knockout.wording.naming import own_name
from auditor.model.backing import Place

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
_START_OF_A_NAME = re.compile(r"""["'`](_?[a-z]+_?)(?:["'`] *\+|%s|\$?\{)""")
_PREFIX = re.compile(r"_?[a-z]+(?:_|(?=[A-Z]))")


class NewCode(NamedTuple):
    """A new function, class, value or top-level statement."""

    name: str  # it is "" for code that runs whenever its class is used, or its file is loaded
    lines: range
    target: Piece | Passage
    holder: str = ""  # its class, if that is new too

    @property
    def path(self) -> str:
        return self.target.path

    @property
    def place(self) -> Place:
        return self.target.place if isinstance(self.target, Piece) else Place(self.path, self.lines.start, self.name)


class Unreached(NamedTuple):
    every: Sequence[NewCode]
    tops: Sequence[NewCode]  # those that no other new code uses either


def _has_a_decorator(lines: Sequence[str]) -> bool:
    marks = [line.strip() for line in lines if line.lstrip().startswith(("@", "#["))]
    return any(not idioms.PLAIN_DECORATOR.match(mark) for mark in marks)


def _is_called_by_others(definition: Definition, holder: Definition | None, source: bytes) -> bool:
    """By the language, a framework, a base class or a decorator."""
    name = own_name(definition)
    code = source[definition.start : definition.end].decode(errors="replace").split("\n")
    above = takewhile(lambda line: line.lstrip().startswith("@") or name not in line, code)
    if not _IDENTIFIER.fullmatch(name) or is_called_unasked(name) or _has_a_decorator(list(above)):
        return True
    if "." not in definition.name:
        return idioms.CALLED_BY_A_FRAMEWORK.fullmatch(name) is not None
    if holder is None or not holder.is_class or definition.kind != "function":
        return True
    head_of_class = source[holder.start : holder.end].decode(errors="replace").partition("{")[0]
    return idioms.OVERRIDES.search(head_of_class) is not None


def _nested_in(outline: Outline) -> set[str]:
    """The names of the definitions inside functions. They run only if what holds them does."""
    nested = set()
    end_of_function = 0
    for found in outline.definitions:
        if found.start < end_of_function:
            nested.add(found.name)
        elif found.kind == "function":
            end_of_function = found.end
    return nested


def _parsed(change: Change) -> Iterator[NewCode]:
    by_name = cache(lambda path: {found.name: found for found in change.outlines[path].definitions})
    nested = cache(lambda path: _nested_in(change.outlines[path]))
    for piece in change.pieces:
        definition = piece.definition
        holder = by_name(piece.path).get(definition.name.rpartition(".")[0])
        is_a_type = definition.kind == "declaration" and not definition.is_class
        if not piece.is_new or is_a_type or definition.name in nested(piece.path):
            continue
        source = change.sources[piece.path]
        size = 0 if definition.is_class else source.count(b"\n", definition.start, definition.end)
        first = min([definition.line, *(line.number for line in piece.added if not line.is_comment)])
        is_unnamed = definition.kind == "statement" or _is_called_by_others(definition, holder, source)
        name = "" if is_unnamed else own_name(definition)
        yield NewCode(name, range(first, max(first + size, definition.line) + 1), piece, holder.name if holder else "")


def _unparsed(change: Change) -> Iterator[NewCode]:
    """Only the first line of each is known to be its own."""
    for passage in change.passages:
        if passage.role != "code" or foreign_language(passage.path) in (None, *MARKUP):
            continue
        texts = {line.number: line.text for line in passage.added}
        for number, text in texts.items():
            found = idioms.DEFINES.match(text)
            above = [texts.get(number - 2, ""), texts.get(number - 1, "")]
            if found and not _has_a_decorator(above) and not idioms.CALLED_BY_A_FRAMEWORK.fullmatch(found["name"]):
                is_new = not re.search(rf"\b{found['name'].lower()}\b", change.tree.texts_at_base.get(passage.path, ""))
                if is_new:
                    yield NewCode(found["name"], range(number, number + 1), passage)


class _Graph:
    def __init__(self, change: Change, used_at_run_time: Collection[str]) -> None:
        self._change = change
        self._tree = change.tree
        self._used_at_run_time = used_at_run_time
        self.code = [*_parsed(change), *_unparsed(change)]
        self._at = {(code.path, line): code for code in self.code for line in code.lines}
        self._classes = {(code.path, code.name): code for code in self.code}
        self._finds_code = cache(self._finds_code_near)
        self._default_exports = cache(lambda path: set(idioms.DEFAULT_EXPORT.findall(self._tree.texts[path])))
        self._starts_of_names = cache(lambda path: set(_START_OF_A_NAME.findall(self._tree.texts[path])))
        self._is_loaded = cache(self._file_is_loaded)
        self._is_a_frameworks = cache(self._file_is_a_frameworks)
        self._files_in_folder = cache(
            lambda folder: [path for path in self._tree.texts if posixpath.dirname(path) == folder]
        )

    def _finds_code_near(self, folder: str) -> bool:
        """Whether code in this folder, or just above it, finds files or functions by itself."""
        paths = [*self._files_in_folder(folder), *self._files_in_folder(posixpath.dirname(folder))]
        return any(idioms.FINDS_CODE_AT_RUN_TIME.search(self._tree.texts[path]) for path in paths if language_of(path))

    def _file_is_a_frameworks(self, path: str) -> bool:
        is_found = idioms.is_loaded_by_a_framework(path) or self._finds_code(posixpath.dirname(path))
        stem = stem_of(path).lower()
        takes_it_whole = re.compile(idioms.TAKES_A_WHOLE_MODULE.format(stem=re.escape(stem)))
        if any(
            takes_it_whole.search(self._tree.texts[other]) for other in self._tree.files_with(stem) if other != path
        ):
            return True
        return is_found and not idioms.MAKES_A_ROUTER.search(self._tree.texts[path])

    def _file_is_loaded(self, path: str) -> bool:
        language = language_of(path)
        if not language or not language.loads_files_by_import or self._change.files[path].how != "added":
            return True
        if idioms.is_a_program(path) or idioms.RUNS_AS_A_PROGRAM.search(self._tree.texts[path]):
            return True
        stem = (posixpath.basename(posixpath.dirname(path)) if is_for_exports(path) else stem_of(path)).lower()
        namers = self._tree.files_with(max(re.split(r"\W", stem), key=len)) if stem else ()
        return is_for_exports(path) or any(other != path and stem in self._tree.texts[other] for other in namers)

    def _is_found_by_its_prefix(self, code: NewCode) -> bool:
        """As `do_export` is, by code that puts the name together."""
        prefix = _PREFIX.match(code.name)
        return prefix is not None and prefix[0].lower() in self._starts_of_names(code.path)

    def _may_be_registered_by_its_base(self, code: NewCode) -> bool:
        definition = code.target.definition if isinstance(code.target, Piece) else None
        is_a_subclass = definition is not None and definition.is_class and bool(definition.mentions)
        return is_a_subclass and any(map(self._tree.files_with, idioms.REGISTER_SUBCLASSES))

    def _is_entered_unnamed(self, code: NewCode) -> bool:
        if isinstance(code.target, Piece) and code.target.key in self._used_at_run_time:
            return True
        if self._may_be_registered_by_its_base(code):
            return True
        if self._is_a_frameworks(code.path) or self._is_found_by_its_prefix(code):
            return True
        comes_with_its_file = not code.name or code.name.lower() in self._default_exports(code.path)
        return comes_with_its_file and self._class_of(code) is None and self._is_loaded(code.path)

    def _class_of(self, code: NewCode) -> NewCode | None:
        return self._classes.get((code.path, code.holder)) if code.holder else None

    def users_of(self, code: NewCode) -> set[NewCode | None]:
        """None stands for code that was there before, and for settings."""
        if not code.name:
            return {holder} if (holder := self._class_of(code)) else set()
        users = set()
        for path in self._tree.files_with(code.name):
            for line in self._tree.lines_using(code.name, path):
                user = self._at.get((path, line))
                if user != code and not (user and self._class_of(user) == code):
                    users.add(user)
            if None in users:
                break
        return users

    def unreached(self) -> Unreached:
        users = {code: self.users_of(code) for code in self.code}
        used_by = defaultdict(list)
        for code, its_users in users.items():
            for user in its_users:
                used_by[user].append(code)
        starts = [code for code in self.code if None in users[code] or self._is_entered_unnamed(code)]
        reached = set(reachable(starts, lambda code: used_by.get(code, ())))
        every = [code for code in self.code if code not in reached]
        tops = [code for code in every if not users[code] and self._class_of(code) in (None, *reached)]
        return Unreached(every, tops)


def unreached_code(change: Change, used_at_run_time: Collection[str]) -> Unreached:
    """`used_at_run_time` are the keys of the functions that a run got to in a way which no name shows."""
    if not change.tree.has_all_code:
        return Unreached((), ())
    return _Graph(change, used_at_run_time).unreached()
