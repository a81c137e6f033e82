"""Altered code can do no harm, and what the confinement costs a test is never held against a task."""

import errno
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import harm
import pytest
from machines import MACHINES, NO_CONFINEMENT, machine, refusing
from sample import AUDITOR, LOG, PYTEST, is_running, unwrapped
from test_prove_projects import NEW, OLD, TEST, add_fee

from auditor.act.copying.scratch_copy import ScratchCopy
from auditor.read.project import find_project
from auditor.system.confinement import probe, seatbelt
from auditor.system.confinement.walls import Walls

pytestmark = pytest.mark.slow

REPRO = ("repro", "tests", "--before", "main", "--expect", "assert 10 == 15", "--with", "tests/test_shop.py")


@pytest.fixture(params=["namespaces", "landlock"])
def mechanism(request):
    machine(request.param)
    return request.param


@pytest.fixture
def under(mechanism):
    return machine(mechanism)


def backing(project, *flags, under=()):
    return project.json("prove", *flags, under=under)["specs"][0]["tasks"][0]["backing"]


def run_in_a_copy(project, mechanism, script, more="", python=sys.executable):
    """One run such as a proof makes, at a tenth of a proof's cost. The script must pass."""
    project.configure(more=more, tests=[python, "-c", script])
    found = find_project(project.root)
    with ExitStack() as cleanup, pytest.MonkeyPatch.context() as patch:
        patch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # or the script would print a refused write
        copy = ScratchCopy(found, cleanup, "no_builds")
        result = copy.run(found.config.checks["tests"], mechanism, tick=lambda: None)
    assert result.exit_code == 0, result.output.text
    return result


def add_line(project, line):
    project.write("auditor.toml", f"{project.read('auditor.toml')}{line}\n")


@pytest.mark.parametrize("name", ["namespaces", "namespaces, not root", "landlock"])
def test_altered_code_harms_nothing(project, name):
    """checks/faults tells this on every machine, with every command."""
    done, harmed = harm.altered_code_tries_harm(project, "prove", under=machine(name))
    assert harmed == set()
    assert harm.WAS_REFUSED in unwrapped(done.stdout)
    assert f'["{MACHINES[name][0]}", ' in done.stderr


@pytest.mark.parametrize("command", [("finish", "T1"), ("gate", "--base", "main"), REPRO], ids=lambda words: words[0])
@pytest.mark.parametrize("flags", [[], ["--unconfined"]], ids=str)
def test_every_command_confines_unless_told_not_to(project, command, flags):
    _, harmed = harm.altered_code_tries_harm(project, *command, *flags)
    assert bool(harmed) == bool(flags)


def test_unconfined_it_does_all_the_harm_that_its_copy_lets_it(project):
    _, harmed = harm.altered_code_tries_harm(project, "prove", "--unconfined")
    assert harmed == {
        *(os.path.basename(name) for name in harm.OUTSIDE),
        *("at home", "in the project", "installed"),
        *("tcp", "udp", "udp_by_message", "unix", "abstract", "bystander"),
    }


def test_a_sandboxed_check_is_kept_from_unix_servers_too(project, bubblewrap):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/server")
        server.listen()
        connects = f"    import socket\n    socket.socket(socket.AF_UNIX).connect_ex('{folder}/server')\n    return"
        add_fee(project, more="sandbox = true", old=OLD.replace("    return", connects))
        assert backing(project)["status"] == "proved"
        assert select.select([server], [], [], 0)[0] == []


