"""Says what was done to an old test, and where."""

from auditor.knockout.plan.old_tests import EditOfTest
from auditor.model.backing import Place
from auditor.model.reason import Reason, because


def place_of(edit: EditOfTest) -> Place:
    test = edit.old.now or edit.old.was
    if edit.line:
        return edit.line.place
    return Place(test.path, edit.after.line, test.test.name) if edit.after else test.place


def what_changed(edit: EditOfTest) -> Reason:
    """A phrase that can follow the test's name."""
    before = edit.before.text if edit.before else ""
    if edit.after and edit.after.strictness == "swallowed":
        return because("failure_is_now_swallowed", before=before)
    if edit.after and edit.after.text == before and edit.after.is_conditional:
        return because("assertion_is_now_optional", before=before)
    if edit.after:
        return because("assertion_is_now", before=before, after=edit.after.text)
    match edit.sort:
        case "mocks_subject":
            return because("subject_is_now_a_mock", before=before, name=edit.name)
        case "mocks_edited_code":
            return because("now_mocks_edited_code", name=edit.name)
        case "put_aside":
            return because("is_now_no_test", before=before)
        case "fewer_cases":
            return because("has_fewer_cases")
        case "removed":
            return because("was_removed")
    return because("no_longer_has", before=before) if before else because("now_asserts_nothing")
