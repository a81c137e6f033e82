"""Who acted and where, in a form that can be committed."""

import getpass
import hashlib
import os
import re
import socket
import sys
from pathlib import Path

from auditor.model.log_format import Identity
from auditor.read.project import Project
from auditor.system import git


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run as a number with no name
        return "" if sys.platform == "win32" else str(os.getuid())


def _hashed(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:12]


def identity(project: Project) -> Identity:
    who: Identity = {"host": socket.gethostname(), "user": _user()}
    if project.config.identity == "hashed":
        who = {"host": _hashed(who["host"]), "user": _hashed(who["user"])}
    if commit := git.commit_of(project.root):
        who["commit"] = commit
    return who


def without_local_paths(text: str, root: Path) -> str:
    """Text for a log. It also loses the password of any URL in it."""
    text = re.sub(r"(://[^/\s:@]{0,200}+:)[^/\s@]{1,500}+@", r"\1***@", text)
    for folder, short in ((str(root), "."), (os.path.expanduser("~"), "~")):
        if len(folder) > 1:
            text = re.sub(rf"(?<![\w.~-]){re.escape(folder)}(?![\w.-])", short, text)
    return text
