"""The scratch copy stands in for the project, and a difference between the two never counts against a task."""

import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from machines import machine
from sample import AUDITOR, PYTEST, Sample, unwrapped
from test_confinement import backing, run_in_a_copy
from test_prove_projects import TASK, TEST, add_fee, make_environment, start_branch

from auditor.act.copying.folders import remove
from auditor.act.copying.same_files import SameFiles
from auditor.act.copying.yarn_pnp import map_for_copy
from auditor.system.confinement.probe import working_mechanism

pytestmark = pytest.mark.slow


def assert_proved(project, under=()):
    found = backing(project, under=under)
    assert found["status"] == "proved", found["reason"]


def asserting(*facts):
    lines = "".join(f"    assert {fact}\n" for fact in facts)
    return "import os, subprocess, tempfile\n" + TEST.replace("    assert", f"{lines}    assert")


def tool(name):
    """From the environment that runs these tests."""
    return shutil.which(name, path=os.path.dirname(sys.executable)) or pytest.skip(f"{name} is not installed")


def test_all_that_the_tests_read_is_there(project):
    facts = [
        "len(os.listdir('corpus')) == 2100",
        "os.path.getsize('model.bin') == 70_000_000",
        "open('build/rates.json').read() == '{}'",
        "os.path.isdir('empty') and os.path.isdir('logs/today')",
        "open('../neighbour/data.txt').read() == 'next door'",
        "os.path.basename(os.getcwd()) == 'project'",
        "os.path.samefile(os.environ['PWD'], '.')",
        "os.path.samefile('round-trip', 'corpus') and os.path.samefile('back', 'tests')",
        "subprocess.getoutput('git describe --tags') == 'v1'",
        "subprocess.getoutput('git branch --show-current') == 'work'",
    ]
    add_fee(project, ignored="corpus\nmodel.bin\nbuild\nlogs", test=asserting(*facts))
    for number in range(2100):
        project.write(f"corpus/{number}", "")
    os.truncate(project.write("model.bin", ""), 70_000_000)
    project.write("build/rates.json", "{}")
    project.write("../neighbour/data.txt", "next door")
    (project.root / "empty").mkdir()
    (project.root / "logs/today").mkdir(parents=True)
    (project.root / "round-trip").symlink_to("../project/corpus")
    (project.root / "back").symlink_to("../../" + os.path.relpath(project.root / "tests", project.root.parents[1]))
    project.git("tag", "v1")
    assert_proved(project)


LEAVES_THINGS = """
    open("left", "x").close()
    open(tempfile.gettempdir() + "/left", "x").close()
    os.mkdir(os.path.expanduser("~/left"))
    os.remove("used-up.txt")
    assert open("changed.txt").read() == "as it was"
    open("changed.txt", "w").close()
    os.makedirs("locked/inner")
    os.chmod("locked", 0)
    assert"""


@pytest.mark.parametrize("name", ["namespaces", "landlock, not root"])
def test_each_run_starts_from_the_same_files(project, name):
    project.write("used-up.txt", "")
    project.write("changed.txt", "as it was")
    add_fee(project, test="import os, tempfile\n" + TEST.replace("\n    assert", LEAVES_THINGS))
    assert_proved(project, machine(name))


def contents(folder):
    found = {}
    for path in folder.rglob("*"):
        content = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        found[path] = (path.lstat().st_mode, content)
    return found


def meddle(folder, chance):
    path = chance.choice([folder / "new", *sorted(folder.rglob("*"))])
    kind = chance.choice(["remove", "file", "folder", "link", "mode", "inside"])
    if kind == "mode" and path.exists() and not path.is_symlink():
        path.chmod(chance.choice([0o700, 0o755, 0o777]))
    elif kind == "inside" and path.is_dir() and not path.is_symlink():
        (path / f"file{chance.random()}").touch()
    else:
        remove(path)
        if kind == "file":
            path.write_text(str(chance.random()))
        elif kind == "folder":
            path.mkdir()
        elif kind == "link":
            path.symlink_to(folder.with_name("elsewhere"))


