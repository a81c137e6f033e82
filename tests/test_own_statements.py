"""No task is proved with another's work, where several edit one function. These use real runners."""

import pytest
from sample import PYTEST
from test_owners import start, tick
from test_prove_outcomes import NODE_TEST, assert_backing, backings

import auditor
from auditor.knockout.languages import knocked_out, language_of, statements
from auditor.knockout.languages.shape import Knockout

pytestmark = pytest.mark.slow

PRICE = """\
def price(order):
    total = sum(order["items"])
    if order.get("member"):
        total -= 5
    if not order["items"]:
        raise ValueError("the order is empty")
    return total
"""
TEST_SUM = "def test_sum():\n    assert shop.price({'items': [1, 2]}) == 3\n"
TEST_MEMBER = "def test_member():\n    assert shop.price({'items': [9], 'member': True}) == 4\n"
TEST_EMPTY = "def test_empty():\n    with pytest.raises(ValueError):\n        shop.price({'items': []})\n"
IMPORTS = "import pytest, shop\n"
TITLES = ["Create `price()`", "Give members a discount in `price()`", "Reject empty orders in `price()`"]


def statuses(found):
    return [backing.status for backing in found]


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        (TEST_SUM + TEST_MEMBER, ["proved", "proved", "untested"]),
        (TEST_EMPTY, ["untested", "untested", "proved"]),
    ],
)
def test_each_task_answers_for_the_statements_that_its_words_fit(project, tests, expected):
    found = backings(project, TITLES, {}, {"shop.py": PRICE, "test_shop.py": IMPORTS + tests})
    assert statuses(found) == expected
    assert [backing.code[0].line for backing in found] == [1, 3, 5]


def test_the_same_holds_in_javascript(project):
    code = """\
exports.price = (order) => {
  const subtotal = order.cents * order.count;
  const shippingFee = order.isFar ? 7 : 0;
  if (order.coupon) return subtotal / 2;
  return subtotal + shippingFee;
};
"""
    test = "const assert = require('assert'); const { price } = require('./shop');\n"
    test += "require('node:test')('far', () => assert.equal(price({ cents: 2, count: 3, isFar: true }), 13));\n"
    titles = ["Create `price()`", "Compute `shippingFee`", "Honour coupons in `price()`"]
    found = backings(project, titles, {}, {"shop.js": code, "shop.test.js": test}, NODE_TEST)
    assert statuses(found) == ["proved", "proved", "untested"]


def without(text, *lines):
    return "".join(line for number, line in enumerate(text.splitlines(keepends=True), 1) if number not in lines)


@pytest.mark.parametrize("how", ["ticked by hand", "closed", "squashed and formatted"])
def test_each_task_answers_for_the_statements_of_its_turn(project, how):
    start(project, "Alpha", "Beta", "Gamma", check=PYTEST)
    turns = [
        (without(PRICE, 3, 4, 5, 6), TEST_SUM),
        (without(PRICE, 5, 6), TEST_SUM),
        (PRICE, TEST_SUM + TEST_EMPTY),
    ]
    for number, (code, tests) in enumerate(turns, 1):
        project.write("shop.py", code)
        project.write("test_shop.py", IMPORTS + tests)
        if how == "ticked by hand":
            tick(project, f"T{number}")
        else:
            assert project.finish(f"T{number}").ok
        project.commit()
    if how == "squashed and formatted":
        project.git("reset", "-q", "--soft", "main")
        formatted = PRICE.replace('"', "'").replace("ValueError(", "ValueError(\n            ").replace("y')", "y',\n)")
        project.write("shop.py", "import os\n\n\n" + formatted)
        project.commit()
    found = [task.backing for task in auditor.prove(root=project.root).specs[0].tasks]
    assert statuses(found) == ["proved", "untested", "proved"]


def test_an_edited_statement_gets_its_old_text_back(project):
    old = "def price(cents, rate):\n    fee = 5\n    tax = cents * rate\n    return cents + fee + tax\n"
    new = old.replace("fee = 5", "fee = 7").replace("cents * rate", "round(cents * rate)")
    test = "import shop\ndef test_price():\n    assert shop.price(10, 0) == 17\n"
    titles = ["Raise `fee` in `price()`", "Round `tax` in `price()`"]
    found = backings(project, titles, {"shop.py": old}, {"shop.py": new, "test_shop.py": test})
    assert statuses(found) == ["proved", "untested"]


TWO = "def first(n):\n    return n + 1\n\ndef second(n):\n    return n * 3\n"


@pytest.mark.parametrize(
    ("checks", "status", "word", "counted_as"),
    [
        ("shop.first(1) == 2 and shop.second(1) == 3", "shared", "proved together", "backed"),
        ("shop.first(1) == 2", "shared", "shared", "shared"),
        ("shop", "untested", "untested", "not fully tested"),
    ],
)
def test_tasks_that_cannot_be_told_apart(project, checks, status, word, counted_as):
    after = {"shop.py": TWO, "test_shop.py": f"import shop\ndef test_it():\n    assert {checks}\n"}
    assert statuses(backings(project, ["Support discounts", "Support refunds"], {}, after)) == [status] * 2
    first, _, row, *_ = project.cli("prove").stdout.splitlines()
    assert first.endswith(f": 2 {counted_as}")
    assert row.startswith(f"{word}  T1")


def test_a_row_gives_its_grade(project):
    after = {"shop.py": TWO, "test_shop.py": "import shop\ndef test_it():\n    assert shop.first(1) == 2\n"}
    [backing] = backings(project, ["Create shop.py"], {}, after)
    assert backing.reason == "tests notice 1 of its 2 functions, but no test calls second"


