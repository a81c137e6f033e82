from collections.abc import Iterable
from pathlib import Path

from auditor.model.limits import REPORT_BYTES
from auditor.model.run import Case
from auditor.read.files import Unreadable, read_bytes

_WORST_LAST = ["passed", "skipped", "failed"]


def read_cases(reports: Iterable[Path]) -> list[Case]:
    """Each test once, with its worst outcome. The totals in a report's header are often wrong, and are not used."""
    from junitparser import Attr, JUnitXml, JUnitXmlError, Skipped, TestCase

    class Located(TestCase):
        file = Attr()

    cases: dict[tuple[str | None, str, str, str], Case] = {}
    for report in reports:
        try:
            suites = JUnitXml.fromstring(read_bytes(report, REPORT_BYTES))
        except (SyntaxError, JUnitXmlError, LookupError, ValueError) as error:
            raise Unreadable(f"is not JUnit XML ({error})") from error
        for suite in suites:
            for test in map(Located.fromelem, suite):
                case = Case((test.classname or "").strip(), (test.name or "").strip(), test.file or "", "passed")
                if results := test.result:
                    case = case._replace(
                        status="skipped" if all(isinstance(each, Skipped) for each in results) else "failed",
                        failure="\n".join(f"{each.message or ''}\n{each.text or ''}".strip() for each in results),
                        expected_to_fail=any(each.type == "pytest.xfail" for each in results),
                    )
                key = (suite.name, *case[:3])
                cases[key] = max(case, cases.get(key, case), key=lambda each: _WORST_LAST.index(each.status))
    return list(cases.values())