@pytest.mark.parametrize("seed", range(20))
def test_any_changes_to_a_folder_are_put_back(tmp_path, seed):
    chance = random.Random(seed)
    folder = Sample(tmp_path / "folder")
    for name in ("a", "b/c", "b/d/e", "b/d/f", "b-c"):
        folder.write(name, name)
    (folder.root / "b/link").symlink_to("c")
    elsewhere = folder.write("../elsewhere/c", "not ours")
    same_files = SameFiles([folder.root], lambda path: False, Sample(tmp_path / "store").root, {})
    for _ in range(3):
        before = contents(folder.root)
        for _ in range(5):
            meddle(folder.root, chance)
        same_files.put_back()
        assert contents(folder.root) == before
        meddle(folder.root, chance)
        same_files.keep_all()
    assert elsewhere.read_text() == "not ours"


def test_a_test_that_reads_old_build_output_is_not_blamed(project):
    add_fee(project, ignored="dist", test=asserting("os.path.exists('dist/shop.js')"))
    project.write("dist/shop.js", "")
    done = project.cli("prove")
    assert done.returncode == 0
    assert "1 not checked" in unwrapped(done.stdout)


def test_a_test_that_fails_in_the_project_too_is_blamed(project):
    add_fee(project, test=TEST.replace("15", "16"))
    found = backing(project)
    assert found["status"] == "contradicted"
    assert found["reason"] == "test_fee fails with AssertionError"


def test_a_long_temporary_folder_leaves_room_for_a_socket(project, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(Sample(tmp_path / ("x" * 60)).root))
    monkeypatch.setenv("TMPDIR", tempfile.tempdir)
    script = "import tempfile; print(tempfile.gettempdir())"
    assert len(run_in_a_copy(project, working_mechanism(), script).output.text.strip()) <= 32


def test_a_temporary_folder_that_runs_no_programs_is_passed_over(project, tmp_path):
    machine("namespaces")
    project.write("script.sh", "#!/bin/sh\n").chmod(0o755)
    add_fee(project, test=asserting("subprocess.call('./script.sh') == 0"))
    mounted = 'mount -t tmpfs -o noexec tmpfs "$0" && TMPDIR=$0 exec "$@"'
    assert_proved(project, ["unshare", "-Urm", "sh", "-c", mounted, Sample(tmp_path / "noexec").root])


@pytest.mark.skipif(
    Path(sysconfig.get_path("stdlib"), "sitecustomize.py").exists(), reason="this Python's own would hide the test's"
)
def test_the_interpreters_own_sitecustomize_still_runs(project, tmp_path):
    project.write(".gitignore", ".venv\n")
    project.write(tmp_path / "brew/a_dependency.py", "")
    project.write(f"{make_environment(project)}/sitecustomize.py", f"import sys; sys.path.append('{tmp_path}/brew')")
    run_in_a_copy(project, working_mechanism(), "import a_dependency", python=".venv/bin/python")


def test_poetrys_environment_outside_the_project_is_used(project, monkeypatch, any_machine):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    project.write(
        "pyproject.toml", '[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\npython = ">=3.9"\n'
    )
    python = [tool("poetry"), "run", "python"]
    add_fee(project, run=[*python, *PYTEST[1:]], test=f"import a_dependency\n{TEST}")
    asks = [*python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]
    packages = Path(subprocess.check_output(asks, cwd=project.root, text=True).strip())
    assert packages.is_relative_to(Path.home())
    project.write(packages / "pytest.pth", sysconfig.get_path("purelib"))
    project.write(packages / "a_dependency.py", "")
    assert_proved(project, any_machine)


def test_uv_says_how_to_install_and_then_runs_the_copy(project, any_machine):
    project.write("pyproject.toml", '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\n')
    add_fee(project, "src/shop/__init__.py", run=[tool("uv"), "run", "--offline", "python", *PYTEST[1:]])
    assert "run `uv sync`" in backing(project, under=any_machine)["reason"]
    project.write(f"{make_environment(project)}/shop.pth", str(project.root / "src"))
    before = project.files()
    assert_proved(project, any_machine)
    assert project.files() == before


