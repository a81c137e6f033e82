"""Whose test is it? Only tasks that ask for tests own any."""

from collections.abc import Callable, Sequence

from auditor.knockout.model import Change, ChangedTest
from auditor.knockout.owners.party import Party
from auditor.knockout.wording.naming import stems

_ABOUT_TESTING = stems("unit integration contract regression property edge cases coverage cover happy path write")


def _is_named(party: Party, test: ChangedTest) -> bool:
    parts = test.test.name.split("::")
    return any(name in parts for name in (*party.ask.calls, *party.ask.names))


def _subjects(party: Party) -> set[str]:
    return {name.rpartition(".")[2] for name in (*party.ask.calls, *party.ask.names)}


def _is_of_its_subject(party: Party, test: ChangedTest) -> bool:
    """Whether the test uses a function that the task names, in a file that the task names if it names any."""
    test_files = [path for path in party.files if "test" in path or "spec" in path]
    is_in_place = not test_files or test.path in test_files
    return is_in_place and not _subjects(party).isdisjoint(test.test.mentions)


def _is_pointed_at(party: Party, test: ChangedTest) -> bool:
    return any(pointer in (test.path, test.key) for pointer in party.links.get("pointed", ()))


def _is_in_step(party: Party, test: ChangedTest) -> bool:
    if party.has_logged_links:
        return test.key in party.logged
    return party.step in test.steps


def _could_be_about(party: Party, test: ChangedTest) -> bool:
    """A hint that can only withhold a test: the task says what to test, and the test has no word of that."""
    subject = stems(" ".join([*party.ask.words, *party.ask.names])) - _ABOUT_TESTING
    return not subject or not subject.isdisjoint(stems(" ".join([test.key, *test.test.mentions])))


def _give(test: ChangedTest, takers: Sequence[Party]) -> None:
    for party in takers:
        (party.own_tests if len(takers) == 1 else party.shared_tests).append(test)


def link_tests(parties: Sequence[Party], change: Change) -> None:
    writers = [party for party in parties if party.writes_tests]
    claimants = [party for party in writers if party.claim]
    unclaimed = list(dict.fromkeys([*change.tests, *(test for test in change.marked if test.old is None)]))

    def is_another_steps(party: Party, test: ChangedTest) -> bool:
        return not _is_in_step(party, test) and any(_is_in_step(other, test) for other in claimants)

    def link(candidates: Sequence[Party], is_linked: Callable[[Party, ChangedTest], bool]) -> None:
        for test in list(unclaimed):
            linked = [party for party in candidates if is_linked(party, test) and not is_another_steps(party, test)]
            if takers := [party for party in linked if party.claim] or linked:
                _give(test, takers)
                unclaimed.remove(test)

    def without_tests(candidates: Sequence[Party]) -> list[Party]:
        return [party for party in candidates if not party.has_tests]

    link(claimants, lambda party, test: test.key in party.logged)
    link(writers, _is_named)
    link(without_tests(writers), _is_of_its_subject)
    link(without_tests(writers), lambda party, test: test.path in party.files)
    link(writers, lambda party, test: test.path in party.files)
    link(without_tests(writers), lambda party, test: test.path in party.folders)

    # A task that says which function or file it is about does not take tests of other things.
    vague = [party for party in without_tests(claimants) if not party.ask.calls and not party.files]
    if len([party for party in parties if party.claim]) > 1:
        vague = [party for party in vague if not party.ask.work_paths]
    if any(party.claim and party.writes_code for party in parties):  # whose tests these might just as well be
        vague = [party for party in vague if any(_could_be_about(party, test) for test in unclaimed)]
    link(vague, _is_in_step)
    link(without_tests(vague), lambda party, test: True)

    for party in claimants:
        pointed = [test for test in change.tests if _is_pointed_at(party, test) and test not in party.own_tests]
        party.own_tests += pointed
        party.shared_tests = [test for test in party.shared_tests if test not in pointed]
