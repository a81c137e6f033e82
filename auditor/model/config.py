import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

STALE_MS = 1_800_000
READY_G = 0.8
DEFAULT_SPECS = ("**/tasks.md",)
REPORT_PLACEHOLDER = re.compile(r"\{report\}|\{junit\}")  # each stands for the path of a run's own report

Proof = Literal["claim", "trace", "suite", "task"]
PROOFS: tuple[Proof, ...] = ("claim", "trace", "suite", "task")
ProveMode = Literal["off", "on", "strict"]


class Check(NamedTuple):
    run: Sequence[str]
    timeout_s: float = 600
    junit: str | None = None
    env: Mapping[str, str] = {}
    sandbox: bool = False
    hidden: bool = False
    cwd: str = ""  # from the project's root
    paths: Sequence[str] = ()  # what it depends on, from the project's root; none means the whole repository
    retries: int = 0
    known_failures: Sequence[str] = ()
    # For runs of altered code. A run of the project itself is never confined, so these are no part of the definition.
    confine: bool = True
    may_write: Sequence[str] = ()
    may_connect: bool = False

    @property
    def reports_tests(self) -> bool:
        words = (*self.run, *self.env.values())
        return self.junit is not None or any(map(REPORT_PLACEHOLDER.search, words))

    @property
    def definition(self) -> str:
        """A hash of all that decides what a pass means, which the timeout does not. Logs hold it, so it is fixed."""
        parts: list[object] = [list(self.run), self.junit, dict(self.env), self.sandbox, self.hidden]
        later_keys = {
            "cwd": self.cwd,
            "paths": list(self.paths),
            "retries": self.retries,
            "known_failures": sorted(self.known_failures),
        }
        keys_set = {key: value for key, value in later_keys.items() if value}
        if keys_set:  # so that a check without them keeps the hash that older logs have
            parts.append(keys_set)
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Plugin(NamedTuple):
    run: Sequence[str] | None = None
    url: str | None = None
    mcp: str | None = None
    timeout_s: float = 5


class SealConfig(NamedTuple):
    paths: Sequence[str] = ()
    hidden: Sequence[str] = ()


class Config(NamedTuple):
    specs: Sequence[str] = DEFAULT_SPECS
    exclude: Sequence[str] = ()
    require: Sequence[str] = ()
    min_proof: Proof | None = None
    stale_ms: int = STALE_MS
    ready_g: float = READY_G
    identity: Literal["hashed", "plain"] = "hashed"
    log_per_branch: bool = False
    checks: Mapping[str, Check] = {}
    plugins: Mapping[str, Plugin] = {}
    seal: SealConfig = SealConfig()
    prove: ProveMode = "off"
    prove_timeout_s: float = 600

    def is_hidden(self, check: str) -> bool:
        return check in self.checks and self.checks[check].hidden
