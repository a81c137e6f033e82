"""Monorepos, with their real test runners."""

import json
import sys

import pytest
from sample import BAD_CODE, GOOD_CODE, LIST, PYTEST, may_write

import auditor
from auditor.act.detect import detect, detect_checks
from auditor.act.setup import runner_edits
from auditor.judge.coverage import covers
from auditor.read.project import find_project

pytestmark = pytest.mark.slow

IGNORED = "node_modules\n.venv\n__pycache__\ndist\n"


def package_json(name, *needs, **more):
    dependencies = dict.fromkeys(needs, "*")
    package = {"name": name, "type": "module", "scripts": {"test": "vitest"}, "dependencies": dependencies}
    return json.dumps({**package, **more})


def vitest_file(name, call, expected, source="./index"):
    return (
        f'import {{ expect, test }} from "vitest";\nimport {{ {name} }} from "{source}";\n'
        f'test("works", () => {{\n  expect({call}).toBe({expected});\n}});\n'
    )


def link(project, path, target):
    (project.root / path).parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).symlink_to(target)


def install_vitest(project, folder, js_tools):
    link(project, f"{folder}/node_modules/vitest", js_tools / "vitest")
    link(project, f"{folder}/node_modules/.bin/vitest", js_tools / ".bin/vitest")


def start_work(project):
    project.commit()
    assert project.cli("init").returncode == 0
    project.commit()
    project.git("checkout", "-q", "-b", "work")


def checks_run(project):
    return [entry["check"] for entry in project.entries("run")]


def backing(report):
    (row,) = report.proving.tasks
    return row.backing


@pytest.fixture
def workspace(project, js_tools):
    """`api` depends on `shared`. Each has a test called "works", in a file called index.test.ts."""
    project.write(".gitignore", IGNORED)
    scripts = {"test": "npm test --workspaces"}
    project.write("package.json", json.dumps({"workspaces": ["packages/*"], "scripts": scripts}))
    project.write("packages/shared/package.json", package_json("@shop/shared", main="src/index.ts"))
    project.write("packages/shared/src/index.ts", "export function double(n: number) {\n  return n * 2;\n}\n")
    project.write("packages/shared/src/index.test.ts", vitest_file("double", "double(2)", 4))
    project.write("packages/api/package.json", package_json("@shop/api", "@shop/shared"))
    project.write("packages/api/src/index.ts", "export function total(n: number) {\n  return n;\n}\n")
    project.write("packages/api/src/index.test.ts", vitest_file("total", "total(2)", 2))
    install_vitest(project, ".", js_tools)
    link(project, "node_modules/@shop/shared", "../../packages/shared")
    return project


def test_the_gate_follows_a_dependency_that_came_after_init(workspace):
    workspace.tasks("- [ ] T1 Add a fee in `total()`")
    workspace.write("packages/api/package.json", package_json("@shop/api"))
    start_work(workspace)
    assert find_project(workspace.root).config.checks["api"].paths == ["packages/api/**"]
    workspace.write("packages/api/package.json", package_json("@shop/api", "@shop/shared"))
    workspace.commit()
    workspace.git("branch", "-f", "main")
    workspace.edit("packages/shared/src/index.ts", "n * 2", "n + 2")
    workspace.commit()
    assert sorted(auditor.gate(workspace.root, base="main").replayed) == ["api", "shared"]


def test_a_vitest_workspace_from_init_to_a_passing_gate(workspace):
    workspace.tasks("- [ ] T1 Add a fee in `total()`", "- [ ] T2 Document the fee in packages/api/fee.txt")
    start_work(workspace)
    checks = find_project(workspace.root).config.checks
    assert checks["api"].paths == ["packages/api/**", "packages/shared/**"]
    assert checks["shared"].paths == ["packages/shared/**"]

    workspace.edit("packages/api/src/index.test.ts", "toBe(2)", "toBe(3)")
    workspace.edit("packages/api/src/index.ts", "return n;", "return n - 1;")
    assert 'check "api"' in workspace.refusal("T1")
    workspace.edit("packages/api/src/index.ts", "n - 1", "n + 1")
    assert workspace.finish("T1").tasks[0].proof == "task"
    assert sorted(checks_run(workspace)) == ["api", "api", "shared"]

    workspace.commit()
    gate = workspace.json("gate", "--base", "main")
    assert gate["decision"] == "pass"
    assert gate["replayed"] == ["api"]