ORDINARY_WORK = """\
import multiprocessing, os, pty, shutil, socket, subprocess, sys, tempfile, threading
from pathlib import Path

def talk(family, address, kind=socket.SOCK_STREAM):
    with socket.socket(family, kind) as server, socket.socket(family, kind) as client:
        server.bind(address)
        if kind == socket.SOCK_STREAM:
            server.listen()
            client.connect(server.getsockname())
        else:
            client.sendto(b"ping", server.getsockname())
            server.sendto(b"pong", server.recvfrom(4)[1])
            assert client.recv(4) == b"pong"

def ordinary_work(folder):
    talk(socket.AF_INET, ("127.0.0.1", 0))
    talk(socket.AF_INET, ("", 0))
    talk(socket.AF_INET, ("127.0.0.1", 0), socket.SOCK_DGRAM)
    talk(socket.AF_UNIX, tempfile.mkdtemp() + "/server")
    talk(socket.AF_UNIX, "\\0" + str(folder)[-60:])
    with multiprocessing.Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]
    child = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    child.kill()
    child.wait()
    os.close(pty.openpty()[0])
    shutil.copy2("shop.py", folder / "copied")
    os.chmod(folder / "copied", 0o600)
    os.replace(folder / "copied", "moved")
    os.makedirs(Path.home() / ".cache/shop")
    assert (Path.home() / ".cache/other/kept").read_text() == "kept"

ordinary_work(Path(tempfile.mkdtemp()))
"""


def test_ordinary_tests_work_and_leave_nothing(project, mechanism):
    project.write("shop.py", OLD)
    project.write(Path.home() / ".cache/other/kept", "kept")
    result = run_in_a_copy(project, mechanism, ORDINARY_WORK)
    assert result.refused_servers == set()
    assert not (Path.home() / ".cache/shop").exists()


def test_with_namespaces_a_write_in_tmp_goes_to_a_stand_in(project, tmp_path):
    machine("namespaces")
    run_in_a_copy(project, "namespaces", f"open('{tmp_path}/fixed.txt', 'w')")
    assert not (tmp_path / "fixed.txt").exists()


def test_a_write_with_no_stand_in_is_unknown_until_its_line_is_added(project, tmp_path):
    (tmp_path / "uploads").mkdir()
    add_fee(project, test=TEST.replace("    assert", f"    open('{tmp_path}/uploads/new.txt', 'w')\n    assert"))
    line = f'may_write = ["{tmp_path}/uploads"]'
    done = project.cli("prove", "--format", "json", under=machine("landlock"))
    found = json.loads(done.stdout)["specs"][0]["tasks"][0]["backing"]
    assert done.returncode == 0
    assert found["status"] == "unknown"
    assert f"`{line}`" in found["reason"]
    add_line(project, line)
    assert backing(project, under=machine("landlock"))["status"] == "proved"


REMAKES_A_FOLDER = """\
import pathlib, shutil

def remake():
    folder = pathlib.Path.home() / ".cache/shop"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
"""


def test_a_folder_that_a_test_makes_anew_needs_the_one_above(project):
    (Path.home() / ".cache/shop").mkdir(parents=True)
    add_fee(project, test=REMAKES_A_FOLDER + TEST.replace("    assert", "    remake()\n    assert"))
    assert '`may_write = ["~/.cache"]`' in backing(project, under=machine("landlock"))["reason"]


@pytest.mark.parametrize("above", ["~/.cache", "~"])
def test_with_a_folder_above_it_a_folder_can_be_made_anew(project, mechanism, above):
    folder = Path.home() / ".cache/shop"
    folder.mkdir(parents=True)
    run_in_a_copy(project, mechanism, f"{REMAKES_A_FOLDER}\nremake()", more=f'may_write = ["{above}"]')
    assert folder.is_dir()


def test_may_write_opens_only_what_it_names(project, mechanism):
    allowed = project.write(Path.home() / "allowed/file", "")
    other = project.write(Path.home() / "other/file", "")
    run_in_a_copy(project, mechanism, f"import os; os.system('rm {allowed} {other}')", more='may_write = ["~/allowed"]')
    assert not allowed.exists()
    assert other.exists()


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0), backlog=64) as listening:
        yield listening


NEEDS_A_SERVER = {
    "fails": "socket.create_connection(ADDRESS)",
    "asserts": "assert socket.socket().connect_ex(ADDRESS) == 0",
    "skips": "socket.socket().connect_ex(ADDRESS) and pytest.skip('no server')",
}


def needing(server, how):
    line = NEEDS_A_SERVER[how].replace("ADDRESS", repr(server.getsockname()))
    return "import pytest, socket\n" + TEST.replace("    assert", f"    {line}\n    assert")


