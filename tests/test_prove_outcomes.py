"""Which failures prove a task, with real runners. The rule itself is tested in test_catching.py."""

import shutil

import pytest
from sample import PYTEST, may_write
from test_no_run import branch
from test_owners import function, start, tick

import auditor

pytestmark = pytest.mark.slow

ON = 'require = ["tests"]\nprove = "on"'
NODE_TEST = ["node", "--test", "--test-reporter=junit", "--test-reporter-destination={junit}"]


def report_on(project, titles, before, after, run=PYTEST, more=""):
    project.configure(ON, more, tests=run)
    branch(project, titles, {".gitignore": "__pycache__\n", **before}, after)
    return auditor.prove(root=project.root)


def backings(*args, **options):
    return [task.backing for task in report_on(*args, **options).specs[0].tasks]


def assert_backing(backing, status, words=""):
    assert backing.status == status, backing.reason
    assert words in backing.reason


SHARES_STATE = """\
import pathlib, pytest, shop

@pytest.fixture(scope="module")
def users():
    return []

def test_add(users):
    shop.add_user(users, "a")
    assert users == ["a"]
    pathlib.Path("added").touch()

def test_list(users):
    shop.audit_line(3)
    assert len(users) == 1

def test_on_disk():
    shop.stamp(3)
    assert pathlib.Path("added").exists()
"""


def test_no_task_is_proved_by_what_another_knockout_left_in_a_fixture_or_on_disk(project):
    code = "def add_user(users, name):\n    users.append(name)\n"
    code += "".join(f"def {name}(cents):\n    return f'paid {{cents}}'\n" for name in ("audit_line", "stamp"))
    titles = ["Add `add_user()`", "Add `audit_line()`", "Add `stamp()`"]
    found = backings(project, titles, {}, {"shop.py": code, "test_shop.py": SHARES_STATE})
    assert [backing.status for backing in found] == ["proved", "untested", "untested"]


def test_a_brief_outage_is_no_proof(project, tmp_path):
    tally = tmp_path / "tally"
    test = f"import shop\ndef test_pay():\n    shop.note(3)\n    with open({str(tally)!r}, 'a') as file:\n"
    test += "        file.write('x')\n        assert file.tell() not in (2, 3)\n"
    after = {"shop.py": "def note(cents):\n    return f'paid {cents}'\n", "test_shop.py": test}
    [backing] = backings(project, ["Add `note()`"], {}, after, more=may_write(tally))
    assert_backing(backing, "unknown", "test_pay is flaky")


def test_tests_that_crash_their_runner_with_nothing_taken_out_are_no_success(project):
    after = {
        "shop.py": "import os\ndef total(cents):\n    os._exit(70)\n    return cents\n",
        "test_shop.py": "import shop\ndef test_total():\n    assert shop.total(1) == 1\n",
    }
    report = report_on(project, ["Add `total()`"], {}, after)
    assert report.exit_code() == 1
    assert report.proving.crashed_checks == ["tests"]
    assert [finding.rule for finding in report.blocking] == ["E-2"]


def test_a_constant_is_tried_with_another_value(project):
    code = "".join(f"def {name}():\n    return 0\n" for name in ("first_page", "lowest_fee"))
    test = "import shop\ndef test_start():\n    assert shop.first_page() == 0\n    shop.lowest_fee()\n"
    titles = ["Add `first_page()`", "Add `lowest_fee()`"]
    checked, only_called = backings(project, titles, {}, {"shop.py": code, "test_shop.py": test})
    assert_backing(checked, "proved")
    assert_backing(only_called, "untested", "still pass when lowest_fee returns 1")


VIEWS = """\
from dataclasses import dataclass

@dataclass{frozen}
class Point:
    x: int

class View:
    def get(self, user):
        return 200

class LoginRequired:
    def get(self, user):
        return super().get(user) if user else 403

class Admin({bases}):
    pass
"""


