"""The data that an AI reviewer is sent, and its reply."""

from typing import Annotated

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from auditor.errors import UsageError
from auditor.model.receipt import Decision, Observation, ReviewData, ReviewReply
from auditor.read.clock import parse_time
from auditor.read.files import Unreadable, checksum_of, decode, parse_json
from auditor.read.reply import Checksum, parse_as, parse_reply_as


class _Observation(BaseModel, strict=True, allow_inf_nan=False):
    metric: str
    value: bool | int | float | str
    observed_at: Annotated[int, BeforeValidator(parse_time)] = Field(
        validation_alias=AliasChoices("observed_at", "as_of")
    )


class _Payload(BaseModel):
    points: list[_Observation] = Field(default=[], fail_fast=True)
    baseline: list[_Observation] = Field(default=[], fail_fast=True)


class _Reply(BaseModel):
    verdict: Annotated[Decision, BeforeValidator(lambda word: str(word).strip().lower())]
    checksum: Checksum
    evidence: list[_Observation] = Field(fail_fast=True)


def _plain(observations: list[_Observation]) -> list[Observation]:
    return [Observation(observation.metric, observation.value, observation.observed_at) for observation in observations]


def parse_payload(data: bytes, name: str) -> ReviewData:
    try:
        text = decode(data)
        payload = parse_as(_Payload, text)
    except Unreadable as error:
        raise UsageError(f"the payload {name} {error}") from error
    if not payload.points:
        raise UsageError(f'the payload {name} has no observation in "points"')
    return ReviewData(checksum_of(data), _plain(payload.points), _plain(payload.baseline), parse_json(text))


def parse_reply(data: bytes) -> ReviewReply | str:
    """The reply, or why it is none."""
    try:
        reply = parse_reply_as(_Reply, data)
    except Unreadable as error:
        return f"the reply {error}"
    return ReviewReply(reply.verdict, reply.checksum, _plain(reply.evidence))
