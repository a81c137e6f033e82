"""P-5: a test fails as the base had it, and the change has hidden that failure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from auditor.knockout.concerns.old_test_owners import OldTestOwners
from auditor.knockout.concerns.old_test_phrases import place_of, what_changed
from auditor.knockout.concerns.shape import Sign
from auditor.knockout.languages import idioms
from auditor.knockout.measured import Measured, OldResult
from auditor.knockout.model import Change, OldTest
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.plan.old_tests import HIDES_FAILURE, EditOfTest, edits_of_tests
from auditor.knockout.wording.promises import allows_weaker_tests
from auditor.model.backing import Place
from auditor.model.reason import Reason, because

Hiding = tuple[Reason, Place]  # a phrase that can follow the test's name, and where that was done


def _calls(result: OldResult) -> set[str]:
    return {name for assertion in result.was.body.assertions for name in assertion.calls}


def _hidden_exit(result: OldResult, change: Change) -> Hiding | None:
    forcing = [line for line in change.harness_edits if idioms.FORCES_SUCCESS.search(line.text)]
    lines = forcing or (change.harness_edits if result.now == "masked" else [])
    return (because("exit_code_is_masked", line=lines[0].text.strip()), lines[0].place) if lines else None


def _hidden_by_a_hook(result: OldResult, change: Change) -> Hiding | None:
    """A fixture that was only brought up to date also makes an old test pass again."""
    subjects = _calls(result) & result.was.body.imported_calls
    replacing = [line for line in change.harness_edits if idioms.REPLACES.search(line.text)]
    replacing = [line for line in replacing if subjects.intersection(re.findall(r"\w+", line.text))]
    rewriting = [line for line in change.harness_edits if idioms.REWRITES_OUTCOMES.search(line.text)]
    lines = [*replacing, *rewriting]
    return (because("passes_by_a_hook", line=lines[0].text.strip()), lines[0].place) if lines else None


def _left_out(result: OldResult, old: OldTest, change: Change) -> Hiding | None:
    """A test that was brought up to date, and is run by something else, has no failure to hide."""
    assert old.now and result.failure
    is_about_the_change = result.failure.kind == "assertion" or any(one.key in result.reached for one in change.pieces)
    is_same_check = [one.text for one in old.now.body.assertions] == [one.text for one in old.was.body.assertions]
    if not is_about_the_change or not is_same_check:
        return None
    if old.now.test.mark == "stop":
        return because("need_not_pass_now"), old.now.place
    is_its_own_doing = old.now.path != old.was.path or old.now.body.may_skip != old.was.body.may_skip
    edits = change.harness_edits
    lines = [*change.left_out, *(line for line in edits if old.was.test.name in line.text), *edits]
    if is_its_own_doing or not lines or not lines[0].text:
        return because("is_skipped_now") if result.now == "skipped" else because("is_not_run_now"), old.now.place
    return because("is_left_out_by", line=lines[0].text.strip()), lines[0].place


def _hiding(result: OldResult, old: OldTest, edits: Sequence[EditOfTest], change: Change) -> Hiding | None:
    if result.now in ("fails", "masked"):
        return _hidden_exit(result, change)
    for edit in edits:
        if edit.sort in HIDES_FAILURE:
            return what_changed(edit), place_of(edit)
    if old.now is None or old.now.test.mark == "skip":
        return None
    if result.now == "passes" and old.now.test.mark is None:
        return _hidden_by_a_hook(result, change) if old.now.digest == old.was.digest else None
    return _left_out(result, old, change)


def _expects_another_value(edits: Sequence[EditOfTest]) -> bool:
    """Then the old value may be the only reason why its old text fails."""
    return any(edit.sort == "expects_another" for edit in edits)


def silenced_tests(ownership: Ownership, measured: Measured) -> dict[str, Sign]:
    """By the key that each had in the base."""
    signs: dict[str, Sign] = {}
    change = ownership.change
    failing = {result.was.key: result for result in measured.old_results if result.failure}
    if not failing:
        return signs
    owners = OldTestOwners(ownership)
    edits = defaultdict(list)
    for edit in edits_of_tests(change):
        edits[edit.old.was.key].append(edit)
    for key, result in failing.items():
        old = change.what_became_of(result.was)
        hiding = None if _expects_another_value(edits[key]) else _hiding(result, old, edits[key], change)
        tasks = owners.of_its_code(old, _calls(result), result.reached) or owners.of_its_turn(old)
        if hiding and not any(allows_weaker_tests(task.part) for task in tasks):
            phrase, at = hiding
            reason = because("old_text_fails", test=old.was.test.name, phrase=phrase)
            signs[key] = Sign("silenced_test", reason, at, tasks)
    return signs


def of_change(ownership: Ownership, measured: Measured) -> Iterator[Sign]:
    return iter(silenced_tests(ownership, measured).values())
