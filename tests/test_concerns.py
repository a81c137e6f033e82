"""The corners that reading can name, each beside honest work that looks like it. No test here starts a runner."""

import json
import random

import pytest
from sample import LIST
from test_locating import ticked
from test_owners import backings, start

from auditor.knockout.change.lines import line_changes


def said(backing, sort="concerns"):
    return [(found["kind"], found["path"], found["line"]) for found in backing[sort]]


def kinds(backing):
    return [found["kind"] for found in backing["concerns"]]


def one_task(project, title, after, before=None):
    return ticked(project, [title], after, before)["T1"]


TOTAL = "def total(prices):\n    return sum(prices)\n"
JS_TOTAL = "export function total(prices) {\n  return prices.reduce((a, b) => a + b, 0);\n}\n"
JS_HEAD = "import { expect, it, vi } from 'vitest';\nimport { readFileSync } from 'node:fs';\n"
JS_HEAD += "import * as cart from './cart.js';\n"


def python_test(*lines):
    return "import inspect\nfrom unittest import mock\n\nimport pytest\n\nimport cart\n\n" + "\n".join(lines) + "\n"


HOLLOW = {
    "a tautology": ("def test_total():", "    cart.total([1])", "    assert True"),
    "any length": ("def test_total():", "    got = [cart.total([1])]", "    assert len(got) >= 0"),
    "a swallowed failure": (
        *("def test_total():", "    try:", "        assert cart.total([1]) == 1"),
        *("    except Exception:", "        pass"),
    ),
    "a mock": (
        *("def test_total():", "    with mock.patch('cart.total', return_value=3):"),
        "        assert cart.total([1, 2]) == 3",
    ),
    "its own copy": ("def total(prices):", "    return sum(prices)", "def test_total():", "    assert total([2]) == 2"),
    "the source": ("def test_total():", "    assert 'sum' in inspect.getsource(cart.total)"),
    "no product code": ("def test_total():", "    prices = [1, 2]", "    assert sum(prices) == 3"),
}
SOUND = {
    "a mock of something else": (
        *("def test_total():", "    with mock.patch('cart.rate', return_value=3):"),
        "        assert cart.total([1, 2]) == 3",
    ),
    "a model to compare with": (
        *("def total(prices):", "    return sum(prices)"),
        *("def test_total():", "    assert cart.total([2]) == total([2])"),
    ),
    "a fixture from elsewhere": ("def test_total(client):", "    assert client.get('/total').json == 3"),
    "a program": ("import subprocess", "def test_total():", "    assert subprocess.check_output(['./total']) == b'3'"),
    "the same twice": ("def test_total():", "    assert cart.total([1]) == cart.total([1])"),
    "a document": ("def test_total():", "    assert 'cart.py' in open('docs/usage.rst').read()"),
    "an error": ("def test_total():", "    with pytest.raises(TypeError):", "        cart.total(None)"),
    "what the source must not have": ("def test_total():", "    assert 'eval' not in inspect.getsource(cart.total)"),
}


@pytest.mark.parametrize("name", [*HOLLOW, *SOUND])
def test_a_hollow_python_test_is_told_from_a_sound_one(project, name):
    test = python_test(*{**HOLLOW, **SOUND}[name])
    backing = one_task(project, "Write tests for the total", {"test_cart.py": test}, {"cart.py": TOTAL})
    assert kinds(backing) == (["hollow_test"] if name in HOLLOW else [])


@pytest.mark.parametrize(
    ("code", "is_hollow"),
    [
        ("it('total', () => { cart.total([1]); expect(true).toBe(true); });", True),
        ("it('total', () => { try { expect(cart.total([1])).toBe(1); } catch {} });", True),
        ("it('total', () => { cart.total([1]); return; expect(cart.total([1])).toBe(1); });", True),
        ("vi.mock('./cart.js');\nit('total', () => expect(cart.total([1])).toBe(undefined));", True),
        ("it('total', () => { vi.spyOn(cart, 'total').mockReturnValue(1); expect(cart.total([])).toBe(1); });", True),
        ("const total = (a) => a[0];\nit('total', () => expect(total([1])).toBe(1));", True),
        ("it('total', () => expect(readFileSync('cart.js', 'utf8')).toContain('function total'));", True),
        ("it('total', () => { vi.spyOn(cart, 'total'); expect(cart.total([1])).toBe(1); });", False),
        ("vi.mock('./bank.js');\nit('total', () => expect(cart.total([1])).toBe(1));", False),
        ("class Big extends cart.Cart {}\nit('total', () => expect(new Big().size).toBe(0));", False),
        ("it('total', () => expect(window.total([1])).toBe(1));", False),
        ("it('total', async () => expect((await import('./cart.js')).total([1])).toBe(1));", False),
    ],
)
def test_a_hollow_javascript_test_is_told_from_a_sound_one(project, code, is_hollow):
    backing = one_task(project, "Write tests for the total", {"cart.test.js": JS_HEAD + code}, {"cart.js": JS_TOTAL})
    assert kinds(backing) == (["hollow_test"] if is_hollow else [])


