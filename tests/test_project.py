import json
import os

import pytest
from sample import Sample

import auditor


def found(sample, **options):
    return [spec.path for spec in auditor.audit(sample.root, **options).specs]


@pytest.mark.parametrize("where", ["folder", "project"])
def test_lists_are_found_in_every_layout_and_other_folders_are_left_out(request, where):
    sample = request.getfixturevalue(where)
    wanted = [".kiro/specs/templates/tasks.md", "docs/TASKS.md", "openspec/changes/archive/a/tasks.md", "tasks.md"]
    unwanted = [".claude/commands", ".specify/templates", "node_modules/x", "tests/fixtures/a", "vendor/x", "out"]
    for path in [*wanted, *(f"{each}/tasks.md" for each in unwanted), "subtasks.md"]:
        sample.tasks("- [ ] A", path=path)
    sample.write(".gitignore", "out/\n")
    assert found(sample) == wanted


def test_specs_and_exclude(project):
    for path in ("plans/a.md", "plans/old/b.md", "fixtures/x/tasks.md", "tasks.md", "plans/tasks.log"):
        project.tasks("- [ ] A", path=path)
    project.write("pyproject.toml", '[tool.auditor]\nspecs = ["plans/**/*.md", "fixtures/**"]\nexclude = ["old"]\n')
    assert found(project) == ["fixtures/x/tasks.md", "plans/a.md"]


def test_a_path_narrows_the_audit_and_reaches_a_left_out_folder(project):
    for path in ("fixtures/x/tasks.md", "specs/a/tasks.md", "specs/ab/tasks.md"):
        project.tasks("- [ ] A", path=path)
    assert found(project, paths=["specs/a", "fixtures"]) == ["fixtures/x/tasks.md", "specs/a/tasks.md"]


def test_the_root_is_the_nearest_config_else_the_git_root(project):
    project.tasks("- [ ] A", path="app/specs/a/tasks.md")
    project.write("app/pyproject.toml", "[project]\nname = 'auditor-ish'\n")
    assert auditor.audit(project.root / "app/specs").root == project.root
    project.write("app/auditor.toml", "")
    assert auditor.audit(project.root / "app/specs").root == project.root / "app"


def test_specs_with_one_folder_name_are_told_apart_in_the_fix(project):
    project.tasks("- [x] T1 A", path="a/login/tasks.md")
    project.tasks("- [x] Task 1: A", path="b $(x)/login/tasks.md")
    fixes = [finding.fix for finding in project.findings("A-1")]
    assert fixes == ["auditor finish a/login:T1", "auditor finish 'b $(x)/login:Task 1'"]


def test_a_pipe_in_place_of_a_list_does_not_hang(folder):
    os.mkfifo(folder.root / "tasks.md")
    assert "not a regular file" in folder.findings("L-1")[0].message


def test_a_folder_whose_name_is_not_utf8_is_reported(folder):
    folder.tasks("- [x] T1 A", path=os.fsdecode(b"caf\xe9/tasks.md"))
    [result] = json.loads(folder.process("audit", "--format", "json").stdout)["results"]
    assert result["rule"] == "L-1"
    assert "not UTF-8" in result["message"]


