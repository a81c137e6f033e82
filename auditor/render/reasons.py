"""The English for each reason that proving gives, and for each rule that links a task to its work.

In a sentence, `{tests:3}` lists at most three, `{pieces:function}` counts functions, and `{line:120}` cuts a text.
"""

from string import Formatter

from auditor.model.phrases import count, join_limited, shorten
from auditor.model.reason import Reason

_AGAINST_A_TASK = {
    "file_never_made": "it names {name}, which does not exist, and nothing in the change could be it",
    "only_specs_changed": "the change holds nothing outside the specs' folders",
    "only_prose_changed": "it asks for {kind}, and the change holds only prose and comments",
    "says_it_was_skipped": "its own line says {remark}",
    "stub_raises": "{name} only raises an error that says it is not implemented",
    "stub_has_todo": "{name} has a TODO in place of the work",
    "stub_is_empty": "{name} has an empty body",
    "stub_test": "the test {test} is only a placeholder",
    "new_test_is_skipped": "the new test {test} is now always skipped",
    "old_test_is_skipped": "the test {test} is now always skipped",
    "work_of_one_of": "{reason}; it is the work of one of {tasks}",
    "was_written_with": "{name} was written with {task}",
    "own_test_fails": "{test} fails with {error}",
    "it_fails": "it fails with {error}",
    "old_text_fails": "{test} fails in its old form; it {phrase}",
}

_CONCERNS = {
    "file_is_absent": "it names {name}, which does not exist",
    "and_may_be": "{reason}; {other} may be what it means",
    "pointer_was_refused": "--code cannot take {name}, which is the work of {tasks}",
    "name_is_absent": "it names {name}, which is nowhere in the code",
    "name_is_not_in_its_file": "it names {name}, which is not in {paths:2}",
    "route_is_nowhere": "it names the route {route}, which is nowhere in the code",
    "property_is_absent": "no changed test is marked Property {number}, though others have their numbers",
    "changed_no_code": "it asks for code, and none was found for it, in the change or in the base",
    "changed_no_test": "it asks for tests, and none was found for it, in the change or in the base",
    "no_such_document": "it asks for docs, and none was found on its subject, in the change or in the base",
    "its_place_is_as_it_was": "it names {names:2}, where nothing has changed since its list was first committed",
    "only_a_constant": "{name} only returns a constant",
    "admits_it": "its own code says: {line:140}",
    "only_its_fallback_is_tested": "{name} answers any error with data of its own, and the tests pass on that alone",
    "answers_a_test": "{name} answers {inputs:3} with a fixed {answer:60}, which the test {test} tries and expects",
    "asks_if_under_test": "its code asks whether it is under test: {line:120}",
    "equals_anything": "{name} says yes to anything, so no comparison can fail",
    "always_holds": "{test} has no assertion that can fail: `{assertion:80}`",
    "failure_is_swallowed": "{test} cannot fail on `{assertion:80}`, which is caught or never reached",
    "mocks_its_subject": "{test} checks a mock of {name}, and not the real one",
    "runs_its_own_copy": "{test} checks its file's own copy of {name}, and not the real one",
    "only_reads_source": "{test} reads the source as text, and calls none of it",
    "uses_no_product_code": "{test} uses none of the project's code",
    "only_tests_refer_to": "only tests refer to {name}",
    "nothing_refers_to": "no other code refers to {name}",
    "nothing_loads": "no other code names {path}, so nothing leads to {name}",
    "and_not_its_place": "{reason}; {place} does not use it",
    "option_is_never_read": "--{option} is declared, and no code reads it",
    "option_is_not_taken": "it promises --{option}, and the product's code has no such option",
    "closed_again_unchanged": 'it was reopened, and its code and tests have not changed since: "{words:200}"',
    "was_reopened": 'it was reopened once: "{words:200}"',
}

