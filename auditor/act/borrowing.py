"""A linked work tree has no .venv of its own, so a check's program may come from the main work tree."""

import os
from pathlib import Path
from typing import NamedTuple

from auditor.act.copying.aiming import with_python_aimed
from auditor.model.config import Check
from auditor.read.files import inside
from auditor.system import git
from auditor.system.process import find_program


class Loan(NamedTuple):
    program: str
    lender: Path  # the main work tree
    borrower: Path


def _links_to_own_code(modules: Path, main: Path) -> bool:
    for package in (*modules.glob("*"), *modules.glob("@*/*")):
        target = inside(main, package)
        if target is not None and "node_modules" not in target.split("/"):
            return True
    return False


def _is_installed_tool(program: Path, main: Path) -> bool:
    """Any other program, such as one that was built there, would test the main work tree's code."""
    home = program.parent.parent
    if home.name == "node_modules":
        return not _links_to_own_code(home, main)
    return home.name in (".venv", "venv") or (home / "pyvenv.cfg").is_file()


def find_loan(check: Check, folder: Path) -> Loan | None:
    """`folder` is where the check runs: in a linked work tree, or in a scratch copy of one."""
    name = check.run[0]
    top = git.top_level(folder)
    wanted = Path(os.path.normpath(folder / name))
    if "/" not in name or top is None or not wanted.is_relative_to(top) or os.path.lexists(wanted):
        return None
    main = git.main_work_tree(Path(check.env.get("AUDITOR_CHECKOUT", top)))
    if main is None:
        return None
    path = wanted.relative_to(top)
    program = find_program(str(main / path), main)
    if program is None or not _is_installed_tool(main / path, main):
        return None
    if not git.ignored(main, [path.as_posix(), path.parent.parent.as_posix()]):
        return None
    return Loan(program, main, top)


def aimed_at_borrower(check: Check, loan: Loan, scratch: Path) -> Check:
    """An editable install in the lender's environment points at the lender's code."""
    check = check._replace(run=[loan.program, *check.run[1:]])
    return with_python_aimed(check, loan.lender, loan.borrower, scratch / "site")