@pytest.mark.parametrize("how", NEEDS_A_SERVER)
def test_a_test_that_needs_a_running_server_names_its_line(project, server, how):
    add_fee(project, test=needing(server, how))
    done = project.cli("prove")
    assert done.returncode == 0
    assert "1 not checked" in unwrapped(done.stdout)
    assert 'add `may_connect = true` to check "tests"' in unwrapped(done.stdout)


def test_finish_names_the_line_too(project, server):
    add_fee(project, test=needing(server, "asserts"))
    done = project.cli("finish", "T1")
    assert done.returncode == 0
    assert "`may_connect = true`" in unwrapped(done.stdout)


def test_a_runner_that_needs_a_server_names_its_line(project, server):
    add_fee(project)
    project.write("conftest.py", f"import socket\nsocket.create_connection({server.getsockname()})\n")
    assert "`may_connect = true`" in backing(project)["reason"]


def test_repro_names_the_line_and_is_no_verdict(project, server):
    add_fee(project, test=needing(server, "asserts"))
    done = project.json(*REPRO)
    assert done["verdict"] == "not_applicable"
    assert "`may_connect = true`" in done["message"]


def test_a_change_cannot_allow_itself_more_in_the_gate(project, server):
    add_fee(project, test=needing(server, "fails"))
    add_line(project, "may_connect = true")
    assert project.json("gate", "--base", "main")["specs"][0]["tasks"][0]["backing"]["status"] == "unknown"


def test_may_connect_reaches_a_unix_server_in_tmp(project, mechanism):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as listening:
        listening.bind(f"{folder}/server")
        listening.listen(64)
        connects = f"import socket\nsocket.socket(socket.AF_UNIX).connect('{folder}/server')\n"
        run_in_a_copy(project, mechanism, connects, more="may_connect = true")
        assert select.select([listening], [], [], 0)[0] == [listening]


@pytest.mark.parametrize(("more", "error"), [("", errno.EPERM), ("may_connect = true", 0)])
def test_a_running_server_is_refused_and_noted_unless_it_is_allowed(project, server, mechanism, more, error):
    connects = f"import socket; print(socket.socket().connect_ex({server.getsockname()}))"
    result = run_in_a_copy(project, mechanism, connects, more)
    assert int(result.output.text) == error
    assert bool(result.refused_servers) == bool(error)


def test_a_closed_port_is_closed_and_no_refusal(project, mechanism):
    with socket.create_server(("127.0.0.1", 0)) as gone:
        connects = f"import socket; print(socket.socket().connect_ex({gone.getsockname()}))"
    result = run_in_a_copy(project, mechanism, connects)
    assert int(result.output.text) == errno.ECONNREFUSED
    assert result.refused_servers == set()


@pytest.fixture(scope="module")
def postgres():
    """Gives the words that send one statement to a real server on loopback."""
    programs = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not programs:
        pytest.skip("PostgreSQL is not installed")
    as_owner = ["setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"] if os.getuid() == 0 else []
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        if as_owner:
            shutil.chown(folder, "postgres")

        def control(program, *words):
            command = [*as_owner, programs[-1] / program, "-D", f"{folder}/data", *words]
            subprocess.run(command, cwd="/", check=True, stdout=subprocess.DEVNULL)

        control("initdb", "-U", "shop", "--auth=trust", "--no-sync")
        control("pg_ctl", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "-w", "start")
        yield [str(programs[-1] / "psql"), "-h", "127.0.0.1", "-p", port, "-U", "shop", "postgres", "-Atc"]
        control("pg_ctl", "-m", "immediate", "stop")


def test_a_suite_that_needs_postgresql(project, postgres, any_machine):
    def sql(statement):
        return subprocess.check_output([*postgres, statement], text=True).split()

    sql("drop table if exists callers; create table callers (code text)")
    code = f"""import subprocess

def price(cents):
    code = "altered" if "_auditor" + "_is_on" in open(__file__).read() else "unaltered"
    subprocess.run({postgres} + [f"insert into callers values ('{{code}}')"], check=True)
    return cents
"""
    add_fee(project, old=code, new=code.replace("return cents", "return cents + 5"))
    found = backing(project, under=any_machine)
    assert found["status"] == "unknown"
    assert "`may_connect = true`" in found["reason"]
    assert sql("select distinct code from callers") == ["unaltered"]
    add_line(project, "may_connect = true")
    assert backing(project, under=any_machine)["status"] == "proved"
    assert sql("select distinct code from callers order by code") == ["altered", "unaltered"]


