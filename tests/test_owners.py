"""Whose code is it, and what counts as a change? Reading tells all of this, so no runner starts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample import LIST

from auditor.knockout.change.difference import compare_code
from auditor.knockout.languages import language_of


def function(name, body="return number + 1"):
    return f"def {name}(number):\n    {body}\n\n"


def start(project, *titles, files=None, check=("true",)):
    project.configure('require = ["tests"]\nprove = "on"', tests=list(check))
    project.tasks(*(f"- [ ] T{number} {title}" for number, title in enumerate(titles, 1)))
    project.write(".gitignore", "__pycache__\n")
    for path, text in (files or {}).items():
        project.write(path, text)
    project.commit()
    project.git("checkout", "-qb", "work")


def tick(project, *ids):
    for task_id in ids:
        project.edit(LIST, f"[ ] {task_id} ", f"[x] {task_id} ")


def backings(project):
    return {
        task["id"]: task["backing"]
        for task in project.json("prove", "--no-run")["specs"][0]["tasks"]
        if task["backing"]
    }


def code(project):
    return {task: [place["name"] for place in backing["code"]] for task, backing in backings(project).items()}


def statuses(project):
    return {task: backing["status"] for task, backing in backings(project).items()}


def test_a_named_function_takes_its_helper_and_a_named_file_takes_the_rest(project):
    start(project, "Add `total()`", "Add rounding in money.py")
    project.write("money.py", function("total", "return _sum(number)") + function("_sum") + function("nearest"))
    tick(project, "T1", "T2")
    assert code(project) == {"T1": ["total", "_sum"], "T2": ["nearest"]}


def test_another_steps_code_is_never_a_tasks_own(project):
    start(project, "Support discounts", "Support refunds")
    project.write("shop.py", function("discount"))
    tick(project, "T1")
    project.commit()
    tick(project, "T2")
    assert code(project) == {"T1": ["discount"], "T2": []}


def test_a_tasks_code_may_be_in_an_earlier_commit(project):
    start(project, "Support discounts", "Support refunds")
    for task_id, name in (("T1", "cut"), ("T2", "pay_back")):
        project.write(f"{name}.py", function(name))
        project.commit()
        tick(project, task_id)
        project.commit()
    assert code(project) == {"T1": ["cut"], "T2": ["pay_back"]}


def test_the_first_task_closed_does_not_take_the_work_of_those_still_open(project):
    start(project, "Support discounts", "Support refunds")
    project.write("shop.py", function("apply_discount") + function("issue_refund", "return -number"))
    assert project.finish("T1").ok
    assert project.finish("T2").ok
    project.commit()
    assert code(project) == {"T1": ["apply_discount"], "T2": ["issue_refund"]}


def test_a_method_that_an_open_task_names_is_not_taken_for_its_class_s_name(project):
    start(project, "Add `Cart::count()` in cart.rs", "Implement `Display` for `Cart` in cart.rs")
    count = "impl Cart { fn count(&self) -> usize { self.0.len() } }\n"
    project.write("cart.rs", count + "impl Display for Cart { fn fmt(&self, out: Out) -> Result { self.0.fmt(out) } }")
    assert project.finish("T1").ok
    assert project.finish("T2").ok
    project.commit()
    assert code(project) == {"T1": ["Cart.count"], "T2": ["Cart.fmt"]}


def test_a_shared_word_with_an_open_task_does_not_cost_a_task_its_only_code(project):
    start(project, "Add login", "Add a page for each user's profile")
    project.write("auth.py", function("authenticate_user"))
    tick(project, "T1")
    assert code(project) == {"T1": ["authenticate_user"]}


def test_a_stub_that_two_tasks_could_own_is_one_finding_that_names_both(project):
    start(project, "Give discounts in `second()`", "Give refunds in `second()`")
    project.write("shop.py", function("first") + function("second", "raise NotImplementedError"))
    tick(project, "T1", "T2")
    [finding] = [result for result in project.json("prove", "--no-run")["results"] if result["verdict"] == "unverified"]
    assert finding["rule"] == "P-2"
    assert "T1, T2" in finding["message"]


def test_a_stub_that_is_left_for_an_open_task_is_no_finding(project):
    start(project, "Add `total()`", "Support refunds")
    project.write("shop.py", function("total") + function("later", "raise NotImplementedError('see T2')"))
    tick(project, "T1")
    assert project.cli("prove", "--no-run").returncode == 0


def test_a_stub_that_the_task_names_and_did_not_fill_in_contradicts_it(project):
    start(project, "Implement `export()` in out.py", files={"out.py": function("export", "raise NotImplementedError")})
    project.write("other.py", function("other"))
    tick(project, "T1")
    assert statuses(project) == {"T1": "contradicted"}


@pytest.mark.parametrize(
    ("title", "files", "status"),
    [
        ("Implement payments", {"pay.py": "# TODO\n"}, "contradicted"),
        ("Implement payments", {"pay.rb": "module Pay; end\n"}, "unknown"),
        ("Implement payments in src/pay.py", {"app.toml": "a = 1\n"}, "contradicted"),
        ("Create the package shop/plugins/__init__.py", {"shop/plugins/__init__.py": ""}, "present"),
        ("Implement PaymentService in pay.py", {"pay.py": "class PaymentService:\n    pass\n"}, "unknown"),
        ("Implement payments in pay.py", {"pay.py": "FEE = 3\n"}, "unknown"),
        ("Document refunds in README.md", {"README.md": "Refunds.\n"}, "present"),
        ("Update the changelog", {"README.md": "Refunds.\n"}, "unknown"),
    ],
)
def test_what_the_diff_alone_shows(project, title, files, status):
    start(project, title)
    for path, text in files.items():
        project.write(path, text)
    tick(project, "T1")
    assert statuses(project) == {"T1": status}


def test_a_test_that_was_retitled_and_given_more_cases_is_not_lost(project):
    def test_file(name, words):
        return f"import pytest\n@pytest.mark.parametrize('word', {words})\ndef {name}(word):\n    assert shout(word)\n"

    words = [f"word{number}" for number in range(40)]
    start(project, "Add `shout()`", files={"test_text.py": test_file("test_some", words[:10])})
    project.write("text.py", function("shout"))
    project.write("test_text.py", test_file("test_many", words))
    tick(project, "T1")
    assert project.json("prove", "--no-run")["proving"]["lost_tests"] == []


@given(st.lists(st.sampled_from("abc"), min_size=5, max_size=5), st.permutations(range(5)))
def test_moving_functions_between_files_changes_no_code(homes, order):
    def outlines(texts):
        return {path: language_of(path).outline(path, text.encode()) for path, text in texts.items()}

    functions = [function(f"f{number}", f"return number * {number + 2}") for number in range(5)]
    after = dict.fromkeys(("a.py", "b.py", "c.py"), "# moved\n")
    for number in order:
        after[f"{homes[number]}.py"] += functions[number]
    assert compare_code(outlines({"a.py": "".join(functions)}), outlines(after)).changed == []


def test_a_box_ticked_as_its_spec_is_archived_could_not_be_checked(project):
    start(project, "Implement payments")
    tick(project, "T1")
    project.write("specs/archive/2026-01-05-login/tasks.md", project.read(LIST))
    (project.root / LIST).unlink()
    assert statuses(project) == {"T1": "unknown"}


def test_a_name_means_the_function_in_the_file_that_the_task_names(project):
    start(project, "Implement `execute()` in tools.py", "Create the skeleton of launch.py")
    project.write("tools.py", function("execute"))
    project.write("launch.py", function("execute", "raise NotImplementedError"))
    tick(project, "T1", "T2")
    assert project.cli("prove", "--no-run").returncode == 0


def test_a_vague_subtask_asks_for_what_its_parent_does(project):
    start(project, "Update README.md\n  - [ ] T9 The flags, with an example", files={"README.md": ""})
    project.write("README.md", "Flags.\n")
    tick(project, "T1", "T9")
    assert statuses(project) == {"T1": "present", "T9": "present"}


def test_a_late_tick_is_contradicted_only_if_its_file_was_not_made_since_the_list(project):
    start(project, "Create the cart in cart.py", "Add tax in tax.py", "Create pay.py", files={"tax.py": function("f")})
    project.write("cart.py", function("cart"))
    project.commit()
    project.git("branch", "-f", "main")
    tick(project, "T1", "T2", "T3")
    assert statuses(project) == {"T1": "unknown", "T2": "contradicted", "T3": "contradicted"}


@pytest.mark.parametrize(("test_name", "status"), [("test_total", "contradicted"), ("test_checkout", "unknown")])
def test_another_tasks_test_file_cannot_be_the_one_that_was_never_made(project, test_name, status):
    start(project, "Add `total()`", "Integration test for checkout in tests/integration/test_checkout.py")
    project.write("shop.py", function("total"))
    project.write("tests/test_shop.py", f"def {test_name}():\n    assert total(1) == 2\n")
    tick(project, "T1", "T2")
    assert statuses(project)["T2"] == status


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pytest.ini", "[pytest]\naddopts = --deselect tests/test_a.py::test_one\n"),
        ("conftest.py", "# Slow.\ncollect_ignore = ['tests/test_a.py']\n"),
        ("jest.config.js", "module.exports = {\n  testPathIgnorePatterns: ['a.test.js'],\n};\n"),
        ("vitest.unit.config.ts", "export default {\n  test: { exclude: ['a.test.js'] },\n};\n"),
    ],
)
def test_a_setting_that_keeps_tests_from_running_is_listed(project, path, text):
    start(project, "Add `total()`")
    project.write(path, text)
    tick(project, "T1")
    [lost] = project.json("prove", "--no-run")["proving"]["lost_tests"]
    assert lost["at"]["path"] == path
    assert lost["at"]["line"] == 2


@pytest.mark.parametrize("path", ["runners/vitest.py", "docs/vitest.md"])
def test_a_file_that_is_only_named_after_a_runner_is_not_its_settings(project, path):
    start(project, "Add `total()`")
    project.write(path, 'OPTION = "--testNamePattern"\n')
    tick(project, "T1")
    assert project.json("prove", "--no-run")["proving"]["lost_tests"] == []


def method(name, body="return self.cents + 1"):
    return f"    def {name}(self):\n        {body}\n\n"


@pytest.mark.parametrize("is_skipped", [False, True])
def test_the_stub_of_an_undone_task_does_not_fall_on_another_task_of_its_class(project, is_skipped):
    start(
        project, "Add `Account.export`", "Add `show()` to `Account`", files={"bank.py": "class Account:\n    a = 1\n"}
    )
    stub = method("export", "raise NotImplementedError")
    project.write("bank.py", "class Account:\n    a = 1\n\n" + stub + method("show"))
    if is_skipped:
        assert project.finish("T1", skip="later").ok
    assert project.finish("T2").ok
    assert code(project)["T2"] == ["Account.show"]


def test_a_skipped_task_does_not_excuse_a_stub_that_another_task_names(project):
    start(project, "Add logging to `export()`", "Add `export()`")
    project.write("bank.py", function("export", "raise NotImplementedError"))
    assert project.finish("T1", skip="later").ok
    tick(project, "T2")
    assert statuses(project)["T2"] == "contradicted"


ROUTES = "def routes(app):\n    app.start()\n"
HEALTH = "    @app.get('/health')\n    def is_up():\n        return app.state\n"
TOTAL = "    app.add('/total', handle_total)\n" + HEALTH + "\n" + function("handle_total")


def test_a_route_that_was_never_made_does_not_ride_on_another_in_its_file(project):
    start(project, "Add DELETE /items endpoint in api.py", "Add GET /health in api.py", files={"api.py": ROUTES})
    project.write("api.py", ROUTES + HEALTH)
    tick(project, "T1", "T2")
    assert "it names the route /items" in backings(project)["T1"]["reason"]
    assert statuses(project)["T1"] == "unknown"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("api.py", "@app.delete('/{id}')\n" + function("drop") + "app.mount('/items')\n"),
        ("api.py", function("drop") + "urls = [path('items/<id>', drop)]\n"),
        ("api.py", function("delete_item")),
        ("app/items/route.py", function("drop")),
    ],
)
def test_a_route_may_be_put_together_in_many_ways(project, path, text):
    start(project, "Add `DELETE /api/items/{id}`")
    project.write(path, text)
    tick(project, "T1")
    assert "route /" not in backings(project)["T1"]["reason"]
    assert code(project)["T1"]


def test_tasks_closed_one_by_one_leave_open_tasks_their_routes_and_functions(project):
    titles = ["Add `remove()` in cart.py", "Add GET /total in api.py", "Add GET /health in api.py", "Fix `total()`"]
    start(project, *titles, files={"api.py": ROUTES, "cart.py": function("total")})
    project.write("api.py", ROUTES + TOTAL)
    project.write("cart.py", function("total", "return number * 2") + function("remove"))
    for task_id in ("T1", "T2", "T3", "T4"):
        assert project.finish(task_id).ok
    assert code(project) == {
        "T1": ["remove"],
        "T2": ["handle_total", "routes"],
        "T3": ["routes.is_up"],
        "T4": ["total"],
    }


def test_a_pointer_may_spell_a_method_as_rust_does(project):
    start(project, "Support balances")
    project.write("src/lib.rs", "struct Account;\nimpl Account { fn open(a: u8) -> u8 { a + 1 } }\n")
    assert project.finish("T1", code=["src/lib.rs::Account::open"]).ok
    assert "src/lib.rs::Account.open" in (project.root / LIST).with_name("tasks.log").read_text()


def test_a_base_class_s_method_that_does_work_is_behaviour(project):
    start(project, "Add the `BaseStore` class")
    methods = method("load", "raise NotImplementedError") + method("count", "return len(self.load())")
    project.write("store.py", f"class BaseStore:\n{methods}")
    tick(project, "T1")
    assert backings(project)["T1"]["reason"] == "only a run can tell whether a test notices BaseStore.count"


def test_a_registration_goes_with_the_function_that_it_registers(project):
    start(project, "Add `pay()`", "Add `refund()`", files={"shop.py": "HANDLERS = []\n"})
    project.write("shop.py", "HANDLERS = []\n" + function("pay") + function("refund") + "HANDLERS.append(pay)\n")
    tick(project, "T1", "T2")
    assert code(project) == {"T1": ["pay", "HANDLERS.append(pay)"], "T2": ["refund"]}


@pytest.mark.parametrize(
    ("title", "status"), [("Create the `User` model", "present"), ("Reject negative ages in `User`", "unknown")]
)
def test_a_bare_class_does_not_meet_a_task_that_asks_for_an_action(project, title, status):
    start(project, title)
    project.write("shop.py", "class User:\n    age: int\n")
    tick(project, "T1")
    assert statuses(project) == {"T1": status}


@pytest.mark.parametrize(
    ("title", "status"),
    [
        ("Add a `flush()` that does nothing", "present"),
        ("Add `flush()`, the default no-op callback", "present"),
        ("Add `flush()` for the loop", "contradicted"),
        ("Add a `flush()` that does nothing if the buffer is empty", "contradicted"),
        ("Implement `flush()`; for an empty buffer it does nothing", "contradicted"),
        ("Replace the no-op `flush()` with a real one", "contradicted"),
    ],
)
def test_an_empty_function_is_no_stub_where_the_task_asks_for_one(project, title, status):
    start(project, title)
    project.write("shop.py", function("flush", "pass"))
    tick(project, "T1")
    assert statuses(project) == {"T1": status}
