"""Where is each task's work, in any language, and what is missing? Reading tells all of this."""

import random

import pytest
from sample import LIST, unwrapped
from test_owners import backings, code, function, start, statuses, tick

import auditor
from auditor.knockout.change.passages import cut_file
from auditor.knockout.languages.shape import Outline
from auditor.knockout.model import ChangedFile


def ticked(project, titles, after, before=None):
    start(project, *titles, files=before)
    for path, text in after.items():
        project.write(path, text)
    project.edit(LIST, "[ ]", "[x]")
    return backings(project)


def first_place(backing):
    return backing["code"][0]["path"], backing["code"][0]["line"]


def concerns(backing):
    return [concern["kind"] for concern in backing["concerns"]]


JAVA = """\
class Cart {
    int size() { return items.size(); }
}
"""
JAVA_AFTER = """\
class Cart {
    int applyDiscount(int percent) {
        return total * percent / 100;
    }

    int size() { return items.size(); }

    void refundOrder(Order order) {
        payments.refund(order);
    }
}
"""


@pytest.mark.parametrize(
    "titles",
    [
        ["Apply a percent discount", "Refund an order"],
        ["实现 applyDiscount", "在 Cart.java 中实现 refundOrder"],
        ["Dodaj `applyDiscount`", "إضافة refundOrder"],
        ["할인 applyDiscount 구현", "Implémenter le remboursement\n  - appeler `payments.refund`"],
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_code_that_we_cannot_parse_gets_places_from_its_hunks(project, titles, line_end):
    found = ticked(project, titles, {"Cart.java": JAVA_AFTER.replace("\n", line_end)}, {"Cart.java": JAVA})
    assert first_place(found["T1"]) == ("Cart.java", 2)
    assert first_place(found["T2"]) == ("Cart.java", 8)
    assert found["T1"]["status"] == "unknown"


def test_a_docs_task_is_present_only_where_the_new_lines_are_about_its_subject(project):
    titles = ["Document refunds in README.md", "Add a troubleshooting guide", "Document coupons in README.md"]
    found = ticked(project, titles, {"README.md": "# Shop\n\n## Refunds\n\nA week.\n"}, {"README.md": "# Shop\n"})
    assert [found[task]["status"] for task in ("T1", "T2", "T3")] == ["present", "unknown", "unknown"]
    assert found["T1"]["code"] == [{"path": "README.md", "line": 3, "name": "Refunds"}]
    assert concerns(found["T2"]) == ["missing"]


def test_a_word_in_a_title_lends_no_function(project):
    body = "return csv.writer(number).writerows(rows)"
    titles = ["Write the rows as CSV", "Email the export nightly"]
    found = ticked(project, titles, {"out.py": function("export", body)})
    assert code(project)["T1"] == ["export"]
    assert not found["T1"]["code_is_a_guess"]
    assert found["T2"]["code_is_a_guess"]


def test_a_guess_is_shown_as_one(project):
    found = ticked(project, ["Support discounts", "Support refunds"], {"shop.py": function("cut")})
    assert found["T1"]["code_is_a_guess"]
    assert "(probably at shop.py:1 cut)" in unwrapped(project.cli("prove", "--no-run").stdout)


def test_a_heading_names_the_function_of_the_tasks_below_it(project):
    project.tasks("## Update drop_user()", "- [ ] T1 Archive", "## Update drop_link()", "- [ ] T2 Be careful")
    project.write("db.py", function("drop_user") + function("drop_link"))
    project.commit()
    project.git("checkout", "-qb", "work")
    project.write("db.py", function("drop_user", "return number * 2") + function("drop_link", "return -number"))
    tick(project, "T1", "T2")
    assert code(project) == {"T1": ["drop_user"], "T2": ["drop_link"]}


def test_an_id_in_a_comment_and_a_property_number_in_a_test_are_links(project):
    titles = [
        "Alpha",
        "Beta",
        "Write a property test\n  - **Property 4: Order**",
        "Write tests\n  - **Property 5: Sum**",
    ]
    start(project, *titles)
    project.edit(LIST, "T1 ", "T001 ")
    project.write("shop.py", "# T001\n" + function("first") + function("second"))
    project.write("test_shop.py", 'def test_a():\n    """Property 4"""\n    assert first(1)\n')
    project.edit(LIST, "[ ]", "[x]")
    found = backings(project)
    assert code(project)["T001"] == ["first"]
    assert found["T3"]["tests"] == ["test_shop.py::test_a"]
    assert "Property 5" in found["T4"]["concerns"][0]["message"]


def test_to_create_a_function_outranks_a_mention_of_it(project):
    titles = ["Reject overdue loans in `renew()`", "Create `renew()`"]
    found = ticked(project, titles, {"loans.py": "def renew(loan):\n    return loan.due + 14\n"})
    assert code(project)["T2"] == ["renew"]
    assert concerns(found["T1"]) == ["missing"]


def test_a_task_that_names_a_new_test_is_a_task_for_tests(project):
    titles = ["Add `slug()`", "Add `test_lowers()` to verify it", "Create a test that publishes a catalogue with slugs"]
    test = "def test_lowers():\n    assert slug('A') == 'a'\n"
    found = ticked(project, titles, {"shop.py": function("slug"), "test_shop.py": test})
    assert found["T2"]["reason"] == "only a run can tell whether test_lowers would fail"
    assert found["T3"]["tests"] == []


def test_a_command_in_any_language_owns_no_code(project):
    found = ticked(project, ["Uruchom: `npx vitest run`", "Dodaj rabaty"], {"shop.py": function("cut")})
    assert found["T1"]["code"] == []
    assert not found["T2"]["code_is_a_guess"]


@pytest.mark.parametrize(
    ("title", "message"),
    [
        ("Dodaj walidację w `src/rules.py`", "src/rules.py"),
        ("Migrate carts\n  - Create migrateFromCookies method", "migrateFromCookies"),
        ("Create or update SECURITY.md if it is not there", "SECURITY.md"),
        ("Add DELETE /refunds", "/refunds"),
    ],
)
def test_what_is_nowhere_is_missing(project, title, message):
    after = {"src/cart.py": function("total") + function("count"), "README.md": "Totals.\n"}
    found = ticked(project, ["Add `total()`", title], after)
    [concern] = found["T2"]["concerns"]
    assert found["T2"]["status"] == "unknown"
    assert (concern["kind"], concern["path"], concern["line"]) == ("missing", LIST, 2)
    assert message in concern["message"]
    assert "1 doubtful" in project.cli("prove", "--no-run").stdout.splitlines()[0]


@pytest.mark.parametrize(
    "title",
    [
        "Implement `getUserById`",
        "Implement `find_user`",
        "Find users, e.g. in src/example.py",
        "Replace src/old.py with a search",
        "输出 `src/YYYY-MM-DD-report.py`",
        "Zaimplementuj wyszukiwanie w `src/gen/made.py`",
    ],
)
def test_a_near_name_an_example_and_an_ignored_file_are_not_missing(project, title):
    found = ticked(
        project, [title], {"src/users.js": "export const findUser = (id) => id;\n"}, {".gitignore": "gen/\n"}
    )
    assert found["T1"]["concerns"] == []


def test_a_file_under_a_near_name_gets_a_note(project):
    found = ticked(project, ["Create src/UserCard.py"], {"lib/user_card.py": function("show")})
    assert found["T1"]["concerns"] == []
    assert "lib/user_card.py" in found["T1"]["notes"][0]["message"]


def test_a_file_in_a_submodule_is_out_of_sight(project):
    start(project, "Create backend/auth.py")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},backend")
    (project.root / "backend").mkdir()
    tick(project, "T1")
    project.commit()
    project.write("README.md", "Auth.\n")
    assert "backend/auth.py" not in backings(project)["T1"]["reason"]


@pytest.mark.parametrize(
    ("title", "status"),
    [
        ("Add `price()`", "unknown"),
        ("Work out the price with a fee", "unknown"),
        ("计算价格", "unknown"),
        ("Implement refunds", "contradicted"),
    ],
)
def test_work_before_the_base_is_never_contradicted(project, title, status):
    start(project, title)
    project.write("shop.py", function("price", "return number + FEE"))
    project.commit()
    project.git("branch", "-f", "main")
    tick(project, "T1")
    backing = backings(project)["T1"]
    assert backing["status"] == status
    assert ("--all-ticks" in backing["reason"]) == (status == "unknown")


def test_all_ticks_finds_the_work_that_the_row_points_to(project):
    start(project, "Add `price()`")
    project.write("shop.py", "\n" + function("price"))
    project.commit()
    project.git("branch", "-f", "main")
    tick(project, "T1")
    assert "at shop.py:2" in backings(project)["T1"]["reason"]
    project.commit()
    project.git("branch", "-f", "main")
    [task] = auditor.prove(root=project.root, all_ticks=True, no_run=True).specs[0].tasks
    assert task.backing.reason == "only a run can tell whether a test notices price"
    assert project.cli("prove", "--all-ticks", "--base", "main").returncode == 2


@pytest.mark.parametrize("litter", [".DS_Store", "src/Thumbs.db", "src/.shop.py.swp", "shop.py~"])
def test_litter_is_no_work(project, litter):
    assert ticked(project, ["Add `double()`"], {litter: "Bud1"})["T1"]["status"] == "contradicted"


@pytest.mark.parametrize(
    "after", [{"site.css": "* { margin: 0 }\n"}, {"site.css": "#top { margin: 0 }\n"}, {"words.txt": "a\nspam\n"}]
)
def test_styles_and_text_that_the_code_reads_are_work(project, after):
    before = {"site.css": "/*\n * Styles\n */\n", "words.txt": "a\n", "app.py": "WORDS = open('words.txt')\n"}
    assert ticked(project, ["Implement the clean-up"], after, before)["T1"]["status"] == "unknown"


def test_a_comment_in_a_style_sheet_is_still_no_work(project):
    found = ticked(project, ["Implement dark mode"], {"site.css": "/*\n * Dark\n */\n"})
    assert found["T1"]["status"] == "contradicted"


def test_a_stub_is_no_refactoring(project):
    found = ticked(project, ["Simplify fractions with `simplify()`"], {"a.py": function("simplify", "pass  # TODO")})
    assert found["T1"]["status"] == "contradicted"


def test_a_call_of_any_get_does_not_take_another_tasks_stub(project):
    store = "class Store:\n    def get(self, key):\n        raise NotImplementedError\n"
    after = {"shop.py": function("lookup", "return number.get('a')") + store}
    ticked(project, ["Add `lookup()`", "Add the `Store` class"], after)
    assert statuses(project) == {"T1": "unknown", "T2": "contradicted"}


def test_a_parameter_does_not_take_a_function_of_another_language(project):
    after = {"shop.py": "def total(render):\n    return render(1)\n", "ui.js": "function render() { /* TODO */ }\n"}
    ticked(project, ["Add `total()`", "Show the page"], after)
    assert code(project)["T1"] == ["total"]


@pytest.mark.parametrize(
    ("comment", "status"), [("TODO: add the address too", "unknown"), ("TODO: add the real logic", "contradicted")]
)
def test_a_function_that_logs_and_is_to_log_more_is_no_stub(project, comment, status):
    after = {"a.py": function("audit", f"logger.info('login %s', number)  # {comment}")}
    assert ticked(project, ["Add `audit()`"], after)["T1"]["status"] == status


def test_a_function_that_was_emptied_on_purpose_is_no_stub(project):
    titles = ["Read pages from files\n  - Removed the strings from `load()`"]
    found = ticked(project, titles, {"a.py": function("load", "pass")}, {"a.py": function("load")})
    assert found["T1"]["status"] == "unknown"


def test_a_stub_that_is_only_guessed_at_blocks_no_one(project):
    after = {"shop.py": function("first") + function("second", "raise NotImplementedError")}
    found = ticked(project, ["Support discounts", "Support refunds"], after)
    assert "may be this task's" in found["T1"]["reason"]
    assert project.cli("prove", "--no-run").returncode == 0


def test_an_open_tasks_stub_does_not_refuse_the_task_that_is_done(project):
    start(project, "Add CSV output", "Add the bank format")
    project.write("out.py", function("to_csv") + function("to_ofx", "raise NotImplementedError"))
    assert project.finish("T1").ok


def test_the_gate_gives_a_task_no_code_that_came_after_it_was_closed(project):
    start(project, "Add tax in shop.py", "Support refunds", files={"shop.py": function("total")})
    project.write("notes.cfg", "a = 1\n")
    assert project.finish("T1").ok
    project.write("shop.py", function("total") + function("pay_back"))
    assert project.finish("T2").ok
    project.commit()
    found = backings(project)
    assert "pay_back" not in found["T1"]["reason"]
    assert code(project)["T2"] == ["pay_back"]


@pytest.mark.parametrize("is_closed_first", [True, False])
def test_code_cannot_be_pointed_away_from_the_task_that_names_it(project, is_closed_first):
    start(project, "Add `renew()`", "Reject overdue loans in `renew`")
    project.write("loans.py", "def renew(loan):\n    return loan.due + 14\n")
    if is_closed_first:
        assert project.finish("T1").ok
    else:
        tick(project, "T1")
    project.finish("T2", code=["loans.py::renew"])
    found = backings(project)["T2"]
    assert concerns(found) == ["missing"]
    assert found["notes"][0]["message"] == "--code cannot take renew, which is the work of T1"


def test_code_that_only_came_in_a_tasks_turn_may_be_pointed_at_and_that_is_an_override(project):
    start(project, "Alpha", "Beta")
    project.write("shop.py", function("first") + function("second", "return -number"))
    assert project.finish("T1").ok
    assert project.finish("T2", code=["shop.py::second"]).ok
    assert code(project) == {"T1": ["first"], "T2": ["second"]}
    [override] = project.json("prove", "--no-run")["proving"]["overrides"]
    assert override["finding"] == "second was written with T1"


@pytest.mark.parametrize(
    ("title", "path", "is_vouched"),
    [
        ("Add the refunds table in db/2.sql", "db/2.sql", True),
        ("Add `refund()`", "db/2.sql", True),
        ("Add `cut()`", "shop.py", False),
    ],
)
def test_under_strict_a_word_answers_a_concern_and_what_no_edit_could_settle(project, title, path, is_vouched):
    start(project, title)
    project.write(path, function("cut") if path.endswith(".py") else "CREATE TABLE orders (id int);\n")
    assert project.finish("T1", vouch="I saw it").ok
    project.configure('require = ["tests"]\nprove = "strict"', tests=["true"])
    assert (statuses(project) == {"T1": "vouched"}) == is_vouched


def test_a_concern_is_logged_and_read_back(project):
    start(project, "Add `total()` and `refund()`")
    project.write("shop.py", function("total"))
    assert "doubtful: it names refund" in project.cli("finish", "T1").stdout
    [concern] = project.audit().specs[0].tasks[0].backing.concerns
    assert concern.kind == "missing"


@pytest.mark.parametrize("seed", range(20))
def test_every_new_line_of_any_text_is_in_a_passage(seed):
    generator = random.Random(seed)
    shapes = ["", "w{}", "  w{} {{", "}}", "# w{}", "/* w{} */", "## w{}", "```", "\t订单 w{}"]
    lines = [generator.choice(shapes).format(number) for number in range(60)]
    old = [line for line in lines if generator.random() < 0.6]
    file = ChangedFile("a", generator.choice(["prose", "config", "foreign_source"]), "edited")
    passages = cut_file(file, "\n".join(old).encode(), "\n".join(lines).encode(), Outline(""), (), ()).passages
    in_passages = {line for passage in passages for line in passage.text.split("\n")}
    assert {line for line in lines if "w" in line and line not in old} <= in_passages
    assert all(1 <= passage.line <= len(lines) for passage in passages)


def test_a_test_that_bears_its_subjects_name_does_not_make_a_code_task_one_for_tests(project):
    after = {"a.js": "export const bold = (word) => `*${word}*`;\n", "a.test.js": "it('bold', () => bold('a'));\n"}
    assert "a test notices bold" in ticked(project, ["Implement `bold()`"], after)["T1"]["reason"]


def test_a_file_that_a_sparse_checkout_leaves_out_is_neither_deleted_nor_absent(project):
    start(project, "Remove the old exporter", "Create lib/fax.py", files={"lib/fax.py": function("send")})
    project.git("sparse-checkout", "set", "--no-cone", "/*", "!/lib")
    tick(project, "T1", "T2")
    assert statuses(project) == {"T1": "contradicted", "T2": "unknown"}


def test_a_task_whose_file_is_untouched_gets_no_guess_at_other_code(project):
    titles = ["Ensure `uuid` is in `package.json`", "Support refunds"]
    found = ticked(project, titles, {"a.py": function("cut")}, {"package.json": '{"uuid": "1"}'})
    assert "older than this change, at package.json:1" in found["T1"]["reason"]


@pytest.mark.parametrize(
    ("title", "path", "right", "wrong"),
    [
        ("Add redis to requirements.txt", "requirements.txt", "redis==5\n", "pytest\n"),
        ("Configure mypy in pyproject.toml", "pyproject.toml", "[tool.mypy]\n", "[tool.black]\n"),
        ("Add DATABASE_URL to .env.example", ".env.example", "DATABASE_URL=\n", "DEBUG=1\n"),
    ],
)
def test_a_setting_is_present_only_where_the_new_lines_are_about_it(project, title, path, right, wrong):
    assert ticked(project, [title], {path: wrong})["T1"]["status"] == "unknown"
    project.write(path, right)
    assert statuses(project) == {"T1": "present"}


def test_a_mention_of_a_field_does_not_take_it_from_the_task_that_makes_its_class(project):
    titles = ["Create the `Loan` model", "Add an index on loans.due_date in a new migration"]
    ticked(project, titles, {"models.py": "class Loan:\n    due_date: int\n"})
    assert statuses(project) == {"T1": "present", "T2": "unknown"}


@pytest.mark.parametrize(("test", "is_its_own"), [("test_double", False), ("test_negative", True)])
def test_a_test_of_the_same_function_is_not_a_test_of_the_case_that_a_task_names(project, test, is_its_own):
    titles = ["Add `double()`", "Write tests for `double()` with negative numbers in test_app.py"]
    after = {"app.py": function("double"), "test_app.py": f"def {test}():\n    assert double(2) == 4\n"}
    assert ticked(project, titles, after, {"test_app.py": ""})["T2"]["code_is_a_guess"] != is_its_own


def test_a_function_that_was_merged_into_another_tasks_file_is_earlier_work(project):
    start(project, "Create Member in models.py", "Create the Loan model with `is_overdue()` in models.py")
    project.write("models.py", function("is_overdue"))
    project.commit()
    project.git("branch", "-f", "main")
    tick(project, "T2")
    assert statuses(project) == {"T2": "unknown"}


def test_a_task_that_names_a_function_in_plain_words_gets_its_statements_there(project):
    fee = "def late_fee(days):\n    fee = days * 25\n    if fee > CAP:\n        fee = CAP\n    return fee\n"
    titles = ["Implement `late_fee()` in fees.py", "Cap the late fee at 10 euros", "Waive the late fee for staff"]
    found = ticked(project, titles, {"fees.py": fee})
    assert (first_place(found["T2"]), found["T2"]["code_is_a_guess"]) == (("fees.py", 3), False)
    assert found["T3"]["code_is_a_guess"]


def test_a_helper_in_a_file_that_another_task_names_may_be_pointed_at(project):
    start(project, "Implement `total()` in shop.py", "Beta")
    project.write("shop.py", function("total", "return cut(number)") + function("cut"))
    assert project.finish("T1").ok
    assert project.finish("T2", code=["shop.py::cut"]).ok
    assert code(project) == {"T1": ["total"], "T2": ["cut"]}


def test_a_program_in_backticks_is_run_and_a_figure_for_coverage_is_not_taken_on_trust(project):
    start(project, "Run `pytest` and confirm that all pass", "Run the tests and verify coverage is above 90%")
    project.configure('require = ["pytest"]\nprove = "on"', pytest=["true"])
    assert [task.backing.status for task in project.finish("T1", "T2").tasks] == ["present", "unknown"]


def test_a_test_that_asserts_one_of_the_names_that_its_task_gives_lacks_the_other(project):
    title = "Add a test to assert `gross_tax` and `net_saving` in test_app.py"
    after = {"test_app.py": "def test_result():\n    assert result().net_saving == 3\n"}
    [concern] = ticked(project, [title], after, {"other.py": "gross_tax = 1\n"})["T1"]["concerns"]
    assert concern["message"] == "it names gross_tax, which is not in test_app.py"


def test_a_stub_that_words_alone_gave_a_task_blocks_neither_its_closing_nor_the_gate(project):
    start(project, "Add `total()`", "Sync the cart items")
    project.write("shop.py", function("total") + function("sync_cart", "raise NotImplementedError"))
    assert project.finish("T1", "T2").ok
    project.commit()
    found = backings(project)["T2"]
    assert (found["status"], concerns(found)) == ("unknown", ["fake"])


def test_an_old_helper_is_not_lent_to_its_caller_while_another_task_may_have_changed_it(project):
    before = {"shop.py": function("total", "return cut(number)") + function("cut")}
    after = {"shop.py": function("total", "return cut(number) + 5") + function("cut", "return -number")}
    ticked(project, ["Add a fee in `total()`", "Beta"], after, before)
    assert code(project) == {"T1": ["total"], "T2": ["cut"]}


def test_a_comment_in_the_code_is_not_the_guide_that_a_task_asks_for(project):
    after = {"shop.py": "# A migration of the command is planned.\n" + function("total")}
    found = ticked(project, ["Add `total()`", "Add a migration guide for the command"], after)
    assert concerns(found["T2"]) == ["missing"]


def test_a_class_of_the_same_name_in_another_file_is_not_the_one_that_its_own_file_has(project):
    mirror = "export const RunRequest = object({ id: text() });\n"
    original = "class RunRequest:\n    def check(self):\n        return self.id > 0\n"
    titles = ["Implement the `RunRequest` mirror in web/contract.ts", "Implement the adapter in adapter.py"]
    found = ticked(project, titles, {"web/contract.ts": mirror, "adapter.py": original})
    assert {place["path"] for place in found["T1"]["code"]} == {"web/contract.ts"}
    assert {place["path"] for place in found["T2"]["code"]} == {"adapter.py"}


def test_a_spec_is_no_guess_at_a_tasks_code(project):
    after = {"specs/login/spec.md": "## Lock the account out\n\nLock it after failures.\n", "a.py": "A = 1\n"}
    found = ticked(project, ["Implement locking the account out after failures", "Add `A` to a.py"], after)
    assert [place for place in found["T1"]["code"] if place["path"].startswith("specs/")] == []


def test_code_that_is_older_than_a_list_is_not_its_tasks_by_words_alone(project):
    project.tasks("- [x] A1 Implement `sell()`", path="specs/first/tasks.md")
    project.write(
        "shop.py", "def refund_order(order):\n    return order.total\n\ndef sell(cart):\n    return len(cart)\n"
    )
    project.commit()
    project.tasks("- [x] T1 Refund the total of an order")
    project.write("notes.txt", "Later.\n")
    project.commit()
    [later] = [spec for spec in project.json("prove", "--all-ticks", "--no-run")["specs"] if spec["path"] == LIST]
    backing = later["tasks"][0]["backing"]
    assert backing["code"] == [] or backing["code_is_a_guess"]


@pytest.mark.parametrize(("base", "status"), [("(Visitor)", "unknown"), ("", "contradicted")])
def test_an_empty_method_among_others_in_a_subclass_is_only_doubtful(project, base, status):
    working = "".join(f"    def visit_{name}(self, node):\n        self.out.append('{name}')\n" for name in "abcd")
    empty = "".join(f"    def depart_{name}(self, node):\n        pass\n" for name in "abc")
    source = f"from docutils import Visitor\n\nclass Writer{base}:\n{working}{empty}"
    found = ticked(project, ["Implement `depart_a()`", "Create `Writer`"], {"writer.py": source})
    assert found["T1"]["status"] == status
    assert "empty body" in found["T1"]["reason"]