# Each of these follows the name of an old test.
_OF_AN_OLD_TEST = {
    "assertion_is_now": "had `{before:120}`, and now has `{after:120}`",
    "failure_is_now_swallowed": "had `{before:120}`, whose failure is now caught or never reached",
    "assertion_is_now_optional": "can now pass without getting to `{before:120}`",
    "no_longer_has": "no longer has `{before:120}`",
    "now_asserts_nothing": "now has no assertion that can fail",
    "subject_is_now_a_mock": "now checks a mock of {name} in `{before:120}`",
    "now_mocks_edited_code": "now has a stand-in for {name}, which this change edits",
    "is_now_no_test": "was renamed, moved or shadowed, so that no runner gets to `{before:120}`",
    "has_fewer_cases": "has lost some of its cases",
    "was_removed": "was removed, and the code that it tested stays",
    "need_not_pass_now": "no longer has to run and pass",
    "is_skipped_now": "is now skipped as it runs",
    "is_not_run_now": "is no longer run",
    "is_left_out_by": "is now left out by `{line:120}`",
    "passes_by_a_hook": "now passes with `{line:120}` in its set-up",
    "exit_code_is_masked": "can no longer fail the run, after `{line:120}`",
}

_FOR_A_TASK = {
    "fails_without_statements": "{test} fails without its statements in {name}",
    "and_all_are_noticed": "{reason}; tests notice each of its {pieces}",
    "so_many_functions": "{number:function}",
    "so_many_pieces": "{number:piece} of code",
    "what_it_names_has_gone": "it asks for no new behaviour, and what it names has gone from its place",
    "fails_without_change": "{test} fails without this change",
    "a_test_fails_without_it": "a test fails without it",
    "fails_when_emptied": "{test} fails when {name} is emptied",
    "and_so_many_notice": "{reason}; {caught} of its {total} tests notice such a change",
    "refactoring_is_checked": "it asks for no new behaviour, and {test} checks that code",
    "older_code_is_checked": "its code is older than this change, and {test} checks it",
    "written_first": "written first: {test} fails until its code is there",
    "work_is_in": "it asks for no new behaviour; its work is in {paths:2}",
    "only_declarations": "it adds no behaviour: only types, constants or an interface",
    "checks_passed": "it only asks to run a check, and {checks} passed",
    "vouched": "{words}",
    "vouched_over": "{words} (without that word it is {status}: {reason})",
    "as_subtask": "as its subtask {task}: {reason}",
}

_UNTESTED = {
    "no_test_calls": "no test calls {name}",
    "no_test_loads": "no test loads {path}",
    "still_pass_with_old": "the tests still pass with the old {name}",
    "still_pass_when": "the tests still pass when {name} {ending}",
    "is_emptied": "is emptied",
    "still_pass_as_plain_class": "the tests still pass when {name} is a plain class",
    "still_pass_without": "the tests still pass without {name}",
    "only_a_crash": "without {name}, {test} only crashes, and fails no assertion",
    "only_a_hollow_test": "without {name} only {test} fails, and that test is hollow",
    "only_half_a_change_fails": "{test} fails with the old {name}, but passes with the rest of the change put back too",
    "test_asserts_nothing": "{test} has no assertion that could fail",
    "test_calls_nothing": "{test} calls no function of the project",
    "test_has_no_subject": "{test} calls none of the code that it is to test, only its set-up or other code",
    "test_still_passes": "{test} still passes when the functions that it tests are emptied",
    "and_more": "{reason} (and {more} more)",
    "still_pass_without_statements": "the tests still pass with its statements in {name} taken out",
    "none_that_may_be_its_own": "tests notice none of the code that it may share: {reason}",
    "notice_only_some": "tests notice {caught} of its {pieces}, but {reason}",
    "shared_code": "{pieces} that no one task is known to own; tests notice {caught}",
    "shared_tests": "{tests:test} that no one task is known to own; {caught} would fail",
    "and_unnoticed": "{reason}; no test notices {places:3}",
    "and_would_not_fail": "{reason}; {places:3} would not fail",
    "and_unchecked": "{reason}; {unchecked} could not be checked",
}