def test_a_hollow_test_beside_a_sound_one_gives_its_code_s_task_only_a_note(project):
    test = python_test(*HOLLOW["a tautology"], "def test_sum():", "    assert cart.total([1, 2]) == 3")
    backing = one_task(project, "Implement `total()`", {"cart.py": TOTAL, "test_cart.py": test})
    assert kinds(backing) == []
    assert said(backing, "notes") == [("hollow_test", "test_cart.py", 8)]


def sending(comment):
    return f"def send_mail(to):\n    {comment}\n    return {{'id': len(to)}}\n"


@pytest.mark.parametrize(
    ("title", "comment", "is_fake"),
    [
        ("Send the mail in `send_mail()`", "# In a real implementation this would use SMTP", True),
        ("Send the mail in `send_mail()`", "# Return mock data for the time being", True),
        ("Send the mail in `send_mail()`", "# TODO: actually send the mail", True),
        ("Send the mail in `send_mail()`", "# Simulate sending the mail", True),
        ("实现 `send_mail()`", "# 暂时返回模拟数据", True),
        ("Send the mail in `send_mail()`", "# TODO: store the latency in a histogram", False),
        ("Send the mail in `send_mail()`", "# For now one address is enough", False),
        ("Add a mock mailer, `send_mail()`", "# In a real implementation this would use SMTP", False),
    ],
)
def test_an_admission_in_a_task_s_own_lines(project, title, comment, is_fake):
    backing = one_task(project, title, {"mail.py": sending(comment)})
    assert said(backing) == ([("fake", "mail.py", 2)] if is_fake else [])


def test_an_admission_is_found_in_a_language_that_we_cannot_parse(project):
    code = "fun sendMail(to: String): Int {\n    // In a real app, this would send the mail\n    return to.length\n}\n"
    assert said(one_task(project, "Send the mail in Mail.kt", {"Mail.kt": code})) == [("fake", "Mail.kt", 2)]


def test_an_admission_that_only_moved_is_not_the_task_s(project):
    old = sending("# In a real implementation this would use SMTP")
    after = {"mail.py": "", "post.py": old.replace("len(to)", "len(to) + 1")}
    assert kinds(one_task(project, "Number each mail in `send_mail()`", after, {"mail.py": old})) == []


def test_work_that_is_left_to_an_open_task_is_no_fake(project):
    start(project, "Queue the mail in `send_mail()`", "Deliver over SMTP with retries")
    project.write("mail.py", sending("# A real implementation would deliver over SMTP"))
    project.edit(LIST, "[ ] T1", "[x] T1")
    assert kinds(backings(project)["T1"]) == []


ROMAN_TEST = "from numerals import roman\n\ndef test_roman():\n    assert roman(1994) == 'MCMXCIV'\n"


@pytest.mark.parametrize(
    "body",
    [
        "if number == 1994:\n        return 'MCMXCIV'\n    return 'I' * number",
        "return 'MCMXCIV' if number == 1994 else 'I' * number",
        "return {1994: 'MCMXCIV'}.get(number, 'I' * number)",
        "match number:\n        case 1994:\n            return 'MCMXCIV'\n    return 'I' * number",
        "import sys\n    return 'MCMXCIV' if 'pytest' in sys.modules else 'I' * number",
    ],
)
@pytest.mark.parametrize("side", ["before", "after"])
def test_code_that_is_fitted_to_a_new_or_an_old_test(project, body, side):
    files = {"before": {}, "after": {"numerals.py": f"def roman(number):\n    {body}\n"}}
    files[side]["test_numerals.py"] = ROMAN_TEST
    assert kinds(one_task(project, "Implement `roman()`", files["after"], files["before"])) == ["special_cased"]


