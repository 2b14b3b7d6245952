"""report.json, and the record of programs that lies beside it. docs/reports.md describes them."""

import json
from hashlib import sha256
from typing import Annotated, Literal, Self, get_args

from pydantic import ConfigDict, Field, Strict, model_validator

from conformance.files.known_failures import Cover, Entry
from conformance.files.programs import JsonObject, ProfileName
from conformance.files.protocol import ApiName, Lacks, Limits, Loading, Parts, Styles
from conformance.files.records import WHOLE, Count, Record, StoredProgram

MAX_SHARDS = 1000
MOST_CALLS, MOST_LINES, MOST_LEAKS = 100, 200, 20
DIGITS_PER_TEXEL = 8
MAX_IMAGE_LENGTH = 256 * 256 * DIGITS_PER_TEXEL

Verdict = Literal["conformant", "not conformant", "not judged"]
Status = Literal["passed", "failed", "warned", "not applicable", "not exercised"]
Browser = Literal["chromium", "firefox"]
ObservedBy = Literal["harness", "target"]
Profiles = Annotated[list[ProfileName], Field(max_length=len(get_args(ProfileName)))]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Texels = Annotated[
    str, Field(min_length=DIGITS_PER_TEXEL, max_length=MAX_IMAGE_LENGTH, pattern="^[0-9a-f]*$")
]
KindNames = Annotated[list[str], Field(max_length=1000)]
ShardNumber = Annotated[int, Field(ge=1, le=MAX_SHARDS), WHOLE]


class Images(Record):
    """The expected and the actual texels, as RGBA8 in hexadecimal."""

    width: Annotated[int, Field(ge=1), WHOLE]
    expected: Texels
    actual: Texels

    @model_validator(mode="after")
    def _fit_their_width(self) -> Self:
        if len(self.expected) != len(self.actual) or len(self.actual) % (self.width * DIGITS_PER_TEXEL):
            raise ValueError("the pictures do not fit their width")
        return self


class Flaky(Record):
    """How often the program failed when it was run again."""

    failures: Count
    runs: Count

    def __str__(self) -> str:
        return f"{self.failures} of {self.runs}"


class Failure(Record):
    api: str
    before: list[StoredProgram] | None = None
    """The programs that must run first, in the same process."""
    program: StoredProgram
    field: str
    expected: str
    actual: str
    stderr: str
    confirmed: bool
    """Whether the program also failed in a fresh process."""
    flaky: Flaky | None = None
    least: Annotated[list[str], Field(max_length=20)] | None = None
    """In words, each size, count and age below which the program did not fail."""
    leaked: Annotated[list[str], Field(max_length=MOST_LEAKS)] | None = None
    """Of a leak, what was left and where it was made."""
    images: Images | None = None


class Guilty(Record):
    """The call that raised an error."""

    call: str
    message: str
    """In the driver's own words, where it has any."""


class Trace(Record):
    """What was seen when a failure's program ran once more."""

    calls: Annotated[list[Annotated[list[str], Field(max_length=MOST_CALLS)]], Field(max_length=100)]
    """For each of the last steps, the calls that the target made to its GPU API."""
    lines: (
        Annotated[list[Annotated[list[str], Field(max_length=MOST_LINES)]], Field(max_length=100)] | None
    ) = None
    """For the same steps, the lines of the adapter that ran, each as FILE:LINE:TEXT."""
    guilty: Guilty | None = None
    stack: str | None = None
    """Of what the last step threw."""
    check: JsonObject | None = None
    """What the standalone reproducer holds the failure's field to."""


class Cause(Record):
    """The failures that one fault seems to explain."""

    clauses: Annotated[list[str], Field(min_length=1, max_length=1000)]
    """The first is the one that `failure` breaks."""
    reproducer: str
    """The file that has its program, from the report's directory."""
    failure: Failure
    programs: Count
    """How many of the run's programs failed by it."""
    covers: Annotated[list[Cover], Field(max_length=1000)] | None = None
    """Which failures those are. A cause that is taken from a known failure or an older report has none."""
    known: str | None = None
    """The reason, if it is a known failure."""
    needs: Annotated[list[KindNames], Field(max_length=1000)] | None = None
    """The kinds that its programs need. A set that holds another is left out."""
    trace: Trace | None = None
    standalone: str | None = None
    """The page or script that shows it without gpuconform, from the report's directory."""

    @property
    def bug_report(self) -> str:
        """The file that has it in Markdown, unless it is known."""
        return self.reproducer.removesuffix(".json") + ".md"


class Known(Record):
    """A clause's entry among the known failures."""

    reason: str
    reproducer: StoredProgram | None = None
    retried: bool
    """Whether its reproducer, or else the fixed programs, put the clause to the test."""
    fails: bool
    """Whether the clause failed that test."""
    by_cause: Annotated[Literal[True] | None, Field(alias="byCause")] = None
    """Present if it excuses only some failures of the clause. `entries` then has it in full."""


class ClauseResult(Record):
    model_config = ConfigDict(
        json_schema_extra={"dependentRequired": {"known": ["stale"], "stale": ["known"]}}
    )

    exercised: Count
    """The number of steps that were judged by the clause."""
    failures: Count
    """The number of programs that failed it."""
    failure: Failure | None = None
    unobserved: str | None = None
    """Why the suite could not see what the clause is about."""
    known: Known | None = None
    status: Status
    reason: str | None = None
    stale: bool | None = None

    @model_validator(mode="after")
    def _known_goes_with_stale(self) -> Self:
        if (self.known is None) != (self.stale is None):
            raise ValueError("it needs both `known` and `stale`, or neither")
        return self


