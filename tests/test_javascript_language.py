"""JavaScript and TypeScript for proving. Instrumented code runs under the real runners."""

import json
import subprocess
from pathlib import Path

import pytest

from auditor.act.check_process import run_check
from auditor.act.detect import detect_checks
from auditor.act.test_runners import javascript_cases
from auditor.act.test_runners.shape import Selection
from auditor.act.test_runners.vitest import RUNNER
from auditor.knockout.languages import can_switch, knocked_out, with_switches
from auditor.knockout.languages.javascript import LANGUAGE as JS
from auditor.knockout.languages.shape import Knockout, OldText
from auditor.model.run import Case
from auditor.read.runner_report import read_cases

REPORTS = Path(__file__).parent / "fixtures" / "reports"


def definitions(code, path="a.ts"):
    return {definition.name: definition for definition in JS.outline(path, code.encode()).definitions}


def only(code, path="a.tsx"):
    return next(found for found in definitions(code, path).values() if found.kind == "function")


def found_tests(code):
    return JS.outline("a.test.ts", code.encode()).tests


def put_back(old, new, name, kind="revert", path="a.mjs"):
    return Knockout(path, definitions(new, path)[name], kind, OldText(old.encode(), definitions(old, path)[name]))


def test_every_form_of_definition_is_named():
    code = """
        import x from "x"; const y = require("y"); export * from "z"; export type * from "t";
        export interface I { a(): void } type T = 1; enum E { A }
        export const LIMIT = 3, doubled = items.map((item) => item * 2);
        export function outer() { const inner = useCallback(() => 1, []); }
        export class C { size: number; n = 1; f = () => 1; get v() { return 1 } set v(a) {} @d() static async *g() {} }
        const api = { list() {}, put: async () => {} };
        const View = memo(() => null);
        exports.e = function () {};
        export default () => 1;
        app.use(cors());
        app.get("/x", auth, wrap(async (req, res) => { const local = () => 1; }));
        router.route("/y").get((req, res) => {}).post((req, res) => {});
        program.command("add <name>").option("-f").action(() => {});
        module.exports = { outer, api };
    """
    kinds = {}
    for definition in definitions(code).values():
        kinds.setdefault(definition.kind, []).append(definition.name)
    assert kinds["function"] == [
        *("outer", "outer.inner", "C.f", "C.v", "C.v (set)", "C.g", "api.list", "api.put", "View", "e", "default"),
        *("GET /x", "GET /x.local", "GET /y", "POST /y", "command add"),
    ]
    assert kinds["value"] == ["LIMIT", "doubled", "C.n", "api"]
    assert kinds["declaration"] == ["I", "T", "E", "C", "C.size"]
    assert kinds["statement"] == ["app.use(cors)"]
    assert definitions(code)["C.f"].called_as == ("f", "C")
    assert definitions(code)["GET /x"].called_as[1] == "/x"


@pytest.mark.parametrize(
    "other",
    [
        "export function g<T>(a: T, b?: number): T { /* why */ return (h(<any>a!, \"x\", { 'k': b as 1 },)) }",
        "\ufefffunction f(a, b) {\r\n  return h(a, 'x', {k: b});\r\n}\r\n",
        "const f = (a, b) => h(a, 'x', {k: b})",
        "function f(a, b) { function nested() {} app.get('/', () => 1); return h(a, 'x', {k: b}) }",
    ],
)
def test_how_code_is_written_leaves_its_digest(other):
    assert only(other, "a.ts").digest == only("function f(a, b) { return h(a, 'x', {k: b}); }", "a.js").digest


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("(a + b) * c", "a + b * c"),
        ("[, a]", "[a]"),
        ("a?.b", "a.b"),
        ("a ? b : c", "a ? c : b"),
        ("'a'", "a"),
        ("`a${b}`", "`a ${b}`"),
        ("<b>one</b>", "<b>two</b>"),
        ("a.map((x) => x)", "a.map(async (x) => x)"),
        ("a.b()", "a.b"),
    ],
)
def test_what_code_does_changes_its_digest(one, other):
    assert only(f"const f = () => {one}").digest != only(f"const f = () => {other}").digest


