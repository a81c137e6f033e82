"""What counts as a catch, and which runs are chosen to find one. Nothing here starts a process."""

from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pretend import Pretended, checking, emptied, goal_for, play, reverted

from auditor.knockout.measured import Caught, Flaky, Missed, TimedOut, Unviable
from auditor.knockout.run.confirm import standing_of
from auditor.knockout.run.record import CaseTrial, RunRequest

PRICE = emptied("price")
TAX = emptied("tax")
OTHER_TESTS = [Pretended(f"test_other{number}") for number in range(12)]


def trials(story, kind="assertion", asserts=True):
    """`W` passes with the code and `w` fails. `O` passes without it and `o` fails. `x` fails without other code."""
    test = Pretended("test_price", asserts=asserts)
    taken_out = {"w": (), "o": (PRICE,), "x": (TAX,)}
    return [
        CaseTrial(RunRequest("try", taken_out[step.lower()]), test.result(kind if step.islower() else None))
        for step in story
    ]


@pytest.mark.parametrize(
    ("story", "standing"),
    [
        ("WoWWo", "caught"),
        ("WoxWWxo", "caught"),
        ("W", "untried"),
        ("WO", "passes"),
        ("Wo", "suspected"),
        ("WooW", "suspected"),
        ("WoWo", "suspected"),
        ("WWWoo", "suspected"),
        ("WxWWo", "suspected"),
        ("WoWWx", "suspected"),
        ("Wow", "flaky"),
        ("WoWWO", "flaky"),
        ("WoWWow", "flaky"),
    ],
)
def test_a_catch_is_with_without_with_with_without(story, standing):
    assert standing_of(PRICE, trials(story)) == standing


@pytest.mark.parametrize("kind", ["missing_name", "not_loaded", "timeout", "our_crash", "refused"])
def test_a_failure_that_is_not_on_behaviour_shows_nothing(kind):
    assert standing_of(PRICE, trials("WoWWo", kind)) == "shows_nothing"


@pytest.mark.parametrize(
    ("kind", "asserts", "standing"),
    [("assertion", False, "caught"), ("crash", True, "caught"), ("crash", False, "only_crashes")],
)
def test_a_failed_assertion_outranks_the_guess_that_a_test_has_none(kind, asserts, standing):
    assert standing_of(PRICE, trials("WoWWo", kind, asserts)) == standing


def test_the_last_two_runs_must_hold_the_same_tests():
    *earlier, last = trials("WoWWo")
    elsewhere = last._replace(request=last.request._replace(files=("test_other.py",)))
    assert standing_of(PRICE, [*earlier, elsewhere]) == "suspected"


def kinds(outcomes):
    return [type(outcome) for outcome in outcomes]


@pytest.mark.parametrize(
    ("kind", "outcome"),
    [("assertion", Caught), (None, Missed), ("timeout", TimedOut), ("missing_name", Unviable), ("our_crash", Unviable)],
)
def test_each_failure_gives_its_outcome(kind, outcome):
    outcomes, _ = play([goal_for(PRICE)], [checking("test_price", "price", kind=kind)])
    assert kinds(outcomes) == [outcome]


def test_code_that_no_test_gets_to_takes_no_run():
    assert play([goal_for(TAX)], [checking("test_price", "price")]) == ([None], [])


@pytest.mark.parametrize("how_many", [1, 12])
def test_each_caught_function_takes_two_runs_of_its_own_and_all_share_two_more(how_many):
    names = [f"fee{number}" for number in range(how_many)]
    outcomes, runs = play([goal_for(emptied(name)) for name in names], [checking(f"test_{n}", n) for n in names])
    assert kinds(outcomes) == [Caught] * how_many
    assert [len(run.knockouts) for run in runs] == [1] * how_many + [0, 0] + [1] * how_many


def test_a_catch_runs_none_of_the_other_tests_of_a_large_file():
    test = checking("test_price", "price")
    _, runs = play([goal_for(PRICE)], [*OTHER_TESTS, test])
    assert [(run.is_narrow, run.cases) for run in runs] == [(True, (test.result().id,))] * 4


def test_a_slow_test_is_not_run_for_another_function():
    tests = [checking("test_price", "price", seconds=30), checking("test_tax", "tax", seconds=30)]
    _, runs = play([goal_for(PRICE), goal_for(TAX)], [*OTHER_TESTS, *tests])
    assert {len(run.cases) for run in runs if run.knockouts} == {1}


def fills(out, state):
    if "price" not in out:
        state.add("cart")


def needs_a_cart(out, state):
    return None if "cart" in state else "assertion"


@pytest.mark.parametrize("others", [[], OTHER_TESTS], ids=["small file", "large file"])
def test_a_test_that_fails_on_what_another_knockout_left_undone_catches_nothing(others):
    first = Pretended("test_add", ("price",), lambda out, state: fills(out, state) or needs_a_cart(out, state))
    outcomes, _ = play(
        [goal_for(PRICE), goal_for(TAX)], [first, Pretended("test_list", ("tax",), needs_a_cart), *others]
    )
    assert kinds(outcomes) == [Caught, Missed]


def test_a_test_that_needs_one_in_another_file_catches_nothing_by_that():
    first = Pretended("test_add", ("price",), fills, path="test_a.py")
    outcomes, _ = play([goal_for(TAX)], [first, Pretended("test_list", ("tax",), needs_a_cart)])
    assert kinds(outcomes) == [Flaky]


