"""A ticked task whose own line says that it was not done."""

import re

from auditor.judge.leads.material import Material, quote
from auditor.model.lead import Lead

_PUT_OFF = r"skipped|deferred|postponed|descoped|not done|not (?:yet )?implemented(?: yet)?|won'?t do|todo"
_WHY = (
    r" ?[:;–—]| - |, (?:no|not|see|will|needs?)\b| (?:for now|until|because|due to|by user"
    r"|to (?:an? |the )?(?:later|next|follow|future|phase|user|v\d|wp\d|#))"
)
_PUT_OFF_CJK = "待实现|未实现|暂不实现|暂缓|已跳过|已推迟|(?:mvp|暂时|本期) ?跳过|未実装|見送り|後回し"
# Read in the title itself. A remark stands apart, in brackets or after a dash, and is not the start of a phrase.
_SKIP_REMARK = (
    rf"(?<!501 )(?<!\w)[(\[](?:{_PUT_OFF})(?:(?:{_WHY})[^()\[\]]{{0,200}})?[)\]]"
    rf"|(?<= [-–—] )(?:{_PUT_OFF})(?:\.?$|(?:{_WHY}).{{0,200}})|^(?:skipped|deferred|postponed):"
    rf"|[(（【](?:[^()（）]{{0,12}}[，,] ?(?=mvp))?(?:{_PUT_OFF_CJK})(?:[:：，,、][^()（）]{{0,100}})?[)）】]"
    r"|[(（](?:跳过|延期|スキップ|保留中)(?:[:：][^()（）]{0,100})?[)）]"
)


def skip_remark(title: str) -> str | None:
    """The remark as the title has it, such as "(skipped: no device)"."""
    plain = " ".join(title.replace("**", "").split())
    prose = re.sub(r"`[^`]*+`", lambda code: "`" * len(code[0]), plain)
    match = re.search(_SKIP_REMARK, prose, re.IGNORECASE)
    if not match:
        return None
    # Within a later sentence, it is about some part of the task.
    is_in_later_sentence = ". " in prose[: match.start()].rstrip(" -–—")
    return None if is_in_later_sentence else plain[match.start() : match.end()]


def find(material: Material) -> list[Lead]:
    leads = []
    for listed in material.tasks:
        if not listed.is_examined:
            continue
        if remark := skip_remark(listed.task.title):
            leads.append(listed.lead("says_skipped", f"its own line says {quote(remark)}"))
    return leads