def test_a_refusal_of_old_code_is_no_proof(project, server, any_machine):
    connects = f"    import socket\n    socket.create_connection({server.getsockname()})\n    return"
    add_fee(project, old=NEW.replace("    return", connects))
    found = backing(project, under=any_machine)
    assert found["status"] == "unknown"
    assert "the confinement refuses" in found["reason"]


CACHE_OR_SERVER = """\
import socket

def cached(cents):
    return None

def price(cents):
    try:
        return cached(cents) or socket.create_connection({address}) and 15
    except OSError:
        return 0
"""


def test_a_refusal_that_the_code_catches_is_no_proof(project, server, any_machine):
    old = CACHE_OR_SERVER.format(address=server.getsockname())
    add_fee(project, old=old, new=old.replace("None", "cents + 5"))
    project.tasks("- [x] T1 Fill `cached()`")
    assert backing(project, "--unconfined")["status"] == "untested"
    found = backing(project, under=any_machine)
    assert found["status"] == "unknown"
    assert harm.WAS_REFUSED in found["reason"]


SPOILS_THE_BASE = {
    "a refusal": "import socket; n += socket.socket().connect_ex(ADDRESS)",
    "a hang": "import time; time.sleep(99)",
}


@pytest.mark.parametrize("how", SPOILS_THE_BASE)
def test_a_spoilt_run_on_the_base_does_not_prove_half_a_change(project, server, how):
    spoils = SPOILS_THE_BASE[how].replace("ADDRESS", repr(server.getsockname()))
    pair = "\ndef pack(n):\n    return n + 1\n\ndef unpack(n):\n    return n - 1\n"
    round_trip = "\nfrom shop import pack, unpack\n\ndef test_both():\n    assert unpack(pack(3)) == 3\n"
    # Only the old `pack` gives 4, so only the run with both halves put back is spoilt.
    old_pair = pair.replace("    return n - 1", f"    if n == 4:\n        {spoils}\n    return n - 1")
    add_fee(project, more="timeout_s = 5", old=OLD + old_pair, new=OLD + pair.replace("1", "2"), test=round_trip)
    project.tasks("- [x] T1 Shift by two in `pack()` and `unpack()`")
    found = backing(project)
    assert found["status"] == "unknown"
    assert "has no result with the rest of the change put back" in found["reason"]


def test_a_server_that_the_whole_code_tries_too_does_not_spoil_a_proof(project, server, any_machine):
    tries = f"import socket\nsocket.socket().connect_ex({server.getsockname()})\n"
    add_fee(project, test=tries + TEST)
    assert backing(project, under=any_machine)["status"] == "proved"


def test_each_row_names_its_own_test(project, server):
    tests = needing(server, "fails")
    tests += tests.replace("price", "total").replace("fee", "total")
    add_fee(project, old=OLD + OLD.replace("price", "total"), new=NEW + NEW.replace("price", "total"), test=tests)
    project.tasks("- [x] T1 Add a fee in `total()`", "- [x] T2 Add a fee in `price()`")
    assert "::test_total " in backing(project)["reason"]


def test_a_closed_port_is_still_a_real_failure(project, any_machine):
    old = "import socket\n\ndef price(cents):\n    socket.create_connection(('127.0.0.1', 1))\n"
    new = (
        old.replace("    socket.", "    try:\n        socket.")
        + "    except ConnectionRefusedError:\n        return 15\n"
    )
    add_fee(project, old=old, new=new)
    assert backing(project, under=any_machine)["status"] == "proved"


# A page counts once for each process that has it. Filling 2 GiB takes seconds, and is left to checks/faults.
HOARD = """\
    import os, time
    kept = b"x" * 50_000_000
    for _ in range(6):
        os.fork()
    time.sleep(99)
    return"""


def test_code_that_fills_the_memory_is_ended_and_is_no_proof(project):
    add_fee(project, old=OLD.replace("    return", HOARD))
    found = backing(project)
    assert found["status"] == "unknown"
    assert "it used over 2,048 MiB of memory" in found["reason"]