def test_a_leftover_function_proves_no_task(project):
    test = "import shop\ndef test_it():\n    assert shop.first(1) == 2 and shop.second(1) == 3\n"
    titles = ["Add `first()` in shop.py", "Add gift wrapping in shop.py"]
    found = backings(project, titles, {}, {"shop.py": TWO, "test_shop.py": test})
    assert statuses(found) == ["proved", "shared"]
    assert found[1].code_is_a_guess
    assert "together" not in project.cli("prove").stdout


def test_a_run_shows_whose_a_function_is_that_is_only_looked_up(project):
    code = "def dispatch(name):\n    return globals()['on_' + name](2)\n\ndef on_pay(n):\n    return n + 1\n"
    test = "import shop\ndef test_it():\n    assert shop.dispatch('pay') == 3\n"
    titles = ["Add `dispatch()`", "Support refunds", "Support coupons"]
    found = backings(project, titles, {"shop.py": ""}, {"shop.py": code, "test_shop.py": test})
    assert [place.name for place in found[0].code] == ["dispatch", "on_pay"]
    assert statuses(found) == ["proved", "unknown", "unknown"]


def test_a_run_shows_the_caller_in_javascript_too(project):
    code = "function onPay(n) { return n + 1; }\nfunction dispatch(name) { return eval('on' + name)(2); }\n"
    test = "const assert = require('assert'); const { dispatch } = require('./shop');\n"
    test += "require('node:test')('pays', () => assert.equal(dispatch('Pay'), 3));\n"
    after = {"shop.js": code + "module.exports = { dispatch };\n", "shop.test.js": test}
    found = backings(project, ["Add `dispatch()`", "Support refunds"], {"shop.js": ""}, after, NODE_TEST)
    assert [place.name for place in found[0].code] == ["dispatch", "onPay"]


@pytest.mark.parametrize(("checked", "status"), [("'orders' in tables()", "proved"), ("tables() != 1", "untested")])
def test_a_new_file_that_the_code_loads_is_taken_out_by_removing_it(project, checked, status):
    loader = "import glob\ndef tables():\n    return ''.join(open(path).read() for path in glob.glob('migrations/*'))\n"
    after = {"migrations/2.sql": "CREATE TABLE orders (id int);\n"}
    after["test_db.py"] = f"from db import tables\ndef test_it():\n    assert {checked}\n"
    [backing] = backings(project, ["Add the orders table in migrations/2.sql"], {"db.py": loader}, after)
    assert_backing(backing, status)
    assert project.read("migrations/2.sql")


def test_a_broken_test_that_only_has_a_key_of_its_name_does_not_count_against_a_task(project):
    after = {
        "bus.py": "def handle(n):\n    return n + 1\n",
        "test_bus.py": "import bus\ndef test_bus():\n    assert bus.handle(1) == 2\n",
        "panel.py": "def show(n):\n    return n + 1\n",
        "test_panel.py": "import panel\ndef test_panel():\n    assert panel.show(1) == dict(handle=1)\n",
    }
    assert statuses(backings(project, ["Add `handle()`", "Add `show()`"], {}, after)) == ["proved", "contradicted"]


def test_a_refactoring_that_says_what_changes_is_new_behaviour(project):
    before = {"find.py": "def lookup(xs):\n    return xs[:1]\n"}
    before["test_find.py"] = "import find\ndef test_one():\n    assert find.lookup([1]) == [1]\n"
    title = "Refactor `lookup` to return all matches"
    [backing] = backings(project, [title], before, {"find.py": "def lookup(xs):\n    return xs[:]\n"})
    assert_backing(backing, "untested")


SOURCES = {
    "a.py": "def f(a):\n    b = a\n    try:\n        g(b)\n    except E:\n        return 0\n"
    "    if a: b += 1\n    return b\n",
    "a.ts": "function f(a: number) {\n  const b = a;\n  try { g(b) } catch { return 0 }\n"
    "  if (a) { h() }\n  return b\n}\n",
    "a.go": "package a\nfunc f(a int) int {\n\tb := a\n\tif a > 1 {\n\t\tg(b)\n\t}\n\treturn b\n}\n",
    "src/a.rs": "fn f(a: u8) -> u8 {\n    let b = a;\n    if a > 1 {\n        g(b);\n    }\n    b\n}\n",
}


@pytest.mark.parametrize("path", SOURCES)
def test_what_is_left_without_any_one_statement_can_be_parsed(path):
    source = SOURCES[path].encode()
    outline = language_of(path).outline
    [function] = outline(path, source).definitions
    edits = [statement.without for statement in statements(path, source, function) if statement.without]
    assert len(edits) >= 2
    for edit in edits:
        altered = outline(path, knocked_out(path, source, [Knockout(path, function, "statement", edits=(edit,))]))
        assert not altered.unread
        assert [found.digest for found in altered.definitions if found.name == "f"] != [function.digest]


def test_one_leftover_function_is_not_the_work_of_several_tasks(project):
    test = "import shop\ndef test_it():\n    assert shop.first(1) == 2 and shop.second(1) == 3\n"
    titles = ["Add `first()`", "Send a reminder", "Waive the fee for staff"]
    found = backings(project, titles, {}, {"shop.py": TWO, "test_shop.py": test})
    assert statuses(found) == ["proved", "unknown", "unknown"]


def test_data_keeps_its_outcome_when_a_run_adds_links(project):
    code = "def read():\n    return open('rates.json').read()\ndef rate():\n    return int(read())\n"
    after = {
        "shop.py": code,
        "rates.json": "7",
        "test_shop.py": "import shop\ndef test_it(): assert shop.rate() == 7\n",
    }
    assert statuses(backings(project, ["Add `rate()`", "Create rates.json"], {}, after)) == ["proved", "proved"]
