"""Finds the tests of a file."""

from collections import defaultdict
from typing import Literal, NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.javascript import bodies, syntax
from auditor.knockout.languages.javascript.assertions import has_assertion, live_nodes, up_to_a_return
from auditor.knockout.languages.javascript.digests import digest, names_in
from auditor.knockout.languages.javascript.syntax import arguments_of, bare
from auditor.knockout.languages.kit.helpers import Checks, Helpers, Scope, scope_of
from auditor.knockout.languages.kit.names import short_strings, unique
from auditor.knockout.languages.kit.stubs import stub_kind
from auditor.knockout.languages.kit.syntax import field, field_text, kind_of, line_of, parts, text
from auditor.knockout.languages.kit.walks import descend, find_all
from auditor.knockout.languages.shape import Test

_TESTS = frozenset({"it", "test", "specify", "xit", "xtest", "fit"})
_GROUPS = frozenset({"describe", "suite", "context", "xdescribe", "fdescribe"})
_HOOKS = frozenset({"beforeEach", "beforeAll", "before", "afterEach", "afterAll", "after"})
_TABLES = frozenset({"each", "for", "prop"})
_TAKE_ARGUMENTS = _TABLES | {"skipIf", "runIf"}
_MODIFIERS = _TAKE_ARGUMENTS | {
    *("skip", "todo", "fixme", "only", "fails", "failing", "concurrent", "sequential", "shuffle"),
    *("describe", "serial", "parallel"),
}
_MARK_OF_WORD = {
    **dict.fromkeys(("skip", "todo", "fixme", "xit", "xtest", "xdescribe"), "skip"),
    **dict.fromkeys(("only", "fit", "fdescribe"), "only"),
    **dict.fromkeys(("fails", "failing", "expectFailure"), "stop"),
}


class _Block(NamedTuple):
    """A test or a group, with what it gets from the groups around it."""

    call: Node
    is_group: bool
    titles: tuple[str, ...]
    marks: frozenset[str]
    tables: tuple[Node, ...]
    function: Node | None
    outer: tuple[int, ...]  # the ids of the calls around it, and of the file


class TestCode(NamedTuple):
    test: Test
    call: Node
    statements: list[Node]
    tables: tuple[Node, ...]
    groups: tuple[int, ...]
    shared: "_SharedCode"

    def with_helpers(self) -> list[Node]:
        """Its own code comes first."""
        code = [*self.statements, *self.tables, *self.shared.hooks(self.groups)]
        return self.shared.helpers.with_helpers(code, self.shared.scope(self.groups))


def find_tests(root: Node) -> list[Test]:
    return [code.test for code in code_of_tests(root)]


def code_of_tests(root: Node) -> list[TestCode]:
    blocks: list[_Block] = []
    shared = _SharedCode()
    whole_file = _Block(root, True, (), frozenset(), (), None, ())
    for node, holder in descend([(root, whole_file)], _with_their_blocks):
        if holder.call == node and holder is not whole_file:
            blocks.append(holder)
        elif holder.is_group:
            shared.notice(node, holder.call.id)
    holders = {call for block in blocks for call in block.outer}
    has_only = any("only" in block.marks for block in blocks)
    tests = [block for block in blocks if not block.is_group and block.call.id not in holders]
    names = unique([" > ".join(block.titles) for block in tests], mark=" #")
    return [_test(name, block, shared, has_only) for name, block in zip(names, tests, strict=True)]


def _with_their_blocks(visit: tuple[Node, _Block]) -> list[tuple[Node, _Block]]:
    """Each child of a node, with the test or group that it is, or else is in."""
    node, holder = visit
    return [(child, _block(child, holder) or holder) for child in node.named_children]


def _block(call: Node, holder: _Block) -> _Block | None:
    if call.type != "call_expression":
        return None
    arguments = arguments_of(call)
    chain = syntax.chain_of(field(call, "function"))
    if not arguments or not chain:
        return None
    if holder.function and len(chain) > 1 and chain[0][0] in syntax.parameter_names(holder.function)[:1]:
        chain = chain[1:]  # a subtest: `t.test(…)`
        if kind_of(bare(arguments[-1])) not in syntax.FUNCTIONS:
            return None
    first, *modifiers = [name for name, _ in chain]
    if first not in _TESTS | _GROUPS or not _MODIFIERS.issuperset(modifiers):
        return None
    if chain[-1][0] in _TAKE_ARGUMENTS and not chain[-1][1]:  # this is the `it.each(…)` of `it.each(…)(…)`
        return None
    function = next((bare(node) for node in arguments if kind_of(bare(node)) in syntax.FUNCTIONS), None)
    if function is None and (not holder.is_group or arguments[0].type not in syntax.STRINGS):
        return None
    marks = holder.marks | _marks(chain, arguments, function)
    tables = [table for name, given in chain if name in _TABLES for table in given]
    titles = (*holder.titles, _title(arguments[0]))
    is_group = first in _GROUPS or "describe" in modifiers
    return _Block(call, is_group, titles, marks, (*holder.tables, *tables), function, (*holder.outer, holder.call.id))


