"""How many runs a proof takes, and that a run that is saved changes no status. Times belong in the benchmark."""

import pytest
from sample import PYTEST, may_write
from test_prove_projects import ON, start_branch

import auditor

pytestmark = pytest.mark.slow


@pytest.fixture
def runs(project, tmp_path_factory):
    """For each run of pytest so far, the names of the tests that it ran."""
    record = tmp_path_factory.mktemp("runs") / "runs.txt"
    hook = f"""\
def pytest_sessionfinish(session):
    with open({str(record)!r}, "a") as file:
        print(*NAMES, file=file)

def pytest_runtest_setup(item):
    NAMES.append(item.name)

NAMES = []
"""
    record.touch()
    project.write("conftest.py", hook)
    project.write("tests/test_elsewhere.py", "def test_elsewhere():\n    assert True\n")
    project.configure(ON, may_write(record), tests=PYTEST)
    return lambda: [line.split() for line in record.read_text().splitlines()]


def statuses(project):
    return [task.backing.status for task in auditor.prove(root=project.root).specs[0].tasks]


def add_fees(project, count):
    numbers = range(1, count + 1)
    project.write("shop.py", "".join(f"def price{n}(cents):\n    return cents\n\n" for n in numbers))
    project.write("tests/test_shop.py", "import shop\n\ndef test_old():\n    assert shop.price1(1) > 0\n\n")
    start_branch(project)
    project.write("shop.py", "".join(f"def price{n}(cents):\n    return cents + {n}\n\n" for n in numbers))
    with (project.root / "tests/test_shop.py").open("a") as tests:
        tests.writelines(f"def test_fee{n}():\n    assert shop.price{n}(0) == {n}\n\n" for n in numbers)
    project.tasks("\n".join(f"- [x] T{n} Add a fee in `price{n}()`" for n in numbers))


def test_each_function_is_taken_out_twice_and_a_run_stops_at_the_first_catch(project, runs):
    add_fees(project, 2)
    assert statuses(project) == ["proved"] * 2
    baseline, *others = runs()
    assert baseline == ["test_old", "test_fee1", "test_fee2"]
    assert others[:2] == [["test_fee1"], ["test_fee2"]]
    assert not any("test_old" in run for run in others)


def test_the_gate_runs_the_whole_suite_once_where_every_function_is_tested(project, runs):
    add_fees(project, 1)
    project.commit()
    report = auditor.gate(root=project.root, base="main")
    assert [task.backing.status for task in report.specs[0].tasks] == ["proved"]
    assert sum("test_elsewhere" in run for run in runs()) == 1


ROUND_TRIP = "import shop\n\ndef test_both():\n    assert shop.unpack(shop.pack(3)) == 3\n"
HALVES = {
    "a function": "def pack(n):\n    return n + STEP\n\ndef unpack(n):\n    return n - STEP\n",
    "a constant": "BY = STEP\n\ndef pack(n):\n    return n + BY\n\ndef unpack(n):\n    return n - STEP\n",
    "a default": "def pack(n, by=STEP):\n    return n + by\n\ndef unpack(n):\n    return n - STEP\n",
    "a value made on import": (
        "def step():\n    return abs(STEP)\n\nBY = step()\n\n"
        "def pack(n):\n    return n + BY\n\ndef unpack(n):\n    return n - STEP\n"
    ),
}


@pytest.mark.parametrize("other_half", HALVES)
def test_a_test_that_meets_the_other_half_of_a_change_must_still_fail_on_the_base(project, runs, other_half):
    project.write("shop.py", HALVES[other_half].replace("STEP", "1"))
    project.write("tests/test_shop.py", ROUND_TRIP)
    start_branch(project)
    project.write("shop.py", HALVES[other_half].replace("STEP", "2"))
    project.tasks("- [x] T1 Shift by two in `unpack()`")
    assert statuses(project) == ["untested"]


MANY_TESTS = "".join(f"def test_other{n}():\n    assert {n} < 99\n\n" for n in range(12))


def add_fee_to_a_large_file(project, new_test, first=""):
    project.write("shop.py", "def price(cents):\n    return cents\n")
    project.write("tests/test_shop.py", f"import shop\n\n{first}\n{MANY_TESTS}")
    start_branch(project)
    project.write("shop.py", "def price(cents):\n    return cents + 5\n")
    project.write("tests/test_shop.py", f"import shop\n\n{first}\n{MANY_TESTS}{new_test}")


