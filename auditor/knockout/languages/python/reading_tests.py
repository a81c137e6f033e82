"""What one test uses, replaces and checks."""

import builtins
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import field, field_text, fields, name_of, parts, text
from auditor.knockout.languages.kit.values import names_only_source, values_in
from auditor.knockout.languages.kit.walks import find_all, find_all_in
from auditor.knockout.languages.python import names, syntax
from auditor.knockout.languages.python.comparisons import assertions_in
from auditor.knockout.languages.python.tests import TestCode, code_of_tests
from auditor.knockout.languages.shape import Test, TestBody

_TOOLS = frozenset({"pytest", "mock", "hypothesis", "pytest_asyncio", "freezegun", *sys.stdlib_module_names})
_KNOWN_FIXTURES = frozenset(
    {"self", "cls", "tmp_path", "tmpdir", "tmp_path_factory", "monkeypatch", "mocker", "capsys", "capfd", "caplog"}
)
_RUNS_CODE = frozenset(
    {
        *("subprocess", "Popen", "check_output", "system", "popen", "create_subprocess_exec", "exec", "eval"),
        *("importlib", "import_module", "__import__", "importorskip", "runpy", "run_path", "run_module", "doctest"),
        *("entry_points", "metadata", "resources"),
        *("spec_from_file_location", "pkgutil", "compile_dir", "socket", "urlopen", "HTTPConnection", "sqlite3"),
    }
)
_READS_TEXT = frozenset({"open", "read_text", "read_bytes"})
_READS_FILES = _READS_TEXT | {"exists", "is_file", "is_dir", "isfile", "isdir", "glob", "rglob", "listdir", "walk"}
_MAKES_ITS_OWN_FILES = frozenset({"tmp_path", "tmpdir", "tempfile", "TemporaryDirectory", "NamedTemporaryFile"})
_SKIPS = frozenset({"skip", "skipif", "skipIf", "skipUnless", "skipTest", "SkipTest", "xfail", "importorskip"})
_PATCHES = re.compile(r"(?:\w+\.)*(?:patch|patch\.object|setattr)")


class _File:
    def __init__(self, source: bytes) -> None:
        self.root = syntax.parse(source)
        self.tests = {(code.test.name, code.test.line): code for code in code_of_tests(self.root)}
        self.imported: set[str] = set()  # the names that may be the product's
        self.standard: dict[str, str] = {}  # the module of each other imported name
        self.real_names = names.aliases(self.root)
        self.bound = {*dir(builtins), *names.bound_by(self.root)}
        self.has_wildcard = bool(find_all(self.root, "wildcard_import"))
        for statement in find_all(self.root, "import_statement", "import_from_statement"):
            for name, clause in names.imported(statement).items():
                module = field_text(statement, "module_name") or name_of(clause) or text(clause)
                if module.partition(".")[0] not in _TOOLS:
                    self.imported.add(name)
                else:
                    self.standard[name] = module
        # What runs as the file loads, such as a mark or a patch, holds for all its tests.
        self.top_statements = [node for node in parts(self.root) if node.type == "expression_statement"]
        self.skips_whole = not _SKIPS.isdisjoint(names.mentions(self.top_statements, {}))


_file = lru_cache(maxsize=16)(_File)


def _first_name(code: Node) -> str:
    return re.split(r"\W", text(code), maxsplit=1)[0]


def _patched(code: Sequence[Node], imported: Collection[str]) -> Iterator[str]:
    for node in find_all_in(code, "call", "assignment"):
        if node.type == "assignment":
            left = field(node, "left")
            if left and left.type == "attribute" and _first_name(left) in imported:
                yield syntax.last_name(left)
        elif _PATCHES.fullmatch(syntax.callee(node)) and not syntax.keyword(node, "wraps"):
            strings = [given for given in syntax.arguments(node)[:2] if given.type == "string"]
            yield from (syntax.string_value(string).rpartition(".")[2] for string in strings[:1])


def _rows(function: Node) -> int:
    marks = [mark for mark in syntax.decorators(function) if syntax.last_name(mark) == "parametrize"]
    tables = [table for mark in marks for table in syntax.arguments(mark)[1:2]]
    return sum(len(parts(table)) for table in tables if table.type in ("list", "tuple"))


