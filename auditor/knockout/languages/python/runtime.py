# This text is copied to the control folder, and runs on the project's Python: 3.8 or later.
# Tests mock `open`, `os` and `json`, so it uses what lies below them.

from _io import FileIO
from json.decoder import JSONDecoder
from json.encoder import encode_basestring_ascii
from posix import environ  # `os.environ` keeps its values here
from sys import _getframe


class Switches:
    def __init__(self, control: str) -> None:
        self.plan_path = control + "/plan.json"
        self.reached_path = control + "/reached.jsonl"
        self.read_plan()
        self.reached: set[tuple[int, bytes]] = set()
        self.numbers: dict[object, int] = {}  # by the code of each function that has been reached

    def read_plan(self) -> None:
        with FileIO(self.plan_path) as file:
            self.on = set(JSONDecoder().decode(file.readall().decode()))

    def is_on(self, number: int) -> bool:
        under_pytest = environ.get(b"PYTEST_CURRENT_TEST", b"")
        self.record(number, environ.get(b"AUDITOR_RUNNING_TEST", under_pytest))
        return number in self.on

    def record(self, number: int, current_test: bytes = b"") -> None:
        if (number, current_test) in self.reached:
            return
        self.reached.add((number, current_test))
        key = encode_basestring_ascii(key_from(current_test.decode(errors="replace")))
        is_set_up = "true" if current_test.endswith((b" (setup)", b" (teardown)")) else "false"
        caller = self.caller_of(number) if current_test else "null"
        # One write for each line, so that the lines of several processes do not mix.
        with FileIO(self.reached_path, "a") as file:
            file.write(f"[{number}, {key}, {is_set_up}, {caller}]\n".encode())

    def caller_of(self, number: int) -> object:
        function = _getframe(3)  # above this one, `record` and `is_on`
        self.numbers[function.f_code] = number
        frame = function.f_back
        while frame and frame.f_code not in self.numbers:
            frame = frame.f_back
        return self.numbers[frame.f_code] if frame else "null"


def key_from(current_test: str) -> str:
    """Spells `tests/test_a.py::TestA::test_b[1] (call)` as the JUnit report does: `tests.test_a.TestA::test_b[1]`."""
    address, bracket, parameters = current_test.rpartition(" (")[0].partition("[")
    names = address.split("::")
    if names[0].endswith(".py"):
        names[0] = names[0][: -len(".py")]
    names[0] = names[0].replace("/", ".")
    classname = ".".join(names[:-1])
    name = names[-1] + bracket + parameters
    if classname in ("", name):
        return name
    return classname + "::" + name
