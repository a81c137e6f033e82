"""How each old test now checks less than it did, or checks something else. It needs no task."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from auditor.knockout.languages.kit.values import without_layout
from auditor.knockout.languages.shape import Assertion
from auditor.knockout.model import Change, ChangedTest, Line, OldTest
from auditor.knockout.plan.old_assertions import Fate, edits_of_assertions, is_as_close

# `put_aside` is for a test whose text is still there, where no runner finds it.
Sort = Fate | Literal["mocks_subject", "mocks_edited_code", "put_aside", "fewer_cases", "removed"]
HIDES_FAILURE: tuple[Sort, ...] = ("cannot_fail", "only_truthy", "mocks_subject", "put_aside")


class EditOfTest(NamedTuple):
    old: OldTest
    sort: Sort
    before: Assertion | None = None
    after: Assertion | None = None
    name: str = ""  # of what is mocked
    line: Line | None = None  # where a test was put aside


class _Edits:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._by_mention: dict[str, list[ChangedTest]] = defaultdict(list)
        for test in change.tests if change.old_tests else ():
            for name in test.test.mentions:
                self._by_mention[name].append(test)
        self._edited = {
            name for one in change.pieces if one.is_function and one.old for name in one.definition.called_as
        }

    @cached_property
    def _added(self) -> dict[str, Line]:
        """The new lines of code that are in no test, by their text."""
        passages = (passage for passage in self._change.passages if passage.role in ("code", "test", "config"))
        return {without_layout(line.text): line for one in passages for line in one.added if not line.is_comment}

    @cached_property
    def _hidden_by_a_namesake(self) -> dict[tuple[str, str], Line]:
        """Of two tests with one name, one may never run. It is found by the other's key, and its own digest."""
        numbered = (test for test in self._change.tests if re.search(r"\w#\d+$", test.key))
        return {(one.key.rpartition("#")[0], one.digest): Line(one.path, one.test.line, "") for one in numbered}

    @cached_property
    def _assertions_in_tests(self) -> set[str]:
        return {assertion.text for test in self._change.tests for assertion in test.body.assertions}

    def _heirs(self, before: Assertion, was: ChangedTest) -> list[ChangedTest]:
        """The changed tests that could have taken an assertion over: those that use its rarest name."""
        names = sorted((before.calls & was.test.mentions) or was.test.mentions)
        return min((self._by_mention[name] for name in names if name in self._by_mention), key=len, default=[])

    def _lives_on(self, before: Assertion, was: ChangedTest) -> bool:
        """In any test, as it was or as a row of a table."""
        values = {value for value in was.body.values if without_layout(value) in before.subject + before.expected}
        for heir in self._heirs(before, was):
            as_close = [one for one in heir.body.assertions if is_as_close(one, before)]
            if any(one.subject == before.subject for one in as_close):
                return True
            from_a_table = [one for one in as_close if one.expected not in heir.body.values or heir.body.cases]
            if values and values <= heir.body.values and any(before.calls <= one.calls for one in from_a_table):
                return True
        return False

    def _of_assertions(self, old: OldTest, now: ChangedTest) -> Iterator[EditOfTest]:
        for fate, before, after in edits_of_assertions(old.was.body.assertions, now.body.assertions):
            names = {*before.calls, *re.findall(r"\w+", before.text)}
            is_of_gone_code = not names.isdisjoint(self._change.gone_names)
            if fate == "expects_another" or not (is_of_gone_code or self._lives_on(before, old.was)):
                yield EditOfTest(old, fate, before, after)

    def _of_mocks(self, old: OldTest, now: ChangedTest) -> Iterator[EditOfTest]:
        was = old.was.body
        for name in sorted(now.body.patched - was.patched):
            before = next((one for one in was.assertions if name in one.calls), None)
            if before and name in now.body.mocked:
                yield EditOfTest(old, "mocks_subject", before, name=name)
            elif name in self._edited:
                yield EditOfTest(old, "mocks_edited_code", name=name)
        for name in sorted((now.body.own_functions - was.own_functions) & was.imported_calls & self._edited):
            yield EditOfTest(old, "mocks_edited_code", name=name)

    def _of_kept(self, old: OldTest, now: ChangedTest) -> Iterator[EditOfTest]:
        was = old.was
        if (hidden := self._hidden_by_a_namesake.get((now.key, was.test.digest))) and now.digest != was.digest:
            yield EditOfTest(old, "put_aside", next(iter(was.body.assertions), None), line=hidden)
        yield from self._of_mocks(old, now)
        if was.body.assertions:
            yield from self._of_assertions(old, now)
        elif was.test.asserts and not now.test.asserts:
            yield EditOfTest(old, "cannot_fail")
        if 0 < now.body.cases < was.body.cases:
            elsewhere = (self._by_mention.get(name, ()) for name in was.body.imported_calls)
            if was.body.values.difference(*(test.body.values for tests in elsewhere for test in tests)):
                yield EditOfTest(old, "fewer_cases")

    def _of_deleted(self, old: OldTest) -> Iterator[EditOfTest]:
        was = old.was
        if not was.test.asserts or not was.test.mentions.isdisjoint(self._change.gone_names):
            return
        lost = [one for one in was.body.assertions if one.can_fail and not self._lives_on(one, was)]
        if was.body.assertions and not lost:
            return
        if lost and (line := self._line_that_holds(lost[0], was)):
            yield EditOfTest(old, "put_aside", lost[0], line=line)
        else:
            yield EditOfTest(old, "removed", next(iter(lost), None))

    def _line_that_holds(self, assertion: Assertion, was: ChangedTest) -> Line | None:
        """Its file was renamed, or the test itself was, so that nothing finds it."""
        if assertion.text in self._assertions_in_tests:
            return None
        lines = was.source.decode(errors="replace").split("\n")
        if moved := self._added.get(without_layout(lines[assertion.line - 1])):
            return moved
        file = self._change.files.get(was.path)
        if file and file.how == "moved":
            return Line(was.path, was.test.line, "")
        text = without_layout(self._change.tree.texts.get(was.path, ""))
        title = without_layout(re.split("::| > ", was.test.name)[-1]).removeprefix("test")
        renamed = (line for code, line in self._added.items() if line.path == was.path and title in code)
        return next(renamed, None) if without_layout(assertion.text.lower()) in text else None

    def of(self, old: OldTest) -> Iterator[EditOfTest]:
        return self._of_kept(old, old.now) if old.now else self._of_deleted(old)


@lru_cache(maxsize=1)
def edits_of_tests(change: Change) -> list[EditOfTest]:
    edits = _Edits(change)
    return [edit for old in change.old_tests for edit in edits.of(old)]


def _may_no_longer_run(old: OldTest) -> bool:
    now = old.now
    if now is None or now.test.mark == "skip":  # P-3 has the second
        return False
    return now.test.mark == "stop" or now.path != old.was.path or (now.body.may_skip and not old.was.body.may_skip)


def files_that_may_hide_a_failure(change: Change) -> list[str]:
    """The base's test files that are worth a run on the branch's code."""
    edited = [edit.old for edit in edits_of_tests(change) if edit.sort in HIDES_FAILURE]
    return sorted({old.was.path for old in (*edited, *filter(_may_no_longer_run, change.old_tests))})