def test_the_other_tests_of_a_large_file_are_not_run(project, runs):
    add_fee_to_a_large_file(project, "def test_fee():\n    assert shop.price(0) == 5\n")
    assert statuses(project) == ["proved"]
    assert runs() == [["test_fee"]] * 5


def test_an_old_test_that_names_the_code_is_still_seen_to_fail(project, runs):
    old_test = "def test_free():\n    assert shop.price(0) == 0\n"
    add_fee_to_a_large_file(project, "def test_fee():\n    assert shop.price(0) == 5\n", old_test)
    assert auditor.prove(root=project.root).proving.red == ["tests/test_shop.py::test_free"]


def test_a_new_test_that_needs_those_before_it_still_proves(project, runs):
    first = "CART = []\n\ndef test_fill():\n    CART.append(10)\n    assert CART\n"
    add_fee_to_a_large_file(project, "def test_fee():\n    assert shop.price(CART[0]) == 15\n", first)
    assert statuses(project) == ["proved"]
    assert auditor.prove(root=project.root).proving.red == []


def test_code_is_untested_only_after_every_test_that_could_load_it_has_run(project, runs):
    project.write("basket.py", "import shop\n")
    project.write("tests/test_far.py", "import basket\n\ndef test_far():\n    assert basket\n")
    add_fee_to_a_large_file(project, "def test_fee():\n    assert shop.price(0) >= 0\n")
    assert statuses(project) == ["untested"]
    names = [name for run in runs() for name in run]
    assert "test_other0" in names
    assert names.count("test_far") == 1
    assert "test_elsewhere" not in names


def test_a_file_that_no_test_could_load_is_untested_with_no_run(project, runs):
    project.write("shop.py", "def price(cents):\n    return cents\n")
    start_branch(project)
    project.write("shop.py", "def price(cents):\n    return cents + 5\n")
    assert statuses(project) == ["untested"]
    assert runs() == []


def test_a_test_that_starts_a_program_is_still_run(project, runs):
    test = "import subprocess, sys\n\ndef test_till():\n    assert subprocess.call([sys.executable, 'till.py']) == 0\n"
    project.write("tests/test_far.py", test)
    project.write("till.py", "import shop\nassert shop.price(0) == 5\n")
    project.write("shop.py", "def price(cents):\n    return cents\n")
    start_branch(project)
    project.write("shop.py", "def price(cents):\n    return cents + 5\n")
    assert statuses(project) == ["proved"]


def test_a_test_that_gets_to_the_code_through_a_registry_is_still_run(project, runs):
    project.write("registry.py", "ALL = {}\n")
    project.write("shop.py", "import registry\ndef price(cents):\n    return cents\nregistry.ALL['a'] = price\n")
    project.write("tests/test_shop.py", "import shop\n\ndef test_loads():\n    assert shop\n")
    project.write("tests/test_till.py", "import registry\n\ndef test_till():\n    assert registry.ALL['a'](0) == 5\n")
    start_branch(project)
    project.edit("shop.py", "return cents", "return cents + 5")
    assert statuses(project) == ["proved"]


def test_one_failing_case_of_a_large_table_is_enough(project, runs):
    table = (
        "import pytest\n@pytest.mark.parametrize('n', range(50))\ndef test_fee(n):\n    assert shop.price(n) == n + 5\n"
    )
    add_fee_to_a_large_file(project, table)
    assert statuses(project) == ["proved"]
    assert list(map(len, runs())) == [50, 1, 1, 1, 1]


@pytest.mark.parametrize("tag", ["test_basket_total", "tests/test_checkout.py::test_basket_total"])
def test_a_tagged_test_is_tried_before_the_whole_suite(project, runs, tag):
    project.write("fees.py", "def fee(cents):\n    return cents + 1\n")
    project.write("basket.py", "import fees\n\ndef total(cents):\n    return fees.fee(cents)\n")
    project.write(
        "tests/test_checkout.py", "import basket\n\ndef test_basket_total():\n    assert basket.total(1) == 2\n"
    )
    start_branch(project)
    project.write("fees.py", "def fee(cents):\n    return 1 + cents\n")
    project.tasks(f"- [x] T1 Refactor `fee()` (test: {tag})")
    assert statuses(project) == ["present"]
    assert not any("test_elsewhere" in run for run in runs())