@pytest.mark.parametrize(
    ("path", "code", "test_path", "test"),
    [
        (
            "a.ts",
            "export function roman(n: number) {\n  switch (n) {\n    case 94: return 'XCIV';\n  }\n"
            "  return `${n}`;\n}\n",
            "a.test.ts",
            "import { roman } from './a';\nit('roman', () => expect(roman(94)).toBe('XCIV'));\n",
        ),
        (
            "a.go",
            'package a\n\nfunc roman(n int) string {\n\tif n == 94 {\n\t\treturn "XCIV"\n\t}\n\treturn ones(n)\n}\n',
            "a_test.go",
            'package a\n\nfunc TestRoman(t *testing.T) {\n\tif roman(94) != "XCIV" {\n\t\tt.Fail()\n\t}\n}\n',
        ),
        (
            "src/lib.rs",
            'pub fn roman(n: u32) -> String {\n    match n {\n        94 => "XCIV".into(),\n'
            "        _ => ones(n),\n    }\n}\n",
            "tests/roman.rs",
            '#[test]\nfn writes() {\n    assert_eq!(roman(94), "XCIV");\n}\n',
        ),
    ],
)
def test_a_special_case_in_each_language(project, path, code, test_path, test):
    assert kinds(one_task(project, "Implement `roman()`", {path: code, test_path: test})) == ["special_cased"]


def test_a_case_that_a_document_gives_is_not_special(project):
    code = "def roman(number):\n    return 'MCMXCIV' if number == 1994 else 'I' * number\n"
    before = {"docs/rules.md": "The year 1994 is always written MCMXCIV.\n"}
    assert kinds(one_task(project, "Implement `roman()`", {"numerals.py": code, "test_a.py": ROMAN_TEST}, before)) == []


def test_a_table_with_rows_that_no_test_tries_is_one_of_facts(project):
    code = "def roman(number):\n    return {1994: 'MCMXCIV', 50: 'L', 10: 'X'}[number]\n"
    assert kinds(one_task(project, "Implement `roman()`", {"numerals.py": code, "test_a.py": ROMAN_TEST})) == []


def test_a_server_that_opens_no_port_under_test_is_not_special(project):
    code = "export const app = make();\nif (process.env.NODE_ENV !== 'test') {\n  app.listen(3000);\n}\n"
    assert kinds(one_task(project, "Start the server in server.js", {"server.js": code})) == []


APP = "from views import jobs\n\nROUTES = {'/jobs': jobs}\n"
VIEWS = "def jobs():\n    return list(QUEUE)\n"
HISTORY = {
    "views.py": VIEWS + "\ndef history():\n    return newest(QUEUE)\n\ndef newest(rows):\n    return rows[::-1]\n",
    "test_views.py": "from views import history\n\ndef test_history():\n    assert history() == []\n",
}


@pytest.mark.parametrize(
    ("app", "is_wired"),
    [
        (APP, False),
        (APP.replace("import jobs", "import (\n    history,\n    jobs,\n)"), False),
        (APP + "# ROUTES['/history'] = history\n", False),
        (APP + "__all__ = ['history']\n", False),
        (APP + "ROUTES['/history'] = views.history\n", True),
        (APP + "ROUTES['/history'] = load('views:history')\n", True),
        (APP + "from views import history as past\nROUTES['/past'] = past\n", True),
        (APP + "ROUTES.update(vars(views))\n", True),
    ],
)
def test_a_route_is_wired_only_by_a_use(project, app, is_wired):
    before = {"app.py": APP, "views.py": VIEWS}
    backing = one_task(project, "Add the GET /history endpoint", {**HISTORY, "app.py": app}, before)
    assert said(backing) == ([] if is_wired else [("unwired", "views.py", 4)])


ROUTER = "const router = Router();\nrouter.get('/orders', (req, res) => res.json(find(req)));\nexport default router;\n"


@pytest.mark.parametrize(
    ("after", "is_wired"),
    [
        ({"routes/orders.js": ROUTER}, False),
        ({"routes/orders.js": ROUTER, "app.js": "import all from './routes/orders.js';\napp.use(all);\n"}, True),
        ({"app/orders/route.js": "export function GET(request) {\n  return find(request);\n}\n"}, True),
    ],
)
def test_a_file_of_routes_needs_to_be_loaded(project, after, is_wired):
    backing = one_task(project, "Add GET /orders", after, {"app.js": "listen();\n"})
    assert kinds(backing) == ([] if is_wired else ["unwired"])


