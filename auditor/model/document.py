from typing import NamedTuple


class Document(NamedTuple):
    path: str
    sha256: str
    text: str
