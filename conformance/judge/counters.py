"""CNT, BYTE and HOOK."""

from typing import Any

import orjson

from conformance.judge.call_requests import call_request, capabilities_for
from conformance.judge.planner import PlannedStep, Program, Rule, Step, require
from refmodel.byte_rules import count_bound
from refmodel.overloads import WEBGL_OVERLOADS, bind

CONTEXTS = ("first", "second", "webgl1")
OTHER_CALLS = ("storage", "mipmap", "copy", "uniform", "map")
LARGE = 2**31
COUNTER_NAMES = {
    "calls": "gpu.uploadCalls",
    "bytes": "gpu.uploadBytes",
    "buffer": "gpu.uploadBytes.buffer",
    "texture": "gpu.uploadBytes.texture",
}
"""By the field that says what a step added, in the order of the field `counters`."""

BALANCED = Rule("CNT-1", "counters", "balanced", None, "totals")
NO_EFFECTS = Rule("HOOK-6", "effects", "equals", "none", "effects")
FORWARDED = Rule("HOOK-4", "forwarding", "equals", "exact", "forwarding")


class CountersPlanner:
    def __init__(self, program: Program) -> None:
        self.api = program["api"]
        require(self.api in ("webgl", "webgpu"), 'the api must be "webgl" or "webgpu"')
        self.needs = {f"{self.api}-calls"}
        self.lost: set[str] = set()
        # For each installed context, the clause that its history puts at stake in the next call.
        self.at_stake: dict[str, str | None] = {"first": None}

    def plan(self, index: int, step: Step) -> PlannedStep:
        context = step.get("on", "first")
        require(context in CONTEXTS, f"unknown context {context!r}")
        if context == "webgl1":
            require(self.api == "webgl" and step.get("op") == "install", "a WebGL1 context is only installed")
            self.needs.add("webgl1")
        if "call" in step:
            return self._call(step, context)
        operations = {
            "install": self._install,
            "lose": self._lose,
            "restore": self._lose,
            "other": self._other,
        }
        clause, rules = operations[step["op"]](step, context)
        rules += [Rule(clause, field, "equals", 0, index) for field in ("calls", "bytes")]
        return PlannedStep(step, rules, clause)

    def _install(self, step: Step, context: str) -> tuple[str, list[Rule]]:
        if context in self.at_stake or context == "second":
            self.at_stake[context] = self.at_stake.get(context) or "HOOK-1"
        # HOOK-1 is broken when the second context is left unwrapped, which its next call shows.
        rules = [Rule("HOOK-2", "wrappers", "equals", "own", "wrappers")]
        if context == "webgl1":
            rules.append(Rule("HOOK-7", "invented", "equals", [], "invented"))
        return "HOOK-6", [*rules, NO_EFFECTS]

    def _lose(self, step: Step, context: str) -> tuple[str, list[Rule]]:
        restoring = step["op"] == "restore"
        require((context in self.lost) == restoring, "losses and restores must alternate")
        require(self.api == "webgl" or not restoring, "a WebGPU device is never restored")
        self.lost ^= {context}
        if self.api == "webgl":
            self.needs.add("context-restore")
        if restoring and context in self.at_stake:
            self.at_stake[context] = "HOOK-3"
        return "CNT-1", []

    def _other(self, step: Step, context: str) -> tuple[str, list[Rule]]:
        require(step["what"] in OTHER_CALLS, f"unknown call {step['what']!r}")
        require(context not in self.lost, "other calls need a live context")
        return "CNT-4", []

    def _call(self, step: Step, context: str) -> PlannedStep:
        call = bind(step)
        require((call.name in WEBGL_OVERLOADS) == (self.api == "webgl"), f"{call.name} is not of {self.api}")
        count = count_bound(call)
        # One subject for equal calls: one that failed plainly says nothing about its circumstances.
        subject = orjson.dumps((call.name, step["args"]))
        self.needs |= capabilities_for(call, step, subject)
        request = call_request(call, step, subject)
        if step.get("borrowed"):
            require(context == "first", "only the first context's wrappers are borrowed")
            return PlannedStep(request, [FORWARDED], "HOOK-4", may_throw=True)
        if context not in self.at_stake:
            rules = [Rule("HOOK-2", field, "equals", 0, "stranger") for field in ("calls", "bytes")]
            return PlannedStep(request, rules, "HOOK-2", may_throw=True)

        is_hostile = not call.matched or b'"hostile"' in subject or b'"detached"' in subject
        at_stake = self.at_stake[context]
        bytes_clause = count.clause
        if count.bytes >= LARGE:
            bytes_clause = "BYTE-12"
        elif step.get("unbound") or context in self.lost:
            bytes_clause = "BYTE-11"
        if count.clause == "BYTE-4.a":
            bytes_clause = count.clause
        allowed: tuple[str, Any] = ("oneOf", sorted(count.allowed)) if count.allowed else ("atLeast", 0)
        calls_clause = "HOOK-5" if is_hostile else "CNT-2" if context in self.lost else at_stake or "CNT-2"
        rules = [
            Rule("HOOK-5", "forwarding", "equals", "exact", "forwarding") if is_hostile else FORWARDED,
            Rule(calls_clause, "calls", "equals", 1, subject),
            Rule("CNT-3", "texture" if count.kind == "buffer" else "buffer", "equals", 0, subject),
            Rule(bytes_clause, count.kind, *allowed, subject),
            BALANCED,
            NO_EFFECTS,
        ]
        return PlannedStep(request, rules, "HOOK-5" if is_hostile else count.clause, may_throw=True)