def test_a_routes_middleware_is_part_of_its_header():
    assert only("app.get('/', auth, () => 1)").header_digest != only("app.get('/', () => 1)").header_digest


def test_a_type_that_the_grammar_cannot_read_is_no_error():
    assert "f" in definitions("const f = async () => await load<typeof import('fs')>();")


def test_a_very_long_expression_outlines():
    assert only("const f = () => " + " +\n".join(["a"] * 5000)).name == "f"


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        ("throw new Error('Not implemented')", "not_implemented"),
        ("console.log(a); throw new NotImplementedError()", "not_implemented"),
        ("res.status(501).json({ error: 'later' })", "not_implemented"),
        ("// TODO: T004\nreturn []", "todo"),
        ("// 待实现\nreturn a", "todo"),
        ("const all = []; // for now\nreturn all", "todo"),
        ("", "empty"),
        ("// TODO: cache this\nreturn load(a)", None),
        ("if (a) throw new Error('not implemented'); return run()", None),
        ("throw new Error('Todo not found')", None),
        ("return []", None),
        ("return", None),
    ],
)
def test_stubs(body, stub):
    assert only(f"function f(a, res) {{ {body}\n}}").stub == stub


def test_a_member_of_a_type_may_start_like_the_operator_in():
    interface = "export interface Stock {\n  sold: number // so far\n  in_store: number\n  lost: number\n}\n"
    function = "function count() {\n  return {\n    in_store: 1,\n  }\n}\n"
    assert only(interface + function).digest == only(function).digest


def test_a_minified_bundle_holds_no_code_of_a_task():
    functions = [f"function f{number}(a){{return a+{number}}}".encode() for number in range(800)]
    bundle = JS.outline("static/index.js", b"".join(functions))
    assert not bundle.definitions
    assert bundle != JS.outline("static/index.js", b"".join(functions[1:]))
    assert len(JS.outline("static/index.js", b"\n".join(functions)).definitions) == 800


def test_a_constructor_with_parameter_properties_is_no_stub():
    assert only("class A { constructor(private a: number) {} }").stub is None


@pytest.mark.parametrize(
    ("head", "expected"), [("abstract class A", True), ("class BaseA", True), ("class P", True), ("class Based", False)]
)
def test_interfaces(head, expected):
    assert only(f"{head} {{ f() {{}} }} class B extends P {{}}").is_interface is expected


@pytest.mark.parametrize(
    ("code", "phrase"),
    [
        ("async function f(): Promise<Row[]> { return load() }", "returns []"),
        ("function f(): string | null { return load() }", 'returns ""'),
        ("function f(a) { let sum = 0; return sum }", "returns 0"),
        ("const f = (a) => a > 1", "returns false"),
        ("const f = () => <b />", "returns null"),
        ("function f(a) { a.push(() => { return 1 }) }", "does nothing"),
        ("function* f() { yield 1 }", "yields nothing"),
        ("const f = (req, res) => res.json(1)", "sends an empty response"),
        ("const f = (req, res, next) => { next() }", "only calls next()"),
        ("const f = () => load()", "returns a blank object"),
        ("const f = () => ''", 'returns "knocked out"'),
        ("const f = () => false", "returns true"),
        ("const f = () => null", "returns a blank object"),
        ("function f(target, key, descriptor) { return wrap(descriptor) }", "does nothing"),
        ("const f = (role) => (target, key, descriptor) => guard(role)", "returns a decorator that does nothing"),
    ],
)
def test_what_an_emptied_function_returns(code, phrase):
    assert only(code).empty_value == phrase


