"""What a target offers, from what its handshake declares."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

from conformance.files.programs import ProfileName
from conformance.files.protocol import DeclaredBinding, Limit
from conformance.files.spec import (
    CAPABILITIES,
    ENGINE_PROFILES,
    KINDS,
    REFUSALS,
    kinds_for,
    parts_of,
    spelled,
)
from conformance.files.versions import KINDS_SINCE, includes
from conformance.judge import Plan
from conformance.judge.offers import Offer
from refmodel.core.ladders import Ladder
from refmodel.resources.steps import VERTICES
from refmodel.resources.textures import MAX_SIDE

NOT_OPTED_IN, LEFT_OUT = "not opted in", "left out by --kind"
MEASURES = ("object-counts", "heap-size")
SHOWN_ONLY_BY = {
    **dict.fromkeys(("sampling-changes", "supplied-mips", "generated-mips"), "scaled-sprites"),
    **dict.fromkeys(("byte-colors", "instances"), "meshes"),
    "wrap-per-axis": "tiled-sprites",
}
# These ladders take steps and fields that a process speaks only if it says so.
UNDECLARED_LIMITS: dict[Ladder, int] = {
    "buffer-bytes": 64 << 10,
    "index": VERTICES - 1,
    "idle-frames": 0,
    "idle-seconds": 0,
    "cycle-sizes": 0,
}


@dataclass(frozen=True, eq=False)
class Binding:
    """One profile of a target, on one API."""

    profile: ProfileName
    api: str
    driver: str
    lacks: dict[str, str]
    limits: dict[Ladder, Limit] = field(default_factory=dict)
    styles: Sequence[str] = ()

    @cached_property
    def offer(self) -> Offer:
        limits = ((ladder, limit.most) for ladder, limit in self.limits.items())
        return Offer(frozenset(self.lacks), frozenset(limits))

    @property
    def kinds(self) -> list[str]:
        return [name for name in kinds_for(self.profile) if name not in self.lacks]

    def can_run(self, plan: Plan) -> bool:
        is_own = plan.program["profile"] == self.profile
        return is_own and self.offer.has(*plan.needs) and self.offer.allows(plan.reach)


def within_sight(declared: list[DeclaredBinding]) -> list[DeclaredBinding]:
    """An adapter that has no `content` draws with `show` in `lifetime`, so it has no more kinds there."""
    drawing = {each.api for each in declared if each.profile == "content"}
    for each in declared:
        if each.profile == "lifetime" and each.api not in drawing:
            unshown = set(each.kinds).difference(kinds_for("picture"), ["collectable"])
            each.lacks |= dict.fromkeys(unshown, "`show` cannot draw it, and the adapter has no `draw`")
    return declared


def binding_of(declared: DeclaredBinding, spec: str, asked_kinds: Collection[str]) -> Binding:
    lacks = {_spelled_lack(name): reason for name, reason in declared.lacks.items()}
    limits: dict[Ladder, Limit] = {}
    if declared.profile in ENGINE_PROFILES:
        kinds = {spelled(name, KINDS, "kind") for name in declared.kinds} - lacks.keys()
        lacks = {name: NOT_OPTED_IN for name in kinds_for(declared.profile) if name not in kinds} | {
            name: reason for name, reason in lacks.items() if _is_of(declared.profile, name)
        }
        limits = _limits(declared)
    for name in MEASURES if declared.profile == "lifetime" else ():
        if name not in declared.measures:
            lacks.setdefault(name, "its harness cannot measure that")
    if declared.profile == "texture":
        lacks = _with_dimensions(lacks, declared.kinds if includes(spec, KINDS_SINCE) else [])
    if declared.profile == "counters" and declared.api in ("webgl", "webgpu"):
        other = "webgpu" if declared.api == "webgl" else "webgl"
        lacks.setdefault(
            f"{other}-calls", f"wraps no {'WebGPU queue' if other == 'webgpu' else 'GL context'}"
        )
    for name in kinds_for(declared.profile):
        if name not in asked_kinds:
            lacks.setdefault(name, LEFT_OUT)
    for name, other in SHOWN_ONLY_BY.items() if declared.profile == "picture" else ():
        if other in lacks:
            lacks.setdefault(name, f"only {other} would show it")
    return Binding(declared.profile, declared.api, declared.driver, lacks, limits, declared.styles)


def _is_of(profile: str, lack: str) -> bool:
    if lack in CAPABILITIES:
        return CAPABILITIES[lack].profile == profile
    return set(parts_of(lack)) <= set(kinds_for(profile))


def _limits(declared: DeclaredBinding) -> dict[Ladder, Limit]:
    limits: dict[Ladder, Limit]
    if declared.limits is None:
        reason = "its handshake has no `limits`"
        limits = {ladder: Limit(most=most, reason=reason) for ladder, most in UNDECLARED_LIMITS.items()}
    else:
        limits = {spelled(name, get_args(Ladder), "ladder"): each for name, each in declared.limits.items()}
    if declared.profile != "picture":
        limits.pop("sprites", None)
    side = declared.longest_side or MAX_SIDE
    if side < (limits["side"].most if "side" in limits else MAX_SIDE):
        limits["side"] = Limit(most=side, reason="the driver's limit")
    return limits


def _spelled_lack(name: str) -> str:
    if len(parts := parts_of(name)) > 1:
        return "+".join(spelled(part, KINDS, "kind") for part in parts)
    known: list[str] = [*CAPABILITIES, *KINDS]
    return spelled(name, known, "capability")


def _with_dimensions(declared: dict[str, str], opted_in: list[str]) -> dict[str, str]:
    """A Texture either takes a dimension or refuses it, and only the opt-in says which."""
    taken = {spelled(name, ["2d", *REFUSALS], "dimension") for name in opted_in}
    lacks = {name: reason for name, reason in declared.items() if name not in (*REFUSALS, *REFUSALS.values())}
    for dimension, refusal in REFUSALS.items():
        lacks |= {refusal: f"it opts in to {dimension}"} if dimension in taken else {dimension: NOT_OPTED_IN}
    return lacks
