import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample import LIST

import auditor
from auditor.knockout.leads.placeholders import hollow_test_file, placeholders_in
from auditor.load import leads
from auditor.load.lookup import Lookup
from auditor.model.lead import Lead

OTHER_LIST = "specs/billing/tasks.md"
LEFT_TO_T018 = "export function send(mail) {\n  // TODO: implement in T018\n  return { sent: false };\n}\n"


def leads_of(sample, spec=None, with_legacy=True):
    lookup = Lookup(sample.root)
    return leads.find_leads(lookup.project, lookup.specs(spec), with_legacy)


def tasks_with_leads(sample):
    return [lead.task for lead in leads_of(sample)]


@pytest.mark.parametrize("remark", ["(skipped: no `adb` here)", "(Deferred)", "（待实现）"])
def test_a_skip_remark_is_quoted(project, remark):
    project.tasks("- [x] T001 Add a form", f"- [x] T002 Try the form {remark}", f"- [ ] T003 Ship it {remark}")
    assert leads_of(project) == [Lead(LIST, 2, "T002", "says_skipped", f'its own line says "{remark}"')]


@pytest.mark.parametrize("title", ["Count skipped rows", "Print `(skipped)` beside a row", "Add a TODO list"])
def test_a_task_about_skipping_is_no_lead(project, title):
    project.tasks(f"- [x] T001 {title}")
    assert leads_of(project) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_todo_that_leaves_work_to_a_tick(folder, encoding, line_end):
    folder.tasks("- [x] T017 Add a form", "- [x] T018 Send the mail")
    folder.write("src/mail.js", LEFT_TO_T018.replace("\n", line_end).encode(encoding))
    message = 'src/mail.js:2 work is still left to this task: "// TODO: implement in T018"'
    assert leads_of(folder) == [Lead(LIST, 2, "T018", "stub", message)]


def test_a_todo_that_only_mentions_a_task_is_no_lead(project):
    project.tasks("- [x] T018 Send the mail")
    project.write("mail.js", "// TODO: remove this flag after T018\nconst flag = true;\n")
    assert leads_of(project) == []


