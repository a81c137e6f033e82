"""What a language gives to proving. Nothing here knows any one language."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from auditor.knockout.languages.kit.edits import Edit

# `support` serves tests: conftest.py, helpers, mocks. `config` sets a tool up: setup.py, vite.config.ts, a .d.ts.
Role = Literal["source", "test", "support", "config"]


class Unparsable(Exception):
    """The message is a phrase that can follow the file's name."""


class Definition(NamedTuple):
    """A piece of a source file.

    A `function` has a name, at any depth, or handles a route or a command. Other callbacks are part of what holds them.
    A `value` is an assignment, and a `statement` anything else that runs, at the top of a file or of a class.
    A `header` is a class's first line that runs: it has a decorator, a base or a metaclass that brings behaviour.
    A `declaration` is any other class's first line, a field with no value, or a type.
    Imports and exports are none of these. A `file` is a whole file of data, which no language reads.
    """

    kind: Literal["function", "value", "statement", "header", "declaration", "file"]
    name: str  # unique in its file, with what holds it: `Ledger.add`, `create_app.health`, `GET /health`
    line: int
    start: int  # in bytes, with its decorators
    end: int
    # Of what it does. Its own name, comments, docstrings, types, layout and the functions inside it are left out.
    digest: str = ""
    header_digest: str = ""  # of a function's parameters, their defaults, and its decorators
    digest_without_logging: str = ""  # of a function. It is `digest`, if no statement calls a logger.
    takes_arguments: bool = False  # other than its own object
    called_as: tuple[str, ...] = ()  # what code or a task would call it: its last name, its class, its route's path
    mentions: frozenset[str] = frozenset()  # the names that it uses, attributes included
    stub: Literal["not_implemented", "todo", "empty"] | None = None
    stub_text: str = ""  # the stub's comments and strings, which may name the task that is to fill it in
    is_interface: bool = False  # it does no work, being abstract, an overload, or in a protocol or a base class
    is_class: bool = False  # a class's first line, of either kind. Its old text can be put back.
    is_template: bool = False  # a component's markup. It is a statement that keeps its name when it changes.
    constant: str = ""  # the literal that is all a function returns, or all a value is
    # Code that is seldom what a task is about: a text for people such as `__repr__`, logging, or a plain getter.
    incidental: Literal["text", "logging", "getter"] | None = None
    # How a function ends when it is emptied, as a phrase: "returns []", "does nothing", or in Rust "panics".
    # It is "" where only the compiler knows. For a `constant`, that means that we know of no other value.
    empty_value: str = ""


class Statement(NamedTuple):
    """One statement or clause in a function, at any depth. Statements tell apart the tasks that edit one function."""

    syntax: str  # its type in the grammar
    # A `backbone` first sets a variable, or gives the result, so nearly any test of the function needs it.
    # A `branch` only matters in some cases: an `if`, a handler, a `raise`, or a change to a variable that is set.
    sort: Literal["backbone", "branch", "logging", "other"]
    line: int
    start: int
    head_end: int  # where the first block inside it starts, or else its end
    end: int
    digest: str  # of its own tokens, without the statements inside it. A formatter leaves it alone.
    text: str  # with the comment above it, and for a short branch with its body
    sets: str = ""  # the variable or field
    without: Edit | None = None  # what takes it out, if anything can

    def holds(self, other: "Statement") -> bool:
        return self.start <= other.start and other.end <= self.end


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
    browser_suite: str = ""  # "Playwright" or "Cypress", for a test that drives a browser. Proving runs none.


# `truthy` also stands for a check of a type, or that a value is there. The last two cannot fail a test:
# a failure of the one is caught or never reached, and the other compares only literals, or a value with itself.
Strictness = Literal["exact", "partial", "truthy", "swallowed", "foregone"]


class Assertion(NamedTuple):
    line: int
    text: str  # as written, on one line
    strictness: Strictness
    subject: str  # the code whose value it checks, without layout, and with each variable spelt out
    expected: str  # likewise. It is "true" or "false" where any true or false value will do.
    calls: frozenset[str]  # the functions that its subject calls
    is_conditional: bool = False  # the test can pass without getting to it

    @property
    def can_fail(self) -> bool:
        return self.strictness not in ("swallowed", "foregone")


class TestBody(NamedTuple):
    """What a test does, with the helpers, fixtures and tables of its file. The defaults claim nothing."""

    values: frozenset[str] = frozenset()  # its literals, without quotes and layout
    assertions: Sequence[Assertion] = ()
    cases: int = 0  # the rows of the tables that it is run with
    imported_calls: frozenset[str] = frozenset()  # the functions that it calls, of those that may be the product's
    mocked: frozenset[str] = frozenset()  # the functions that it replaces, so that a call of its own gets the mock
    patched: frozenset[str] = frozenset()  # all that it replaces, for whichever caller
    own_functions: frozenset[str] = frozenset()  # those that it uses, and that its own file defines
    uses_imports: bool = True  # other than of test tools, and of a standard library
    standard_modules: frozenset[str] = frozenset()  # those that it uses. The project may have one of such a name.
    has_unknown_helpers: bool = False  # a fixture, a base class or a global that its file does not show
    looks_outside: bool = False  # it reads the project's files, starts a program, or opens a connection
    reads_source: bool = False  # as text, and it does not run that text
    may_skip: bool = False  # as it runs