def _title(node: Node) -> str:
    """What is only known at run time is written `${…}`."""
    if node.type == "string":
        return syntax.string_value(node)
    if node.type == "template_string":
        return "".join(_title(part) for part in parts(node))
    if node.type in ("string_fragment", "escape_sequence"):
        return text(node).removeprefix("\\").replace("\r\n", "\n")
    if field_text(node, "operator") == "+":
        return "".join(_title(side) for side in parts(node))
    if node.type == "template_substitution":
        node = parts(node)[0]
    return "${" + (syntax.last_name(node) or "…") + "}"


def _is_always_true(value: Node | None) -> bool:
    return kind_of(value) == "true" or (kind_of(value) == "string" and bool(syntax.string_value(value)))


def _marks(chain: list[tuple[str, list[Node]]], arguments: list[Node], function: Node | None) -> set[str]:
    words = [name for name, _ in chain]
    for name, given in chain:
        if given and (name, given[0].type) in (("skipIf", "true"), ("runIf", "false")):
            words.append("skip")
    options = [option for argument in arguments if argument.type == "object" for option in parts(argument)]
    words += [syntax.member_name(option) for option in options if _is_always_true(field(option, "value"))]
    if function and any(_is_skip_call(statement, function) for statement in bodies.statements_of(function)):
        words.append("skip")
    if len(arguments) == 1 and function is None:
        words.append("todo")
    return {_MARK_OF_WORD[word] for word in words if word in _MARK_OF_WORD}


def _is_skip_call(statement: Node, function: Node) -> bool:
    call = bodies.expression_of(statement)
    if syntax.called_name(call) not in ("skip", "todo"):
        return False
    if any(kind_of(bare(given)) in syntax.FUNCTIONS for given in arguments_of(call)[1:]):
        return False  # it is one skipped test, and says nothing of those beside it
    chain = syntax.chain_of(call)
    is_on_the_test = text(call).startswith("this.") or chain[0][0] in ("test", *syntax.parameter_names(function))
    return len(chain) <= 2 and is_on_the_test and all(_is_always_true(given) for given in arguments_of(call)[:1])


def _test(name: str, block: _Block, shared: "_SharedCode", has_only: bool) -> TestCode:
    function = block.function
    if function:
        code = [statement for statement in bodies.statements_of(function) if not _is_skip_call(statement, function)]
    else:
        code = arguments_of(block.call)[1:]
    mark: Literal["skip", "stop"] | None = None
    if "skip" in block.marks:
        mark = "skip"
    elif "stop" in block.marks or (has_only and "only" not in block.marks):
        mark = "stop"
    is_stub = stub_kind(bodies.body_of(function)) is not None if function else not code
    test = Test(
        name,
        line_of(block.call),
        digest([*block.tables, *code]),
        shared.helpers.mentions([*block.tables, *code, *shared.hooks(block.outer)], shared.scope(block.outer)),
        asserts=shared.helpers.asserts(up_to_a_return(code), shared.scope(block.outer)),
        is_stub=is_stub,
        mark=mark,
    )
    return TestCode(test, block.call, code, block.tables, block.outer, shared)


class _SharedCode:
    """The functions, values and hooks that a file's tests share, by the group that holds them."""

    def __init__(self) -> None:
        self._named: dict[int, dict[str, Node]] = defaultdict(dict)
        self._hooks: dict[int, list[Node]] = defaultdict(list)
        self.function_names: set[str] = set()
        self.helpers = Helpers(_words_in, self._checks_in)

    def notice(self, node: Node, group: int) -> None:
        value = node if node.type in syntax.FUNCTION_DECLARATIONS else None
        if node.type == "variable_declarator":
            value = bare(field(node, "value"))
        if value:
            self._named[group].setdefault(syntax.member_name(node), value)
        if kind_of(value) in syntax.FUNCTIONS:
            self.function_names.add(syntax.member_name(node))
        if node.type == "call_expression" and syntax.called_name(node) in _HOOKS:
            self._hooks[group].append(node)

    def hooks(self, groups: tuple[int, ...]) -> list[Node]:
        return [hook for group in groups for hook in self._hooks[group]]

    def scope(self, groups: tuple[int, ...]) -> Scope:
        return scope_of(named for group in groups for named in self._named[group].items())

    def _checks_in(self, node: Node) -> Checks:
        called = {text(part) for part in live_nodes(node) if part.type == "identifier"}
        return Checks(has_assertion(node, self.function_names), called)


def _words_in(node: Node) -> frozenset[str]:
    return names_in([node]) | short_strings(map(text, find_all(node, "string_fragment")))
