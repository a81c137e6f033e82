"""What a language gives to proving. Nothing here knows any one language."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

# `support` serves tests: conftest.py, helpers, mocks. `config` sets a tool up: setup.py, vite.config.ts, a .d.ts.
Role = Literal["source", "test", "support", "config"]


class Unparsable(Exception):
    """The message is a phrase that can follow the file's name."""


class Definition(NamedTuple):
    """A piece of a source file.

    A `function` has a name, at any depth, or handles a route or a command. Other callbacks are part of what holds them.
    A `value` is an assignment, and a `statement` anything else that runs, at the top of a file or of a class.
    A `declaration` is a class's first line, a field with no value, or a type. Imports and exports are none of these.
    """

    kind: Literal["function", "value", "statement", "declaration"]
    name: str  # unique in its file, with what holds it: `Ledger.add`, `create_app.health`, `GET /health`
    line: int
    start: int  # in bytes, with its decorators
    end: int
    # Of what it does. Its own name, comments, docstrings, types, layout and the functions inside it are left out.
    digest: str
    header_digest: str = ""  # of a function's parameters, their defaults, and its decorators
    called_as: tuple[str, ...] = ()  # what code or a task would call it: its last name, its class, its route's path
    mentions: frozenset[str] = frozenset()  # the names that it uses, attributes included
    stub: Literal["not_implemented", "todo", "empty"] | None = None
    stub_text: str = ""  # the stub's comments and strings, which may name the task that is to fill it in
    is_interface: bool = False  # abstract, an overload, in a protocol, or in a class that is only there to be extended
    returns_constant: bool = False  # and does nothing else
    empty_value: str = ""  # how a function ends when it is emptied, as a phrase: "returns []", "does nothing"


class Test(NamedTuple):
    name: str  # unique in its file, with its groups: `TestLedger::test_add`, `ledger > adds`
    line: int
    digest: str  # of what it does, its parameters included. Its name, its skip marks and layout are left out.
    mentions: frozenset[str]  # names and short strings, with those of the helpers and fixtures of its file that it uses
    asserts: bool  # it, or such a helper, has an assertion that could fail and is not swallowed
    is_stub: bool = False  # its body is empty, a TODO in place of the work, or a "not implemented" failure
    # `skip` is unconditional, on it or on what holds it. `stop` is a mark that it is expected to fail, or an `only`
    # on another test.
    mark: Literal["skip", "stop"] | None = None


class Outline(NamedTuple):
    digest: str  # of the whole file, types and imports included. Comments, docstrings and layout are left out.
    definitions: Sequence[Definition] = ()  # in the order of the file
    tests: Sequence[Test] = ()
    imports: Sequence[str] = ()  # as written, with strings that may name a module or a script to start


class OldText(NamedTuple):
    source: bytes  # the whole file that held it
    definition: Definition


class Removal(NamedTuple):
    """One way to take a definition out. With no old text, a function is emptied and a statement is dropped."""

    path: str
    definition: Definition
    old: OldText | None = None


class Language(NamedTuple):
    """An instrumented file talks to us through two files in a control folder.

    It reads `plan.json` once in each process: {"everywhere": [NUMBER, …], "by_test": {KEY: NUMBER}}.
    It appends `[NUMBER, KEY]` as one line to `reached.jsonl`, once for each pair, when the file loads or a switch is
    passed. KEY is the test that is running, as `key_of` spells it, or "" where that cannot be told.
    """

    name: str
    endings: tuple[str, ...]
    role: Callable[[str], Role]  # from a path
    outline: Callable[[str, bytes], Outline]  # from a path and its content; may raise Unparsable
    # Whether a switch can make this removal: always for emptying a function, and for an old body where that is safe.
    can_switch: Callable[[bytes, Removal], bool]
    # The file with a guarded switch for each removal. It takes the path, the content, the file's own number, the
    # removals by their numbers, and the control folder.
    instrument: Callable[[str, bytes, int, Mapping[int, Removal], Path], bytes]
    # The file with the old text of these removals written in, and the imports and helpers that this text still needs.
    rewrite: Callable[[str, bytes, Sequence[Removal]], bytes]
    # The project's files that an import may mean. It takes the importing file, the import, and all paths.
    resolve: Callable[[str, str, Collection[str]], list[str]]
    has_tests_in_sources: bool = False  # whether the outline of a `source` file can hold tests
    # For such a language: one version of a source file, with the tests of another version in place of its own.
    with_tests_of: Callable[[bytes, bytes], bytes] | None = None
    # Whether this switch could break the build, for a reason that its own file does not show. If the first build
    # fails, all such switches go, and their files are rewritten for each run instead.
    may_not_build: Callable[[bytes, Removal], bool] | None = None
    reports_loading: bool = True  # False where no code runs as a file loads. Every file then counts as loaded.
