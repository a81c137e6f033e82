"""How a run that left no report ended. Only words of fixed shapes are taken from its output, which can hold secrets."""

import re

from auditor.act.check_process import ProcessResult

_ERROR_TYPE = re.compile(r"^(?:E +)?(?:[a-z_.]+\.)?([A-Z][A-Za-z]{2,40}Error)\b|^error\[(E\d{4})\]", re.MULTILINE)
_NO_PYTEST = re.compile(r"No module named '?pytest'?$", re.MULTILINE)
_NOT_FOUND = 127


def why_it_could_not_start(result: ProcessResult) -> str | None:
    if _NO_PYTEST.search(result.output.text):
        return "its Python has no pytest"
    if result.exit_code == _NOT_FOUND:
        return "it exited 127, as when a program is missing"
    return None


def how_it_ended(result: ProcessResult) -> str:
    if result.exit_code is None:
        return result.memory_fault or "it timed out"
    if why := why_it_could_not_start(result):
        return why
    if errors := _ERROR_TYPE.findall(result.output.text):
        return f"it exited {result.exit_code}, after {''.join(errors[-1])}"
    return f"it exited {result.exit_code}"
