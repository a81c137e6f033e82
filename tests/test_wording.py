import random

import pytest

from auditor.knockout.model import TaskText
from auditor.knockout.wording import parts
from auditor.read.details import details_of
from auditor.read.task_list import parse_list


def read_part(title, bullets=(), **around):
    return parts.read_part(TaskText(title, bullets, **around))


PLAIN = {
    "code": [
        "Implement payments",
        "[P] [US1] Add login",
        "Fix rounding",
        "Export as CSV",
        "Validate email addresses",
        "Add config loader",
        "Add test mode flag",
        "Add a skip button",
        "Update the retry limit in src/net.py",
        "实现登录",
        "ログイン機能を実装する",
    ],
    "tests": [
        "Write tests for the parser",
        "Add unit and integration tests for refunds",
        "Contract test POST /orders in tests/test_orders.py",
        "Add test: an empty cart costs nothing",
        "Test rounding of half cents",
        "为登录编写单元测试",
        "パーサーのテストを追加",
    ],
    "docs": [
        "Update README.md",
        "Document the export flags",
        "Add docstrings to the ledger",
        "Add a section on refunds to the README",
        "Fix a typo in the help page",
        "编写使用文档",
        "READMEを更新",
    ],
    "config": [
        "Require Node 20",
        "Add httpx as a dependency",
        "Bump the version to 2.1",
        "Set up CI",
        "Configure ruff",
    ],
    "types": ["Add type hints to the ledger", "Define the Store interface", "Add a Colour enum", "定义订单状态枚举"],
    "refactor": ["Refactor the parser", "Rename `calc` to `total`", "Extract a helper for dates", "重构解析器"],
    "removal": ["Remove the legacy exporter", "Delete src/old.py", "Remove unused imports"],
    "move": ["Move `slugify` to src/text.py", "Move the date helpers into their own module"],
    "setup": ["Create the project structure", "Create an empty plugins package", "创建目录结构"],
    "check": ["Checkpoint - ensure all tests pass", "Run ruff and mypy", "Run the full test suite", "运行所有测试"],
    "manual": ["Try it on a phone", "Deploy to staging", "Get sign-off", "Open the PR", "Run quickstart.md validation"],
}


@pytest.mark.parametrize(("kind", "title"), [(kind, title) for kind in PLAIN for title in PLAIN[kind]])
def test_plain_tasks(kind, title):
    ask = read_part(title)
    assert ask.kind == kind
    assert ask.is_plain


@pytest.mark.parametrize(
    "title",
    [
        "Verify the signature of a webhook",
        "Remove duplicates from the list",
        "Run a job",
        "Delete a user by id",
        "Move a card between columns",
        "Render docs page",
        "Serve the docs",
        "Rename files on upload",
        "Evaluate expressions",
        "Commit the transaction",
        "Ask the user before overwriting",
        "Split `name` on commas",
        "Retry failed tests",
        "Remove the legacy exporter and implement streaming",
        "Implement refunds and update README.md",
        "删除用户",
        "实现文档搜索",
    ],
)
def test_behaviour_is_code_whatever_its_verb(title):
    assert read_part(title).kind == "code"


@pytest.mark.parametrize("title", ["", "Polish", "Add an example", "Fix the broken link", "Test it on Windows"])
def test_doubt(title):
    ask = read_part(title)
    assert ask.kind == "code"
    assert not ask.is_plain


@pytest.mark.parametrize(
    ("title", "paths"),
    [
        ("Add refunds in src/pay.py", ["src/pay.py"]),
        ("Create `web/cart.ts` and `web/tax.ts`", ["web/cart.ts", "web/tax.ts"]),
        ("Update README.md.", ["README.md"]),
        ("[P] Order model src/models/order.py", ["src/models/order.py"]),
        ("Add refunds (file: pay.py)", ["pay.py"]),
        ("在 src/login.py 中实现登录", ["src/login.py"]),
        ("Add a page in app/(shop)/[id]/page.tsx", ["app/(shop)/[id]/page.tsx"]),
        ("Add tax in src/tax.py based on src/vat.py", ["src/tax.py"]),
        ("Port the server to Node.js", []),
        ("Add a link to https://example.com/a/b.py", []),
        ("Add a route at /api/users.json", []),
        ("Keep tokens in ~/.config/x/auth.json", []),
        ("Accept a script (e.g. in scripts/hello.py)", []),
        ("Store the totals in data/totals.json", []),
        ("Read settings in pyproject.toml", []),
        ("Create report.md when the run ends", []),
        ("Copy the layout from src/old.py", []),
        ("Add a command that writes to src/version.py", []),
        ("Add handlers in src/handlers/*.py", []),
        ("Delete src/old.py", []),
        ("Add NOTES.md rendering", []),
    ],
)
def test_work_paths(title, paths):
    assert list(read_part(title).work_paths) == paths


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Run formatting, type checking, the cart tests, and the full test suite", "check"),
        ("保存機能の品質チェック", "check"),
        ("品質チェックと最終検証", "check"),
        ("代码质量检查", "check"),
        ("Update the specs and user docs to describe refunds", "docs"),
        ("Memory profiling: the peak stays under 500 MB", "manual"),
        ("品質チェック機能の実装", "code"),
        ("Add unit, CLI integration, and parity tests for refunds", "tests"),
        ("統合テストでの返金処理の検証", "tests"),
        ("oldTotal関数の削除", "removal"),
        ("Implement `src/doc.py`: `Page` with Markdown sections", "code"),
        ("Implement the notes store in src/store.py", "code"),
    ],
)
def test_lists_of_things_and_long_titles(title, kind):
    ask = read_part(title)
    assert ask.kind == kind
    assert ask.is_plain