def test_with_no_config_a_dependents_test_proves_code_that_must_be_built(workspace):
    scripts = {"test": "vitest", "build": "mkdir -p dist && cp src/fee.js dist/fee.js"}
    workspace.write("packages/shared/package.json", package_json("@shop/shared", main="dist/fee.js", scripts=scripts))
    workspace.write("packages/shared/src/fee.js", "export function fee(n) {\n  return n;\n}\n")
    workspace.tasks("- [ ] T1 Raise `fee()`")
    workspace.commit()
    workspace.edit("packages/shared/src/fee.js", "return n;", "return n + 1;")
    workspace.write("packages/api/src/index.test.ts", vitest_file("fee", "fee(2)", 3, "@shop/shared"))
    workspace.edit(LIST, "[ ]", "[x]")
    report = auditor.prove(root=workspace.root)
    assert backing(report).status == "proved", backing(report).reason
    assert list(backing(report).tests) == ["packages/api/src/index.test.ts::works"]
    assert "(in packages/api)" in report.notes[0]


def python_package(project, folder, code):
    project.write(f"{folder}/pyproject.toml", f'[project]\nname = "{folder}"\n')
    project.write(f"{folder}/app/__init__.py", "")
    project.write(f"{folder}/app/calc.py", code)
    project.write(
        f"{folder}/tests/test_calc.py", "from app.calc import add\n\ndef test_add():\n    assert add(0, 0) == 0\n"
    )
    tally = project.root.parent / f"{project.root.name}.started"
    python = f'#!/bin/sh\necho {folder} >> "{tally}"\nexec "{sys.executable}" "$@"\n'
    project.write(f"{folder}/.venv/bin/python", python).chmod(0o755)
    project.write(".gitignore", IGNORED)


def test_a_python_backend_beside_a_typescript_frontend(project, js_tools):
    python_package(project, "backend", BAD_CODE)
    project.write("frontend/package.json", package_json("frontend"))
    project.write("frontend/index.ts", "export function label(n: number) {\n  return n;\n}\n")
    project.write("frontend/index.test.ts", vitest_file("label", "label(1)", 1))
    install_vitest(project, "frontend", js_tools)
    project.tasks("- [ ] T1 Fix `add()`", "- [ ] T2 Count from one in `label()`")
    start_work(project)
    assert find_project(project.root).config.checks["backend"].run[0] == ".venv/bin/python"

    project.edit("backend/tests/test_calc.py", "add(0, 0) == 0", "add(2, 2) == 4")
    assert "test_add" in project.refusal("T1")
    project.write("backend/app/calc.py", GOOD_CODE)
    assert project.finish("T1").tasks[0].proof == "task"
    assert sorted(checks_run(project)) == ["backend", "backend", "frontend"]
    project.commit()

    backend_starts = project.started()
    project.edit("frontend/index.ts", "return n;", "return n + 1;")
    project.edit("frontend/index.test.ts", "toBe(1)", "toBe(2)")
    project.edit(LIST, "[ ] T2", "[x] T2")
    assert project.finish("T2", base="HEAD").tasks[0].proof == "task"
    project.commit()
    assert project.cli("gate", "--base", "HEAD~").returncode == 0
    assert project.started() == backend_starts


def test_a_namesake_in_another_package_is_not_run_or_taken_for_the_test(project):
    python_package(project, "backend", BAD_CODE)
    python_package(project, "worker", BAD_CODE)
    project.tasks("- [ ] T1 Fix `add()`")
    project.commit()
    project.write("worker/app/calc.py", GOOD_CODE)
    project.edit("worker/tests/test_calc.py", "add(0, 0) == 0", "add(2, 2) == 4")
    project.edit(LIST, "[ ]", "[x]")
    report = auditor.prove(root=project.root, unconfined=True)  # so that each start is counted
    assert list(backing(report).tests) == ["worker/tests/test_calc.py::test_add"]
    assert set(project.started()) == {"worker"}


def fix_add_with_this_test(project, test, keys):
    project.write("backend/calc.py", BAD_CODE)
    project.write("backend/tests/test_calc.py", f"import os\nfrom calc import add\n\ndef test_add():\n{test}\n")
    project.write("backend/tests/test_other.py", "def test_other():\n    assert True\n")
    project.configure(more=f'cwd = "backend"\n{keys}', tests=PYTEST)
    project.tasks("- [ ] T1 Fix `add()`")
    project.commit()
    project.write("backend/calc.py", GOOD_CODE)
    project.edit(LIST, "[ ]", "[x]")
    return auditor.prove(root=project.root)


@pytest.mark.parametrize("expected", [4, 5], ids=["passes again", "still fails"])
def test_a_known_failure_is_no_proof_and_not_red(project, expected):
    keys = 'known_failures = ["tests/test_calc.py::test_add"]'
    report = fix_add_with_this_test(project, f"    assert add(2, 2) == {expected}", keys)
    assert backing(report).status == "unknown"
    assert "known_failures" in backing(report).reason
    assert list(report.proving.red) == []


