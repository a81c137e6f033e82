"""What one test uses, replaces and checks."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tree_sitter import Node

from auditor.knockout.languages.javascript import parsing, paths, syntax
from auditor.knockout.languages.javascript.comparisons import assertions_in
from auditor.knockout.languages.javascript.digests import names_in
from auditor.knockout.languages.javascript.tests import TestCode, code_of_tests
from auditor.knockout.languages.kit.syntax import field, field_text, fields, kind_of, parts, text
from auditor.knockout.languages.kit.values import names_only_source, values_in
from auditor.knockout.languages.kit.walks import ancestors, find_all, find_all_in
from auditor.knockout.languages.shape import Assertion, Test, TestBody

_TOOLS = re.compile(r"node:.*|vitest|@jest/globals|chai|sinon|mocha|@?fast-check.*|(?:assert|fs|path|url)(?:/\w+)?")
_LOADERS = ("require", "import", "importActual", "requireActual")
_RUNS_CODE = frozenset(
    {
        *("exec", "execSync", "execFile", "execFileSync", "spawn", "spawnSync", "fork", "Worker", "eval", "Function"),
        *("vm", "runInContext", "runInNewContext", "fetch", "http", "https", "net", "createRequire"),
    }
)
_READS_TEXT = frozenset({"readFileSync", "readFile"})
_READS_FILES = _READS_TEXT | frozenset({"existsSync", "readdirSync", "readdir", "statSync", "stat"})
_GLOBALS = frozenset(
    """Array BigInt Boolean Buffer Date Error Infinity Intl JSON Map Math NaN Number Object Promise RangeError
    RegExp Set String Symbol TypeError URL URLSearchParams __dirname clearTimeout console decodeURIComponent
    encodeURIComponent isFinite isNaN parseFloat parseInt process require setTimeout structuredClone undefined
    after afterAll afterEach assert before beforeAll beforeEach expect jest vi""".split()  # noqa: SIM905
)
_SKIPS = frozenset({"skip", "skipIf", "runIf", "todo"})
_REPLACES = re.compile(r"mock(?:Return|Resolved|Rejected|Implementation)\w*|returns|resolves|callsFake")


def _names_of_import(statement: Node) -> list[str]:
    return [text(node) for node in find_all(statement, "identifier")]


def _loaded_module(node: Node) -> str | None:
    """For `require("x")` and the like. It is "" where the name is worked out."""
    if (syntax.called_name(node) or kind_of(field(node, "function"))) not in _LOADERS:
        return None
    return "".join(syntax.string_value(given) for given in syntax.arguments_of(node)[:1] if given.type == "string")


class _File:
    def __init__(self, path: str, source: bytes) -> None:
        root = parsing.read(path, source).root
        self.tests = {code.test.name: code for code in code_of_tests(root)}
        self.modules: dict[str, str] = {}  # by each imported name
        self.loads_for_effect = False
        for statement in find_all(root, "import_statement"):
            module = syntax.string_value(field(statement, "source"))
            self.modules |= dict.fromkeys(_names_of_import(statement), module)
            self.loads_for_effect |= not _names_of_import(statement)
        calls = find_all(root, "call_expression")
        for call in calls:
            if (loaded := _loaded_module(call)) is not None:
                holder = next((node for node in ancestors(call) if node.type == "variable_declarator"), None)
                self.modules |= dict.fromkeys(syntax.bound_names(field(holder, "name")), loaded)
                self.loads_for_effect |= holder is None
        self.imported = {name for name, module in self.modules.items() if not _TOOLS.fullmatch(module)}
        self.module_mocks = [call for call in calls if re.fullmatch(r"(?:vi|jest)\.(?:do)?[mM]ock", _callee(call))]
        self.top_statements = [node for node in parts(root) if not _holds_tests(node)]


_file = lru_cache(maxsize=16)(_File)
_DECLARES = ("variable_declarator", "catch_clause", "for_in_statement", *syntax.FUNCTIONS, *syntax.CLASSES)


def _callee(call: Node) -> str:
    return field_text(call, "function")


def _holds_tests(statement: Node) -> bool:
    return re.match(r"[xf]?(?:it|test|describe|suite|context)\b", text(statement)) is not None


def _declared_by(node: Node) -> list[str]:
    patterns = fields(node, "name", "parameter", "left")
    own = [text(pattern) for pattern in patterns] + [name for one in patterns for name in syntax.bound_names(one)]
    return [*own, *syntax.parameter_names(node)]


def _replaced_members(code: Sequence[Node]) -> Iterator[str]:
    """By `spyOn(a, "b").mockReturnValue(…)`, `mock.method(a, "b", …)` or `a.b = …`. A bare spy replaces nothing."""
    for node in find_all_in(code, "call_expression", "assignment_expression"):
        if node.type == "assignment_expression":
            value = syntax.bare(field(node, "right"))
            is_function = kind_of(value) in syntax.FUNCTIONS or re.match(r"(?:vi|jest|mock)\.fn\b", text(value))
            if is_function and kind_of(field(node, "left")) == "member_expression":
                yield syntax.last_name(field(node, "left"))
            continue
        chain = syntax.chain_of(node)
        for name, given in (link for link in chain if len(link[1]) > 1):
            is_replaced = len(given) > 2 or name == "stub" or _REPLACES.fullmatch(chain[-1][0])
            if name in ("spyOn", "method", "stub") and is_replaced:
                yield syntax.string_value(given[1])


def _replaced_by_module(mock: Node, callees: Sequence[list[str]], file: _File) -> set[str]:
    module, *more = syntax.arguments_of(mock) or [mock]
    if more and re.search(r"Actual|importOriginal|spy: *true", text(more[0])):
        return {syntax.member_name(pair) for pair in find_all(more[0], "pair")}
    names = {name for name, source in file.modules.items() if source == syntax.string_value(module)}
    members = {chain[-1] for chain in callees if chain[0] in names and len(chain) == 2}
    return names | {member for member in members if not member.startswith("mock")}


def _inner_functions(code: Sequence[Node]) -> Iterator[str]:
    for node in find_all_in(code, "variable_declarator", "function_declaration"):
        if node.type == "function_declaration" or kind_of(field(node, "value")) in syntax.FUNCTIONS:
            yield syntax.member_name(node)


def _assertions(code: TestCode, helpers: Sequence[Node]) -> Iterator[Assertion]:
    function = next((node for node in ancestors(code.statements[0]) if node.type in syntax.FUNCTIONS), None)
    for body in ([syntax.body_of(function)] if function else code.statements, *([helper] for helper in helpers)):
        yield from assertions_in(body, code.shared.function_names)


def _all_in(code: Sequence[Node], *types: str) -> list[Node]:
    return find_all_in(code, *types, stop_at=syntax.TYPES)


def _has_unknown_helpers(code: TestCode, nodes: Sequence[Node], file: _File) -> bool:
    declared = {name for node in _all_in([code.call, *nodes], *_DECLARES) for name in _declared_by(node)}
    known = {*_GLOBALS, *declared, *code.shared.scope(code.groups), *file.modules}
    fixtures = {name for given in syntax.arguments_of(code.call) for name in syntax.parameter_names(given)}
    return "page" in fixtures or not known.issuperset(map(text, _all_in(nodes, "identifier")))


def _uses_imports(nodes: Sequence[Node], file: _File) -> bool:
    modules = map(_loaded_module, _all_in(nodes, "call_expression"))
    loads = any(module is not None and not _TOOLS.fullmatch(module) for module in modules)
    return loads or file.loads_for_effect or not names_in(nodes).isdisjoint(file.imported)


def test_body(path: str, source: bytes, test: Test) -> TestBody:
    file = _file(path, source)
    code = file.tests[test.name]
    if not code.statements:
        return TestBody()
    nodes = code.with_helpers()
    words = names_in(nodes)
    values = values_in(nodes)
    callees = [[name for name, _ in syntax.chain_of(call)] for call in _all_in(nodes, "call_expression")]
    made = {syntax.last_name(field(node, "constructor")) for node in _all_in(nodes, "new_expression")}
    patched = frozenset(_replaced_members([*nodes, *file.top_statements]))
    mocked = patched & {chain[-1] for chain in callees if len(chain) > 1}
    mocked = mocked.union(*(_replaced_by_module(mock, callees, file) for mock in file.module_mocks))
    runs_code = not words.isdisjoint(_RUNS_CODE)
    uses_imports = _uses_imports(nodes, file)
    reads_source = not words.isdisjoint(_READS_TEXT) and names_only_source(values, paths.ENDINGS)
    return TestBody(
        values=values,
        assertions=list(_assertions(code, nodes[len(code.statements) :])),
        cases=sum(len(parts(table)) for table in code.tables if table.type == "array"),
        imported_calls=frozenset(chain[-1] for chain in callees if chain[0] in file.imported) | (made & file.imported),
        mocked=mocked,
        patched=patched | mocked,
        own_functions=(words & code.shared.function_names).union(_inner_functions(code.statements)),
        uses_imports=uses_imports,
        has_unknown_helpers=_has_unknown_helpers(code, nodes, file),
        looks_outside=runs_code or not words.isdisjoint(_READS_FILES),
        reads_source=reads_source and not runs_code and not uses_imports,
        may_skip=not _SKIPS.isdisjoint(names_in([code.call, *code.shared.hooks(code.groups)])),
    )