class ConstantCase(NamedTuple):
    """A branch, or a row of a table, that answers some literal inputs with a literal."""

    line: int
    inputs: tuple[str, ...]  # spelt as in `TestBody.values`
    answer: str
    is_by_a_part: bool = False  # the input only has to hold these


class Fallback(NamedTuple):
    """A handler that answers any error with data of its own."""

    line: int
    failing: Edit  # makes the code that it guards fail at once


class UnreadCode(NamedTuple):
    """Lines outside any function that the grammar could not read."""

    line: int
    text: bytes


class Outline(NamedTuple):
    digest: str  # of the whole file, types and imports included. Comments, docstrings and layout are left out.
    definitions: Sequence[Definition] = ()  # in the order of the file
    tests: Sequence[Test] = ()
    imports: Sequence[str] = ()  # as written, with those made at run time and `-m module`
    named_files: Sequence[str] = ()  # strings that may name a script or a module, to start it or only to read it
    unread: Sequence[UnreadCode] = ()


class OldText(NamedTuple):
    source: bytes  # the whole file that held it
    definition: Definition


class Knockout(NamedTuple):
    """One way to take a definition out.

    `empty`: a function ends at once, with an empty value.
    `revert_body`: its old body runs under its new header.
    `revert`: the whole old text of a function, a value, a statement or a class's first line.
    `drop`: a statement is left out, a value is empty under its name, or a class loses its decorators and bases.
    `statement`: some of a function's statements are left out, or get their old text back.
    `file`: the file is removed.
    """

    path: str
    definition: Definition
    kind: Literal["empty", "revert_body", "revert", "drop", "statement", "file"]
    replacement: OldText | None = None  # for the two reverts
    edits: tuple[Edit, ...] = ()  # for `statement`
    lines: tuple[int, ...] = ()  # where those statements start

    @property
    def key(self) -> str:
        """Of the definition, as a log spells it."""
        return f"{self.path}::{self.definition.name}"

    @property
    def id(self) -> str:
        lines = ",".join(map(str, self.lines))
        return f"{self.key}::{self.kind} {lines}".rstrip()

    @property
    def old(self) -> OldText:
        """The replacement, for code that knows by the kind that there is one."""
        assert self.replacement, f"{self.id} has no old text"
        return self.replacement


class SourceTree(NamedTuple):
    paths: frozenset[str]
    text: Callable[[str], bytes]


class Loading(NamedTuple):
    """Finds all that a file could load, from its bare text. That is quick, and errs on the side of too much."""

    # From a path and its content: the files that it could load, or None if that could be any.
    loaded_by: Callable[[str, bytes, SourceTree], Collection[str] | None]
    # The same for what every test of a check loads. It takes the check's words and the texts of its settings files.
    loaded_for_all: Callable[[Sequence[str], Mapping[str, bytes], SourceTree], Collection[str] | None]
    sign_of_tests: re.Pattern[bytes]  # in a file of any name
    # Where test files share their modules: the sign of a file that may hand its code to another as it loads.
    sign_of_registering: re.Pattern[bytes] | None = None


class Language(NamedTuple):
    """A file with switches talks to us through two files in a control folder.

    It reads `plan.json`, a list of the numbers that are on.
    It appends `[NUMBER, KEY]` as one line to `reached.jsonl`, once for each pair, when the file loads or a switch is
    passed. KEY is the test that is running, as `key_of` spells it, or "" where that cannot be told.
    A third element says whether that test is being set up or torn down. A fourth is the number of the nearest switch
    further up the stack. A language that cannot tell leaves them out.
    """

    name: str
    endings: tuple[str, ...]
    role: Callable[[str], Role]  # from a path
    outline: Callable[[str, bytes], Outline]  # from a path and its content; may raise Unparsable
    # The project's files that an import may mean. It takes the importing file, the import, and all paths.
    resolve: Callable[[str, str, Collection[str]], list[str]]
    statements: Callable[[str, bytes, Definition], list[Statement]]  # of a function, in the order of the file
    test_body: Callable[[str, bytes, Test], TestBody]  # from the path and content of the file that has the test
    constant_cases: Callable[[str, bytes], list[ConstantCase]]  # of a whole file
    # These four are called through the functions of the same names in `languages`, which say what they do.
    can_switch: Callable[[bytes, Knockout], bool]
    with_switches: Callable[[str, bytes, int, Mapping[int, Knockout], Path], bytes]
    knocked_out: Callable[[str, bytes, Sequence[Knockout]], bytes]
    can_drop: Callable[[bytes, Knockout], bool] = lambda source, knockout: True
    fallbacks: Callable[[str, bytes, Definition], list[Fallback]] = lambda path, source, function: []
    loading: Loading | None = None  # without it, any test may load any file
    loads_files_by_import: bool = False  # whether a file runs only if another names it
    has_tests_in_sources: bool = False  # whether the outline of a `source` file can hold tests
    # For such a language: one version of a source file, with the tests of another version in place of its own.
    with_tests_of: Callable[[bytes, bytes], bytes] | None = None
    names_in_doctests: Callable[[bytes], set[str]] | None = None
    # Whether this switch could break the build, for a reason that its own file does not show. If the first build
    # fails, all such switches go, and their files are rewritten for each run instead.
    may_not_build: Callable[[bytes, Knockout], bool] | None = None
    reports_loading: bool = True  # False where no code runs as a file loads. Every file then counts as loaded.
