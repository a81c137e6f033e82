"""A Vue or Svelte file: its scripts are code, and all its markup is one piece."""

import posixpath
import re
from typing import NamedTuple

from auditor.knockout.languages.kit.digests import hashed
from auditor.knockout.languages.kit.edits import Edit, insertion
from auditor.knockout.languages.kit.recovery import blanked
from auditor.knockout.languages.kit.stubs import shows_only_a_todo
from auditor.knockout.languages.shape import Definition

ENDINGS = (".vue", ".svelte")

# A script in a comment or in the page's head is not the component's.
_BLOCK = re.compile(
    rb"<!--.*?(?:-->|\Z)|<svelte:head>.*?(?:</svelte:head>|\Z)|<svelte:options\b[^<>]*/>"
    rb"""|<(?P<tag>script|style)(?P<attributes>\s(?:"[^"]*"|'[^']*'|[^'"<>])*+)?(?<!/)>"""
    rb"(?P<content>.*?)(?:</(?P=tag)\s*>|\Z)",
    re.DOTALL,
)
_LANGUAGE = re.compile(rb"""\blang=["']?(tsx?|typescript)\b""")
_PLAIN_TAG = re.compile(r"""</?(?:template|div|p|span|section|main|h\d)(?: class="[^"]*")?>""")
_NAME = re.compile(r"[A-Za-z_$][\w$]*")
_EMPTY_VUE_TEMPLATE = b"<template><div></div></template>"


class Script(NamedTuple):
    start: int  # of its code
    end: int
    attributes: bytes


class _Span(NamedTuple):
    start: int
    end: int


def is_component(path: str) -> bool:
    return path.lower().endswith(ENDINGS)


def _is_vue(path: str) -> bool:
    return path.lower().endswith(".vue")


def scripts_in(source: bytes) -> list[Script]:
    blocks = (block for block in _BLOCK.finditer(source) if block["tag"] == b"script")
    return [Script(*block.span("content"), block["attributes"] or b"") for block in blocks]


def dialect_of(source: bytes) -> str:
    languages = (_LANGUAGE.search(script.attributes) for script in scripts_in(source))
    return next((found[1].decode().replace("typescript", "ts") for found in languages if found), "js")


def only_scripts(source: bytes) -> bytes:
    """Every byte of the scripts keeps its place."""
    code = bytearray(blanked(source))
    for script in scripts_in(source):
        code[script.start : script.end] = source[script.start : script.end]
    return bytes(code)


def _markup(path: str, source: bytes) -> list[_Span]:
    """Svelte's lies anywhere between the other blocks."""
    spans = []
    start = 3 if source.startswith(b"\xef\xbb\xbf") else 0
    blocks = [block.span() for block in _BLOCK.finditer(source) if not block[0].startswith(b"<svelte:head")]
    for block_start, block_end in [*blocks, (len(source), len(source))]:
        between = source[start:block_start]
        if between.strip():
            spans.append(_Span(block_start - len(between.lstrip()), start + len(between.rstrip())))
        start = block_end
    if not _is_vue(path):
        return spans
    openings = [found for span in spans if (found := source.find(b"<template", *span)) >= 0]
    closings = [found for span in spans if (found := source.rfind(b"</template>", *span)) >= 0]
    return [_Span(openings[0], closings[-1] + len(b"</template>"))] if openings and closings else []


def _text_of(spans: list[_Span], source: bytes) -> bytes:
    return b"\n".join(source[span.start : span.end] for span in spans)


def _words(text: bytes) -> list[str]:
    """Without comments and layout."""
    plain = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text.decode(errors="replace"))
    return re.findall(r"\w+|\S", plain)


def digest_outside_scripts(source: bytes) -> str:
    """Of the markup, the styles, and any other block."""
    rest = bytearray(source.removeprefix(b"\xef\xbb\xbf"))
    for script in reversed(scripts_in(bytes(rest))):
        del rest[script.start : script.end]
    return hashed(_words(bytes(rest)))


def _is_placeholder(markup: str) -> bool:
    """It has nothing but plain boxes around a few words, which say that it is not done."""
    shown = _PLAIN_TAG.sub(" ", markup)
    return not re.search(r"[<{]", shown) and shows_only_a_todo(" ".join(shown.split()))


def template_of(path: str, source: bytes) -> list[Definition]:
    """One, or none."""
    spans = _markup(path, source)
    if not spans:
        return []
    markup = _text_of(spans, source)
    words = _words(markup)
    component = posixpath.basename(path).partition(".")[0]
    return [
        Definition(
            "statement",
            f"{component} template",
            source.count(b"\n", 0, spans[0].start) + 1,
            spans[0].start,
            spans[0].end,
            digest=hashed(words),
            called_as=(component,),
            mentions=frozenset(filter(_NAME.fullmatch, words)),
            stub="todo" if _is_placeholder(markup.decode(errors="replace")) else None,
            is_template=True,
        )
    ]


def with_template_of(path: str, source: bytes, other: bytes | None) -> list[Edit]:
    """Puts another version's markup in place of this one's, or else none."""
    empty = _EMPTY_VUE_TEMPLATE if _is_vue(path) else b""
    first, *rest = _markup(path, source)
    markup = empty if other is None else _text_of(_markup(path, other), other)
    return [Edit(first.start, first.end, markup), *(Edit(span.start, span.end, b"") for span in rest)]


def with_module_code(path: str, source: bytes, code: bytes) -> list[Edit]:
    """Adds code that runs once, as the file loads. Vue's `setup` and Svelte's plain script run for each instance."""
    scripts = scripts_in(source)
    if _is_vue(path):
        shared = [script for script in scripts if not re.search(rb"\bsetup\b", script.attributes)]
    else:
        shared = [script for script in scripts if re.search(rb"\bmodule\b", script.attributes)]
    if shared:
        return [insertion(shared[0].end, code)]
    language = re.search(rb"""\slang=["']?\w+["']?""", b"".join(script.attributes for script in scripts))
    attributes = language[0] if language else b""
    if not _is_vue(path):
        attributes += b' context="module"'
    elif not scripts:
        code += b"export default {};\n"
    return [insertion(len(source), b"<script%b>\n// @ts-nocheck%b</script>" % (attributes, code))]