def test_a_class_header_is_code(project):
    test = "import pytest, shop\ndef test_frozen():\n    with pytest.raises(AttributeError):\n"
    test += "        shop.Point(1).x = 2\n"
    before = {"shop.py": VIEWS.format(frozen="", bases="View")}
    after = {"shop.py": VIEWS.format(frozen="(frozen=True)", bases="View, LoginRequired"), "test_shop.py": test}
    point, admin = backings(project, ["Make `Point` immutable", "Require a login for `Admin`"], before, after)
    assert_backing(point, "proved", "test_frozen")
    assert_backing(admin, "untested", "with the old Admin")


def test_a_new_data_class_is_tried_without_the_options_that_bring_behaviour(project):
    code = "from dataclasses import dataclass\n"
    code += "@dataclass(order=True)\nclass Point:\n    x: int\n@dataclass(frozen=True)\nclass Size:\n    x: int\n"
    test = "from shop import Point, Size\ndef test_both():\n    assert Point(1) < Point(Size(2).x)\n"
    point, size = backings(project, ["Add `Point`", "Add `Size`"], {}, {"shop.py": code, "test_shop.py": test})
    assert_backing(point, "proved")
    assert_backing(size, "untested", "when Size is a plain class")


def test_a_test_may_check_by_raising_an_error_of_its_own(project):
    test = "import shop\ndef test_fee():\n    if shop.price(1) != 2:\n        raise ValueError('wrong fee')\n"
    after = {"shop.py": function("price"), "test_shop.py": test}
    found = backings(project, ["Add `price()`", "Write tests for `price()`"], {}, after)
    assert [backing.status for backing in found] == ["proved", "proved"]


def test_a_guard_in_a_fake_is_no_assertion_of_the_test(project):
    test = "import shop\ndef fake_stock(count):\n    if count < 0:\n        raise ValueError(count)\n    return count\n"
    test += "def test_runs():\n    shop.names(fake_stock(1))[0]\n"
    after = {"shop.py": "def names(count) -> list:\n    return ['tea'] * count\n", "test_shop.py": test}
    [backing] = backings(project, ["Add `names()`"], {}, after)
    assert_backing(backing, "untested", "only crashes")


CODECS = """\
KNOWN = {}

class Meta(type):
    def __new__(mcs, name, bases, body):
        made = super().__new__(mcs, name, bases, body)
        KNOWN[name.lower()] = made
        return made

class Codec(metaclass=Meta):
    pass

class Plain(Codec):
    pass
"""


def test_a_metaclass_is_taken_out_and_its_file_still_loads(project):
    test = "from shop import KNOWN, Plain\ndef test_known():\n    assert KNOWN['plain'] is Plain\n"
    after = {"shop.py": CODECS, "test_shop.py": test}
    [backing] = backings(project, ["Register codecs through a metaclass in shop.py"], {}, after)
    assert_backing(backing, "proved")


def test_a_registration_that_no_test_notices_is_untested_beside_a_tested_function(project):
    code = "HANDLERS = []\ndef pay(cents):\n    return -cents\nHANDLERS.append(pay)\n"
    after = {"shop.py": code, "test_shop.py": "import shop\ndef test_pay():\n    assert shop.pay(1) == -1\n"}
    [backing] = backings(project, ["Handle payments in shop.py"], {"shop.py": "HANDLERS = []\n"}, after)
    assert_backing(backing, "untested", "without HANDLERS.append(pay)")


def test_a_test_that_would_not_load_on_the_base_does_not_count_as_failing_there(project):
    halves = "def pack(n):\n    return n + STEP\n\ndef unpack(n):\n    return n - STEP\n"
    test = "from shop import VERSION, pack, unpack\ndef test_both():\n    assert unpack(pack(3)) == 3\n"
    after = {"shop.py": "VERSION = 2\n" + halves.replace("STEP", "2"), "test_shop.py": test}
    title = "Shift by two in `pack()` and `unpack()`"
    [backing] = backings(project, [title], {"shop.py": halves.replace("STEP", "1")}, after)
    assert_backing(backing, "untested", "passes with the rest of the change put back too")


