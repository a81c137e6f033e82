"""One module for each kind of lead. They judge plain text, so they work in any language."""

from auditor.judge.leads import missing_property_test, says_skipped, stub
from auditor.judge.leads.material import Material
from auditor.model.lead import Lead

KINDS = (says_skipped.find, stub.find, missing_property_test.find)


def judge_leads(material: Material) -> list[Lead]:
    """In the order of the lists."""
    leads: list[Lead] = []
    for find in KINDS:
        leads += find(material)
    return sorted(leads, key=lambda lead: (lead.path, lead.line))
