import asyncio
import json
import os
import subprocess
import sys
from textwrap import dedent

import pytest

from auditor.act.test_runners.pytest import RUNNER
from auditor.knockout.languages import can_switch, knocked_out, with_switches
from auditor.knockout.languages.python import LANGUAGE
from auditor.knockout.languages.shape import Knockout, OldText
from auditor.model.run import Case
from auditor.read.runner_report import read_cases


def code(text):
    return dedent(text).encode()


def definitions(text):
    return {found.name: found for found in LANGUAGE.outline("app.py", code(text)).definitions}


def first(text):
    return next(iter(definitions(text).values()))


def found_tests(text):
    return {test.name: test for test in LANGUAGE.outline("test_app.py", code(text)).tests}


def knockout(new, name, kind="empty", old=None):
    old_text = OldText(code(old), definitions(old)[name]) if old else None
    return Knockout("app.py", definitions(new)[name], kind, old_text)


def load(source):
    scope = {"__name__": "app"}
    exec(source, scope)
    return scope


def switched(folder, source, knockouts, on=()):
    (folder / "plan.json").write_text(json.dumps(list(on)))
    return with_switches("app.py", code(source), 0, dict(enumerate(knockouts, 1)), folder)


def run_pytest(folder):
    command = [sys.executable, "-m", "pytest", "--junitxml=report.xml", "--continue-on-collection-errors"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    return {case.name: case for case in read_cases([folder / "report.xml"], folder)}


def test_outline_names_every_kind_of_definition():
    found = definitions("""
        import logging
        __all__ = ["A"]
        log = logging.getLogger(__name__)
        Rows = list[int]
        LIMIT = 3
        app.include(users)
        try:
            from fast import pack
        except ImportError:
            def pack(): return 1
        class A:
            size: int
            @property
            def x(self): return 1
            @x.setter
            def x(self, value): self.size = value
        @overload
        def create(a: int): ...
        def create(a):
            @app.get("/health")
            def health(): return 1
        if __name__ == "__main__":
            create(1)
    """)
    assert {name: definition.kind for name, definition in found.items()} == {
        "Rows": "declaration",
        "LIMIT": "value",
        "app.include(users)": "statement",
        "pack": "function",
        "A": "declaration",
        "A.size": "declaration",
        "A.x": "function",
        "A.x#2": "function",
        "create#2": "function",
        "create": "function",
        "create.health": "function",
    }
    assert found["create.health"].called_as == ("health", "/health")
    assert found["A.x#2"].called_as == ("x", "A")
    assert found["create#2"].is_interface


PLAIN = "def f(a, b=1):\n    c = g('it\\'s', a + b)\n    return c, f(c)\n"


@pytest.mark.parametrize(
    "same",
    [
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("f(", "renamed("),
        PLAIN.replace("    return", "    def inner(): return 1\n    return"),
        'def f(a: int, b: int = 1,) -> T:\n  "Doc."\n  c: C = g("it" "\'s", (a + b),)  # why\n  return (c, f(c))\n',
    ],
)
def test_digest_ignores_how_code_is_written(same):
    assert first(same).digest == first(PLAIN).digest


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def f(a=1): return a", "def f(a=2): return a"),
        ("def f(): return g()", "@cache\ndef f(): return g()"),
        ("def f(): return g()", "async def f(): return g()"),
        ("X = (a + b) * c", "X = a + b * c"),
        ("X = (a,)", "X = (a)"),
        ("X = a[1:]", "X = a[:1]"),
        ("X = '{a}'", "X = f'{a}'"),
        ("X = f'{a:.1f}'", "X = f'{a:.2f}'"),
        ("X = '\\n'", "X = r'\\n'"),
        ("X = a in b", "X = a not in b"),
        ("def f():\n if a:\n  b()\n c()", "def f():\n if a:\n  b()\n  c()"),
    ],
)
def test_digest_sees_a_change_of_behaviour(before, after):
    assert first(before).digest != first(after).digest


def test_only_the_files_digest_sees_types():
    assert LANGUAGE.outline("a.py", b"def f(a): g()").digest != LANGUAGE.outline("a.py", b"def f(a: A): g()").digest