def test_a_test_that_needs_those_before_it_can_still_catch():
    def checks_tax(out, state):
        return "assertion" if "tax" in out else needs_a_cart(out, state)

    tests = [Pretended("test_add", (), fills), Pretended("test_tax", ("tax",), checks_tax), *OTHER_TESTS]
    assert kinds(play([goal_for(TAX)], tests)[0]) == [Caught]


def test_a_later_test_may_catch_code_that_only_an_earlier_one_calls():
    tests = [Pretended("test_add", ("price",), fills), Pretended("test_list", (), needs_a_cart), *OTHER_TESTS]
    [outcome], _ = play([goal_for(PRICE)], tests)
    assert outcome == Caught(PRICE, "test_shop.py::test_list")


def failing_in(is_down):
    runs = count(1)
    return Pretended("test_pay", ("price",), lambda out, state: "assertion" if is_down(next(runs)) else None)


@given(st.integers(2, 12), st.integers(1, 12), st.booleans())
def test_no_single_outage_looks_like_a_catch(start, length, is_large):
    test = failing_in(lambda run: start <= run < start + length)
    assert kinds(play([goal_for(PRICE)], [test, *OTHER_TESTS[: 12 * is_large]])[0]) != [Caught]


@pytest.mark.parametrize("others", [[], OTHER_TESTS], ids=["small file", "large file"])
def test_a_test_that_fails_every_other_time_catches_nothing(others):
    assert kinds(play([goal_for(PRICE)], [failing_in(lambda run: run % 2 == 0), *others])[0]) != [Caught]


@pytest.mark.parametrize(("on_base", "outcome"), [(None, Missed), ("assertion", Caught), ("missing_name", Unviable)])
def test_a_test_that_meets_two_changed_functions_must_fail_with_both_put_back(on_base, outcome):
    def round_trip(out, state):
        return {0: None, 1: "assertion", 2: on_base}[len(out)]

    pack, unpack = reverted("pack"), reverted("unpack")
    outcomes, _ = play([goal_for(pack)], [Pretended("test_both", ("pack", "unpack"), round_trip)], [pack, unpack])
    assert kinds(outcomes) == [outcome]


def test_a_test_that_meets_one_changed_function_needs_no_run_on_the_base():
    pack, unpack = reverted("pack"), reverted("unpack")
    _, runs = play([goal_for(pack)], [checking("test_pack", "pack")], [pack, unpack])
    assert "control" not in [run.purpose for run in runs]


NAMES = st.sets(st.sampled_from("abcde"))


@given(st.lists(st.tuples(NAMES, NAMES, st.sampled_from(["test_a.py", "test_b.py"])), max_size=25))
def test_just_the_functions_that_some_test_checks_are_caught(suite):
    tests = []
    for number, (checked, only_called, path) in enumerate(suite):
        tests.append(checking(f"test_{number}", *checked, path=path)._replace(calls=(*checked, *only_called)))
    outcomes, _ = play([goal_for(emptied(name)) for name in "abcde"], tests)
    caught = {name for name, outcome in zip("abcde", outcomes, strict=True) if isinstance(outcome, Caught)}
    assert caught == {name for checked, _, _ in suite for name in checked}


APP = [
    emptied("create_app", mentions=frozenset({"add_routes", "list_orders"})),
    emptied("add_routes"),
    emptied("list_orders", called_as=("list_orders", "/orders")),
    emptied("fill_store"),
    emptied("Cart.__init__"),
    emptied("Cart.add"),
]


@pytest.mark.parametrize(
    ("title", "calls", "set_up_calls", "checks", "outcome"),
    [
        ("Test the shop", ["create_app", "add_routes", "list_orders"], [], ["list_orders"], Caught),
        ("Test the shop", ["create_app", "add_routes", "list_orders"], [], ["create_app", "add_routes"], Missed),
        ("Test the shop", ["create_app"], [], ["create_app"], Missed),
        ("Test the shop", ["list_orders"], ["fill_store"], ["fill_store"], Missed),
        ("Test the shop", [], ["fill_store"], ["fill_store"], Caught),
        ("Test the app factory", ["create_app"], [], ["create_app"], Caught),
        ("Write tests for `create_app()`", [], ["create_app"], ["create_app"], Caught),
        ("Write tests for `list_orders()`", ["fill_store"], [], ["fill_store"], Missed),
        ("Write tests for `list_orders()`", ["fill_store", "list_orders"], [], ["fill_store"], Missed),
        ("Test the cart", ["Cart.__init__"], [], ["Cart.__init__"], Caught),
        ("Test the cart", ["Cart.__init__", "Cart.add"], [], ["Cart.__init__"], Missed),
    ],
)
def test_a_task_s_test_must_catch_its_subject_and_not_its_set_up(title, calls, set_up_calls, checks, outcome):
    mentions = {"create_app", "fill_store", "Cart", "add"} & {name.rpartition(".")[2] for name in calls}
    test = checking("test_it", *checks)._replace(calls=calls, set_up_calls=set_up_calls, mentions=mentions)
    assert kinds(play([test.goal(title)], [test], functions=APP)[0]) == [outcome]
