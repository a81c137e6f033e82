"""A source file holds tests too: test modules, and the examples in its doc comments."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from auditor.knockout.languages.kit.edits import Edit, edited, insertion, replacing
from auditor.knockout.languages.kit.syntax import COMMENTS, field, field_text, text
from auditor.knockout.languages.rust import syntax
from auditor.knockout.languages.rust.items import Item, items_in

_DOC_LINE = re.compile(r"^[ \t]*//[/!](.*)", re.MULTILINE)
_FENCE = re.compile(r"^[ \t]*```(.*)", re.MULTILINE)
_RUNS = re.compile(r"(?:rust|should_panic|edition\d+|[\s,])*")


def _address(items: Sequence[Item]) -> tuple[tuple[str, str, str], ...]:
    return tuple((item.kind, item.name, field_text(item.node, "trait")) for item in items)


def _outermost_test_code(source: bytes) -> list[Item]:
    test_code = [item for item in items_in(source) if item.is_test_code]
    return [item for item in test_code if not any(holder.is_test_code for holder in item.holders)]


def _docs_of(item: Item) -> list[Node]:
    docs = []
    above = item.node.prev_sibling
    while above and above.type in (*COMMENTS, "attribute_item"):
        if field(above, "outer"):
            docs.append(above)
        above = above.prev_sibling
    return docs[::-1]


def _docs_of_file(source: bytes) -> list[Node]:
    return [node for node in syntax.parse(source).children if field(node, "inner")]


def _replacing_docs(docs: Sequence[Node], others: Sequence[Node], place: int) -> Iterator[Edit]:
    if any("```" in text(node) for node in (*docs, *others)):
        yield from (replacing(node, "") for node in docs)
        yield insertion(place, "".join(map(text, others)))


def _swapping_doctests(code: bytes, tests: bytes) -> Iterator[Edit]:
    others = {_address([*item.holders, item]): item for item in items_in(tests)}
    for item in items_in(code):
        if not item.is_test_code:
            other = others.get(_address([*item.holders, item]))
            yield from _replacing_docs(_docs_of(item), _docs_of(other) if other else [], item.start)
    if docs := _docs_of_file(code):
        yield from _replacing_docs(docs, _docs_of_file(tests), docs[0].start_byte)


def _swapping_test_code(code: bytes, tests: bytes) -> Iterator[Edit]:
    ends = {_address([]): len(code)}
    for item in items_in(code):
        body = field(item.node, "body")
        if body and not item.is_test_code:
            ends[_address([*item.holders, item])] = body.end_byte - 1
    # What was there before keeps its place, since a macro must come before its uses.
    old_places = {}
    for item in _outermost_test_code(code):
        start = min([item.start, *(node.start_byte for node in _docs_of(item))])
        yield Edit(start, item.end, "")
        old_places[_address([*item.holders, item])] = item.end
    for item in _outermost_test_code(tests):
        place = old_places.get(_address([*item.holders, item]), ends.get(_address(item.holders)))
        if place is not None:
            yield insertion(place, f"\n{tests[item.start : item.end].decode()}\n")


def with_tests_of(code: bytes, tests: bytes) -> bytes:
    return edited(code, [*_swapping_test_code(code, tests), *_swapping_doctests(code, tests)])


def names_in_doctests(source: bytes) -> set[str]:
    docs = "\n".join(_DOC_LINE.findall(source.decode(errors="replace")))
    pieces = _FENCE.split(docs)  # prose, an opening fence's words, an example, a closing fence's words, prose, …
    examples = [example for words, example in zip(pieces[1::4], pieces[2::4], strict=True) if _RUNS.fullmatch(words)]
    return set(re.findall(r"\w+", "\n".join(examples)))