def test_a_flaky_test_is_no_proof_and_not_red(project, tmp_path):
    tally = str(tmp_path / "tries")
    test = f"    with open({tally!r}, 'a') as file:\n        file.write('x')\n"
    test += f"    assert add(2, 2) == 4\n    assert os.path.getsize({tally!r}) > 2"
    report = fix_add_with_this_test(project, test, f"retries = 1\n{may_write(tmp_path / 'tries')}")
    assert backing(report).status == "unknown"
    assert "flaky" in backing(report).reason
    assert list(report.proving.red) == []


def layout(project, files):
    for path, content in files.items():
        project.write(path, content)
    return {name: (found.check.cwd, list(found.check.paths)) for name, found in detect_checks(project.root).items()}


@pytest.mark.parametrize(
    "root_files",
    [
        {"package.json": '{"workspaces": ["./pkg/*", "!pkg/old"]}'},
        {"package.json": '\ufeff{"workspaces": {"packages": ["pkg/a", "pkg/b/", "pkg/c"]}}'},
        {
            "package.json": "{}",
            "pnpm-workspace.yaml": "packages:\r\n  # ours\r\n  - 'pkg/*'\r\n\r\n  - \"!**/old\"\r\nx:\r\n  - pkg/old",
        },
        {"package.json": "{}", "pnpm-workspace.yaml": "packages: [pkg/*, '!pkg/old']\n"},
    ],
)
def test_paths_follow_dependencies_through_a_package_with_no_tests(project, root_files):
    files = {
        "pkg/a/package.json": package_json("a", "b", "left-pad"),
        "pkg/a/a.test.js": "",
        "pkg/a/fixture/package.json": package_json("fixture"),
        "pkg/b/package.json": package_json("b", "c"),
        "pkg/c/package.json": package_json("c", "b"),
        "pkg/c/c.test.js": "",
        "pkg/old/package.json": package_json("old"),
        "pkg/old/old.test.js": "",
    }
    assert layout(project, {**root_files, **files}) == {
        "a": ("pkg/a", ["pkg/a/**", "pkg/b/**", "pkg/c/**"]),
        "c": ("pkg/c", ["pkg/c/**", "pkg/b/**"]),
    }
    assert detect(project.root).without_check == ["pkg/b"]


def test_a_uv_workspace_keeps_a_check_for_the_tests_at_its_root(project):
    files = {
        "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]',
        "tests/test_all.py": "",
        "libs/core/pyproject.toml": '[project]\nname = "Shop_Core"',
        "libs/web/pyproject.toml": '[project]\nname = "web"\ndependencies = ["shop-core[fast]>=1"]',
        "libs/web/test_web.py": "",
    }
    assert layout(project, files) == {"tests": ("", []), "web": ("libs/web", ["libs/web/**", "libs/core/**"])}
    assert "--ignore=libs/web" in detect_checks(project.root)["tests"].check.run


def test_the_members_of_a_cargo_workspace_share_nextests_config(project):
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["crates/*"]',
        ".config/nextest.toml": '[profile.ci.junit]\npath = "j.xml"\n',
        "crates/a/Cargo.toml": '[package]\nname = "a"\n[dev-dependencies]\nb.workspace = true',
        "crates/a/tests/it.rs": "",
        "crates/b/Cargo.toml": '[package]\nname = "b"',
        "crates/b/src/lib.rs": "#[test]\nfn works() {}",
    }
    assert layout(project, files) == {
        "a": ("crates/a", ["crates/a/**", "crates/b/**"]),
        "b": ("crates/b", ["crates/b/**"]),
    }
    checks = detect_checks(project.root)
    assert checks["a"].check.junit == "../../target/nextest/ci/j.xml"
    assert "runs no doctests" in checks["a"].note
    assert [edit.path for edit in runner_edits(project.root, checks)] == [".config/nextest.toml"]


def test_a_single_package_is_not_split_by_its_examples(project):
    files = {"pyproject.toml": "", "test_a.py": "", "demo/pyproject.toml": "", "demo/test_b.py": ""}
    files |= {
        "api/requirements.txt": "",
        "api/test_c.py": "",
        "docs/package.json": package_json("d"),
        "docs/a.test.js": "",
    }
    assert layout(project, files) == {"tests": ("", [])}


def test_odd_folder_names_give_a_config_that_can_be_read(project):
    for folder in ("apps/web", "libs/web", "后端", "前端", "[id] 🙂"):
        project.write(f"{folder}/go.mod", "")
    project.cli("init")
    checks = find_project(project.root).config.checks.values()
    assert {check.cwd for check in checks} == {"apps/web", "libs/web", "后端", "前端", "[id] 🙂"}
    assert all(covers(check, f"{check.cwd}/a.go") for check in checks)