@pytest.mark.parametrize(
    ("body", "asserts"),
    [
        ("expect(f()).toBe(1)", True),
        ("await expect(f()).rejects.toThrow()", True),
        ("expect(f()).to.be.true", True),
        ("t.assert.equal(f(), 1)", True),
        ("assert(f())", True),
        ("await request(app).get('/').expect(200)", True),
        ("screen.getByText('a')", True),
        ("verifyTotals(f())", True),
        ("own(f())", True),
        ("expect(f()).toBe(f())", True),
        ("try { expect(f()).toBe(1) } catch (error) { throw error }", True),
        ("f()", False),
        ("expect(f())", False),
        ("checkNothing(f())", False),
        ("expect(true).toBe(true)", False),
        ("assert.ok(true, name)", False),
        ("const x = f(); expect(x).toEqual(x)", False),
        ("try { expect(f()).toBe(1) } catch {}", False),
    ],
)
def test_assertions(body, asserts):
    helpers = "function own(a) { expect(a).toBe(1) } const checkNothing = () => {};"
    assert found_tests(f"{helpers} it('a', async (t) => {{ {body} }})")[0].asserts is asserts


@pytest.mark.parametrize(
    ("code", "mark"),
    [
        ("it.skip('a', () => {})", "skip"),
        ("xit('a', () => {})", "skip"),
        ("test.todo('a')", "skip"),
        ("describe.skip('g', () => { it.each([1])('a', () => {}) })", "skip"),
        ("test('a', { skip: true }, () => {})", "skip"),
        ("it.skipIf(true)('a', () => {})", "skip"),
        ("test('a', (t) => { t.skip('later') })", "skip"),
        ("it.skipIf(isWindows)('a', () => {})", None),
        ("test('a', { skip: isWindows }, (t) => { if (slow) t.skip() })", None),
        ("it.fails('a', () => {})", "stop"),
        ("it('a', () => {}); it.only('b', () => {})", "stop"),
        ("describe.only('g', () => { it('a', () => {}) })", None),
    ],
)
def test_marks(code, mark):
    assert found_tests(code)[0].mark == mark


def test_a_skip_leaves_a_tests_digest():
    skipped, plain = found_tests("it.skip('a', (t) => { t.skip(); f() }); it('b', () => { f() })")
    assert skipped.digest == plain.digest


def test_a_test_mentions_what_its_hooks_and_helpers_do():
    code = "const make = () => new Ledger('cash'); describe('g', () => { beforeEach(make); it('a', () => {}) })"
    assert {"Ledger", "cash"} <= found_tests(code)[0].mentions


@pytest.mark.parametrize(("name", "expected"), [("g > adds 1 to x", True), ("g adds 2 to y", True), ("g drops", False)])
@pytest.mark.parametrize("title", ["'adds %i to %s'", "'adds $a to $b.c'", "`adds ${a} to ${b}`"])
def test_titles_with_placeholders(title, name, expected):
    (test,) = found_tests(f"describe('g', () => {{ it.concurrent.each(rows)({title}, () => {{}}) }})")
    assert RUNNER.identify.is_case_of(Case("a.test.ts", name, "", "passed"), test.name) is expected