def test_reading_runs_nothing_that_the_repository_names(project):
    project.tasks("- [x] T1 A")
    project.commit()
    project.git("config", "core.fsmonitor", "touch ran; false")
    before = project.files()
    assert project.states() == {"T1": "claimed"}
    assert project.files() == before


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("requires = []", 'unknown key "requires" (did you mean "require"?)'),
        ("Stale_MS = 5", 'did you mean "stale_ms"'),
        ('[checks.t]\nrun = ["x"]\ntimeout = 3', 'unknown key "checks.t.timeout" (did you mean "timeout_s"?)'),
        ('[checks.t]\nrun = ["x"]\nrequire = ["t"]', "above the first [table]"),
        ('[checks.t]\nrun = "pytest | tail -1"', '"checks.t.run" is an argument list'),
        ("[checks.t]", '"checks.t.run" is missing'),
        ('stale_ms = "30m"', '"stale_ms" should be a valid integer'),
        ("ready_g = 80", '"ready_g" should be less than or equal to 1'),
        ("[plugins.db]", "exactly one of run, url and mcp"),
        ('specs = ["../x/tasks.md"]', "inside the project"),
        ('exclude = ["[z-a]"]', '"exclude.0" is not a valid glob'),
        ('exclude = ["{old,new}/**"]', '"exclude.0" has braces'),
        (f'exclude = ["{"[a" * 1001}"]', '"exclude.0" is over the limit of 2,000 characters'),
        ("specs = [", "not valid TOML"),
        ("stale_ms = 5".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_broken_config_names_the_file_the_key_and_the_near_miss(folder, config, message):
    folder.write("auditor.toml", config)
    with pytest.raises(auditor.UsageError, match=r"auditor\.toml") as error:
        folder.audit()
    assert message in str(error.value)


def test_a_config_saved_on_windows_reads_like_any_other(folder):
    folder.write("auditor.toml", "\ufeff# 配置\r\nspecs = ['.\\plans\\*\\tasks.md']\r\n")
    folder.tasks("- [ ] A", path="plans/a/tasks.md")
    folder.tasks("- [ ] A")
    assert found(folder) == ["plans/a/tasks.md"]


def test_a_path_with_no_list_is_reported(project):
    project.tasks("- [ ] T1 A")
    project.write("empty/readme.md", "")
    assert [(each.rule, each.path) for each in auditor.audit(project.root, paths=["specs", "empty"]).findings] == [
        ("L-1", "empty")
    ]


def test_a_finalize_closes_nothing_in_another_list_of_its_folder(project):
    project.write("auditor.toml", 'specs = ["specs/*/*.md"]')
    project.tasks("- [x] T1 A")
    project.tasks("- [x] T1 A", path="specs/login/qa.md")
    project.log("task=T1 finalize_ok=true")
    assert [each.path for each in project.findings("A-1")] == ["specs/login/qa.md"]
    assert auditor.finish("specs/login/qa.md:T1", root=project.root).ok
    assert project.findings("A-1") == []


def test_an_ignored_list_is_named_when_there_is_no_other(project):
    project.tasks("- [ ] T1 A")
    project.write(".gitignore", "specs/")
    assert "git ignores specs/login/tasks.md" in project.findings("L-1")[0].message


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_link_to_a_folder_with_a_list_is_named(project, tmp_path, is_committed):
    project.tasks("- [ ] T1 A")
    Sample(tmp_path / "elsewhere").tasks("- [x] T1 B", path="tasks.md")
    (project.root / "specs/b").symlink_to(tmp_path / "elsewhere")
    (project.root / "specs/gone").symlink_to(tmp_path / "nowhere")
    (project.root / "specs/current").symlink_to("login")
    (project.root / "data").symlink_to(tmp_path / "home")
    if is_committed:
        project.commit()
    assert [finding.path for finding in project.findings("L-1")] == ["specs/b", "specs/gone"]
    assert project.cli("gate").returncode == 1


def test_an_archived_change_is_found_by_its_old_name(project):
    project.tasks("- [ ] 1.1 Add the tax", path="openspec/changes/archive/2026-01-02-add-tax/tasks.md")
    assert "Add the tax" in project.cli("show", "add-tax:1.1").stdout
    project.tasks("- [ ] 1.1 Add it again", path="openspec/changes/add-tax/tasks.md")
    assert "Add it again" in project.cli("show", "add-tax:1.1").stdout


def test_a_link_to_a_folder_that_cannot_be_opened_is_named(project, tmp_path, monkeypatch):
    project.tasks("- [ ] T1 A")
    (project.root / "specs/b").symlink_to(tmp_path / "home")
    plain_scandir = os.scandir

    def refusing(path):  # root may open any folder
        if str(path).endswith("specs/b"):
            raise PermissionError(13, "Permission denied", path)
        return plain_scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert [finding.path for finding in project.findings("L-1")] == ["specs/b"]
