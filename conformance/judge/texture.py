"""TEX."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

from conformance.judge.planner import EVERYTHING, PlannedStep, Program, Rule, Step, require
from conformance.judge.textures import FIELD_NAMES, Applied, Textures, Tracked
from refmodel import DimensionNotImplemented, InvalidSource
from refmodel.history import RECOMMENDED_DEPTH, REQUIRED_DEPTH
from refmodel.source import chain_bytes, describe

STEP_CLAUSES = {
    "create": "TEX-2",
    "assign": "TEX-8",
    "paint": "TEX-7",
    "set": "TEX-7",
    "mark": "TEX-11",
    "read": "TEX-11",
    "ask": "TEX-12",
    "dispose": "TEX-14",
}
DERIVED_FIELDS = {"colorSpace": "TEX-3", "minFilter": "TEX-4"}
LARGEST_DEVICE_SIDE = 2048


class Moment(NamedTuple):
    texture: str
    version: int
    step: int


class TexturePlanner:
    def __init__(self, program: Program) -> None:
        self.needs: set[str] = set()
        self.textures = Textures()
        self.live: dict[str, Tracked] = {}
        self.created_at: dict[str, int] = {}
        self.moments: dict[str, Moment] = {}
        self.switched: set[str] = set()
        self.last_bad_region: dict[str, int] = {}
        self.asked: set[str] = set()
        self.disposed_versions: dict[str, int] = {}

    def plan(self, index: int, step: Step) -> PlannedStep:
        operation, name = step["op"], step["texture"]
        clause = STEP_CLAUSES[operation]
        was_disposed = name in self.created_at and self.textures.by_name[name].texture.disposed
        applied = self.textures.apply(step)
        tracked, rules = applied.tracked, []
        if tracked and not tracked.texture.disposed:
            self.live[name] = tracked
        else:
            self.live.pop(name, None)
        is_revival = was_disposed and operation in ("mark", "assign")
        if is_revival:
            clause = "TEX-15"
        elif applied.refusal:
            rules.append(self._refusal_rule(applied.refusal, name))
            clause = "TEX-8" if tracked else "TEX-16"
        elif applied.is_bad_region:
            self.needs.add("validation")
            self.last_bad_region[name] = index
            rules += [Rule("TEX-12.c", "error", "contains", "", index)]
            rules += [Rule("TEX-12.c", "versionAdded", "equals", 0, index)]
        if "mipmaps" in step.get("fields", ()) and tracked:
            source = tracked.texture.source
            self.switched |= {key for key, each in self.live.items() if each.texture.source is source}

        if tracked:
            rules += self._identity_rules(index, name)
            if not applied.is_bad_region:
                rules += self._version_rules(step, applied, was_disposed)
            if tracked.texture.disposed:
                rules += self._disposed_rules(name, "TEX-14" if operation == "dispose" else "TEX-15")
            else:
                rules += self._live_rules(name, tracked, clause, is_refused=bool(applied.refusal))
            if operation == "ask":
                rules += self._region_rules(index, step, tracked)
            if "as" in step:
                self.moments[step["as"]] = Moment(name, tracked.texture.version, index)
        rules += self._total_rules(clause if was_disposed or applied.refusal else "TEX-16", operation, name)
        may_throw = is_revival or applied.is_bad_region or bool(applied.refusal) or bool(step.get("ahead"))
        return PlannedStep(applied.request, rules, clause, may_throw)

    def _refusal_rule(self, refusal: InvalidSource, name: str) -> Rule:
        self.needs.add("validation")
        word = refusal.code if isinstance(refusal, DimensionNotImplemented) else ""
        # If it is accepted, the target holds a texture that the model does not, so nothing more is known.
        return Rule(
            "TEX-10" if refusal.field == "dimension" else "TEX-9", "error", "contains", word, EVERYTHING
        )

    def _identity_rules(self, index: int, name: str) -> Iterator[Rule]:
        if name in self.created_at:
            yield Rule("TEX-1", "id", "sameAsStep", {"step": self.created_at[name], "field": "id"}, "id")
        else:
            yield Rule("TEX-1", "id", "idAfterStep", next(reversed(self.created_at.values()), None), "id")
            self.created_at[name] = index

    def _version_rules(self, step: Step, applied: Applied, was_disposed: bool) -> Iterator[Rule]:
        operation = step["op"]
        yield Rule("TEX-11", "versionMovedByReading", "equals", False, "version")
        if operation == "create":
            return
        if was_disposed and operation in ("mark", "assign"):
            yield Rule("TEX-11", "versionAdded", "atLeast", 0, "version")
        elif operation in ("assign", "dispose") and not applied.refusal and not was_disposed:
            yield Rule(STEP_CLAUSES[operation], "versionAdded", "atLeast", 1, "version")
        else:
            added = step.get("times", 1) if operation == "mark" else 0
            clause = "TEX-11" if operation == "ask" else STEP_CLAUSES[operation]
            yield Rule(clause, "versionAdded", "equals", added, "version")

    def _disposed_rules(self, name: str, clause: str) -> Iterator[Rule]:
        yield Rule(clause, "disposed", "equals", True, (name, "disposed"))
        yield Rule(clause, "byteLength", "equals", 0, "size")
        if clause == "TEX-14":
            yield Rule(clause, "sourceIntact", "equals", True, EVERYTHING)
            if self.textures.by_name[name].texture.version == self._disposed_at(name):
                yield Rule(clause, "data", "equals", "null", (name, "data"))

    def _disposed_at(self, name: str) -> int:
        return self.disposed_versions.setdefault(name, self.textures.by_name[name].texture.version)

    def _live_rules(self, name: str, tracked: Tracked, clause: str, *, is_refused: bool) -> Iterator[Rule]:
        texture, current = tracked.texture, describe(tracked.texture.source)
        if max(current.width, current.height) > LARGEST_DEVICE_SIDE:
            self.needs.add("huge-textures")
        # A refused source that left a trace breaks TEX-8, whichever field shows it.
        blamed, subject = ("TEX-8", EVERYTHING) if is_refused else (None, None)
        yield Rule(blamed or "TEX-7", "sourceHeld", "equals", True, subject or (name, "source"))
        for field, attribute in FIELD_NAMES.items():
            value = getattr(current, attribute)
            if value == getattr(tracked.announced, attribute):
                own = DERIVED_FIELDS.get(field, "TEX-2" if clause in ("TEX-2", "TEX-8") else "TEX-7")
                yield Rule(blamed or own, field, "equals", value, subject or (name, field))
        yield Rule("TEX-14", "disposed", "equals", False, (name, "disposed"))
        own, data = ("TEX-2", "null") if texture.data is None else ("TEX-7", "current")
        yield Rule(blamed or own, "data", "equals", data, subject or (name, "data"))
        if name in self.switched:
            yield Rule("TEX-6", "byteLength", "oneOf", self._sizes(name), "size")
        else:
            own = "TEX-6" if current.mipmaps else "TEX-5"
            yield Rule(blamed or own, "byteLength", "equals", texture.byte_length, "size")

    def _sizes(self, name: str) -> list[int]:
        texture = self.textures.by_name[name].texture
        if name not in self.switched:
            return [texture.byte_length]
        return sorted({chain_bytes(texture.width, texture.height, mipmaps) for mipmaps in (False, True)})

    def _total_rules(self, clause: str, operation: str, name: str) -> Iterator[Rule]:
        live, totals = self.live, {0}
        for each in live:
            totals = {total + size for total in totals for size in self._sizes(each)}
        clause = clause if clause in ("TEX-8", "TEX-14", "TEX-15") else "TEX-16"
        yield Rule(clause, "live", "equals", len(live), "live")
        if self.switched - live.keys():
            clause = "TEX-17"
        yield Rule(clause, "memory", "oneOf", sorted(totals), "size")
        is_announcement = operation == "mark" and name in self.switched and name in live
        if is_announcement and not any(each.has_unannounced_fields for each in live.values()):
            exact = sum(each.texture.byte_length for each in live.values())
            yield Rule("TEX-17.a", "memory", "equals", exact, "billing")

    def _region_rules(self, index: int, step: Step, tracked: Tracked) -> Iterator[Rule]:
        name, texture, moment = step["texture"], tracked.texture, self.moments[step["since"]]
        require(moment.texture == name, "since must name a version of the same texture")
        if step.get("ahead"):
            require(step["ahead"] > 0, "ahead must be positive")
            require(
                moment.version == texture.version and not texture.disposed, "ahead needs the current version"
            )
        if self.last_bad_region.get(name, -1) > moment.step:
            return
        if step.get("ahead"):
            yield Rule("TEX-12.b", "error", "equals", None, "future")
            yield Rule("TEX-12.b", "region", "equals", None, "future")
            return
        behind, region = texture.version - moment.version, texture.get_dirty_region(moment.version)
        if texture.disposed and moment.version >= self._disposed_at(name):
            return
        if region is None:
            yield Rule("TEX-12", "region", "equals", None, index)
            return
        wanted = {"region": asdict(region), "width": texture.width, "height": texture.height}
        # A part breaks TEX-12 in any case, and TEX-13 if an earlier ask or a short history may be the cause.
        yield Rule("TEX-12", "region", "nullOrCovers", wanted, index)
        if behind > REQUIRED_DEPTH or name in self.asked:
            yield Rule("TEX-13", "region", "nullOrCovers", wanted, "history")
        self.asked.add(name)
        if 1 <= behind <= RECOMMENDED_DEPTH:
            clause = "TEX-13" if behind <= REQUIRED_DEPTH else "TEX-13.a"
            yield Rule(clause, "region", "notNull", None, clause)
        if behind:
            yield Rule("TEX-12.a", "region", "oneOf", [asdict(region), None], index)