@pytest.mark.parametrize("report", ["vitest", "jest", "node-20", "node-26"])
def test_a_runners_own_timeout(report):
    (case,) = [case for case in read_cases([REPORTS / f"{report}.xml"], REPORTS) if case.name == "aborted"]
    assert RUNNER.read_failure(case).kind == "timeout"
    assert RUNNER.identify.files_of(case, ["states.test.js"]) == ["states.test.js"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("../src/a.js", ["src/a.ts"]),
        ("../src/b", ["src/b/index.tsx"]),
        ("@/a", ["src/a.ts"]),
        ("~/b", ["src/b/index.tsx"]),
        ("../dist/a.js", ["src/a.ts"]),
        ("bin/cli.js", ["bin/cli.js"]),
        ("cli.js", ["bin/cli.js"]),
        ("a", []),
        ("./gone", []),
    ],
)
def test_imports(written, expected):
    assert JS.resolve("test/a.test.ts", written, ["src/a.ts", "src/b/index.tsx", "bin/cli.js"]) == expected


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/a.spec.tsx", "test"),
        ("test/ledger.js", "test"),
        ("test/helpers/run.ts", "support"),
        ("vitest.setup.ts", "support"),
        ("vite.config.mts", "config"),
        ("src/types.d.ts", "config"),
        ("src/commands/spec.ts", "source"),
        ("src/database.config.ts", "source"),
    ],
)
def test_roles(path, role):
    assert JS.role(path) == role


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        ("function f(a) { return 1 }", True),
        ("function f(a) { return 2 }", False),
        ("function f(gone) { return 1 }", False),
        ("async function f(a) { return 1 }", False),
        ("import { h } from 'h'; function f(a) { return h }", False),
    ],
)
def test_when_an_old_body_can_be_switched(old, expected):
    new = "function f(a, b) { return 2 }"
    assert can_switch(new.encode(), put_back(old, new, "f", "revert_body")) is expected


def printed(folder, code, path="a.mjs"):
    result = subprocess.run(["node", folder.write(path, code)], capture_output=True, text=True, check=False)
    assert result.stderr == ""
    return result.stdout.strip()


def control_with(folder, on=()):
    folder.write("control/reached.jsonl", "")
    return folder.write("control/plan.json", json.dumps(on)).parent


def reached(folder):
    return [tuple(json.loads(line)[:2]) for line in folder.read("control/reached.jsonl").splitlines()]


def printed_by_each(folder, modules):
    """Starting node costs more than all else here, so one start loads them all."""
    names = [folder.write(f"module{number}.mjs", code).name for number, code in enumerate(modules)]
    return printed(folder, "".join(f"await import('./{name}');" for name in names)).split("\n")


# Old code, new code, the function, a call, and what it gives: as it is, with the old body, and emptied.
PLAYS = [
    ("const f = () => ({ a: 1 })", "const f = () => ({ a: 2 })", "f", "f().a + ''", ["2", "1", "[blank]"]),
    ("const f = async () => await 1", "const f = async () => 2", "f", "await f()", ["2", "1", "0"]),
    ("function* f() { yield 1 }", "function* f() { yield 2 }", "f", "`${[...f()]}.`", ["2.", "1.", "."]),
    ("let n = 1; function f() {return n}", "let n = 1; function f() {const n = 2; return n}", "f", "f()", "210"),
    ("function f() { return 1 }", "function f() { 'use strict'\n return 2 // two\n}", "f", "f()", "210"),
    ("const f = () => [1, 2]", "const f = () => []", "f", "f().length", "021"),
    ("const f = (g) => () => g(1)", "const f = (g) => () => g(2)", "f", "f((n = 0) => n)()", "210"),
    (
        "class A extends Map { constructor() { super(); this.n = 1 } }",
        "class A extends Map { constructor() { super()\n this.n = 2 } }",
        "A.constructor",
        "new A().n",
        ["2", "1", "undefined"],
    ),
]


def test_a_switch_and_a_rewrite_play_a_knockout_alike(js_tools, folder):
    control = control_with(folder, [1])
    modules = []
    expected = []
    for old, new, name, call, (whole, with_old_body, emptied) in PLAYS:
        source = f"#!/usr/bin/env node\r\n{new};console.log({call})"
        old_body = put_back(old, source, name, "revert_body")
        empty = Knockout("a.mjs", old_body.definition, "empty")
        for switches in ({2: old_body, 3: empty}, {1: old_body, 3: empty}, {2: old_body, 1: empty}):
            modules.append(with_switches("a.mjs", source.encode(), 0, switches, control))
        modules += [knocked_out("a.mjs", source.encode(), [knockout]) for knockout in (old_body, empty)]
        expected += [whole, with_old_body, emptied, with_old_body, emptied]
    assert printed_by_each(folder, modules) == expected