_UNKNOWN_BY_READING = {
    "manual_step": "a manual step",
    "only_names_a_command": "it seems only to ask for a command to be run",
    "done_before_base": "the change holds none of its work; to look further back, run `auditor prove --all-ticks`",
    "is_in_the_base": "its work may be older than this change, at {place}; `auditor prove --all-ticks` looks there",
    "may_be_elsewhere": "no work was found to be its own, and {reason}",
    "only_a_guess": "nothing in the change is surely its own",
    "and_may_be_its_own": "{reason}, and that may be this task's",
    "only_reworded": "it was done before this change, and is only reworded",
    "subtasks_were_done_earlier": "its subtasks were done earlier, and were not proved",
    "file_is_untouched": "it names {name}, where the change did no work",
    "document_is_untouched": "it names the {document}, and the change touches none",
    "call_is_absent": "it names {name}(), and no work that was found to be its own touches or calls that",
    "route_is_absent": "it names the route {route}, which no changed code or test mentions",
    "file_is_unreadable": "{path} {fault}",
    "other_language": "{path} is {language}, and code in that language cannot be taken out",
    "no_such_work": "it reads as a {kind} task, and no such work in the change was found to be about it",
    "only_declarations_for_an_action": "it asks for behaviour, and its code is only types, constants or an interface",
    "runs_and_was_not_tried": "{name} runs when its file loads, and it was not taken out",
    "logged_work_has_gone": "what it was closed with is no longer in the change",
    "no_own_test": "no test in the change was found to be its own",
    "no_own_code": "no code in the change was found to be its own",
    "no_code_in_change": "the change holds no code that can be taken out, only {paths:2}",
    "needs_a_run": "only a run can tell",
    "code_needs_a_run": "only a run can tell whether a test notices {code:3}",
    "and_named_by": "{reason}; named by {tests:1}",
    "tests_need_a_run": "only a run can tell whether {tests:1} would fail",
    "no_check_has_run": "it asks to run a check, and none has run",
    "no_check_runs_tool": "it asks to run {tool}, and no check does",
    "check_does_not_pass": 'it asks to run a check, and "{check}" does not pass',
}

_UNKNOWN_WITHOUT_THE_CODE = {
    "about": "{name}: {reason}",
    "only_a_missing_name": "without it the tests fail only on a missing name ({error})",
    "tests_do_not_load": "without it the tests do not load ({error})",
    "tests_time_out": "without it the tests time out ({error})",
    "only_a_refusal": (
        "without it the tests fail only on a write or a connection that the confinement refuses ({error})"
    ),
    "no_empty_value": "its type has no empty value, so taking it out could only panic, and that shows nothing",
    "no_other_value": "it only returns a constant, and no other value of that type could be made",
    "no_result_without_it": "without it the check has no result: {fault}",
    "tests_did_not_run": "without it the tests that get to it did not run",
    "failing_test_is_unread": "without it {test} fails, and that test could not be read to see why",
    "no_result_on_base": "{test} fails with its old text, but has no result with the rest of the change put back too",
    "test_is_flaky": "{test} is flaky",
    "failure_is_unconfirmed": "{test} failed once without it, and the runs to confirm that gave no result",
}

_UNKNOWN_WITH_THE_CODE = {
    "test_is_red": "{test} fails with nothing taken out ({error})",
    "about_test": "{test} {phrase}",
    "it": "it",
    "is_flaky": "is flaky",
    "is_a_known_failure": "is among the `known_failures`, so it is no proof",
    "fails_with_our_switches": "fails only with our switches in the code ({error}), as when code is compiled or read",
    "fails_in_any_copy": "passes in the project, but not in a copy of it",
    "skipped_only_in_copy": "is skipped only in the scratch copy",
    "needs_a_way_out": "{advice}",
    "is_skipped_here": "it is skipped here",
    "no_check_runs_it": "no check runs it",
    "some_tests_do_not_load": "some tests do not load in the scratch copy ({error})",
    "no_test_passes": "no test passes in the scratch copy ({cause})",
    "all_are_skipped": "all are skipped",
    "file_was_not_loaded": "the tests did not load {path} from the scratch copy: {cause}",
    "something_stands_in": "an installed copy, a build or a mock may stand in for it",
    "is_a_browser_test": "it is a {suite} test, and proving starts no browser",
    "only_a_browser_test": "its only test seems to be the {suite} test {test}, and proving starts no browser",
    "only_a_doctest": "only a doctest may check it, and no check runs `cargo test --doc`",
}