def _has_unknown_fixture(function: Node, known: Collection[str]) -> bool:
    marks = " ".join(map(text, syntax.decorators(function)))
    if "usefixtures" in marks or "indirect" in marks:
        return True
    if re.search(r"\b(?:given|patch)\b", marks):  # these fill parameters without naming them
        return False
    given = set(re.findall(r"\w+", marks))
    return any(name not in known and name not in given for name in syntax.parameter_names(function))


def _has_unknown_helpers(code: TestCode, functions: Sequence[Node]) -> bool:
    holder = syntax.class_of(code.function)
    bases = set(syntax.bases(holder)) - {"TestCase", "IsolatedAsyncioTestCase", "object"} if holder else set()
    fixtures = [node for node in functions if "fixture" in " ".join(map(text, syntax.decorators(node)))]
    known = {*_KNOWN_FIXTURES, *code.scope}
    return bool(bases) or any(_has_unknown_fixture(node, known) for node in (code.function, *fixtures))


def _free_names(function: Node) -> set[str]:
    """Of the functions that it calls by a plain name."""
    called = {text(callee) for callee in _callees([function]) if callee.type == "identifier"}
    return called.difference(*map(names.local_names, find_all(function, "function_definition")))


def _callees(code: Sequence[Node]) -> list[Node]:
    return [callee for call in find_all_in(code, "call") for callee in fields(call, "function")]


def _own_functions(function: Node, helpers: Sequence[Node]) -> frozenset[str]:
    inner = find_all(function, "function_definition", "class_definition")[1:]
    outer = [node for node in map(syntax.without_decorators, helpers) if node.type in syntax.SCOPES]
    return frozenset(map(name_of, [*inner, *outer]))


def _reads_files(words: frozenset[str]) -> bool:
    return not words.isdisjoint(_READS_FILES) and words.isdisjoint(_MAKES_ITS_OWN_FILES)


def _reads_source(code: Sequence[Node], words: frozenset[str], file: _File) -> bool:
    if not words.isdisjoint(_RUNS_CODE):
        return False
    members = find_all_in(code, "attribute")
    finds_a_module = any(syntax.last_name(one) == "__file__" and _first_name(one) in file.imported for one in members)
    names_a_file = names_only_source(values_in(code), (".py",)) and words.isdisjoint(file.imported)
    reads_text = _reads_files(words) and not words.isdisjoint(_READS_TEXT)
    return "getsource" in words or (reads_text and (finds_a_module or names_a_file))


def test_body(path: str, source: bytes, test: Test) -> TestBody:
    file = _file(source)
    code = file.tests.get((test.name, test.line))
    if code is None:  # a later test has its name
        return TestBody()
    used = code.helpers.with_helpers([code.function, *code.always_run], code.scope)
    functions = [node for node in used if node.type == "function_definition"]
    holder = syntax.class_of(code.function)
    nodes = [*map(syntax.with_decorators, used), *(syntax.decorators(holder) if holder else ())]
    words = names.mentions(nodes, {})
    callees = _callees(nodes)
    imported_calls = {syntax.last_name(callee) for callee in callees if _first_name(callee) in file.imported}
    patched = frozenset(_patched([*nodes, *file.top_statements], file.imported))
    return TestBody(
        values=values_in(nodes),
        assertions=[found for function in functions for found in assertions_in(function, code.scope)],
        cases=_rows(code.function),
        imported_calls=frozenset(file.real_names.get(name, name) for name in imported_calls),
        # A name that was imported by itself still means the real function.
        mocked=patched & {syntax.last_name(callee) for callee in callees if callee.type == "attribute"},
        patched=patched,
        own_functions=_own_functions(code.function, used[1:]),
        uses_imports=file.has_wildcard or not words.isdisjoint(file.imported),
        standard_modules=frozenset(file.standard[name] for name in words & file.standard.keys()),
        has_unknown_helpers=_has_unknown_helpers(code, functions) or not _free_names(code.function) <= file.bound,
        looks_outside=_reads_files(words) or not words.isdisjoint({*_RUNS_CODE, "__file__"}),
        reads_source=_reads_source(nodes, words, file),
        may_skip=file.skips_whole or not words.isdisjoint(_SKIPS),
    )
