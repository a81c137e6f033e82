from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.model.result import Result
from auditor.model.standing import SpecStanding


@dataclass(frozen=True)
class Report:
    root: Path
    now: int
    specs: Sequence[SpecStanding]
    results: Sequence[Result]

    @property
    def findings(self) -> list[Result]:
        return [result for result in self.results if result.verdict != "verified"]

    @property
    def summary(self) -> dict[str, int]:
        verdicts = Counter(result.verdict for result in self.results)
        return {verdict: verdicts[verdict] for verdict in ("verified", "unverified", "not_applicable")}

    def exit_code(self, strict: bool = False) -> int:
        return int(any(strict or finding.level == "fail" for finding in self.findings))