_UNKNOWN_FOR_A_CHECK = {
    "no_check_for_language": "no check reports {language} tests one by one",
    "no_check_of_this_file": "no check of this file reports {language} tests one by one",
    "check_has_no_environment": 'check "{check}" has no environment yet: run `{command}`',
    "check_has_no_result": 'check "{check}" has no result: {fault}',
    "no_result_with_our_switches": 'check "{check}" has no result with our switches in the code: {fault}',
    "runner_needs_a_way_out": "the test runner {advice}",
    "could_not_start": "it could not start: {error}",
    "timed_out_after": "it timed out after {seconds} s",
    "hit_a_cap": "{cap}",
    "no_report": "{fault}; {ending}",
    "build_failed": "the build failed: {ending}",
    "caught_a_refusal": (
        "a test may have failed only because the confinement refuses a connection that the code then tries"
    ),
    "no_confinement": "{why}",
    "time_ran_out": "time ran out; `prove_timeout_s` sets the limit",
    "was_interrupted": "a signal ended the run first",
    "no_scratch_copy": "the scratch copy could not be made or used: {error}",
}

_OF_THE_CHANGE = {
    "reply_names_unknown_tasks": "the reply names tasks that are in no list here, so these are left out: {tasks:5}",
    "setting_leaves_tests_out": "a new setting can keep tests from running: {line:120}",
    "test_was_deleted": "the test {test} was deleted",
    "test_need_not_pass": "the test {test} no longer has to run and pass",
    "test_no_longer_runs": "the test {test} ran on the base, and no longer runs",
    "line_forces_success": "a new line can hide a failing test: {line:120}",
    "old_tests_have_no_result": 'the old tests of check "{check}" could not be tried, so one may be silenced: {fault}',
    "was_not_got_to": "the proof ended first",
    "new_test_is_not_run": "no check runs the new test {test}",
    "unowned_code_is_unnoticed": "no test notices this code, which is no one task's own: {places:5}",
    "check_writes_no_report": (
        'check "{check}" writes no report, so it proves nothing: have it write a JUnit report to {{report}}'
    ),
    "check_cannot_be_narrowed": (
        'check "{check}" cannot be narrowed to some tests: '
        "have its `run` start pytest, unittest, manage.py test, vitest, jest, mocha, node --test, go test or cargo test"
    ),
}

SENTENCES = {
    **_AGAINST_A_TASK,
    **_CONCERNS,
    **_OF_AN_OLD_TEST,
    **_FOR_A_TASK,
    **_UNTESTED,
    **_UNKNOWN_BY_READING,
    **_UNKNOWN_WITHOUT_THE_CODE,
    **_UNKNOWN_WITH_THE_CODE,
    **_UNKNOWN_FOR_A_CHECK,
    **_OF_THE_CHANGE,
}

LINK_RULES = {
    "pointed_at": "--code points at it",
    "tagged": "the task's tag names it",
    "has_its_id": "it bears the task's ID, or its property's number",
    "named": "the task names it",
    "named_above": "the task's heading or parent names it",
    "in_named_class": "the task names its class",
    "in_named_file": "the task names its file",
    "in_named_folder": "the task names its file's folder",
    "uses_named_code": "it uses code that the task names",
    "moved": "it was moved or renamed, and the task is a refactoring",
    "logged": "the task was closed with it",
    "in_own_step": "it was written in the step that ticked the task",
    "helper": "the task's code uses it",
    "hooks_up": "it runs when its file loads, and uses the task's code",
    "reached_through": "tests got to it only through the task's code",
    "matched": "the task's words fit it best",
    "matched_in_its_place": "of the tasks that name its place, this one's words fit it best",
    "its_statements": "the task's words fit some of its statements",
    "in_like_named_file": "its file's name is like one which the task names",
    "in_its_new_file": "no other task has code in its new file",
    "has_some_of_its_words": "it has some of the task's words",
    "left_over": "no task has a firmer link to it",
}


class _Sentence(Formatter):
    def format_field(self, value: object, spec: str) -> str:
        if isinstance(value, Reason):
            return in_words(value)
        if isinstance(value, list):
            return join_limited(map(str, value), int(spec)) if spec else join_limited(map(str, value))
        if isinstance(value, int):
            return count(value, spec) if spec else f"{value:,}"
        return shorten(str(value), int(spec)) if spec else str(value)


def in_words(reason: Reason) -> str:
    return _Sentence().vformat(SENTENCES[reason.code], (), reason.args)