@pytest.mark.parametrize("helper", ["add", "keyword"])
def test_a_missing_name_is_not_excused_by_a_helper_whose_name_is_in_the_message(project, helper):
    new = f"def {helper}(cents):\n    return cents + 1\n\ndef ship(cents, *, address):\n    return {helper}(cents)\n"
    old = "def ship(cents, city=None):\n    return cents\n"
    test = "import shop\ndef test_ship():\n    assert shop.ship(1, address='a') == 2\n"
    [backing] = backings(project, ["Add postage in `ship()`"], {"shop.py": old}, {"shop.py": new, "test_shop.py": test})
    assert_backing(backing, "unknown", "a missing name")


def test_a_test_may_assert_through_an_imported_helper(project):
    after = {
        "shop.py": "def price(cents):\n    return cents + 5\n",
        "tests/helpers.py": "def same(got, wanted):\n    assert got == wanted\n",
        "tests/test_shop.py": "import shop\nfrom helpers import same\ndef test_fee():\n    same(shop.price(1), 6)\n",
    }
    found = backings(project, ["Add `price()`", "Write tests for `price()`"], {}, after)
    assert [backing.status for backing in found] == ["proved", "proved"]


# As numba does, it refuses a function that it cannot compile, unless its variable is set.
COMPILER = """\
import os

def njit(function):
    def compiled(*args):
        if function.__code__.co_names and not os.environ.get("NUMBA_DISABLE_JIT"):
            raise TypeError("untyped global name")
        return function(*args)
    return compiled
"""


@pytest.mark.parametrize(
    ("compiler", "status", "words"),
    [("numba", "proved", "test_norm"), ("fast", "unknown", "fails only with our switches in the code (TypeError)")],
)
def test_a_compiled_function_is_proved_or_gets_the_true_cause(project, compiler, status, words):
    after = {
        "shop.py": f"from {compiler} import njit\n\n@njit\ndef norm(x):\n    return x * x\n",
        "test_shop.py": "import shop\ndef test_norm():\n    assert shop.norm(3) == 9\n",
    }
    [backing] = backings(project, ["Add `norm()`"], {f"{compiler}.py": COMPILER}, after)
    assert_backing(backing, status, words)


FACTORY = """\
def list_orders():
    return ["tea"]

def wire(routes):
    routes["/orders"] = list_orders

def create_app():
    routes = {}
    wire(routes)
    return routes
"""


def test_a_task_s_test_is_not_proved_by_emptying_the_app_s_factory(project):
    fixture = "import pytest, shop\n@pytest.fixture\ndef app():\n    return shop.create_app()\n"
    test = "def test_it(app):\n    app['/orders']()\n    assert len(app) == 1\n"
    before = {"shop.py": FACTORY, "conftest.py": fixture}
    [backing] = backings(project, ["Write tests for the orders endpoint"], before, {"test_shop.py": test})
    assert_backing(backing, "untested", "still passes")