def test_an_id_that_two_specs_share_needs_another_tie(project):
    project.tasks("- [x] T018 Send the mail")
    project.tasks("- [ ] T018 Send the invoice", path=OTHER_LIST)
    project.write("src/mail.js", LEFT_TO_T018)
    assert leads_of(project) == []
    assert leads_of(project, spec="login") == []

    project.tasks("- [x] T018 Send the mail in src/mail.js")
    assert [lead.path for lead in leads_of(project)] == [LIST]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", 'def sendMail(\n    to,\n) -> None:\n    """Send it."""\n    raise NotImplementedError\n'),
        ("a.go", 'func (m *Mailer) sendMail(to string) error {\n\treturn errors.New("not implemented")\n}\n'),
        ("a.rs", "pub fn sendMail(to: &str) -> bool {\n    todo!()\n}\n"),
        ("a.cs", "public bool sendMail(string to)\n{\n    throw new NotImplementedException();\n}\n"),
        ("a.rb", "def sendMail(to)\n  # TODO: use the queue\nend\n"),
        ("a.ts", "export const sendMail = async (to: string) => {\n  // TODO\n  return null;\n};\n"),
    ],
)
def test_a_named_function_that_is_a_stub(project, path, code):
    project.tasks("- [x] T001 Write sendMail()", "- [x] T002 Add a stub for sendMail()", "- [x] T003 Call sendMail()")
    project.write(path, code)
    [lead] = leads_of(project)
    assert lead.task == "T001"
    assert "sendMail is a stub" in lead.message


@pytest.mark.parametrize(
    "code",
    [
        "def send_mail(to):\n    # TODO: retry\n    return queue.put(to)\n",
        "def send_mail(to):\n    if to.is_group:\n        raise NotImplementedError\n    queue.put(to)\n",
        "class A:\n    @abstractmethod\n    def send_mail(self):\n        raise NotImplementedError\n",
        "class A:\n    def send_mail(self):\n        raise NotImplementedError\n"
        "class B(A):\n    def send_mail(self):\n        queue.put(self)\n",
    ],
)
def test_a_function_that_works_or_is_abstract_is_no_stub(project, code):
    project.tasks("- [x] T001 Write send_mail()")
    project.write("mail.py", code)
    assert leads_of(project) == []


def test_a_test_with_the_id_that_holds_only_comments(project):
    project.tasks("- [x] T001 Test the lock", "- [x] T002 Test the key", "- [x] T003 Test the door")
    project.write(
        "door_test.go",
        "// T001: the lock\nfunc TestLock(t *testing.T) {\n\t// turn it twice\n}\n\n"
        "// T002: the key\nfunc TestKey(t *testing.T) {\n\trequire.True(t, fits())\n}\n",
    )
    project.write("tests/test_door.py", "def test_t003_opens():\n    # push it\n    pass\n")
    assert tasks_with_leads(project) == ["T001", "T003"]


def test_a_named_test_file_that_checks_nothing(project):
    project.tasks("- [x] T001 Test the door in `tests/door.test.ts`")
    hollow = "it('opens', () => {\n  expect(true).toBe(true);\n});\n"
    project.write("tests/door.test.ts", hollow)
    assert tasks_with_leads(project) == ["T001"]

    project.write("tests/door.test.ts", hollow + "it('shuts', () => {\n  expect(shut()).toBe(true);\n});\n")
    assert leads_of(project) == []


@pytest.fixture
def kiro(project):
    """Three ticked properties, of which the last has no test."""
    titles = ["Totals never shrink", "Sorting is stable", "Refunds cancel out"]
    for_list = [f"- [x] 1.{n} Write a test\n  - **Property {n}: {title}**" for n, title in enumerate(titles, 1)]
    project.tasks(*for_list)
    project.write("tests/test_sums.py", "# Property 1: Totals never shrink\n# Property 2: sorting is STABLE\n")
    return project


def test_a_property_that_no_test_has(kiro):
    message = 'no test has "Property 3: Refunds cancel out"; 2 of 3 ticked properties have one'
    assert leads_of(kiro) == [Lead(LIST, 5, "1.3", "missing_property_test", message)]


def test_the_same_number_of_another_spec_is_not_its_test(kiro):
    kiro.write("tests/test_bills.py", "# Feature: billing, Property 3: Dates are ordered\n")
    assert tasks_with_leads(kiro) == ["1.3"]


@pytest.mark.parametrize("text", ["def test_refunds_cancel_out():\n", "# Feature: login, Property 3: Money back\n"])
def test_a_property_is_found_by_a_test_name_or_by_its_feature(kiro, text):
    kiro.write("tests/test_refunds.py", text)
    assert leads_of(kiro) == []


def test_nothing_is_missing_where_tests_are_not_labelled(kiro):
    kiro.write("tests/test_sums.py", "# Property 1: Totals never shrink\n")
    assert leads_of(kiro) == []


def test_nothing_is_missing_while_a_source_is_too_large_to_read(kiro):
    kiro.write("tests/test_more.py", "#\n" * 600_000)
    assert leads_of(kiro) == []


def test_nothing_is_missing_while_a_source_leads_out_of_the_project(kiro, tmp_path):
    (tmp_path / "outside.py").write_text("# Property 3: Refunds cancel out\n")
    os.symlink(tmp_path / "outside.py", kiro.root / "tests/test_more.py")
    assert leads_of(kiro) == []


def test_nothing_is_missing_in_a_sparse_checkout(kiro):
    kiro.write("more/test_more.py", "# Property 3: Refunds cancel out\n")
    kiro.commit()
    kiro.git("sparse-checkout", "set", "specs", "tests")
    assert leads_of(kiro) == []


def test_a_deleted_test_is_missing(kiro):
    file = kiro.write("tests/test_more.py", "# Property 3: Refunds cancel out\n")
    kiro.commit()
    file.unlink()
    assert tasks_with_leads(kiro) == ["1.3"]


def test_legacy_ticks_have_leads_only_on_request(project):
    project.tasks("- [x] T001 Try it (skipped)")
    project.commit()
    project.cli("init")
    assert project.states() == {"T001": "legacy"}
    assert leads_of(project, with_legacy=False) == []
    assert tasks_with_leads(project) == ["T001"]


def test_nothing_is_read_where_every_tick_is_closed(project):
    project.tasks("- [x] T018 Send the mail")
    project.write("src/mail.js", LEFT_TO_T018)
    project.configure(tests="pass")
    assert auditor.finish("T018", root=project.root).ok
    lookup = Lookup(project.root)
    specs = lookup.specs()
    project.write(".git/index", "broken, so that listing the files would be an error")
    assert leads.find_leads(lookup.project, specs, with_legacy=True) == []


PIECES = ["def test_a():", "it('T001', () => {", "}", "{", ")", "// TODO: implement in T001", '"""', "pass", "", "\0"]


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from(PIECES))))
def test_a_placeholder_quotes_the_line_that_it_names(pieces):
    lines = [" " * depth + piece for depth, piece in pieces]
    text = "\n".join(lines)
    for placeholder in [*placeholders_in("tests/test_a.py", text, ()), hollow_test_file("tests/test_a.py", text)]:
        if placeholder:
            assert placeholder.text.strip() == lines[placeholder.line - 1].strip()