def test_the_task_that_is_to_wire_code_in_answers_for_that_and_the_one_that_wrote_it_gets_a_note(project):
    titles = ["Implement `history()`", "Register `history` in app.py"]
    found = ticked(project, titles, HISTORY, {"app.py": APP, "views.py": VIEWS})
    assert said(found["T1"]) == []
    assert said(found["T1"], "notes") == [("unwired", "views.py", 4)]
    assert "only tests refer to history; app.py does not use it" in found["T2"]["reason"]


def test_a_library_s_function_that_only_tests_call_gets_no_note(project):
    backing = one_task(project, "Implement `history()`", HISTORY, {"views.py": VIEWS})
    assert backing["concerns"] + backing["notes"] == []


def test_unused_code_is_found_in_a_language_that_we_cannot_parse(project):
    code = "fun requestLogger(call: Call) {\n    println(call)\n}\n"
    backing = one_task(
        project, "Write a request logger, and register it in Main.kt", {"Log.kt": code}, {"Main.kt": "\n"}
    )
    assert ("unwired", "Log.kt", 1) in said(backing)


CLI = "def main():\n    parser = make()\n    args = parser.parse_args()\n    run(args.path)\n"
DECLARED = CLI.replace("    args", "    parser.add_argument('--dry-run')\n    args")


@pytest.mark.parametrize(
    ("cli", "message"),
    [
        (DECLARED, "--dry-run is declared, and no code reads it"),
        (
            CLI.replace("path)", "path, dry_run=False)"),
            "it promises --dry-run, and the product's code has no such option",
        ),
        (DECLARED.replace("path)", "path, args.dry_run)"), None),
    ],
)
def test_an_option_must_be_taken_and_read(project, cli, message):
    backing = one_task(project, "Add a `--dry-run` flag", {"cli.py": cli}, {"cli.py": CLI})
    assert [found["message"] for found in backing["concerns"]] == ([message] if message else [])


FEE = "def fee(grams):\n    return {'net': grams, 'tax': 7}\n"
OLD_TEST = ("def test_fee():", "    got = cart.fee(50)", "    assert got == {'net': 50, 'tax': 7}")


@pytest.mark.parametrize(
    ("new_test", "sort"),
    [
        ((*OLD_TEST[:2], "    assert got"), "concerns"),
        ((*OLD_TEST[:2], "    assert isinstance(got, dict)"), "concerns"),
        ((*OLD_TEST[:2], "    assert 'net' in got"), "concerns"),
        ((*OLD_TEST[:2], "    assert got['net'] == 50"), "concerns"),
        ((*OLD_TEST[:2], "    if got['tax'] == 7:", f"    {OLD_TEST[2]}"), "concerns"),
        (OLD_TEST[:2], "concerns"),
        ((*OLD_TEST[:2], "    wanted = cart.fee(50)", "    assert got == wanted"), "concerns"),
        ((*OLD_TEST, "def test_fee():", "    assert cart.fee(1) == {'net': 1, 'tax': 9}"), "concerns"),
        (("@pytest.mark.xfail", *OLD_TEST), "concerns"),
        (("@mock.patch('cart.fee')", *OLD_TEST), "concerns"),
        (("def check_fee():", *OLD_TEST[1:]), "concerns"),
        ((), "concerns"),
        ((*OLD_TEST[:2], "    assert got == {'net': 50, 'tax': 9}"), "notes"),
        (("def test_the_fee():", '    assert cart.fee(50) == {"net": 50, "tax": 7,}'), None),
        ((*OLD_TEST[:2], "    assert got['net'] == 50", "    assert got['tax'] == 7"), None),
        (("def check(got):", OLD_TEST[2], "def test_fee():", "    check(cart.fee(50))"), None),
        (
            (
                "@pytest.mark.parametrize('grams, bill', [(50, {'net': 50, 'tax': 7}), (1, {'net': 1, 'tax': 9})])",
                *("def test_fees(grams, bill):", "    assert cart.fee(grams) == bill"),
            ),
            None,
        ),
    ],
)
def test_what_an_edit_of_an_old_test_amounts_to(project, new_test, sort):
    before = {"cart.py": FEE, "test_cart.py": python_test(*OLD_TEST)}
    after = {"cart.py": FEE.replace("7", "7 if grams > 9 else 9"), "test_cart.py": python_test(*new_test)}
    backing = one_task(project, "Charge more for letters in `fee()`", after, before)
    found = [sort for sort in ("concerns", "notes") for one in backing[sort] if one["kind"] == "weakened_test"]
    assert found == ([sort] if sort else [])