REPLICA = """\
const assert = require("node:assert"), fs = require("node:fs"), test = require("node:test");
function forecast(spent) { return spent * 2; }
test("scales", () => assert.equal(forecast(2), 4));
test("is exported", () => assert.ok(fs.readFileSync("src/cost.js", "utf8").includes("forecast")));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
def test_a_test_of_its_own_copy_that_only_reads_the_source_leaves_the_code_untested(project):
    after = {"src/cost.js": "exports.forecast = function (spent) { return spent * 3; };\n", "test/a.test.js": REPLICA}
    [backing] = backings(project, ["Add `forecast()` in src/cost.js"], {}, after, run=NODE_TEST)
    assert_backing(backing, "untested", "no test calls")


SELF_COMPARISONS = {
    "python": {
        "shop.py": "def label(code):\n    return code.upper()\n",
        "test_shop.py": "from shop import label\ndef test_label():\n    assert label('a') == label('a')\n",
    },
    "javascript": {
        "shop.js": "exports.label = function (code) { return code.toUpperCase(); };\n",
        "test/shop.test.js": 'const assert = require("node:assert"), { label } = require("../shop.js");\n'
        'require("node:test")("label", () => assert.strictEqual(label("a"), label("a")));\n',
    },
}


@pytest.mark.parametrize(("language", "run"), [("python", PYTEST), ("javascript", NODE_TEST)])
def test_a_test_that_compares_a_function_with_itself_notices_nothing(project, language, run):
    if not shutil.which(run[0]):
        pytest.skip(f"{run[0]} is not installed")
    [backing] = backings(project, ["Add `label()`"], {}, SELF_COMPARISONS[language], run=run)
    assert_backing(backing, "untested")


def statuses(project):
    return {task.id: task.backing.status for task in auditor.prove(root=project.root).specs[0].tasks if task.backing}


def test_a_task_that_asks_for_tests_does_not_ride_on_another_tasks_tests(project):
    start(project, "Add `shout()`", "Add tests for escaping", check=PYTEST)
    project.write("text.py", function("shout", "return number.upper()"))
    project.write("test_text.py", "from text import shout\ndef test_shout():\n    assert shout('a') == 'A'\n")
    tick(project, "T1", "T2")
    assert statuses(project) == {"T1": "proved", "T2": "unknown"}


@pytest.mark.parametrize("commits_between", [True, False])
def test_a_later_task_on_the_same_function_is_not_proved_by_the_earlier_ones_test(project, commits_between):
    start(project, "Add `price()`", "Make `price()` free for negative numbers", check=PYTEST)
    project.write("shop.py", function("price"))
    project.write("test_shop.py", "from shop import price\ndef test_price():\n    assert price(1) == 2\n")
    assert project.finish("T1").ok
    if commits_between:
        project.commit()
    project.write("shop.py", function("price", "return 0 if number < 0 else number + 1"))
    tick(project, "T2")
    assert statuses(project) == {"T1": "proved", "T2": "untested"}


def test_a_test_of_the_empty_case_does_not_make_good_tests_untested(project):
    words = "def words(text) -> list[str]:\n    return text.split()\n"
    start(project, "Add tests for `words()`", files={"text.py": words}, check=PYTEST)
    cases = {"none": ("", []), "one": ("a", ["a"]), "two": ("a b", ["a", "b"])}
    tests = (f"def test_{name}():\n    assert words({text!r}) == {found}\n" for name, (text, found) in cases.items())
    project.write("test_text.py", "from text import words\n" + "".join(tests))
    tick(project, "T1")
    assert statuses(project) == {"T1": "proved"}


def test_a_test_never_meets_what_its_first_run_left_behind(project):
    start(project, "Add `price()`", check=PYTEST)
    project.write("shop.py", function("price"))
    body = "    price(1)\n    assert not os.path.exists('made')\n    os.mkdir('made')\n"
    project.write("test_shop.py", f"import os\nfrom shop import price\ndef test_price():\n{body}")
    tick(project, "T1")
    assert statuses(project) == {"T1": "untested"}


@pytest.mark.parametrize(("uses_it_anew", "status"), [(True, "proved"), (False, "untested")])
def test_a_function_that_only_gave_a_part_to_a_helper_need_not_behave_differently(project, uses_it_anew, status):
    cleaning = "number.strip().lower().split()"
    old = {"text.py": function("count", f"return len({cleaning})")}
    start(project, "Support finding the first word", files=old, check=PYTEST)
    code = function("words", f"return {cleaning}") + function("count", "return len(words(number))")
    tests = "import text\ndef test_count():\n    assert text.count('a b') == 2\n"
    if uses_it_anew:
        code += function("first", "return words(number)[0]")
        tests += "def test_first():\n    assert text.first('A b') == 'a'\n"
    project.write("text.py", code)
    project.write("test_text.py", tests)
    tick(project, "T1")
    assert statuses(project) == {"T1": status}
