"""A document that handoff does not search is named."""

import auditor


def test_a_link_out_of_the_project_is_named(folder, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "design.md"
    outside.write_text("# Lockout\n")
    folder.tasks("- [ ] T1 Add login")
    folder.write("specs/login/spec.md", "# Lockout\n")
    (folder.root / "specs/login/design.md").symlink_to(outside)
    notes = auditor.handoff("T1", query="lockout", root=folder.root).notes
    assert "specs/login/design.md was not searched: it leads out of the project" in notes


def test_a_name_that_is_not_utf8_is_named(folder):
    folder.tasks("- [ ] T1 Add login")
    folder.write("specs/login/spec.md", "# Lockout\n")
    folder.write("specs/login/odd\udcff.md", "# Lockout\n")
    notes = "\n".join(auditor.handoff("T1", query="lockout", root=folder.root).notes)
    assert "was not searched: its name" in notes
    assert "\udcff" not in notes
