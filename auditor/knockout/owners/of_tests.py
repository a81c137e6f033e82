"""Rules that link tests to tasks. A code task has only those that it declares or names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from auditor.knockout.model import ChangedTest, ChangeTask, Link, Target
from auditor.knockout.owners import rivals
from auditor.knockout.owners.by_place import link_by_file
from auditor.knockout.owners.by_words import ENOUGH, has_its_names, sure_matches
from auditor.knockout.owners.guesses import MOST_GUESSES
from auditor.knockout.owners.marks import tasks_marked_in
from auditor.knockout.owners.ownership import LinkRule, Ownership
from auditor.knockout.owners.subject import is_in_another_script, share_of_subject, subject_of
from auditor.knockout.wording.naming import last_part
from auditor.knockout.wording.words import stems

_SOME = 0.25  # of the weight of a task's subject


def _writers(so_far: Ownership) -> list[ChangeTask]:
    return [task for task in so_far.tasks if task.writes_tests]


def _without_tests(so_far: Ownership) -> list[ChangeTask]:
    return [task for task in _writers(so_far) if task.claim and not so_far.of(task).tests]


def _is_free(test: ChangedTest, so_far: Ownership) -> bool:
    return not any(task.writes_tests for task in so_far.holders(test))


def _free_tests(so_far: Ownership) -> list[ChangedTest]:
    return [test for test in so_far.change.tests if _is_free(test, so_far)]


def _test_files_of(task: ChangeTask, so_far: Ownership) -> list[str]:
    paths = so_far.places.files_and_folders_of(task)
    return [path for path in paths if any(isinstance(target, ChangedTest) for target in so_far.fits.in_file(path))]


def _may_have_written(task: ChangeTask, test: ChangedTest, so_far: Ownership) -> bool:
    """It is in a file that the task names, if it names any, and it came no later than the task's turn."""
    part = task.part
    if part.title_paths and any("test" in name.lower() or "spec" in name.lower() for name in part.title_paths):
        named = so_far.places.files_and_folders_of(task)
        if test.path not in named and (named or len(so_far.claiming) > 1):
            return False
    if task.step is None or so_far.turns.wrote(task, test):
        return True
    if task.has_logged_links:
        return not so_far.turns.closed_with(test) and not any(map(so_far.turns.in_step, set(test.steps) - {task.step}))
    return any(step <= task.step for step in test.steps)


def titles_of(test: ChangedTest) -> list[str]:
    return test.test.name.replace(" > ", "::").split("::")


def _declared(so_far: Ownership) -> Iterator[Link]:
    tests = so_far.change.tests
    marked = defaultdict(list)
    for task, test in tasks_marked_in(tests, so_far.tasks):
        marked[test].append(task)
    for test, tasks in marked.items():
        yield from (Link(task, test, "has_its_id", "declared") for task in tasks)
    for task in so_far.tasks:
        tags = {tag.rpartition("::")[2] for tag in task.test_tags}
        for test in tests if tags else ():
            if titles_of(test)[-1] in tags:
                yield Link(task, test, "tagged", "declared")


def _named(so_far: Ownership) -> Iterator[Link]:
    namers = defaultdict(list)
    for task in so_far.tasks:
        names = {*map(last_part, (*task.part.names, *task.part.made)), *task.part.literals}.difference(task.part.used)
        for name in () if task.owns_nothing else names:
            namers[name].append(task)
    for test in _free_tests(so_far):
        # A group of tests may bear the name of its subject, and so may a test. That does not name the test.
        titles = titles_of(test) if "::" in test.test.name else titles_of(test)[-1:]
        titles = [title for title in titles if title not in test.test.mentions] or [""]
        tasks = list(dict.fromkeys(task for title in titles for task in namers.get(title, ())))
        tasks = [task for task in tasks if titles[-1] in task.part.made] or tasks
        yield from rivals.links_to(test, [task for task in tasks if task.writes_tests] or tasks, "named", "named")


def _pointed_at(so_far: Ownership) -> Iterator[Link]:
    for task in _writers(so_far):
        for test in _free_tests(so_far) if task.pointers else ():
            if test.path in task.pointers or test.key in task.pointers:
                yield Link(task, test, "pointed_at", "declared")


def _logged(so_far: Ownership) -> Iterator[Link]:
    for test in _free_tests(so_far):
        tasks = [task for task in so_far.turns.closed_with(test) if test.key in task.logged_links.get("own", {})]
        yield from rivals.logged_links_to(test, tasks)


def _lacks_its_case(task: ChangeTask, tests: Sequence[ChangedTest], so_far: Ownership) -> bool:
    """A code task's own test of `double()` is not the test of "`double()` with negative numbers"."""
    used = {name for test in tests for name in test.test.mentions} & so_far.change.function_names
    case = subject_of(task) - stems(" ".join([*used, *task.part.title_names, *(test.path for test in tests)]))
    if not used or not case or is_in_another_script(task, tests, so_far):
        return False
    return all(case.isdisjoint(so_far.fits.words_of(test)) for test in tests)


def _matched(so_far: Ownership) -> Iterator[Link]:
    def is_free(task: ChangeTask, target: Target) -> bool:
        if not isinstance(target, ChangedTest):
            return False
        if _lacks_its_case(task, [target], so_far) and _has_a_coder_beside_it(task, so_far):
            return False
        return _is_free(target, so_far) and _may_have_written(task, target, so_far)

    return sure_matches(_writers(so_far), so_far, is_free)


