"""Stories of faults. The tests tell them small, and checks/faults tells them at full size."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from hashlib import sha256

from sample import AUDITOR, LIST, LOG, Watcher


def with_tasks(sample, count):
    sample.configure(tests=["sh", "-c", "! test -e broken"])
    sample.write(LIST, "".join(f"- [ ] T{n} 第{n}项 of the work\r\n" for n in range(count)))
    sample.write(LOG, "")
    return sample.read(LIST)


def assert_sound(sample, clean_list, earlier_log=""):
    """No entry is lost, the list differs only in its boxes, and no tick is without its trace and its pass."""
    assert sample.read(LOG).startswith(earlier_log)
    assert sample.read(LIST).replace("[x]", "[ ]") == clean_list
    assert sample.findings() == []


def ticked(sample):
    return {task.id for task in sample.audit().specs[0].tasks if task.ticked}


def _start_finish(sample, *tasks):
    argv = [*AUDITOR, "finish", *tasks]
    return subprocess.Popen(argv, cwd=sample.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def a_crowd_finishes(sample, crowd):
    clean = with_tasks(sample, crowd + 1)
    watcher = Watcher(sample)
    try:
        for process in [_start_finish(sample, f"T{n}") for n in range(crowd)]:
            assert process.communicate()[1].count("Traceback") == 0
            assert process.returncode == 0
        assert_sound(sample, clean)
        assert ticked(sample) == {f"T{n}" for n in range(crowd)}
        assert len(sample.entries("finalize_ok")) == crowd
        assert len(sample.entries("run")) == 1
        sample.edit(LIST, "[ ]", "[x]")  # so that the watcher has something true to say, after all the rest
        assert json.loads(watcher.until('"change"')[0])["task"] == f"T{crowd}"
    finally:
        watcher.stop()


def lines_come_during_closures(sample, closures, per_second):
    """Some boxes change their length, and the writer never opens the list again. Gives how many lines came."""
    sample.configure(tests=["true"])
    boxes = ["[ ]", "[]", "[ ]", "[  ]"]
    sample.tasks(*(f"- {boxes[n % 4]} T{n} 第{n}项 of the work" for n in range(closures)))
    appended = []
    enough = threading.Event()

    def append():
        with (sample.root / LIST).open("ab", buffering=0) as file:
            while not enough.wait(1 / per_second):
                appended.append(f"Remark {len(appended)}")
                file.write(f"\n{appended[-1]}\n".encode())

    writer = threading.Thread(target=append)
    writer.start()
    try:
        for number in range(closures):
            assert sample.cli("finish", f"T{number}").returncode == 0
    finally:
        enough.set()
        writer.join()
    tasks = [f"- [x] T{n} 第{n}项 of the work" for n in range(closures)]
    assert [line for line in sample.read(LIST).splitlines() if line] == tasks + appended
    assert sample.findings() == []
    return len(appended)


def writers_append_and_finish(sample, writers):
    """Each is a process that adds a line, closes its own task, and adds another."""
    clean = with_tasks(sample, writers)
    script = f'echo "Before $0" >> {LIST} && "$@" finish "T$0" && echo "After $0" >> {LIST}'
    quiet = {"cwd": sample.root, "stdout": subprocess.DEVNULL}
    sample.write(LIST, clean + "\r\n")
    processes = [subprocess.Popen(["sh", "-c", script, str(n), *AUDITOR], **quiet) for n in range(writers)]
    assert [process.wait() for process in processes] == [0] * writers
    tasks, _, added = sample.read(LIST).partition("\r\n\r\n")
    assert tasks == clean.replace("[ ]", "[x]").rstrip()
    assert sorted(added.splitlines()) == sorted(f"{when} {n}" for when in ("Before", "After") for n in range(writers))
    assert len(sample.entries("finalize_ok")) == writers
    assert sample.findings() == []


def many_tests_are_sealed(sample, tests, name_length):
    report = f"""
