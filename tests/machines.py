"""Other machines, played on this one. Each is the words to put before a command.

Run as a program, this refuses some system calls to a command, as a container or an agent's sandbox does.
"""

import errno
import os
import shutil
import subprocess
import sys
from functools import cache

import pytest

from auditor.system.confinement.linux import kernel, seccomp


def refusing(*calls):
    return [sys.executable, __file__, ",".join(calls)]


def with_landlock_version(version):
    call = "landlock_create_ruleset"
    lying = ["strace", "-fqq", "-o", os.devnull, "-e", f"trace={call}", "-e", f"inject={call}:retval={version}:when=1"]
    return [*lying, *refusing("unshare")]


NOT_ROOT = ["unshare", "--map-user=1000", "--map-group=1000"] if os.getuid() == 0 else []
NO_CONFINEMENT = refusing("unshare", "landlock_create_ruleset")
# Each with the mechanism that must be chosen there.
MACHINES = {
    "namespaces": ("namespaces", []),
    "namespaces, not root": ("namespaces", NOT_ROOT),
    "landlock": ("landlock", refusing("unshare")),
    "landlock, not root": ("landlock", [*NOT_ROOT, *refusing("unshare")]),
    "landlock 4": ("landlock", with_landlock_version(4)),
    "landlock 2": ("landlock", with_landlock_version(2)),
    "landlock 1": ("landlock", with_landlock_version(1)),
}


@cache
def _has(mechanism):
    if mechanism == "namespaces":
        return shutil.which("unshare") and subprocess.run(["unshare", "-Urmpf", "--mount-proc", "true"]).returncode == 0
    try:
        return kernel.call("landlock_create_ruleset", None, 0, 1) > 0
    except OSError:
        return False


def machine(name):
    """Skips the test where that one cannot be played."""
    mechanism, words = MACHINES[name]
    needs = {mechanism, "namespaces"} if "not root" in name else {mechanism}
    if sys.platform != "linux" or not all(map(_has, needs)) or (words and not shutil.which(words[0])):
        pytest.skip(f"this machine cannot play {name}")
    return words


if __name__ == "__main__":
    refusal = seccomp._decide(seccomp._FAIL_WITH | errno.EPERM)
    kernel.call("prctl", kernel._PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    seccomp._install([rule for name in sys.argv[1].split(",") for rule in seccomp._on_call(name, refusal)], 0)
    os.execvp(sys.argv[2], sys.argv[2:])
