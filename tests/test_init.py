import json
import os
import sys

import pytest
from sample import LIST, LOG, Sample

from auditor.act.detect import detect_checks
from auditor.act.setup import runner_edits
from auditor.read.project import find_project


def test_from_an_existing_repository_to_a_closed_task(project):
    project.tasks("- [x] T1 Old", "- [ ] T2 New")
    project.write("test_a.py", "def test_a(): pass\n")
    project.write(".gitignore", "*.log\r\n.venv")
    project.write(".venv/bin/python", f'#!/bin/sh\nexec {sys.executable} "$@"\n').chmod(0o755)
    done = project.cli("init")
    assert "Adopted 1 old tick" in done.stdout
    assert ".venv/bin/python -m pytest" in done.stdout
    assert project.states() == {"T1": "legacy", "T2": "open"}
    assert project.audit().results == []
    assert project.read(".gitignore") == "*.log\r\n.venv\r\n!tasks*.log\r\n"
    assert project.git("check-attr", "merge", LOG).endswith("union")
    assert project.finish("T2").tasks[0].proof == "suite"


def test_a_second_init_changes_nothing_and_adopts_nothing(project):
    project.tasks("- [ ] T1 A")
    project.cli("init")
    project.edit(LIST, "[ ]", "[x]")
    before = project.files()
    assert project.json("init")["changed"] == []
    assert project.files() == before
    assert project.states() == {"T1": "claimed"}


def test_a_dry_run_shows_the_diff(project):
    project.tasks("- [x] T1 A")
    before = project.files()
    assert "+tasks*.log merge=union" in project.cli("init", "--dry-run").stdout
    assert project.files() == before


def package(script, *needs):
    return {"package.json": json.dumps({"scripts": {"test": script}, "devDependencies": dict.fromkeys(needs, "*")})}


