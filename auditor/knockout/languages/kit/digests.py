"""A digest changes with what code does, and not with how it is written. Logs hold digests, so none may change."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from tree_sitter import Node

Spelling = Sequence[Node | str]  # tokens, and nodes that are still to be spelt


def tokens_of(
    items: Iterable[Node | str], spell: Callable[[Node], Spelling], left_out: Collection[Node] = ()
) -> Iterator[str]:
    waiting = list(items)[::-1]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif item not in left_out:
            waiting.extend(reversed(spell(item)))


def hashed(tokens: Iterable[str], separator: str = "\0") -> str:
    return hashlib.sha256(separator.join(tokens).encode()).hexdigest()[:20]
