"""audit.json, and the budget that limits it. docs/audit.md describes them."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, create_model

from conformance.files.records import Count, Items, Record


class Frame(Record):
    calls: Count
    bytes: Count
    buffer_bytes: Count
    texture_bytes: Count
    payload: Count
    redundant_calls: Count
    redundant_bytes: Count
    unchecked_bytes: Count
    draws: Count
    passes: Count
    dispatches: Count
    mapped_bytes: Count
    uniform_bytes: Count

    def __getitem__(self, measure: str) -> int:
        return int(getattr(self, measure))


class Resource(Record):
    kind: Literal["buffer", "texture"]
    role: str
    label: str
    size: Count


class Finding(Record):
    clause: Annotated[str, Field(pattern="^(FRAME|CACHE)-[0-9]+$")]
    symptom: str
    title: str
    resource: Resource
    resources: Count
    """How many resources like that one."""
    frames: Count
    """The steady frames in which it was seen."""
    times: Annotated[float, Field(ge=0)]
    """Needless calls or passes in the mean steady frame."""
    wasted_bytes: Count
    """Needless payload in the mean steady frame."""
    site: str
    stack: Items[str]
    cure: str


class Shadow(Record):
    limit_bytes: Count
    peak_bytes: Count


class BudgetLine(Record):
    measure: str
    limit: Count
    actual: Count
    exceeded: bool


class Audit(Record):
    """What an application uploads in each frame."""

    format: Literal[1]
    kind: Literal["audit"]
    target: str
    apis: Items[str]
    frame_source: str
    warm_up_frames: Count
    warm_up: Frame
    """The sum of the warm-up frames, set-up included."""
    steady: Frame
    """The median of each figure after the warm-up."""
    peak: Frame
    """The maximum of each figure after the warm-up."""
    findings: Items[Finding]
    """The most wasteful first."""
    shadow: Shadow
    notes: Items[str]
    frames: Items[Frame]
    budget: Items[BudgetLine] | None = None


LIMITS = [*Frame.model_fields, "findings"]
_LIMIT_FIELDS: dict[str, Any] = dict.fromkeys(LIMITS, (Count | None, None))
Budget = create_model(
    "Budget",
    __doc__="Upper limits on the steady frame of an audit.",
    __config__=ConfigDict(strict=True, extra="forbid", defer_build=True),
    format=(Literal[1] | None, None),
    **_LIMIT_FIELDS,
)
