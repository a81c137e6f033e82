"""Keeps the makers' names out of all that an attempt wrote."""

import os
import re
from collections.abc import Iterator, Sequence

from auditor.commands.compare.attempts import Attempt, Start, changed_files
from auditor.model.globs import matcher
from auditor.read.discover import is_record, select_lists
from auditor.system import git

_WITHHELD = "[withheld]"
_SHORTEST_NAME = 3  # a branch called "a" would take every `a` out of the code
_HASH_START = 7
_AGENT_FILES = (
    *(".claude", ".codex", ".gemini", ".cursor", ".windsurf", ".continue", ".opencode", ".agents", ".aider*"),
    *("claude*.md", "agents*.md", "gemini.md", ".cursorrules", ".windsurfrules", ".clinerules", ".mcp.json"),
    *("**/.github/hooks", "**/.github/copilot*", "**/.github/instructions", "**/.github/prompts", "opencode.json"),
)
# Agents sign their work even where no bundle names them.
_WELL_KNOWN = r"(?:claude|opus|sonnet|haiku|anthropic|codex|openai|chatgpt|gpt-?\d|gemini|copilot)(?:[-.]?[a-z0-9])*"
_PEOPLE = "%an%n%ae%n%cn%n%ce%n%(trailers:key=Co-authored-by,valueonly)"


def _lines(start: Start, *args: str) -> list[str]:
    return git.ask(start.top, *args).decode(errors="replace").splitlines()


def _names(start: Start, attempt: Attempt) -> Iterator[str]:
    yield attempt.bundle.get("model", "")
    refs = _lines(start, "for-each-ref", f"--points-at={attempt.sha}", "--format=%(refname:short)")
    for ref in (attempt.ref, *refs):
        yield ref
        yield ref.rpartition("/")[2]
    for line in _lines(start, "rev-list", f"--format={_PEOPLE}", f"{start.commit.sha}..{attempt.sha}", "--"):
        if not line.startswith("commit "):
            for name in re.split("[<>]", line):
                yield name
                yield from (part for part in name.partition("@")[0].split() if len(part) > _SHORTEST_NAME)


def _any_spelling(name: str) -> str:
    """`frob-9` may be written `Frob 9` or `frob_9`."""
    return r"[-_. ]?".join(map(re.escape, re.split(r"[-_. ]", name)))


class Blinder:
    def __init__(self, start: Start, attempts: Sequence[Attempt]) -> None:
        names = {name.strip() for attempt in attempts for name in _names(start, attempt)}
        longest_first = sorted(names, key=len, reverse=True)
        patterns = [_any_spelling(name) for name in longest_first if len(name) >= _SHORTEST_NAME or not name.isascii()]
        shas = _lines(start, "rev-list", *(attempt.sha for attempt in attempts), f"^{start.commit.sha}", "--")
        patterns += [f"{sha[:_HASH_START]}[0-9a-f]*" for sha in (start.commit.sha, *shas)]
        either = "|".join([*patterns, _WELL_KNOWN])
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])", re.IGNORECASE)

    def blind(self, text: str) -> str:
        return self._pattern.sub(_WITHHELD, text)


def _diff(start: Start, attempt: Attempt, form: str) -> str:
    """Without lists, logs and agents' config."""
    changed = changed_files(start, attempt)
    from_root = [os.path.relpath(start.top / path, start.project.root) for path in {*changed, *start.commit.files}]
    is_ours = is_record(map(start.from_top, select_lists(from_root, start.project.config)))
    is_agents = matcher(_AGENT_FILES)
    left_out = [f":(exclude,literal){path}" for path in changed if is_ours(path) or is_agents(path.lower())]
    command = ("-c", "core.quotePath=false", "diff-tree", "-r", "-M", form, start.commit.sha, attempt.sha)
    return git.ask(start.top, *command, "--", *left_out).decode(errors="replace")


def lines_changed(start: Start, attempt: Attempt) -> int:
    counts = re.findall(r"^(\d+)\t(\d+)\t", _diff(start, attempt, "--numstat"), re.MULTILINE)
    return sum(int(added) + int(removed) for added, removed in counts)


def review_diff(start: Start, attempt: Attempt, blinder: Blinder) -> str:
    without_hashes = re.sub(r"^index .*\n", "", _diff(start, attempt, "--patch"), flags=re.MULTILINE)
    # The lines that were there before are the base's, and tell nothing of who made the change.
    lines = without_hashes.splitlines(keepends=True)
    return "".join(line if re.match(r" |-(?!-- )", line) else blinder.blind(line) for line in lines)
