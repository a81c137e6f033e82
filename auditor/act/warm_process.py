"""A test runner that starts once, and then makes one run after another. It needs Linux.

We talk to it through three files in its scratch folder. It writes one line of JSON to the pipe `replies` when it is
ready, and another after each run. We ask for a run by writing `request.json`, and then a byte to the pipe `requests`.
"""

import json
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from auditor.act.check_command import OWN_REPORT, InCopy, Unstartable, command_for
from auditor.act.check_process import ProcessResult, Reports, folder_to_run_in, launch_of, with_limits
from auditor.act.copying.folders import temporary_folder
from auditor.act.output import Output
from auditor.act.test_runners import only_tests_failed
from auditor.act.test_runners.shape import Selection, Warming
from auditor.model.config import Check
from auditor.system.confinement import mechanisms
from auditor.system.offspring import new_mark, offspring, own_pid
from auditor.system.process import MustStop, ask_to_end, output_sinks, read_while_running, started

if TYPE_CHECKING:
    from auditor.system.memory import MemoryWatch


class NotWarm(Exception):
    """The runner did not get ready, or one run of it could leave something for the next."""

    def __init__(self, why: str, result: ProcessResult) -> None:
        super().__init__(why)
        result.output.sinks[1](f"Each run will be a process of its own, since {why}.\n".encode())
        self.result = result


def _open_pipe(path: Path, cleanup: ExitStack) -> int:
    os.mkfifo(path)
    descriptor = os.open(path, os.O_RDWR)  # for both, so that this does not wait for the other end
    cleanup.callback(os.close, descriptor)
    return descriptor


class WarmProcess:
    def __init__(
        self,
        check: Check,
        warming: Warming,
        root: Path,
        hidden: Sequence[Path],
        tick: Callable[[], None],
        only: Selection,
        in_copy: InCopy,
        cleanup: ExitStack,
    ) -> None:
        """It ends when `cleanup` closes. Raises NotWarm and Unstartable."""
        self._check = check
        self._warming = warming
        self._root = root
        self._tick = tick
        self._is_confined = in_copy.mechanism is not None
        self._scratch = cleanup.enter_context(temporary_folder("auditor-"))
        self._requests = _open_pipe(self._scratch / "requests", cleanup)
        self._replies = _open_pipe(self._scratch / "replies", cleanup)
        self._launch = launch_of(check, folder_to_run_in(check, root), self._scratch, only)
        command = command_for(warming.prepare(self._launch), root, self._scratch, hidden, in_copy)
        self._program = command.program
        self._mark = new_mark()
        try:
            self._child = cleanup.enter_context(started(command.argv, command.folder, {**command.env, self._mark: "1"}))
        except OSError as error:
            raise Unstartable(f'"{command.name}": {error.strerror}') from error
        has_stand_ins = in_copy.mechanism == "namespaces"
        self._stand_ins = mechanisms.StandIns(self._child.pid, self._scratch) if has_stand_ins else None
        self.is_spent = False  # whether it must make no further run
        self._get_ready()

    def _get_ready(self) -> None:
        reply, start_up = self._await_reply(self._check.timeout_s, None)
        if reply is None:
            raise NotWarm("the runner did not wait for requests", start_up)
        self.start_up_s = start_up.duration_s
        self._refused_at_start = start_up.refused_servers
        running = offspring(self._mark, self._child.pid)
        self._runner = max((pid for pid in running if own_pid(pid) == reply["pid"]), default=0)
        if self._has_other_processes():
            raise NotWarm("another process runs beside the runner", start_up)
        try:
            self._written_at_start = self._stand_ins and self._stand_ins.written()
        except OSError as error:
            raise NotWarm(f"its stand-ins cannot be read: {error.strerror}", start_up) from error

    def _has_other_processes(self) -> bool:
        """Other than the runner, what started it, and its workers."""
        running = offspring(self._mark, self._child.pid)
        others = set(running)
        pid = self._runner
        while pid in others:
            others.remove(pid)
            pid = running[pid].parent
        if self._warming.has_workers:
            others = {pid for pid in others if running[pid].parent != self._runner}
        return bool(others)

    def _has_left_something(self) -> bool:
        try:
            written = self._stand_ins and self._stand_ins.written()
        except OSError:
            return True
        return written != self._written_at_start or self._has_other_processes()

    def _filled_stand_ins(self) -> bool:
        try:
            return self._stand_ins is not None and self._stand_ins.are_full()
        except OSError:  # it has ended
            return mechanisms.filled_its_stand_ins(self._scratch)

    def _watch(self, most_memory: int | None) -> "MemoryWatch | None":
        from auditor.system.memory import MemoryWatch  # no other run needs to load it

        return MemoryWatch(most_memory) if self._is_confined else None

    def _await_reply(self, timeout_s: float, most_memory: int | None) -> tuple[dict[str, Any] | None, ProcessResult]:
        """The reply is None if the runner ended, or hit a limit."""
        started_at = time.monotonic()
        output = Output()
        line = bytearray()
        sinks = {**output_sinks(self._child, output.sinks), self._replies: line.extend}
        watch = self._watch(most_memory)
        is_too_large: MustStop = watch.must_stop if watch else lambda pid: False
        read_while_running(self._child, sinks, timeout_s, self._tick, lambda pid: b"\n" in line or is_too_large(pid))
        reply = json.loads(line) if b"\n" in line else None
        exit_code = reply.get("exit_code", 0) if reply else self._child.returncode
        filled_stand_ins = self._filled_stand_ins()
        if exit_code is None:
            ask_to_end(self._child, sinks)
        result = ProcessResult(self._program, exit_code, output, time.monotonic() - started_at)
        if watch:
            result = with_limits(result, watch, self._scratch, filled_stand_ins)
        return reply, result

    def run(self, only: Selection, timeout_s: float, most_memory: int | None) -> ProcessResult:
        (self._scratch / OWN_REPORT).unlink(missing_ok=True)
        mechanisms.forget_refused_servers(self._scratch)
        reports = Reports(self._launch, self._root)
        (self._scratch / "request.json").write_text(json.dumps(self._warming.request(only)), encoding="utf-8")
        os.write(self._requests, b"!")
        reply, result = self._await_reply(timeout_s, most_memory)
        self.is_spent = reply is None or reply["is_spent"] or self._has_left_something()
        result = result._replace(
            only_tests_failed=only_tests_failed(self._check, self._launch.folder, result.exit_code),
            refused_servers=result.refused_servers | self._refused_at_start,
        )
        return reports.added_to(result)
