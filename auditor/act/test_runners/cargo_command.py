"""The words of a `cargo test` or `cargo nextest run` command."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

_TARGET_FLAGS = {
    *("--lib", "--bin", "--bins", "--test", "--tests", "--doc", "--all-targets"),
    *("--example", "--examples", "--bench", "--benches"),
}
_FLAGS_WITH_A_VALUE = {
    *("-p", "--package", "--exclude", "-F", "--features", "-j", "--jobs", "-P", "--profile", "--cargo-profile"),
    *("--bin", "--test", "--example", "--bench", "--target", "--target-dir", "--manifest-path", "--color", "-Z"),
    *("--config", "--config-file", "--message-format", "--format", "--test-threads", "--skip", "--retries"),
    *("--max-fail", "--no-tests", "--run-ignored", "-E", "--filterset"),
}


class Command(NamedTuple):
    start: Sequence[str]  # as far as `test` or `run`
    for_cargo: Sequence[str]
    for_tests: Sequence[str]  # what follows `--`

    @property
    def words(self) -> list[str]:
        if self.for_tests:
            return [*self.start, *self.for_cargo, "--", *self.for_tests]
        return [*self.start, *self.for_cargo]

    @property
    def is_nextest(self) -> bool:
        return "nextest" in self.start

    @property
    def flags(self) -> set[str]:
        return {word.partition("=")[0] for word in self.for_cargo}

    @property
    def chooses_targets(self) -> bool:
        return not self.flags.isdisjoint(_TARGET_FLAGS)

    @property
    def chooses_names(self) -> bool:
        pairs = pairwise(["", *self.for_cargo, *self.for_tests])
        has_name = any(not word.startswith("-") and previous not in _FLAGS_WITH_A_VALUE for previous, word in pairs)
        return has_name or "--exact" in self.for_tests

    @property
    def runs_doctests(self) -> bool:
        return not self.is_nextest and ("--doc" in self.flags or not self.chooses_targets)

    def without(self, *flags: str) -> "Command":
        return Command(*(_without(words, flags) for words in self))

    def with_flags(self, *flags: str) -> "Command":
        return self._replace(for_cargo=[*self.for_cargo, *flags])


def _without(words: Sequence[str], flags: Collection[str]) -> list[str]:
    kept = []
    for previous, word in pairwise(["", *words]):
        is_its_value = previous in flags and previous in _FLAGS_WITH_A_VALUE
        if word.partition("=")[0] not in flags and not is_its_value:
            kept.append(word)
    return kept


def command_of(run: Sequence[str]) -> Command | None:
    """None for any other command."""
    programs = [word.rpartition("/")[2] for word in run]
    if "cargo" not in programs and "cargo-nextest" not in programs:
        return None
    first = programs.index("cargo" if "cargo" in programs else "cargo-nextest") + 1
    subcommand = []
    for position in range(first, len(run)):
        if run[position].startswith(("-", "+")) or run[position - 1] in _FLAGS_WITH_A_VALUE:
            continue
        subcommand.append(run[position])
        if subcommand in (["test"], ["t"], ["nextest", "run"], ["nextest", "r"]):
            rest = list(run[position + 1 :])
            split = rest.index("--") if "--" in rest else len(rest)
            return Command(run[: position + 1], rest[:split], rest[split + 1 :])
    return None