def test_a_very_long_expression_is_read():
    assert first("X = " + " + ".join(["a"] * 3000)).kind == "value"


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        ("raise NotImplementedError", "not_implemented"),
        ("log.info('x'); raise RuntimeError('not yet implemented')", "not_implemented"),
        ("return []  # TODO: parse", "todo"),
        ("'待实现'; return a", "todo"),
        ("rows = {}; print(a); return rows  # for now", "todo"),
        ("pass", "empty"),
        ("'Doc.'; return", "empty"),
        ("return parse(a)  # TODO: faster", None),
        ("raise KeyError('todo not found')", None),
        ("'An empty todo list.'; return []", None),
        ("save(a); raise NotImplementedError", None),
    ],
)
def test_stubs(body, stub):
    assert first(f"def f(a):\n    {body}\n").stub == stub


def test_a_function_that_only_says_unsupported_is_a_stub():
    assert first("def embed(): raise NotImplementedError('unsupported')").stub == "not_implemented"


def test_calling_the_parents_constructor_mentions_no_other_constructor():
    source = "class A(B):\n def __init__(self, a): super().__init__(check(a))"
    mentions = definitions(source)["A.__init__"].mentions
    assert "check" in mentions
    assert "__init__" not in mentions


def test_an_empty_command_group_is_no_stub():
    assert first("@click.group()\ndef cli(): pass").stub is None


@pytest.mark.parametrize(
    ("function", "phrase"),
    [
        ("def f() -> list[int]: return g()", "returns []"),
        ("def f() -> t.Optional[str]: return g()", 'returns ""'),
        ("def f() -> tuple[int, dict | None]: return g()", "returns (0, {})"),
        ("def f():\n rows = []\n return rows, len(rows)", "returns ([], 0)"),
        ("def f(a): return a > 1", "returns False"),
        ("def f(a): return g(a)", "returns a blank"),
        ("def f(a): g(a)", "does nothing"),
        ("def f(a): yield from a", "yields nothing"),
    ],
)
def test_empty_values(function, phrase):
    assert first(function).empty_value == phrase


@pytest.mark.parametrize(
    ("body", "asserts"),
    [
        ("assert f() == 1", True),
        ("with pytest.raises(E): f()", True),
        ("sent.assert_called_once()", True),
        ("run(['app'], check=True)", True),
        ("helper()", True),
        ("try: assert f()\n    except ValueError: pass", True),
        ("f(); assert True", False),
        ("x = f(); assert x == x", False),
        ("f(); self.assertEqual(1, 1)", False),
        ("check_nothing()", False),
        ("user = verify_token('a')", False),
        ("try: assert f()\n    except Exception: pass", False),
    ],
)
def test_which_tests_assert(body, asserts):
    source = f"def helper(): assert g()\ndef check_nothing(): g()\ndef test_a():\n    {body}\n"
    assert found_tests(source)["test_a"].asserts == asserts


@pytest.mark.parametrize(
    ("before", "inside", "mark"),
    [
        ("@pytest.mark.skip(reason='later')", "", "skip"),
        ("@pytest.mark.skipif(True, reason='later')", "", "skip"),
        ("pytestmark = [pytest.mark.skip]", "", "skip"),
        ("", "pytest.skip('later')", "skip"),
        ("@pytest.mark.xfail(strict=True)", "", "stop"),
        ("@pytest.mark.skipif(WINDOWS, reason='paths')", "", None),
    ],
)
def test_marks_are_seen_and_leave_the_digest_alone(before, inside, mark):
    test = found_tests(f"{before}\ndef test_a():\n    {inside}\n    assert f()\n")["test_a"]
    assert test.mark == mark
    assert test.digest == found_tests("def test_b(): assert f()")["test_b"].digest


def test_tests_inherit_from_classes_and_mention_what_their_fixtures_use():
    found = found_tests("""
        from app import Ledger as Book
        @pytest.fixture
        def book(): return Book("cash")
        class Shared:
            def test_a(self, book): assert book.total()
        @unittest.skip("later")
        class Books(Shared, unittest.TestCase):
            def test_b(self): ...
    """)
    assert set(found) == {"Books::test_a", "Books::test_b"}
    assert {"Ledger", "cash", "total"} <= found["Books::test_a"].mentions
    assert found["Books::test_a"].mark == "skip"
    assert found["Books::test_b"].is_stub