# Old code, new code, and the name of what is put back. With the old text, `f()` gives "o".
REVERTS = [
    (
        "import { sep, join } from 'node:path'; const K = 'old'; const h = () => K + sep; const f = () => h()[0]",
        "import { join } from 'node:path'; export function f() { return 'n' }",
        "f",
    ),
    (
        "const { a, b } = { a: 'o' }; const V = a; const f = () => V",
        "const { b } = {}; export const V = 'n'; const f = () => V",
        "V",
    ),
    (
        "class A { #h() { return 'o' } m() { return this.#h() } } const f = () => new A().m()",
        "class A { m = () => 'n' }; const f = () => new A().m()",
        "A.m",
    ),
    (
        "class Gone { v = 'o' } class A extends Gone {}",
        "class New { v = 'n' } export class A extends New {} const f = () => new A().v",
        "A",
    ),
]


def test_rewriting_brings_what_old_text_needs(js_tools, folder):
    modules = []
    for old, new, name in REVERTS:
        source = f"{new};console.log(f())"
        modules.append(knocked_out("a.mjs", source.encode(), [put_back(old, source, name)]))
    assert printed_by_each(folder, modules) == ["o"] * len(REVERTS)


def test_what_is_dropped_keeps_its_name(js_tools, folder):
    source = """
        const all = []
        all.push({ f() { return 1 } })
        export const LIMIT = 3, NONE = 0, { made } = make()
        class A extends Map { constructor() { super(); this.n = 1 } }
        console.log(all.length, LIMIT, NONE, `${made}`, new A().n, new A() instanceof Map)
    """
    found = definitions(source)
    knockouts = [Knockout("a.mjs", found[name], "drop") for name in ("all.push()", "LIMIT", "NONE", "made", "A")]
    knockouts.append(Knockout("a.mjs", found["f"], "empty"))
    assert printed(folder, knocked_out("a.mjs", source.encode(), knockouts)) == "0 0 1 [blank] 1 false"


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("class A extends B<T>", "header"),
        ("@Injectable() export class A", "header"),
        ("class A implements B", "declaration"),
        ("class A extends TypeError", "declaration"),
    ],
)
def test_which_headers_run(header, kind):
    found = definitions(header + " {}")["A"]
    assert found.kind == kind
    assert found.is_class


def test_decorators_are_put_back_on_either_side_of_an_export():
    new = "@sealed @entity(2) export class A extends B { n = 2 }"
    written = knocked_out("a.ts", new.encode(), [put_back("@entity(1) class A { n = 1 }", new, "A", path="a.ts")])
    assert b" ".join(written.split()) == b"// @ts-nocheck @entity(1) export class A { n = 2 }"


def test_a_switch_records_once_and_needs_no_control_folder(js_tools, folder):
    source = "\ufeff'use strict'\nconst f = () => 1; console.log(f() + f(), (function () { return this })())"
    code = with_switches(
        "a.cjs", source.encode(), 7, {1: Knockout("a.cjs", only(source), "empty")}, folder.root / "control"
    )
    assert printed(folder, code, "a.cjs") == "2 undefined"
    control_with(folder)
    printed(folder, code, "a.cjs")
    assert reached(folder) == [(7, ""), (1, "")]


TYPED = """
export class Base { constructor(public n: number) {} log(a: string) { a.trim() } set v(a: number) { this.n = a } }
export class Child extends Base { m = 1; constructor(private p: string) { super(1); this.p.trim() } }
export const one = () => ({ a: 1 });
export const later = async (a: number) => a + 1;
export async function quiet() { await later(1) }
export function* count() { yield 1 }
export function load(): Promise<string[]> { return Promise.resolve(["a"]) }
export function maybe(a: number) { if (a) return "a"; return undefined }
export const fail = () => { throw new Error("no") };
"""