def _by_file(tests: Sequence[ChangedTest]) -> Mapping[str, list[ChangedTest]]:
    by_file = defaultdict(list)
    for test in tests:
        by_file[test.path].append(test)
    return by_file


def _has_a_coder_beside_it(task: ChangeTask, so_far: Ownership) -> bool:
    return any(other.writes_code for other in so_far.turns.in_step(task.step or 0))


def _could_be_about(task: ChangeTask, tests: Sequence[ChangedTest], least: float, so_far: Ownership) -> bool:
    """Code tasks write tests too. So beside one, the tests must speak of what this task is to test."""
    if not _has_a_coder_beside_it(task, so_far):
        return True
    return share_of_subject(task, tests, so_far) >= least and not _lacks_its_case(task, tests, so_far)


def _has_its_words_in_its_title(task: ChangeTask, test: ChangedTest) -> bool:
    """The tests of one file have much the same bodies."""
    subject = subject_of(task)
    return len(subject & stems(test.test.name)) >= min(len(subject), 2) > 0 and has_its_names(task, test)


def _namers_of_file(test: ChangedTest, so_far: Ownership) -> list[ChangeTask]:
    namers = so_far.places.rivals_for(test.path) or so_far.places.namers_of_folder_of(test.path)
    namers = [task for task in namers if task.writes_tests and _may_have_written(task, test, so_far)]
    namers = [task for task in namers if task.claim] or namers
    return [task for task in namers if so_far.turns.wrote(task, test)] or namers


def _in_named_file(so_far: Ownership) -> Iterator[Link]:
    for path, tests in _by_file(_free_tests(so_far)).items():
        is_new = so_far.change.files[path].how == "added"
        for test in tests:
            namers = _namers_of_file(test, so_far)
            about_it = [task for task in namers if len(namers) > 1 and _has_its_words_in_its_title(task, test)]
            if best := rivals.clearly_best(about_it, test, so_far):
                yield Link(best, test, "matched_in_its_place", "matched")
                continue
            takers = [task for task in namers if so_far.places.makes(task, path)] or namers
            for task in takers if len(takers) == 1 else ():
                if is_new or is_in_another_script(task, tests, so_far) or _could_be_about(task, tests, _SOME, so_far):
                    yield link_by_file(task, test, so_far)


def _of_named_subject(so_far: Ownership) -> Iterator[Link]:
    """The test uses a function that the task names."""
    namers = defaultdict(list)
    for task in _writers(so_far):
        if task.claim and not so_far.of(task).tests:
            subjects = {*map(last_part, task.part.calls)} or so_far.change.function_names.intersection(
                map(last_part, task.part.title_names or task.part.names_above)
            )
            for name in subjects:
                if _could_be_about(task, so_far.tests_naming(name), 0, so_far):
                    namers[name].append(task)
    for test in _free_tests(so_far):
        names = {*test.test.mentions, *titles_of(test)}
        tasks = list(dict.fromkeys(task for name in sorted(names) for task in namers.get(name, ())))
        tasks = [task for task in tasks if _may_have_written(task, test, so_far)]
        best = rivals.clearly_best(tasks, test, so_far)
        yield from rivals.links_to(test, [best] if best else tasks, "uses_named_code", "named")


def _in_own_step(so_far: Ownership) -> Iterator[Link]:
    free = _free_tests(so_far)
    for task in _writers(so_far):
        writers = [other for other in so_far.turns.in_step(task.step or 0) if other.writes_tests]
        if [other for other in writers if not other.has_logged_links] != [task] or task.part.calls:
            continue
        tests = [test for test in free if so_far.turns.wrote(task, test) and _may_have_written(task, test, so_far)]
        if so_far.of(task).tests and len(so_far.turns.in_step(task.step or 0)) > 1:
            tests = [test for test in tests if test.path in {own.path for own in so_far.of(task).tests}]
        if _could_be_about(task, [*tests, *so_far.of(task).tests], ENOUGH, so_far):
            yield from (Link(task, test, "in_own_step", "observed") for test in tests)


def _left_over(so_far: Ownership) -> Iterator[Link]:
    free = _free_tests(so_far)
    for task in _without_tests(so_far):
        paths = _test_files_of(task, so_far)
        in_its_files = [test for path in paths for test in so_far.fits.in_file(path) if isinstance(test, ChangedTest)]
        of_its_subject = [test for call in task.part.calls for test in so_far.tests_naming(last_part(call))]
        tests = of_its_subject or in_its_files or free
        if len(tests) > MOST_GUESSES:
            continue
        tests = [test for test in tests if _may_have_written(task, test, so_far)]
        is_alone = len(so_far.claiming) == 1
        has_a_word = not subject_of(task) or share_of_subject(task, tests, so_far) > 0
        if has_a_word or is_in_another_script(task, tests, so_far) or not so_far.claiming_coders:
            yield from (Link(task, test, "left_over", "guessed", is_shared=not is_alone) for test in tests)


RULES: tuple[LinkRule, ...] = (
    _declared,
    _named,
    _pointed_at,
    _logged,
    _matched,
    _of_named_subject,
    _in_named_file,
    _in_own_step,
    _left_over,
)