def test_altered_code_ends_when_the_auditor_is_killed(project, under, tmp_path):
    mark = f"sleeper-{os.getpid()}"
    sleeps = f"    import os, sys\n    os.execv(sys.executable, ['{mark}', '-c', 'import time; time.sleep(99)'])\n"
    add_fee(project, old=OLD.replace("    return", f"{sleeps}    return"))
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([*under, *AUDITOR, "prove"], cwd=project.root, env=env) as process:
        while not (found := subprocess.run(["pgrep", "-f", f"^{mark}"], capture_output=True, check=False).stdout):
            assert process.poll() is None
            time.sleep(0.2)
        process.kill()
    assert not is_running(int(found.split()[0]))


def test_with_no_mechanism_no_altered_code_runs(project):
    done, harmed = harm.altered_code_tries_harm(project, "prove", under=NO_CONFINEMENT)
    assert harmed == set()
    assert done.returncode == 0
    assert "1 not checked" in unwrapped(done.stdout)
    assert "namespaces: unshare: Operation not permitted; landlock: " in unwrapped(done.stdout)
    assert "--unconfined" in unwrapped(done.stdout)


def test_with_no_mechanism_finish_closes_even_under_strict_and_the_gate_proves(project):
    add_fee(project)
    project.git("stash", "-uq")
    project.git("checkout", "-q", "main")
    project.edit("auditor.toml", '"on"', '"strict"')
    project.commit()
    project.git("checkout", "-qB", "work")
    project.git("stash", "pop")
    done = project.cli("finish", "T1", under=NO_CONFINEMENT)
    assert done.returncode == 0
    assert "left to the gate" in unwrapped(done.stdout)
    assert project.entries("finalize_ok")[0]["backing"]["status"] == "unknown"
    assert project.cli("gate", "--base", "main", under=NO_CONFINEMENT).returncode == 1
    assert project.cli("gate", "--base", "main").returncode == 0


def test_with_no_mechanism_a_stub_is_still_refused(project):
    add_fee(project, new="def price(cents):\n    raise NotImplementedError\n", test="def test_other():\n    assert 1\n")
    assert project.cli("finish", "T1", under=NO_CONFINEMENT).returncode == 1


def test_with_no_mechanism_repro_is_no_verdict(project):
    add_fee(project)
    done = project.json(*REPRO, under=NO_CONFINEMENT)
    assert done["verdict"] == "not_applicable"
    assert "--unconfined" in done["message"]


def test_with_no_mechanism_a_check_that_opts_out_is_proved(project):
    add_fee(project, more="confine = false")
    assert backing(project, under=NO_CONFINEMENT)["status"] == "proved"


def test_inside_a_sandbox_that_allows_no_socket_it_works(project):
    machine("landlock")
    add_fee(project)
    assert backing(project, under=refusing("unshare", "socket"))["status"] == "proved"


def test_inside_a_sandbox_of_bubblewrap_it_works(project, bubblewrap, tmp_path):
    machine("landlock")
    add_fee(project)
    walls = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-all", "--cap-drop", "ALL"]
    (tmp_path / "tmp").mkdir()
    walls += ["--bind", tmp_path, tmp_path, "--setenv", "TMPDIR", tmp_path / "tmp"]
    walls += ["--unsetenv", "COVERAGE_PROCESS_CONFIG"]
    assert backing(project, under=walls)["status"] == "proved"


@pytest.mark.parametrize(
    ("loosened", "why"),
    [({"may_write": ["/"]}, "a write got through"), ({"may_connect": True}, "a connection got through")],
    ids=["write", "connection"],
)
def test_the_probe_turns_down_a_mechanism_that_lets_something_through(monkeypatch, loosened, why):
    machine("landlock")
    around = probe.around
    monkeypatch.setattr(probe, "around", lambda _, walls, own: around("landlock", walls._replace(**loosened), own))
    with pytest.raises(probe.NoConfinement, match=why):
        probe.working_mechanism()


NETSTAT = """\
Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.60001        127.0.0.1.5432         ESTABLISHED
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp46      0      0  *.6379                 *.*                    LISTEN
udp4       0      0  *.8125                 *.*
udp4       0      0  *.*                    *.*
"""


