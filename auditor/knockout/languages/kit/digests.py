"""A digest changes with what code does, and not with how it is written. Logs hold digests, so none may change."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from tree_sitter import Node

from auditor.knockout.languages.kit.walks import descend

Spelling = Sequence[Node | str]  # tokens, and nodes that are still to be spelt


def tokens_of(
    items: Iterable[Node | str], spell: Callable[[Node], Spelling], left_out: Collection[Node] = ()
) -> Iterator[str]:
    def spelling(item: Node | str) -> Spelling:
        return () if isinstance(item, str) or item in left_out else spell(item)

    return (item for item in descend(items, spelling) if isinstance(item, str))


def hashed(tokens: Iterable[str], separator: str = "\0") -> str:
    return hashlib.sha256(separator.join(tokens).encode()).hexdigest()[:20]