APP = """
    "Doc."
    from __future__ import annotations
    import contextlib
    def total(a): "Doc."; return sum(a) + 1
    async def fetch(): return Box()
    async def stream():
        yield 1
    @contextlib.contextmanager
    def opened():
        yield 1
    class Box:
        def size(self) -> int:
            def inner(): return 2
            return inner()
"""
APP_TESTS = """
    import asyncio, os, subprocess, sys
    from unittest import mock
    import pytest
    import app
    class TestTotal:
        @pytest.mark.parametrize("label", ["a::b/c.py (x)", "账本"])
        def test_total(self, label): assert app.total([1]) == 2
    @pytest.fixture
    def two(): return app.total([0]) + app.total([0])
    def test_with_fixture(two): assert app.total([two]) == 3
    def test_mocked():
        with mock.patch("builtins.open"), mock.patch("os.open"), mock.patch("json.loads"), mock.patch("os.environ", {}):
            assert app.Box().size() == 2
    def test_fetch(): assert asyncio.run(app.fetch()).size() == 2
    def test_stream():
        async def gather(): return [item async for item in app.stream()]
        assert asyncio.run(gather()) == [1]
    def test_opened():
        with app.opened() as value: assert value == 1
    def test_program():
        done = subprocess.run([sys.executable, "-c", "import app; print(app.total([1]))"], env={}, capture_output=True)
        assert done.stdout == b"2\\n"
    def test_hollow():
        result = app.total([1])
        assert result is not None
        with result.open()["a"] as file, app.opened(): list(2 * file + 1)
"""


def write_app(folder, **plan):
    functions = [name for name, found in definitions(APP).items() if found.kind == "function"]
    (folder / "app.py").write_bytes(switched(folder, APP, [knockout(APP, name) for name in functions], **plan))
    (folder / "checks").mkdir(exist_ok=True)
    (folder / "checks/test_app.py").write_bytes(code(APP_TESTS))


def failed(cases):
    return {name for name, case in cases.items() if case.status == "failed"}


def test_switches_fail_real_assertions_and_record_each_test_with_its_phase(tmp_path):
    write_app(tmp_path, on=range(1, 7))
    cases = run_pytest(tmp_path)
    assert set(cases) - failed(cases) == {"test_hollow"}
    assert {RUNNER.read_failure(cases[name]).kind for name in failed(cases)} == {"assertion"}
    reached = [json.loads(line)[:3] for line in (tmp_path / "reached.jsonl").read_text().splitlines()]
    assert [0, "", False] in reached
    keys = {name: RUNNER.identify.key_of(case) for name, case in cases.items() if "program" not in name}
    assert {line[1] for line in reached} == {"", *keys.values()}
    in_set_up = [1, keys["test_with_fixture"], True]
    assert [line for line in reached if line[2]] == [in_set_up]
    assert [*in_set_up[:2], False] in reached

    chosen = "test_total[a::b/c.py (x)]"
    assert RUNNER.identify.files_of(cases[chosen], ["api/checks/test_app.py", "test_app.py"]) == [
        "api/checks/test_app.py"
    ]
    assert [
        name for name, test in found_tests(APP_TESTS).items() if RUNNER.identify.is_case_of(cases[chosen], test.name)
    ] == ["TestTotal::test_total"]


def test_switches_that_are_off_change_nothing(tmp_path):
    write_app(tmp_path)
    app = load((tmp_path / "app.py").read_bytes())
    assert app["total"]([1]) == 2
    assert app["total"].__doc__ == "Doc."
    assert asyncio.run(app["fetch"]()).size() == 2
    with app["opened"]() as value:
        assert value == 1


def test_an_old_body_runs_under_the_new_header(tmp_path):
    old = 'class A(dict):\n\tdef f(self, *a):\n\t\tlen = """x\n\t\ty"""\n\t\treturn len, a, super().__len__()\n'
    new = "class A(dict):\r\n  def f(self, *a, b=1): return len(a)\r\n"
    knockouts = [knockout(new, "A.f"), knockout(new, "A.f", "revert_body", old)]
    assert can_switch(code(new), knockouts[1])
    assert load(switched(tmp_path, new, knockouts, on=[2]))["A"]().f(7) == ("x\n\t\ty", (7,), 0)
    (tmp_path / "off").mkdir()
    assert load(switched(tmp_path / "off", new, knockouts))["A"]().f(7) == 1


