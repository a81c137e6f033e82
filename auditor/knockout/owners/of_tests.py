"""Rules that link tests to the tasks that ask for tests. No other task owns any."""

from collections.abc import Callable, Iterator, Sequence

from auditor.knockout.model import ChangedTest, ChangeTask, Link
from auditor.knockout.owners.ownership import LinkRule, Ownership
from auditor.knockout.wording.naming import stems
from auditor.model.backing import Strength

_ABOUT_TESTING = stems("unit integration contract regression property edge cases coverage cover happy path write")


def _writers(so_far: Ownership) -> list[ChangeTask]:
    return [task for task in so_far.tasks if task.writes_tests]


def _without_tests(so_far: Ownership) -> list[ChangeTask]:
    return [task for task in _writers(so_far) if not so_far.of(task).tests]


def _unowned(so_far: Ownership) -> list[ChangedTest]:
    change = so_far.change
    tests = dict.fromkeys([*change.tests, *(test for test in change.marked if test.is_new)])
    return [test for test in tests if not so_far.holders(test)]


def _is_in_step(task: ChangeTask, test: ChangedTest) -> bool:
    if task.has_logged_links:
        return test.key in task.logged_digests
    return task.step in test.steps


def _where(
    so_far: Ownership,
    tasks: Sequence[ChangeTask],
    fits: Callable[[ChangeTask, ChangedTest], bool],
    rule: str,
    strength: Strength,
) -> Iterator[Link]:
    claiming = [task for task in _writers(so_far) if task.claim]
    for test in _unowned(so_far):
        fitting = [task for task in tasks if fits(task, test)]
        if fitting and any(_is_in_step(other, test) for other in claiming):
            fitting = [task for task in fitting if _is_in_step(task, test)]
        takers = [task for task in fitting if task.claim] or fitting
        yield from (Link(task, test, rule, strength, is_shared=len(takers) > 1) for task in takers)


def _logged(so_far: Ownership) -> Iterator[Link]:
    return _where(so_far, _writers(so_far), lambda task, test: test.key in task.logged_digests, "logged", "observed")


def _named(so_far: Ownership) -> Iterator[Link]:
    def fits(task: ChangeTask, test: ChangedTest) -> bool:
        return any(name in test.test.name.split("::") for name in (*task.part.calls, *task.part.names))

    return _where(so_far, _writers(so_far), fits, "named", "named")


def _of_named_subject(so_far: Ownership) -> Iterator[Link]:
    """The test uses a function that the task names, in a test file that the task names if it names any."""

    def fits(task: ChangeTask, test: ChangedTest) -> bool:
        test_files = [path for path in so_far.of(task).files if "test" in path or "spec" in path]
        subjects = {name.rpartition(".")[2] for name in (*task.part.calls, *task.part.names)}
        return (not test_files or test.path in test_files) and not subjects.isdisjoint(test.test.mentions)

    return _where(so_far, _without_tests(so_far), fits, "uses_named_code", "named")


def _in_named_file(so_far: Ownership) -> Iterator[Link]:
    """Of the tasks that name a file, those that have no test yet come first."""
    without_tests = _without_tests(so_far)
    wanted = {path for task in without_tests for path in so_far.of(task).files}

    def fits(task: ChangeTask, test: ChangedTest) -> bool:
        return test.path in so_far.of(task).files and (task in without_tests or test.path not in wanted)

    return _where(so_far, _writers(so_far), fits, "in_named_file", "named")


def _in_named_folder(so_far: Ownership) -> Iterator[Link]:
    def fits(task: ChangeTask, test: ChangedTest) -> bool:
        return test.path in so_far.of(task).files_in_folders

    return _where(so_far, _without_tests(so_far), fits, "in_named_folder", "named")


def _could_be_about(task: ChangeTask, test: ChangedTest) -> bool:
    """A hint that can only withhold a test: the task says what to test, and the test has no word of that."""
    subject = stems(" ".join([*task.part.words, *task.part.names])) - _ABOUT_TESTING
    return not subject or not subject.isdisjoint(stems(" ".join([test.key, *test.test.mentions])))


def _vague(so_far: Ownership) -> list[ChangeTask]:
    """A task that says which function or file it is about does not take tests of other things."""
    tasks = [task for task in _without_tests(so_far) if task.claim and not task.part.calls]
    tasks = [task for task in tasks if not so_far.of(task).files]
    if len(so_far.claiming) > 1:
        tasks = [task for task in tasks if not task.part.work_paths]
    if any(task.writes_code for task in so_far.claiming):  # whose tests these might just as well be
        tests = _unowned(so_far)
        tasks = [task for task in tasks if any(_could_be_about(task, test) for test in tests)]
    return tasks


def _in_own_step(so_far: Ownership) -> Iterator[Link]:
    return _where(so_far, _vague(so_far), _is_in_step, "in_own_step", "observed")


def _left_over(so_far: Ownership) -> Iterator[Link]:
    return _where(so_far, _vague(so_far), lambda task, test: True, "left_over", "guessed")


def _pointed_at(so_far: Ownership) -> Iterator[Link]:
    for task in _writers(so_far):
        for test in so_far.change.tests:
            if test.path in task.pointers or test.key in task.pointers:
                yield Link(task, test, "pointed_at", "declared")


RULES: tuple[LinkRule, ...] = (
    _logged,
    _named,
    _of_named_subject,
    _in_named_file,
    _in_named_folder,
    _in_own_step,
    _left_over,
    _pointed_at,
)