def test_two_proofs_take_turns(project, tmp_path):
    lock = project.write(tmp_path / "port", "")
    takes_it = f"fcntl.flock(held := open('{lock}'), fcntl.LOCK_EX | fcntl.LOCK_NB) or not time.sleep(0.5)"
    add_fee(project, test="import fcntl, time\n" + asserting(takes_it))
    (project.root / "auditor.toml").unlink()
    env = {**os.environ, "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    command = [*AUDITOR, "prove", "--unconfined"]
    proofs = [subprocess.Popen(command, cwd=project.root, env=env, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert ["1 backed" in proof.communicate()[0] for proof in proofs] == [True, True]


JS_TEST = """import { test, expect } from "vitest";
import { price } from "./shop.js";
test("fee", () => { expect(price(10)).toBe(15); });
"""


def add_js_fee(project):
    project.tasks(TASK)
    project.write("src/shop.js", "export function price(cents) { return cents + 5; }\n")
    project.write("src/shop.test.js", JS_TEST)


def install_vitest(project, js_tools):
    project.write("package.json", '{"type": "module", "scripts": {"test": "vitest run"}}')
    (project.root / "node_modules/.bin").mkdir(parents=True)
    for name in ("vitest", "happy-dom"):
        (project.root / "node_modules" / name).symlink_to(js_tools / name)
    (project.root / "node_modules/.bin/vitest").symlink_to("../vitest/vitest.mjs")


def test_a_work_tree_inside_the_project_finds_its_packages(project, js_tools):
    install_vitest(project, js_tools)
    project.write("vitest.config.js", "export default {};\n")
    (project.root / "node_modules/.vite-temp").mkdir()
    start_branch(project, ".agent")
    project.git("worktree", "add", "-qb", "agent", ".agent/trees/work")
    inner = Sample(project.root / ".agent/trees/work")
    add_js_fee(inner)
    assert_proved(inner, machine("landlock"))


def test_a_set_up_file_from_a_package_loads_in_a_dom(project, js_tools):
    install_vitest(project, js_tools)
    store = "node_modules/.pnpm/matchers@1/node_modules"
    project.write(f"{store}/@ui/matchers/package.json", '{"type": "module", "exports": {"./vitest": "./index.js"}}')
    project.write(f"{store}/@ui/matchers/index.js", 'import "its-dependency";')
    project.write(f"{store}/its-dependency/index.js", "")
    (project.root / "node_modules/@ui").mkdir()
    (project.root / "node_modules/@ui/matchers").symlink_to(project.root / store / "@ui/matchers")
    settings = '{ environment: "happy-dom", setupFiles: ["@ui/matchers/vitest"] }'
    project.write("vitest.config.js", f"export default {{ test: {settings} }};\n")
    start_branch(project)
    add_js_fee(project)
    assert_proved(project)


@pytest.mark.parametrize("flags", [[], ["--unconfined"]], ids=str)
def test_pnpm_installs_nothing(project, js_tools, monkeypatch, flags):
    monkeypatch.setenv("PATH", f"{js_tools / '.bin'}{os.pathsep}{os.environ['PATH']}")
    project.write("../packed/package/package.json", '{"name": "lint", "version": "1.0.0", "bin": {"mylint": "cli.js"}}')
    project.write("../packed/package/cli.js", "#!/usr/bin/env node\n")
    subprocess.run(["tar", "czf", "lint.tgz", "-C", "../packed", "package"], cwd=project.root, check=True)
    scripts = '"scripts": {"lint": "mylint", "test": "pnpm lint && node --test"}'
    project.write("package.json", f'{{"type": "module", {scripts}, "devDependencies": {{"lint": "file:lint.tgz"}}}}')
    subprocess.run(["pnpm", "install", "--offline"], cwd=project.root, check=True, capture_output=True)
    start_branch(project)
    add_js_fee(project)
    node_test = JS_TEST.replace(
        '{ test, expect } from "vitest"', 'test from "node:test"; import assert from "node:assert"'
    )
    project.write("src/shop.test.js", node_test.replace("expect(price(10)).toBe(15)", "assert.equal(price(10), 15)"))
    before = contents(project.root / "node_modules")
    assert backing(project, *flags)["status"] == "proved"
    assert contents(project.root / "node_modules") == before


@pytest.mark.parametrize(
    ("location", "from_copy"),
    [
        ("../.yarn/cache/a.zip/node_modules/a/", "../../../home/.yarn/cache/a.zip/node_modules/a/"),
        ("./.yarn/__virtual__/b-1/2/.yarn/cache/b.zip/", "./.yarn/__virtual__/b-1/4/home/.yarn/cache/b.zip/"),
        ("./.yarn/__virtual__/ui-1/1/packages/ui/", "./.yarn/__virtual__/ui-1/1/packages/ui/"),
        ("./packages/ui/", "./packages/ui/"),
    ],
)
def test_yarns_map_leads_from_a_copy_to_the_same_cache(location, from_copy):
    top = Path("/home/shop")
    moved = map_for_copy(f'"packageLocation": "{location}"'.encode(), top, Path("/tmp/copy/shop"), top)
    assert moved == f'"packageLocation": "{from_copy}"'.encode()