def test_an_old_async_context_manager_still_gets_its_errors(tmp_path):
    new = """
        import asyncio, contextlib
        @contextlib.asynccontextmanager
        async def quiet():
            yield 1
        async def use():
            async with quiet() as value:
                raise KeyError
            return value
    """
    old = "async def quiet():\n try: yield 2\n except KeyError: pass"
    app = load(switched(tmp_path, new, [knockout(new, "quiet", "revert_body", old)], on=[1]))
    assert app["asyncio"].run(app["use"]()) == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def f(a=1): return a", "def f(a=2): return a"),
        ("def f(a): return a", "def f(b): return b"),
        ("def f(): return 1", "def f(): yield 2"),
        ("import re\ndef f(): return re.I", "def f(): return 2"),
        ("X = 1\ndef f(): return X", "X = 1\ndef f(): X = 2; return -X"),
    ],
)
def test_an_unsafe_old_body_gets_no_switch(old, new):
    assert not can_switch(code(new), knockout(new, "f", "revert_body", old))


def test_rewriting_brings_back_what_old_text_needs():
    old = """
        from math import floor, no_longer_there
        RATE = 2
        class A:
            def f(self, a): return self._scaled(a)
            def _scaled(self, a): return helper(a) * RATE
        def helper(a): return floor(a)
    """
    new = """
        RATE = 3
        seen = []
        seen.append(1)
        class A:
            def f(self):
                def inner(): return 1
                return inner()
        def g(): return A()
    """
    knockouts = [knockout(new, name) for name in ("A.f.inner", "g")]
    knockouts.append(knockout(new, "seen.append(1)", "drop"))
    knockouts += [knockout(new, name, "revert", old) for name in ("RATE", "A.f")]
    app = load(knocked_out("app.py", code(new), knockouts))
    assert app["A"]().f(2.5) == 4
    assert app["seen"] == []
    assert not app["g"]()


def test_rewriting_keeps_the_new_name():
    old = "def before(a): return a + 1"
    new = "def after(a): return a + 2"
    renamed = Knockout("app.py", first(new), "revert", OldText(code(old), first(old)))
    assert load(knocked_out("app.py", code(new), [renamed]))["after"](1) == 2


def test_failures_are_sorted_by_pytests_own_words(tmp_path):
    source = """
        import os, subprocess, sys, pytest
        from hypothesis import given, strategies
        def test_assertion_plain():
            note = "NameError: name 'x' is not defined"
            assert not len(os.sep)
        def test_assertion_raises():
            with pytest.raises(ImportError): pass
        @given(strategies.booleans())
        def test_assertion_group(flag):
            if flag: assert not flag
            assert flag
        def test_crash_none():
            assert None.size
        def test_missing_name_plain(): gone()
        def test_missing_name_attribute(): os.gone()
        def test_missing_name_argument(): (lambda: 1)(a=1)
        def test_missing_name_program():
            done = subprocess.run([sys.executable, "-c", "gone()"], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
        def test_timeout_program(): raise subprocess.TimeoutExpired("app", 1)
    """
    (tmp_path / "test_kinds.py").write_bytes(code(source))
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/test_broken.py").write_text("import not_written_yet")
    cases = run_pytest(tmp_path)
    broken = cases.pop("sub.test_broken")
    assert RUNNER.read_failure(broken).kind == "not_loaded"
    assert RUNNER.identify.files_of(broken, ["sub/test_broken.py", "test_kinds.py"]) == ["sub/test_broken.py"]
    expected = {name: name.removeprefix("test_").rpartition("_")[0] for name in found_tests(source)}
    assert {name: RUNNER.read_failure(case).kind for name, case in cases.items()} == expected


def test_a_method_is_not_the_case_of_a_function_with_its_name():
    test = found_tests("def test_a(): assert f()")["test_a"]
    assert RUNNER.identify.is_case_of(Case("test_app", "test_a[1]", "", "passed"), test.name)
    assert not RUNNER.identify.is_case_of(Case("test_app.TestB", "test_a", "", "passed"), test.name)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from pkg import json", {"src/pkg/__init__.py", "src/pkg/json.py"}),
        ("import json", set()),
        ("from .. import json", {"src/pkg/__init__.py", "src/pkg/json.py"}),
        ("run([python, '-m', 'pkg'])", {"src/pkg/__init__.py", "src/pkg/__main__.py"}),
        ("run('python ./tools/make.py --all')", {"tools/make.py"}),
        ("run([ROOT / 'make.py'])", {"tools/make.py"}),
    ],
)
def test_imports_are_resolved(source, expected):
    paths = ["src/pkg/__init__.py", "src/pkg/__main__.py", "src/pkg/json.py", "tools/make.py"]
    found = set()
    outline = LANGUAGE.outline("src/pkg/sub/a.py", code(source))
    for written in [*outline.imports, *outline.named_files]:
        found.update(LANGUAGE.resolve("src/pkg/sub/a.py", written, paths))
    assert found == expected


