"""The `counters` profile: the CNT, BYTE and HOOK clauses.

The target wraps a context, and the harness reads its counters around each step. `byte_rules` says what a call
adds, and no other step adds anything. A wrong count breaks the call's own byte rule, unless the
circumstances explain it better: the two functions at the end decide that.
"""

from collections.abc import Hashable

from refmodel.calls.byte_rules import count_bound
from refmodel.calls.count import Count
from refmodel.calls.requests import call_request, capabilities_for, tags_in
from refmodel.core import observations as seen
from refmodel.core.arguments import MalformedCall
from refmodel.core.conditions.values import AtLeast, Balanced, Equals, OneOf
from refmodel.core.expectations import Expectation, PlannedStep, Role
from refmodel.core.overloads import WEBGL_OVERLOADS
from refmodel.core.steps import Call, Install, InvalidProgram, Lose, OtherCall, Restore, Step, require

LARGE = 2**31

BALANCED = Expectation("CNT-1", Balanced(seen.COUNTERS), "totals")
NO_EFFECTS = Expectation("HOOK-6", Equals(seen.EFFECTS, "none"), "effects")
FORWARDED = Expectation("HOOK-4", Equals(seen.FORWARDING, "exact"), "forwarding")
WRAPS_THE_OBJECT_ALONE = Expectation("HOOK-2", Equals(seen.WRAPPERS, "own"), "wrappers")
INVENTS_NOTHING = Expectation("HOOK-7", Equals(seen.INVENTED, []), "invented")
NOTHING_ADDED = (Equals(seen.CALLS, 0), Equals(seen.BYTES, 0))


class CountersOracle:
    def __init__(self, api: str | None) -> None:
        require(api in ("webgl", "webgpu"), 'the api must be "webgl" or "webgpu"')
        self.api = api
        self.needs = {f"{api}-calls"}
        self.lost: set[str] = set()
        # For each installed context, the clause that its history puts at stake in the next call.
        self.at_stake: dict[str, str | None] = {"first": None}

    def plan(self, index: int, step: Step) -> PlannedStep:
        if not isinstance(step, Call | Install | Lose | Restore | OtherCall):
            raise InvalidProgram(f"the counters profile has no step {step.op!r}")
        if step.on == "webgl1":
            require(self.api == "webgl" and isinstance(step, Install), "a WebGL1 context is only installed")
            self.needs.add("webgl1")
        expectations = []
        match step:
            case Call():
                try:
                    return self._call(step)
                except MalformedCall as error:
                    raise InvalidProgram(str(error)) from error
            case Install():
                clause, expectations = "HOOK-6", self._install(step.on)
            case OtherCall():
                require(step.on not in self.lost, "other calls need a live context")
                clause = "CNT-4"
            case _:
                self._lose_or_restore(step.on, is_restore=isinstance(step, Restore))
                clause = "CNT-1"
        expectations += [Expectation(clause, each, index) for each in NOTHING_ADDED]
        return PlannedStep(step, [*expectations, BALANCED._replace(role=Role.CORRECTION)], clause)

    def _install(self, context: str) -> list[Expectation]:
        if context == "webgl1":
            return [WRAPS_THE_OBJECT_ALONE, INVENTS_NOTHING, NO_EFFECTS]
        # HOOK-1 is broken if the context is left unwrapped, or wrapped twice, which its next call shows.
        self.at_stake[context] = self.at_stake.get(context) or "HOOK-1"
        return [WRAPS_THE_OBJECT_ALONE, NO_EFFECTS]

    def _lose_or_restore(self, context: str, *, is_restore: bool) -> None:
        require((context in self.lost) == is_restore, "losses and restores must alternate")
        require(self.api == "webgl" or not is_restore, "a WebGPU device is never restored")
        self.lost ^= {context}
        if self.api == "webgl":
            self.needs.add("context-restore")
        if is_restore and context in self.at_stake:
            self.at_stake[context] = "HOOK-3"

    def _call(self, step: Call) -> PlannedStep:
        call = step.bound()
        require((call.name in WEBGL_OVERLOADS) == (self.api == "webgl"), f"{call.name} is not of {self.api}")
        count, tags, request = count_bound(call), set(tags_in(step.args)), call_request(call, step)
        self.needs |= capabilities_for(call, tags)
        if step.borrowed:
            require(step.on == "first", "only the first context's wrappers are borrowed")
            return PlannedStep(request, [FORWARDED], "HOOK-4", may_throw=True)
        if step.on not in self.at_stake:
            uncounted = [Expectation("HOOK-2", each, "stranger") for each in NOTHING_ADDED]
            return PlannedStep(request, uncounted, "HOOK-2", may_throw=True)

        # Equal calls have one subject, because one that failed plainly says nothing about its circumstances.
        subject = call.name, repr(step.args)
        is_hostile = not call.matched or "hostile" in tags or "detached" in tags
        is_lost = step.on in self.lost
        calls_clause = _calls_clause(self.at_stake[step.on], is_hostile=is_hostile, is_lost=is_lost)
        expectations = [
            FORWARDED._replace(clause="HOOK-5") if is_hostile else FORWARDED,
            Expectation(calls_clause, Equals(seen.CALLS, 1), subject),
            _other_kind_gets_nothing(count, subject),
            _bytes_are_counted(_bytes_clause(count, is_refused=step.unbound or is_lost), count, subject),
            BALANCED,
            NO_EFFECTS,
        ]
        return PlannedStep(request, expectations, "HOOK-5" if is_hostile else count.clause, may_throw=True)


def _other_kind_gets_nothing(count: Count, subject: Hashable) -> Expectation:
    other = seen.TEXTURE_BYTES if count.kind == "buffer" else seen.BUFFER_BYTES
    return Expectation("CNT-3", Equals(other, 0), subject)


def _bytes_are_counted(clause: str, count: Count, subject: Hashable) -> Expectation:
    own = seen.BUFFER_BYTES if count.kind == "buffer" else seen.TEXTURE_BYTES
    counted = OneOf(own, sorted(count.allowed)) if count.allowed else AtLeast(own, 0)
    return Expectation(clause, counted, subject)


def _calls_clause(at_stake: str | None, *, is_hostile: bool, is_lost: bool) -> str:
    if is_hostile:
        return "HOOK-5"
    return at_stake if at_stake and not is_lost else "CNT-2"


def _bytes_clause(count: Count, *, is_refused: bool) -> str:
    # Whatever the circumstances, what is only recommended must not come to fail a MUST.
    if count.clause == "BYTE-4.a":
        return count.clause
    if count.bytes >= LARGE:
        return "BYTE-12"
    return "BYTE-11" if is_refused else count.clause