def instrument_all(folder, path, source, with_old_bodies=False):
    """The numbers of the switches that empty its functions, by name."""
    numbers = {}
    knockouts = {}
    for definition in definitions(source, path).values():
        if definition.kind == "function":
            numbers[definition.name] = len(knockouts) + 1
            knockouts[len(knockouts) + 1] = Knockout(path, definition, "empty")
        if definition.kind == "function" and with_old_bodies:
            knockouts[len(knockouts) + 1] = Knockout(
                path, definition, "revert_body", OldText(source.encode(), definition)
            )
    folder.write(path, with_switches(path, source.encode(), 0, knockouts, folder.root / "control"))
    return numbers


def test_switches_leave_inferred_types_under_strict_tsc(js_tools, folder):
    folder.write("plain.ts", TYPED)
    instrument_all(folder, "switched.ts", TYPED, with_old_bodies=True)
    flags = ["--strict", "--declaration", "--noUnusedLocals", "--skipLibCheck", "--target", "es2022"]
    flags += ["--lib", "es2022"]
    subprocess.run([js_tools / ".bin/tsc", *flags, "plain.ts", "switched.ts"], cwd=folder.root, check=True)
    assert folder.read("switched.d.ts") == folder.read("plain.d.ts")


SHOP = "export function total(a, b) { return a * b }\nexport const find = (id) => ({ id, tags: ['a'] })\n"
SHOP_TESTS = """
describe("shop (1)", () => {
  beforeAll(() => { total(0, 0) });
  it("totals", () => { expect(total(2, 3)).toBe(6) });
  it("totals again", () => { expect(total(2, 3)).toBe(6) });
  it.each([1])("finds > %i", (id) => { expect(find(id)).toEqual({ id, tags: ["a"] }) });
  it("counts", () => { expect(find(1).tags.length).toBeGreaterThan(0) });
  it("hollow", async () => { for (const tag of (await find(1)).tags.flat()) tag.at(0); expect(find(1)).toBeDefined() });
  it("misses", () => { (globalThis as any).gone() });
  it("crashes", () => { JSON.parse("{") });
  it("is not asked for", () => {});
});
"""


def set_up(folder, js_tools, runner, script):
    (folder.root / "node_modules").symlink_to(js_tools)
    package = {"scripts": {"test": script}, "devDependencies": {runner: "*", "jest-junit": "*"}}
    package["jest"] = {"preset": "ts-jest"}
    folder.write("package.json", json.dumps(package))
    # Checking types costs seconds, and the test with tsc does it.
    options = {"target": "es2022", "types": [], "esModuleInterop": True, "isolatedModules": True}
    folder.write("tsconfig.json", json.dumps({"compilerOptions": options}))
    (found,) = detect_checks(folder.root).values()
    folder.write("jest-junit-properties.cjs", "module.exports = () => ({})")
    return lambda only=None: run_check(found.check, folder.root, [], lambda: None, only).cases


def outcomes(cases, tests):
    """By the last title of the test that each case belongs to."""
    by_title = {}
    for case in cases:
        (test,) = [test for test in tests if RUNNER.identify.is_case_of(case, test.name)]
        by_title[test.name.rpartition(" > ")[2]] = (
            RUNNER.read_failure(case).kind if case.status == "failed" else case.status
        )
    return by_title