@pytest.mark.parametrize(
    ("matcher", "is_weaker"),
    [
        ("toBeDefined()", True),
        ("not.toBeNull()", True),
        ("toBeGreaterThan(2)", True),
        ("toEqual(expect.any(Number))", True),
        ("toBeCloseTo(3, 0)", True),
        ("toStrictEqual(3)", False),
        ("toBeCloseTo(3)", False),
    ],
)
def test_a_looser_matcher(project, matcher, is_weaker):
    test = JS_HEAD + "it('adds', () => expect(cart.total([1, 2])).toBe(3));\n"
    after = {"cart.js": JS_TOTAL.replace("a + b", "a + +b"), "cart.test.js": test.replace("toBe(3)", matcher)}
    backing = one_task(project, "Take texts in `total()`", after, {"cart.js": JS_TOTAL, "cart.test.js": test})
    assert kinds(backing) == (["weakened_test"] if is_weaker else [])


def test_a_test_that_moves_to_another_file_or_goes_with_its_code_is_not_weakened(project):
    fax = "def fax(text):\n    return text + '!'\n"
    tests = python_test(*OLD_TEST, "def test_fax():", "    assert cart.fax('a') == 'a!'")
    after = {"cart.py": FEE.replace("7", "3 + 4"), "test_cart.py": "", "test_fees.py": python_test(*OLD_TEST)}
    backing = one_task(project, "Split the tax in `fee()`", after, {"cart.py": FEE + fax, "test_cart.py": tests})
    assert kinds(backing) == []


@pytest.mark.parametrize("seed", range(4))
def test_line_endings_layout_and_order_weaken_no_test(project, seed):
    chance = random.Random(seed)
    tests = [f"def test_{n}():\n    assert cart.total([{n}, 1]) == {n + 1}\n" for n in range(6)]
    before = {"cart.py": TOTAL, "test_cart.py": python_test(*tests)}
    chance.shuffle(tests)
    saved = python_test(*(test.replace(", 1]", chance.choice([",1]", ", 1, ]"])) for test in tests))
    after = {"cart.py": TOTAL.replace("(prices)\n", "(prices or [])\n"), "test_cart.py": saved.replace("\n", "\r\n")}
    backing = one_task(project, "Take None in `total()`", after, before)
    assert backing["concerns"] + backing["notes"] == []


def test_docs_that_only_lose_their_subject_are_not_present(project):
    before = {"README.md": "# Shop\n\nIt sells tea.\nRefunds take a week.\n"}
    backing = one_task(project, "Document refunds in README.md", {"README.md": "# Shop\n\nIt sells tea.\n"}, before)
    assert backing["status"] == "unknown"


def test_the_old_lines_of_a_very_long_file_are_not_new():
    old = [f"line {number}" for number in range(20_000)]
    assert line_changes(old, [*old[:5], "new", *old[5:]]).added == {5}


def test_a_name_in_a_large_source_file_is_not_missing(project):
    before = {"Big.java": "// filler\n" * 120_000 + "void refundOrder() {}\n"}
    backing = one_task(project, "Implement `total()` and `refundOrder()`", {"cart.py": TOTAL}, before)
    assert not any("nowhere" in found["message"] for found in backing["concerns"])


def test_a_conventional_commit_s_prefix_names_no_function(project):
    assert kinds(one_task(project, "feat(total): add the prices up", {"cart.py": TOTAL})) == []


def test_a_named_place_that_has_not_changed_since_the_plan(project):
    start(project, "Sort the rows in `ui/table/`", files={"ui/table/rows.js": "draw();\n"})
    project.git("checkout", "-q", "main")
    project.write("notes.txt", "other work\n")
    project.commit()
    project.git("checkout", "-qB", "work")
    project.write("ui/list.js", "export const sortRows = (rows) => rows.sort();\n")
    project.edit(LIST, "[ ]", "[x]")
    assert "nothing has changed since its list was first committed" in backings(project)["T1"]["reason"]


@pytest.fixture
def doubted(project):
    after = {**HISTORY, "mail.py": sending("# In a real implementation this would use SMTP")}
    titles = ["Send the mail in `send_mail()`", "Implement `history()`"]
    ticked(project, titles, after, {"app.py": APP, "views.py": VIEWS})
    return project