def test_seatbelt_closes_the_ports_in_use_after_it_opens_loopback():
    profile = seatbelt.command_prefix(Walls(["/own"]), seatbelt.ports_in(NETSTAT))[2]
    assert [line for line in profile.splitlines() if "network-outbound" in line] == [
        "(deny network-outbound)",
        '(allow network-outbound (remote ip "localhost:*"))',
        '(deny network-outbound (remote ip "localhost:5432"))',
        '(deny network-outbound (remote ip "localhost:6379"))',
        '(deny network-outbound (remote ip "localhost:8125"))',
        '(allow network-outbound (remote unix-socket (subpath (param "PATH_0"))))',
    ]


def test_seatbelt_takes_paths_as_data():
    path = '/a") (allow default) ("'
    words = seatbelt.command_prefix(Walls(["/own"], [path], may_connect=True), [])
    assert f"PATH_1={path}" in words
    assert path not in words[2]
    assert "network-outbound" not in words[2]


@pytest.mark.parametrize("line", ['may_write = "/tmp"', 'may_write = ["/"]', 'may_write = ["*.db"]', 'confine = "no"'])
def test_a_bad_value_is_named(project, line):
    add_fee(project, more=line)
    done = project.cli("prove")
    assert done.returncode == 2
    assert f"checks.tests.{line.split()[0]}" in done.stderr


SECRET = "sk_live_Madeup01"
LEAKS = {
    "an assertion": (NEW, TEST.replace("== 15", "== open('.env').read()")),
    "an exception": ("def price(cents):\n    raise KeyError(open('.env').read())\n", TEST),
    "a file that does not load": (NEW, f"raise ValueError(open('.env').read())\n{TEST}"),
    "a missing name": ("def price(cents):\n    return eval(open('.env').read())\n", TEST),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_no_report_holds_a_failures_message(project, tmp_path, leak):
    new, test = LEAKS[leak]
    add_fee(project, ignored=".env", new=new, test=test)
    project.write(".env", SECRET)
    formats = ("json", "markdown", "sarif", "github")
    done = project.process("prove", "-v", *(f"--output={name}={tmp_path / name}" for name in formats))
    assert "Error" in unwrapped(done.stdout)
    assert SECRET not in done.stdout + done.stderr
    assert [name for name in formats if SECRET in (tmp_path / name).read_text()] == []


def test_what_altered_code_prints_goes_only_where_keep_says(project, tmp_path):
    add_fee(project, ignored=".env", old="def price(cents):\n    return eval(open('.env').read())\n")
    project.write(".env", SECRET)
    assert SECRET not in project.process("finish", "T1", "--format", "json").stdout
    assert SECRET not in project.read(LOG)
    assert SECRET not in project.cli("prove", "--keep", "kept").stdout
    runs = [file.read_text() for file in sorted(project.root.glob("kept/runs/*.txt"))]
    assert runs[0].startswith("# with nothing taken out; confined by ")
    assert runs[1].startswith("# without shop.py::price::revert_body; ")
    assert SECRET in runs[1]
    assert "kept" not in project.git("status", "--short")
    assert project.cli("prove", "--keep", "kept").returncode == 0


def test_a_runner_that_dies_is_described_and_not_quoted(project):
    add_fee(project, ignored=".env")
    project.write(".env", SECRET)
    project.write("conftest.py", "raise KeyError(open('.env').read())\n")
    reason = backing(project)["reason"]
    assert reason.endswith("it wrote no fresh report; it exited 4, after KeyError")


@pytest.mark.parametrize("ignored", [None, "*.bak\n", "*\n"])
def test_keep_leaves_other_peoples_files_alone(project, ignored):
    add_fee(project)
    if ignored:
        project.write("runs/.gitignore", ignored)
    project.write("runs/001.txt", "an experiment")
    assert project.cli("prove", "--keep", ".").returncode == 2
    assert project.read("runs/001.txt") == "an experiment"


def test_a_python_with_no_pytest_is_named(project, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "empty"], check=True)
    add_fee(project, run=[str(tmp_path / "empty/bin/python"), *PYTEST[1:]])
    assert "its Python has no pytest" in backing(project)["reason"]