@pytest.mark.parametrize(
    ("runner", "script", "module"), [("vitest", "vitest run", "vitest"), ("jest", "jest --bail", "@jest/globals")]
)
def test_a_switch_knows_which_test_is_running(js_tools, folder, runner, script, module):
    run = set_up(folder, js_tools, runner, script)
    numbers = instrument_all(folder, "src/shop.ts", SHOP)
    imports = f"import {{ beforeAll, describe, expect, it }} from '{module}'; import {{ find, total }} from './shop';"
    folder.write("src/shop.test.ts", imports + SHOP_TESTS)
    folder.write("src/broken.test.ts", "import './not-written'")
    tests = found_tests(SHOP_TESTS)

    control_with(folder, [numbers["find"]])
    wanted = ["totals", "totals again", "finds > 1", "counts", "hollow", "misses", "crashes"]
    cases = run(Selection(["src/shop.test.ts", "src/broken.test.ts"], tests=wanted))
    (broken,) = [case for case in cases if not case.is_test]
    assert RUNNER.read_failure(broken).kind == "not_loaded"
    assert RUNNER.identify.files_of(broken, ["src/shop.test.ts", "src/broken.test.ts"]) == ["src/broken.test.ts"]
    cases = [case for case in cases if case.is_test]
    assert outcomes(cases, tests) == {
        "totals": "passed",
        "totals again": "passed",
        "%i": "assertion",
        "counts": "assertion",
        "hollow": "passed",
        "misses": "missing_name",
        "crashes": "crash",
        "is not asked for": "skipped",
    }
    keys = [RUNNER.identify.key_of(case) for case in cases]
    calls = [(numbers["total"], key) for key in ["", *keys[:2]]] + [(numbers["find"], key) for key in keys[2:5]]
    assert reached(folder) == [(0, ""), *calls]
    # A later run is narrowed by the cases that this one reported.
    titles = tuple(Selection(cases=cases[:2]).titles)
    assert [title for title in wanted if f"shop (1) {title}".endswith(titles)] == wanted[:2]


NODE_TESTS = """
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { find } from "../shop.mjs";
describe("shop", () => {
  it("finds", () => { assert.deepEqual(find(1), { id: 1, tags: ["a"] }) });
  it("hollow", () => { find(1).tags.join() });
  it("spawns", () => { assert.equal(String(execFileSync(process.execPath, ["cli.mjs"], { env: {} })), "6\\n") });
});
"""


def test_switches_work_under_node_and_in_a_subprocess(js_tools, folder):
    run = set_up(folder, js_tools, "node", "node --test")
    numbers = instrument_all(folder, "shop.mjs", SHOP)
    folder.write("cli.mjs", "import { total } from './shop.mjs'; console.log(total(2, 3))")
    folder.write("test/shop.test.mjs", NODE_TESTS)
    folder.write("test/not-asked-for.test.mjs", "throw new Error()")
    folder.write("test/broken.test.mjs", "import './not-written.mjs'")
    tests = found_tests(NODE_TESTS)

    control_with(folder, list(numbers.values()))
    cases = run(Selection(["test/shop.test.mjs", "test/broken.test.mjs"]))
    (broken,) = [case for case in cases if "broken" in case.name]
    assert RUNNER.read_failure(broken).kind == "not_loaded"
    assert RUNNER.identify.files_of(broken, ["test/shop.test.mjs", "test/broken.test.mjs"]) == ["test/broken.test.mjs"]
    cases.remove(broken)
    assert outcomes(cases, tests) == {"finds": "assertion", "hollow": "passed", "spawns": "assertion"}


def test_switches_survive_bundling(js_tools, folder):
    numbers = instrument_all(folder, "shop.ts", SHOP)
    folder.write("cli.ts", "import { total } from './shop'; console.log(total(2, 3))")
    bundle = [js_tools / ".bin/rolldown", "cli.ts", "--minify", "--file", "built.mjs"]
    subprocess.run(bundle, cwd=folder.root, check=True)
    control_with(folder, [numbers["total"]])
    assert printed(folder, folder.read("built.mjs")) == "0"


def test_a_case_of_node_26_is_known_by_its_groups_and_its_name():
    (case,) = [case for case in read_cases([REPORTS / "node-26.xml"], REPORTS) if case.classname == "account.login"]
    assert javascript_cases.IDENTIFIER.is_case_of(case, "account > login > works")
    assert not javascript_cases.IDENTIFIER.is_case_of(case, "account > logout > works")