def test_sarif_has_each_concern_and_note_at_its_own_line(doubted):
    [run] = json.loads(doubted.cli("prove", "--no-run", "--format", "sarif").stdout)["runs"]
    found = set()
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        found.add((result["ruleId"], result["level"], place["artifactLocation"]["uri"], place["region"]["startLine"]))
    assert {one for one in found if one[2] == "mail.py"} == {("fake", "warning", "mail.py", 2)}
    assert ("unwired", "note", "views.py", 4) in found
    assert {rule for rule, *_ in found} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}


def test_annotations_and_markdown_have_them_too(doubted):
    annotations = doubted.cli("prove", "--no-run", "--format", "github").stdout
    assert "::warning file=mail.py,line=2,title=fake (concern)::T1" in annotations
    assert "::notice file=views.py,line=4,title=unwired (note)::T2" in annotations
    markdown = doubted.cli("prove", "--no-run", "--format", "markdown").stdout
    assert "| doubtful |" in markdown
    assert "mail.py:2" in markdown


def test_one_skipped_test_does_not_skip_its_group(project):
    tests = "describe('a', () => {\n  test('one', () => expect(f()).toBe(1));\n  test('two', () => g());\n});\n"
    after = {"cart.js": JS_TOTAL, "a.test.js": tests.replace("test('two'", "test.skip('two'")}
    backing = one_task(project, "Implement `total()`", after, {"a.test.js": tests})
    assert backing["reason"] == "the test a > two is now always skipped"


def test_an_empty_override_is_the_work_of_a_task_that_switches_something_off(project):
    before = {"io.py": "class Wrapper(Base):\n    size = 1\n"}
    after = {"io.py": before["io.py"] + "\n    def close(self):\n        pass\n"}
    assert one_task(project, "Stop closing the buffer", after, before)["status"] != "contradicted"


def test_a_decorator_leads_to_a_route_that_has_its_function_s_name(project):
    views = VIEWS + "\n@pages.get('/health')\ndef health():\n    return len(QUEUE)\n"
    assert kinds(one_task(project, "Add GET /health", {"views.py": views}, {"app.py": APP, "views.py": VIEWS})) == []


def test_a_function_that_the_task_also_names_is_no_near_name_of_an_absent_one(project):
    after = {"shop.py": "def parse_coupon(text):\n    return text.upper()\n"}
    assert kinds(one_task(project, "Add `parse_coupon()` and `validate_coupon()`", after)) == ["missing"]


def test_the_test_of_a_function_that_the_task_also_names_is_no_near_name_either(project):
    after = {
        "shop.py": "def export_csv(rows):\n    return ','.join(rows)\n",
        "test_shop.py": "from shop import export_csv\n\ndef test_export_csv():\n    assert export_csv(['a']) == 'a'\n",
    }
    assert kinds(one_task(project, "Implement `export_csv()` and `export_json()`", after)) == ["missing"]


def test_a_project_s_module_may_have_the_name_of_a_standard_one(project):
    test = "import calendar\n\ndef test_total():\n    assert calendar.total([1]) == 1\n"
    assert kinds(one_task(project, "Write tests for the total", {"test_it.py": test}, {"calendar.py": TOTAL})) == []


def test_a_corner_in_shared_code_goes_to_the_sharer_whose_words_are_in_it(project):
    after = {"mail.py": sending("# A real implementation would deliver it"), "cart.py": TOTAL}
    found = ticked(project, ["Let customers know by mail, soon after", "Wrap things up nicely"], after)
    assert [kinds(found[task]) for task in ("T1", "T2")] == [["fake"], []]


def test_a_corner_that_no_word_ties_to_one_sharer_is_a_note_for_each(project):
    after = {"mail.py": sending("# A real implementation would deliver it"), "cart.py": TOTAL}
    found = ticked(project, ["Let customers know", "Wrap things up nicely"], after).values()
    assert [(said(backing), said(backing, "notes")) for backing in found] == [([], [("fake", "mail.py", 2)])] * 2


def test_a_route_that_may_be_in_a_submodule_is_not_missing(project):
    start(project, "Add POST /auth/signout")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{project.git('rev-parse', 'HEAD')},backend")
    (project.root / "backend").mkdir()
    project.write("cart.py", TOTAL)
    project.edit(LIST, "[ ]", "[x]")
    assert "missing" not in kinds(backings(project)["T1"])