@pytest.mark.parametrize(
    "constant", ["0", "0.0", '""', 'b""', "False", "None", "[]", "{}", "()", "set()", "-1", "0, ''"]
)
def test_a_constant_never_becomes_itself(constant):
    source = f"def f(): return {constant}\nX = {constant}"
    whole = load(code(source))
    app = load(knocked_out("app.py", code(source), [knockout(source, "f"), knockout(source, "X", "drop")]))
    assert app["f"]() != whole["f"]()
    assert app["X"] != whole["X"]


HOOKS = """
    import threading
    seen = []
    class Meta(type):
        @classmethod
        def __prepare__(mcs, name, bases, **options): seen.append("prepare"); return dict()
        def __new__(mcs, name, bases, body, **options):
            seen.append("new")
            return super().__new__(mcs, name, bases, dict(body), **options)
        def __call__(cls, *args): seen.append("call"); return super().__call__(*args)
    class Base(metaclass=Meta):
        def __init_subclass__(cls, label="", **options): seen.append(label); super().__init_subclass__(**options)
        def __class_getitem__(cls, item): seen.append(item); return cls
        def __setattr__(self, name, value): seen.append(name); object.__setattr__(self, name, value)
        def __next__(self): return seen.pop()
    def register(kind): seen.append(kind); return kind
    def retry(times):
        def decorate(action):
            def wrapper(*args): seen.append(times); return action(*args)
            return wrapper
        return decorate
    @register
    class Child(Base[int], label="child"): pass
    class Word(str):
        def __new__(cls, letters): seen.append(letters); return super().__new__(cls, letters)
    class Worker(threading.Thread):
        def __init__(self, name): super().__init__(name=name); seen.append(name)
    class Grandchild(Child): pass
    @retry(2)
    def use():
        child = Grandchild()
        child.size = 3
        return child.size, Word("a"), Worker("b").name, next(child, "end")
"""


def test_an_emptied_hook_or_decorator_gets_out_of_the_way():
    functions = [name for name, found in definitions(HOOKS).items() if found.kind == "function" and name != "use"]
    app = load(knocked_out("app.py", code(HOOKS), [knockout(HOOKS, name) for name in functions]))
    assert app["use"]() == (3, "a", "b", "end")
    assert app["seen"] == []


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("class A(View)", "header"),
        ("class A(metaclass=Meta)", "header"),
        ("@register\nclass A", "header"),
        ("class A(Working)", "header"),
        ("class A", "declaration"),
        ("@dataclass(slots=True)\nclass A(Generic[T])", "declaration"),
        ("@dataclass(frozen=True)\nclass A", "header"),
        ("class A(str, enum.Enum)", "declaration"),
        ("class A(TypedDict, total=False)", "declaration"),
        ("class A(ValueError)", "declaration"),
        ("class A(Store)", "declaration"),
    ],
)
def test_which_headers_run(header, kind):
    parents = "class Store(ABC):\n def get(self): ...\nclass Working(ABC):\n def get(self): return 1\n"
    found = definitions(f"{parents}{header}: pass")["A"]
    assert found.kind == kind
    assert found.is_class


def test_a_header_is_dropped_or_put_back_apart_from_its_members():
    old = "from collections import UserDict\nclass B(UserDict):\n def f(self): return gone()\ndef gone(): return 1"
    new = """
        from dataclasses import dataclass
        class Outer:
            @register
            @dataclass
            class A(View, metaclass=Meta):
                size: int
        class B(View):
            def f(self): return 2
    """
    knockouts = [knockout(new, "Outer.A", "drop"), knockout(new, "B", "revert", old), knockout(new, "B.f")]
    app = load(knocked_out("app.py", code(new), knockouts))
    assert app["Outer"].A(3).size == 3
    assert app["B"].__base__.__name__ == "UserDict"
    assert app["B"]().f() == 0
    assert "gone" not in app


def test_an_old_body_is_written_under_the_new_header():
    old = "def f(a):\n\tb = a\n\treturn b\n"
    new = "@cache\ndef f(a, more=1): return a + more\n"
    written = knocked_out("app.py", code(new), [knockout(new, "f", "revert_body", old)])
    assert written == b"@cache\ndef f(a, more=1):\n    b = a\n    return b\n"
