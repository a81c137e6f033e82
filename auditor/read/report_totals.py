"""The two ways in which a test report, of any form, can contradict its own totals."""

from auditor.read.files import Unreadable


def unlisted_failure() -> Unreadable:
    return Unreadable("contradicts its own totals: it counts a failure, and lists none")


def unlisted_tests(counted: int, listed: int) -> Unreadable:
    return Unreadable(f"contradicts its own totals: it counts {counted} tests, and lists {listed}")