import os, sys
numbers = range(os.path.exists('lose_one'), {tests})
cases = ''.join(f'<testcase classname="tests.test_many" name="test_{{n:0{name_length}}}"/>' for n in numbers)
open(sys.argv[1], 'w').write(f'<testsuite>{{cases}}</testsuite>')"""
    sample.configure(more='[seal]\npaths = ["tests/**"]', tests=report)
    sample.write("tests/test_many.py", "")
    sample.tasks("- [ ] T1 One", "- [ ] T2 Two")
    assert sample.json("seal")["counts"]["tests"] == tests
    assert sample.cli("finish", "T1").returncode == 0
    sample.write("lose_one", "")
    assert "1 sealed test did not run" in sample.cli("finish", "T2").stdout


def _wait_for_growth(sample, process):
    size = (sample.root / LOG).stat().st_size
    while process.poll() is None and (sample.root / LOG).stat().st_size == size:
        pass


def finish_is_killed(sample, kills, seed):
    """Gives how far the killed processes had come. The writes take a moment only, so most kills wait for one."""
    chance = random.Random(seed)
    reached = Counter()
    for number in range(kills):
        if number % 10 == 0:
            clean = with_tasks(sample, 30)
        tasks = {f"T{number % 10 * 3 + n}" for n in range(3)}
        sample.write("code.txt", str(number))
        is_broken = chance.random() < 0.2 and sample.write("broken", "")
        earlier, entries = sample.read(LOG), len(sample.entries())
        with _start_finish(sample, *tasks) as process:
            writes = chance.randrange(3)
            for _ in range(writes):
                _wait_for_growth(sample, process)
            time.sleep(chance.uniform(0, [0.4, 0.02, 0.005][writes]))
            process.kill()
            assert "Traceback" not in process.communicate()[1]
        assert_sound(sample, clean, earlier)
        events = [entry["event"] for entry in sample.entries()[entries:]]
        if tasks & ticked(sample):
            reached["tick"] += 1
        elif events:
            reached[events[-1]] += 1
        else:
            reached["nothing"] += 1
        if is_broken:
            assert "finalize_ok" not in events
            is_broken.unlink()
        assert sample.finish(*tasks).ok
        assert tasks <= ticked(sample)
    return reached


def the_disk_fills(sample, free_pages):
    """`finish` on a real, small file system that also holds the temporary folder and the cache. Gives its exit code."""
    clean = with_tasks(sample, 40)
    disk = sample.root.with_name("disk")
    disk.mkdir(exist_ok=True)
    script = """
        mkdir "$0/p" && cp -a . "$0/p" && here=$PWD && cd "$0/p" || exit 9
        cat /dev/zero > ../filler 2> /dev/null; truncate -s "-$1" ../filler; shift
        TMPDIR=$0 XDG_CACHE_HOME=$0 "$@"; code=$?
        cp -a . "$here"; exit $code"""
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(1 << 20), "--tmpfs", disk]
    done = sample.cli(
        "finish", *(f"T{n}" for n in range(40)), under=[*small, "sh", "-c", script, disk, str(free_pages * 4096)]
    )
    assert_sound(sample, clean)
    assert len(ticked(sample)) == (0 if done.returncode else 40)
    assert done.returncode == 0 or "No space left" in done.stdout + done.stderr, done
    assert sorted(os.listdir((sample.root / LIST).parent)) == ["tasks.log", "tasks.md"]
    return done.returncode


def a_check_floods(sample, size):
    """Gives the auditor's peak memory in MB."""
    with_tasks(sample, 1)
    sample.configure(tests=["head", "-c", str(size), "/dev/zero"])
    peak = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); print(resource.getrusage(-1)[2])"
    )
    kilobytes = sample.cli("finish", "T0", under=[sys.executable, "-c", peak]).stdout.split()[-1]
    digest = sha256()
    for _ in range(size >> 20):
        digest.update(bytes(1 << 20))
    assert sample.entries("run")[0]["stdout"] == digest.hexdigest()
    assert ticked(sample) == {"T0"}
    return int(kilobytes) * 1024 / 1e6
