"""Judges the tasks of a change: first by the diff alone, and then by what the tests answered."""

from collections.abc import Collection
from dataclasses import replace

from auditor.knockout.concerns import against
from auditor.knockout.owners.cast import Cast
from auditor.knockout.owners.party import Party
from auditor.knockout.run.questions import LabReport
from auditor.knockout.status.agenda import Agenda
from auditor.knockout.status.decide import decide
from auditor.knockout.status.rows import contradiction, row_for, vouched
from auditor.knockout.status.shape import Context
from auditor.model.backing import Backing, ChangeFinding, LostTest, TaskProof
from auditor.model.config import Config
from auditor.model.gate import TaskKey
from auditor.model.phrases import join_limited

_REWORDED = "it was done before this change, and is only reworded"


class Examination:
    def __init__(self, cast: Cast, config: Config, reworded: Collection[TaskKey]) -> None:
        self._parties, self._change, loose = cast
        self._config = config
        self._reworded = reworded
        self._examined = [party for party in self._parties if party.is_examined]
        self._objections = {party: self._objection_to(party) for party in self._examined}
        self._findings = [
            *against.shared_placeholders(self._parties, loose, self._change),
            *against.shared_skips(self._parties, self._change),
        ]

        agenda = Agenda(self._parties, self._change)
        self._asked = {party: agenda.for_party(party) for party in self._examined if not self._objections[party]}
        asked_about = {unit for asked in self._asked.values() for unit in asked.code}
        unowned = [unit for party in self._asked for unit in party.shared if unit not in asked_about]
        if all(party.is_examined for party in self._parties if party.claim):
            unowned += loose
        self._unowned = {unit: agenda.about_unit(unit) for unit in agenda.testable(unowned) if unit.is_function}
        self.questions = agenda.questions
        self.needs_checks = any(party.ask.kind == "check" for party in self._asked)

    def _no_work(self, party: Party) -> against.Objection | None:
        return None if party.key in self._reworded else against.no_work(party, self._parties, self._change)

    def _objection_to(self, party: Party) -> against.Objection | None:
        objection = against.placeholder(party, self._parties, self._change)
        objection = objection or against.skipped_test(party, self._parties, self._change)
        return objection if objection or party.pointed else self._no_work(party)

    def _is_vouched_for(self, party: Party) -> bool:
        is_allowed = party.ask.kind == "manual" or self._config.prove != "strict"
        return is_allowed and bool(party.claim and party.claim.vouch)

    def _is_left_to_gate(self, party: Party) -> bool:
        asked = self._asked.get(party)
        questions = [*asked.code.values(), *asked.tests.values()] if asked else []
        return any(question.answer and question.answer.is_left_to_gate for question in questions)

    def _row(self, party: Party, context: Context) -> TaskProof:
        objection = self._objections[party]
        verdict = contradiction(objection) if objection else decide(party, self._asked[party], context)
        row = row_for(party, verdict, objection, self._change)
        if party.key in self._reworded and row.backing.status == "unknown":
            row = replace(row, backing=Backing("unknown", _REWORDED), rule=None, may_point=False)
        if row.backing.status == "unknown" and self._is_left_to_gate(party):
            row = replace(row, is_left_to_gate=True)
        if party.pointed and not objection and (set_aside := self._no_work(party)):
            row = replace(row, overrode=set_aside.reason)
        return vouched(party, row, self._findings) if self._is_vouched_for(party) else row

    def rows(self, report: LabReport) -> list[TaskProof]:
        context = Context(self._parties, self._change, self._config, report.red, report.passed_checks)
        return [self._row(party, context) for party in self._examined]

    def findings_that_stand(self) -> list[ChangeFinding]:
        examined = {party.key for party in self._examined}
        vouched_for = {party.key for party in self._parties if self._is_vouched_for(party)}
        findings = [finding for finding in self._findings if vouched_for.isdisjoint(finding.owners)]
        return [finding for finding in findings if not examined.isdisjoint(finding.owners)]

    def lost_tests(self, report: LabReport) -> list[LostTest]:
        lost = list(against.lost_tests(self._change, any(party.claim for party in self._parties)))
        for test in report.not_run:
            lost.append(LostTest(test.place, "not_run", f"no check runs the new test {test.test.name}"))
        return lost

    def notes(self) -> list[str]:
        unnoticed = [str(unit.place) for unit, question in self._unowned.items() if question.is_unnoticed]
        if not unnoticed:
            return []
        return [f"no test notices this code, which is no one task's own: {join_limited(unnoticed, 5)}"]
