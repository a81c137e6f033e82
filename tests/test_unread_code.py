"""Code that a grammar cannot read hides nothing around it, and is never called a syntax error."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_owners import backings, start, statuses, tick

from auditor.knockout.languages import language_of
from auditor.knockout.languages.shape import Unparsable

STUBS = {
    "py": "def double(n):\n    raise NotImplementedError\n",
    "go": 'func double(n int) int {\n\tpanic("not implemented")\n}\n',
    "rs": "fn double(n: u8) -> u8 {\n    todo!()\n}\n",
}
SCRIPT_STUB = 'export function double(n) {\n  throw new Error("not implemented")\n}\n'


def outline(path, text):
    return language_of(path).outline(path, text.encode())


def stubs_in(path, text):
    return [found.name for found in outline(path, text).definitions if found.stub]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("ending", "valid"),
    [
        ("tsx", "const Box = styled.div<{ $on: boolean }>`\ncolor: red;\n`"),
        ("tsx", "const Row = styled(Flex)<{\n  onPick: (id: string) => void;\n}>`color: red;`"),
        ("ts", "const rows = await prisma.$queryRaw<{ value: string }[]>`select 1`"),
        ("ts", "interface F {\n  (a: string): string\n  <T>(a: T): T\n}"),
        ("ts", 'export { default as data } from "./a.json" with { type: "json" }'),
        ("jsx", 'const A = () => <Fade in={true}><p class="x" /></Fade>'),
        ("js", "// @flow\nfunction f(a: number): string {\n  return <b>{a}</b>\n}"),
        ("py", "class Box[T = list[int]]:\n    pass"),
        ("py", "def f():\n    return [\n        1 +\n  2]"),
    ],
)
def test_valid_syntax_is_read_whole(ending, valid, line_end):
    text = f"{valid}\n{STUBS.get(ending, SCRIPT_STUB)}".replace("\n", line_end)
    assert stubs_in(f"src/a.{ending}", text) == ["double"]
    assert not outline(f"src/a.{ending}", text).unread


@pytest.mark.parametrize("ending", ["py", "go", "rs", "js", "ts"])
def test_syntax_of_the_future_hides_no_stub(ending):
    text = f"\nnew syntax <=> ( here\n{STUBS.get(ending, SCRIPT_STUB)}"
    assert stubs_in(f"src/a.{ending}", text) == ["double"]
    assert [code.line for code in outline(f"src/a.{ending}", text).unread] == [2]


def test_a_line_that_is_not_understood_costs_a_class_none_of_its_methods():
    text = "class Shop {\n  total() {\n    const a = 1 |> % + 1\n  }\n"
    text += "  refund() {\n    throw new Error('TODO')\n  }\n}\n"
    before = {found.name: found for found in outline("a.ts", text).definitions}
    after = {found.name: found for found in outline("a.ts", text.replace("+ 1", "+ 2")).definitions}
    assert stubs_in("a.ts", text) == ["Shop.refund"]
    assert before["Shop.total"].digest != after["Shop.total"].digest
    assert before["Shop.refund"].digest == after["Shop.refund"].digest


def test_code_in_a_string_stays_a_string():
    assert stubs_in("a.js", f"a <=> b\nconst sample = `\n{SCRIPT_STUB}`\n") == []


def test_a_file_of_noise_is_refused():
    with pytest.raises(Unparsable, match="too much that our parser cannot read"):
        outline("a.py", "a <=> ( b\n" * 5000)


PIECES = ["(", ")", "{", "}", "`", '"', "\n", "\n  ", "\n    ", "def f():", "function f() {", "@a", "if a:", "中", "//"]


@given(st.sampled_from(["py", "ts", "go", "rs", "vue"]), st.lists(st.sampled_from([*PIECES, "<script>"]), max_size=25))
def test_any_text_gives_definitions_inside_the_file_or_a_refusal(ending, pieces):
    text = "".join(pieces)
    try:
        definitions = outline(f"a.{ending}", text).definitions
    except Unparsable as error:
        assert "syntax error" not in str(error)
        return
    assert all(0 <= found.start < found.end <= len(text.encode()) for found in definitions)


def test_only_unread_lines_that_changed_put_a_task_in_doubt(project):
    strange = "const a = 1 |> % + 1\n"
    start(project, "Add `half()` in old.ts", "Add `third()` in new.ts", "Add `double()`", files={"old.ts": strange})
    project.write("old.ts", strange + "export const half = (n) => n / 2\n")
    project.write("new.ts", "export const third = (n) => n / 3\n" + strange + SCRIPT_STUB)
    tick(project, "T1", "T2", "T3")
    assert backings(project)["T1"]["reason"].startswith("only a run can tell")
    assert backings(project)["T2"]["reason"] == "new.ts has code that our parser cannot read, on line 2"
    assert statuses(project)["T3"] == "contradicted"


def test_old_code_that_could_not_be_read_is_not_taken_for_no_code(project):
    start(project, "Round in `half()`", files={"a.ts": "export function half(n |> %) {\n  return n / 2\n}\n"})
    project.write("a.ts", "export function half(n) {\n  return Math.round(n / 2)\n}\n")
    tick(project, "T1")
    assert backings(project)["T1"]["reason"] == "a.ts had code that our parser cannot read, on line 1 of its old text"


def test_a_task_for_tests_is_in_doubt_while_some_of_them_are_unread(project):
    start(project, "Write tests for `half()`", files={"a.ts": "export const half = (n) => n / 2\n"})
    tests = 'test("one", () => { expect(half(2)).toBe(1) })\ntest("two", () => { 4 |> half(%) })\n'
    project.write("a.test.ts", tests)
    tick(project, "T1")
    assert backings(project)["T1"]["reason"] == "a.test.ts has code that our parser cannot read, on line 2"