class Origins(Record):
    """How many of the run's programs came from each source."""

    fixed: Count = 0
    machines: Count = 0
    """Drawn by Hypothesis, from the rules of the state machines and from the ladders."""
    sampler: Count = 0
    """Only the runs of earlier releases have these."""


class Run(Record):
    spec: str
    suite: str
    profiles: Annotated[Profiles, Field(min_length=1)]
    required: Profiles
    """The profiles that were asked for by name, which the target must have."""
    only: Annotated[list[str], Field(max_length=1000)]
    """The clauses that the run was limited to, if any."""
    kinds: KindNames | None = None
    """The kinds that the run was limited to, if any."""
    seed: Annotated[int, WHOLE]
    rounds: Count
    corpus: Digest
    """SHA-256 of the corpus."""
    programs: Count
    """In the record, for all targets. Each binding says how many ran on it."""
    origins: Origins | None = None
    digest: Digest
    """SHA-256 of the record of programs, unpacked."""


class Kinds(Record):
    """Each kind of the binding's profile is in one of these."""

    covered: KindNames
    """A program that needs the kind ran, and was judged to its end."""
    unexercised: KindNames
    """The binding opted in to the kind, but no such program did."""
    failed: KindNames | None = None
    """Those of `unexercised` whose programs ran and failed."""
    lacking: Lacks
    """The reason for each kind that the binding did not opt in to."""


class BindingRecord(Record):
    profile: ProfileName
    api: ApiName
    driver: str
    lacks: Lacks
    kinds: Kinds | None = None
    programs: Count | None = None
    """How many ran on it."""
    reach: Annotated[dict[str, Count], Field(max_length=100)] | None = None
    """How far each ladder was climbed."""
    limits: Limits | None = None
    styles: Styles | None = None
    """In `picture`, its ways to draw a sprite."""


class Code(Record):
    """The target's own code, as far as it was loaded."""

    digest: Digest
    """SHA-256 of `files`."""
    files: Parts

    @classmethod
    def of(cls, files: dict[str, str]) -> Self:
        ordered = dict(sorted(files.items()))
        return cls(digest=sha256(json.dumps(ordered).encode()).hexdigest(), files=ordered)


class KnownEntry(Record):
    entry: Entry
    stale: bool


class TargetResult(Record):
    name: str
    target: str
    """As the user typed it."""
    root: str | None = None
    adapter: str | None = None
    browser: Browser | None = None
    """Absent for Chromium, and for a target that runs in none."""
    api: ApiName | None = None
    """The only one that the run was asked to test."""
    observed_by: Annotated[ObservedBy, Field(alias="observedBy")]
    date: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$")] | None = None
    """In UTC."""
    loading: Loading | None = None
    code: Code | None = None
    libraries: Parts | None = None
    run: Run
    bindings: Annotated[list[BindingRecord], Field(max_length=1000)]
    calls: Count
    notices: Annotated[list[str], Field(max_length=20)] | None = None
    """What to know of how it ran. They change no verdict."""
    problems: Annotated[list[str], Field(max_length=1000)]
    """Why a part of the run did not happen."""
    clauses: Annotated[dict[str, ClauseResult], Field(max_length=1000)]
    causes: Annotated[list[Cause], Field(max_length=5000)] | None = None
    """What matters most comes first. An older report has none."""
    entries: Annotated[list[KnownEntry], Field(max_length=2000)] | None = None
    """The known failures that are tied to a cause."""
    shard: Annotated[tuple[ShardNumber, ShardNumber], Strict(False)]
    """I and N of --shard I/N. A whole or a merged run has [1, 1]."""
    complete: bool
    failed_fast: Annotated[Literal[True] | None, Field(alias="failedFast")] = None
    """Present if the run is not complete because --fail-fast ended it."""
    verdict: Verdict
    certified: Profiles

    @model_validator(mode="after")
    def _shard_exists(self) -> Self:
        if self.shard[0] > self.shard[1]:
            raise ValueError("there is no shard {}/{}".format(*self.shard))
        return self

    @model_validator(mode="after")
    def _causes_are_of_its_clauses(self) -> Self:
        if any(id not in self.clauses for cause in self.causes or () for id in cause.clauses):
            raise ValueError("a cause names a clause that the target does not have")
        return self

    @property
    def failures(self) -> dict[str, Failure]:
        return {id: result.failure for id, result in self.clauses.items() if result.failure}


class Report(Record):
    """A certification report."""

    format: Literal[1]
    kind: Literal["report"]
    verdict: Verdict
    complete: bool
    calls: Count
    profiles: Profiles
    targets: Annotated[list[TargetResult], Field(min_length=1, max_length=200)]


class ProgramBatch(Record):
    """One line of a report's record of programs."""

    format: Literal[1]
    fixed: bool
    machines: Literal[True] | None = None
    """Present if Hypothesis drew these programs. Other fresh ones are from an earlier release's sampler."""
    joined: Literal[True] | None = None
    """Present if they are episodes, which share engines."""
    round: Count | None = None
    offer: str | None = None
    """A digest of the kinds and limits that they were drawn for. Only bindings with those run them."""
    programs: Annotated[list[StoredProgram], Field(max_length=20_000)]