@pytest.mark.parametrize(
    ("files", "start", "reports_tests"),
    [
        ({"uv.lock": "", "pytest.ini": ""}, "uv run --no-sync python -m pytest", True),
        ({"poetry.lock": "", "tests/test_a.py": ""}, "poetry run python -m pytest", True),
        (package("vitest", "vitest"), "npm test -- --run", True),
        (package("tsc && vitest --globals", "vitest"), "npm test -- --run", True),
        (package("vitest && tsc", "vitest"), "node_modules/.bin/vitest --run", True),
        (package("jest", "jest"), "npm test -- --ci --json", True),
        (package("mocha"), "npm test -- --no-watch --reporter=json", True),
        (package("ava"), "npm test", False),
        (package("node --test"), "npm test", True),
        (package("tsc && node --import tsx --test test/*.ts", "vitest"), "npm test", True),
        (package("node --test --test-reporter=tap"), "npm test", False),
        (package("node --test a && node --test b"), "npm test", False),
        (package("node --test-only a.js"), "npm test", False),
        ({**package("node --test"), "test/plain.js": "require('assert').ok(true)"}, "npm test", False),
        ({"Cargo.toml": ""}, "cargo test", False),
        ({"Cargo.toml": "", ".config/nextest.toml": '[profile.ci.junit]\npath = "j.xml"'}, "cargo nextest run", True),
        ({"go.mod": ""}, "gotestsum --junitfile", True),
        ({"pom.xml": "", "app/pom.xml": ""}, "mvn --batch-mode test", True),
        ({"build.gradle.kts": ""}, "gradle cleanTest test --no-build-cache", True),
        ({"CMakeLists.txt": "include(CTest)"}, "ctest --build-and-test", True),
    ],
)
def test_the_runner_and_its_environment_are_found(project, tmp_path, monkeypatch, files, start, reports_tests):
    for program in ("uv", "poetry", "gotestsum"):
        (tmp_path / program).touch(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    for path, content in files.items():
        project.write(path, content)
    project.cli("init")
    config = find_project(project.root).config
    check = config.checks["tests"]
    assert config.require == ["tests"]
    assert " ".join(check.run).startswith(start)
    assert check.reports_tests == reports_tests


def edits_for_runners(project):
    return {edit.path: edit.after.decode() for edit in runner_edits(project.root, detect_checks(project.root))}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_nextest_is_told_once_to_report_ignored_tests(project, end):
    project.write("Cargo.toml", "")
    project.write(".config/nextest.toml", f'[profile.ci.junit] # for CI{end}path = "j.xml"')
    edited = edits_for_runners(project)[".config/nextest.toml"]
    assert edited == f'[profile.ci.junit] # for CI{end}report-skipped = "ignored"{end}path = "j.xml"'
    project.write(".config/nextest.toml", edited)
    assert edits_for_runners(project) == {}


def test_init_makes_the_edits_that_a_runner_needs(project):
    project.write("Cargo.toml", "")
    project.write(".config/nextest.toml", '[profile.ci.junit]\npath = "j.xml"')
    project.cli("init")
    assert "report-skipped" in project.read(".config/nextest.toml")


def test_init_in_an_inner_repository_leaves_the_outer_one_alone(project):
    project.configure(tests="pass")
    inner = Sample(project.root / "vendor/shop")
    inner.git("init", "-q", "-b", "main")
    inner.tasks("- [ ] T1 One")
    assert inner.cli("init", "--agent", "claude").returncode == 0
    for path in (".gitattributes", ".claude/settings.json"):
        assert (inner.root / path).exists()
        assert not (project.root / path).exists()
    assert (inner.root / "auditor.toml").exists()


def test_init_keeps_a_config_that_stands_over_several_repositories(folder):
    folder.configure(tests="pass")
    inner = Sample(folder.root / "shop")
    inner.git("init", "-q", "-b", "main")
    inner.tasks("- [ ] T1 One")
    assert inner.cli("init").returncode == 0
    assert not (inner.root / "auditor.toml").exists()


def scripts(more=(), **named):
    return {"package.json": json.dumps({"scripts": {k.replace("_", ":"): v for k, v in named.items()}, **dict(more)})}


UNITTEST = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        (scripts(test="vitest --run"), ["npm test -- --reporter=default"]),
        (scripts(test="react-scripts test"), ["npm test -- --ci --watchAll=false --json"]),
        (scripts({"devDependencies": {"vitest": "*"}}, test="ng test"), ["npm test -- --watch=false"]),
        (scripts(test="vitest --ui", test_run="vitest run"), ["npm run test:run -- --run"]),
        (scripts(test="playwright test", test_unit="jest"), ["npm run test:unit -- --ci"]),
        (scripts(test="run-s lint e2e:*", e2e_all="cypress run"), []),
        (scripts(test="jest", posttest="npx playwright test"), ["node_modules/.bin/jest --ci"]),
        (scripts(test="jest", pretest="npm install"), ["node_modules/.bin/jest --ci"]),
        (scripts(test="mocha --recursive 'my specs' && tsc"), ["node_modules/.bin/mocha --recursive my specs --no"]),
        (scripts(test="cross-env A=1 npx jest -c a.js --outputFile b | tee"), ["/.bin/jest -c a.js --ci --json"]),
        (scripts(test="node --trace node_modules/jest/bin/jest.js && tsc"), ["node --trace node_modules/jest/bin/"]),
        (scripts(test="jest $FLAGS && tsc"), ["node_modules/.bin/jest --ci"]),
        ({**scripts(test="jest"), "yarn.lock": ""}, ["yarn run test --ci"]),
        ({**scripts(test="jest"), "package-lock.json": "", "node_modules/.modules.yaml": ""}, ["pnpm run test --ci"]),
        (scripts({"packageManager": "pnpm@9.1.0"}, test="jest; echo"), ["node_modules/.bin/jest --ci"]),
        ({**scripts(test="jest"), "android/build.gradle": ""}, ["npm test"]),
        ({"tests/test_a.py": UNITTEST}, ["-m unittest discover -s tests"]),
        ({"tests/__init__.py": "", "tests/a_test.py": UNITTEST}, ["-m unittest discover -s tests -t . -p *test*.py"]),
        ({"tests.py": UNITTEST, "requirements.txt": "pytest"}, ["-m unittest discover"]),
        ({"test_a.py": UNITTEST, "requirements-dev.txt": "pytest"}, ["-m pytest"]),
        ({"test_a.py": UNITTEST, "test_b.py": "def test_b(): pass"}, ["-m pytest"]),
        ({"requirements.txt": "", "site/manage.py": "", "site/a/tests.py": UNITTEST}, ["manage.py test"]),
        ({"manage.py": "", "test_a.py": UNITTEST, "requirements.txt": "pytest-django"}, ["-m pytest"]),
        ({"requirements.txt": "pytest", "a.py": '""">>> 1"""'}, ["--doctest-modules"]),
        (
            {"requirements.txt": "pytest-playwright", "test_a.py": "", "test_ui.py": "def test_ui(page): pass"},
            ["--ignore=test_ui.py"],
        ),
    ],
)
def test_the_check_runs_the_projects_own_tests_once(project, tmp_path, monkeypatch, files, commands):
    for program in ("pnpm", "yarn"):
        (tmp_path / program).touch(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    for path, content in files.items():
        project.write(path, content)
    found = [" ".join(found.check.run) for found in detect_checks(project.root).values()]
    assert len(found) == len(commands), found
    for command, part in zip(found, commands, strict=True):
        assert part in command


def test_a_check_that_is_not_the_whole_script_says_so_whatever_its_arguments(project):
    project.write("package.json", scripts(test="mocha test && tsc")["package.json"])
    assert "it runs only the mocha tests" in detect_checks(project.root)["tests"].note