@pytest.mark.parametrize("title", ["showCartの表のインデント削除", "Test `make dist` on a clean machine"])
def test_titles_that_only_look_like_a_removal_or_a_test(title):
    assert read_part(title).kind not in ("removal", "tests")


def test_a_choice_of_documents_asks_for_neither():
    assert read_part("Describe refunds in README or CONTRIBUTING.md").documents == ()


def test_paths_that_are_only_mentioned():
    ask = read_part("Add tax like src/vat.py", ["See docs/tax.md", "_Requirements: 1.2_"])
    assert ask.other_paths == ("src/vat.py", "docs/tax.md")


@pytest.mark.parametrize("remark", ["(skipped: no device)", "(deferred)", "（待实现）", "deferred to a later release"])
def test_skip_remark(remark):
    assert read_part(f"Add sync - {remark}").skip_remark == remark


@pytest.mark.parametrize(
    "title",
    [
        "Add a skip button",
        "Walk the tree (skip hidden files)",
        "Import rows (skipped rows are logged)",
        "Count results (skipped, failed, passed)",
        "Load images (deferred loading)",
        "Answer 501 (Not Implemented)",
        "Print `(skipped)` beside the row",
        "出错时记录警告并跳过",
    ],
)
def test_no_skip_remark(title):
    assert read_part(title).skip_remark is None


def test_calls_names_and_words():
    title = "Add `Cart.total()` and round_up(cents) for the coupon(s) at /api/cart, like old() (test: test_cart)"
    ask = read_part(title, ["Call `tax()` from TaxTable"])
    assert ask.calls == ("Cart.total", "round_up")
    assert ask.names == ("Cart.total", "round_up", "/api/cart", "old", "tax", "TaxTable")
    assert "coupon" in ask.words
    assert "Add" not in ask.words


def test_what_else_a_task_says():
    assert read_part("Add a stub for the OFX export").wants_stub
    assert not read_part("Replace the stub with a real export").wants_stub
    assert read_part("Update specs/001-pay/plan.md").is_about_specs
    assert read_part("Mention refunds in the README").documents == ("readme",)
    assert read_part("Run the tests and ruff").tools == ("tests", "ruff")


def test_any_text_gets_an_answer():
    pieces = [
        "Add ",
        "Run ",
        "`",
        "` `",
        "(",
        ")",
        "src/a.py",
        " in ",
        "测试",
        "[",
        "]",
        "/",
        ".",
        ":",
        "f()",
        " ",
        "**",
    ]
    generator = random.Random(1)
    for _ in range(500):
        ask = read_part("".join(generator.choices(pieces, k=generator.randrange(14))))
        assert ask.is_plain or ask.kind == "code"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_details_belong_to_the_nearest_task(newline):
    lines = [
        "- [ ] 1. Cart",
        "  with a long title",
        "  - Keep it",
        "    small",
        "  - [ ] 1.1 Totals",
        "    - Sum the rows",
        "    <!--",
        "    - Hidden",
        "    -->",
        "  - Back at the cart",
        "- A note",
        "  - Of no task",
    ]
    text = newline.join(lines)
    tasks, _ = parse_list(text, "tasks.md")
    assert details_of(text, tasks) == {1: ["Keep it small", "Back at the cart"], 5: ["Sum the rows"]}
    assert read_part("Make `Server.Reject` answer 501 for unsupported methods").wants_stub
    assert not read_part("Replace the 501 in `Server.Export` with a real export").wants_stub


@pytest.mark.parametrize(
    ("title", "routes"),
    [
        ("[P] Add DELETE /items endpoint in api/api.go", ("/items",)),
        ("Implement `POST /users/{id}/login`.", ("/users/{id}/login",)),
        ("实现 GET /health接口", ("/health",)),
        ("Fix the slow query behind GET /items", ()),
        ("Add caching to GET /items", ()),
    ],
)
def test_the_routes_that_a_task_adds(title, routes):
    assert read_part(title).new_routes == routes
