"""audit.json, and the budget that limits it. docs/audit.md describes them."""

from collections.abc import Iterable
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

    wasted_bytes: Count | None = None
    """The redundant bytes, and the needless part of other uploads. An older audit lacks it."""
    live_bytes: Count | None = None
    """Of the buffers and textures that are not freed at the frame's end. An older audit lacks both."""
    live_objects: Count | None = None

    def __getitem__(self, measure: str) -> int:
        return int(getattr(self, measure) or 0)


class Growth(Record):
    """The mean rise in a steady frame, rounded up. It is 0 if the rise had stopped before the end."""

    live_bytes: Count
    live_objects: Count


class Gap(Record):
    """Something that keeps the audit from telling all that the application does."""

    kind: Literal["error", "request", "worker", "calls", "frames"]
    text: str
    tolerated: bool = False


class Resource(Record):
    kind: Literal["buffer", "texture"]
    role: str
    label: str
    size: Count


class Finding(Record):
    clause: Annotated[str, Field(pattern="^(FRAME|CACHE|LIFE)-[0-9]+$")]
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
    wasted_when_seen: Count | None = None
    """Needless payload in the mean of the frames in which it was seen."""
    source: Literal["video", "canvas", "image"] | None = None
    site: str
    """Where the data was sent."""
    stack: Items[str]
    made: str | None = None
    """Where the buffer or texture was made."""
    data_made: str | None = None
    """Where the array, canvas or video that was sent was made."""
    cure: str
    ignored: str | None = None
    """The reason, if the budget ignores it."""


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
    """The sum of the warm-up frames, set-up included, and what is live after them."""
    steady: Frame
    """The median of each figure after the warm-up."""
    peak: Frame
    """The maximum of each figure after the warm-up."""
    mean: Frame | None = None
    """The mean of each figure after the warm-up, rounded up."""
    growth: Growth | None = None
    contexts: Count | None = None
    """How many contexts and devices did any work."""
    had_input: bool | None = None
    """Whether a page got a pointer, key or wheel event in the steady frames."""
    gaps: Items[Gap] | None = None
    findings: Items[Finding]
    """The most wasteful first."""
    shadow: Shadow
    notes: Items[str]
    frames: Items[Frame]
    budget: Items[BudgetLine] | None = None


Name = Annotated[str, Field(pattern=r"\S")]
CLOSED = ConfigDict(strict=True, extra="forbid", defer_build=True)


class Ignored(Record):
    """The findings that have all of the given texts."""

    model_config = CLOSED

    reason: Name
    symptom: Name | None = None
    label: Name | None = None
    site: Name | None = None
    """A part of any call in its stack, or of where it was made."""


def _limits(names: Iterable[str]) -> dict[str, Any]:
    return dict.fromkeys(names, (Count | None, None))


LIMITS = [*Frame.model_fields, "findings"]
FrameLimits: Any = create_model("FrameLimits", __config__=CLOSED, **_limits(Frame.model_fields))
GrowthLimits: Any = create_model("GrowthLimits", __config__=CLOSED, **_limits(Growth.model_fields))
Budget = create_model(
    "Budget",
    __doc__="Upper limits on the steady frames of an audit.",
    __config__=CLOSED,
    format=(Literal[1] | None, None),
    **_limits(LIMITS),
    mean=(FrameLimits | None, None),
    peak=(FrameLimits | None, None),
    growth=(GrowthLimits | None, None),
    ignore_below=(Count | None, None),
    ignore=(Annotated[list[Ignored], Field(max_length=1000)] | None, None),
    tolerate=(Annotated[list[Name], Field(max_length=1000)] | None, None),
)
