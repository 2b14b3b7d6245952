"""What a standalone reproducer says, in either language."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from conformance.files.programs import JsonObject, Program
from conformance.files.report import Cause, TargetResult
from conformance.files.spec import CLAUSES, ENGINE_PROFILES
from conformance.judge import plan
from conformance.messages.text import visible
from conformance.reports.narration import narrated
from conformance.reports.particulars import adapter_listing
from conformance.reports.titles import checked
from conformance.reports.wording import drivers, engine_libraries, title

INSTALL_ROOT = Path(__file__).parents[3]
OWN_PACKAGES = ("conformance", "refmodel", "backends")
MOST_ADAPTER_LINES = 150
ALWAYS_SPELT = ("op", "name", "width", "height", "data", "role", "offset", "length")
PLAINEST: Program = {
    "profile": "content",
    "steps": [
        {"op": "texture", "name": "a", "width": 1, "height": 1},
        {"op": "update", "name": "a"},
        {"op": "draw", "name": "a"},
        {"op": "target", "name": "t", "width": 1, "height": 1},
    ],
}


class Contents(NamedTuple):
    heading: str
    facts: list[str]
    steps: list[tuple[JsonObject, str]]
    """Each request, without the fields that are as usual, and its sentence."""
    adapter: list[str]
    """Its methods that the steps call, and the lines that those run."""
    failure: dict[str, Any]


def contents_of(target: TargetResult, cause: Cause) -> Contents:
    failure, clause = cause.failure, CLAUSES[cause.clauses[0]]
    profile = failure.program["profile"]
    is_of_an_engine = profile in ENGINE_PROFILES
    usual = _usual_fields() if is_of_an_engine else {}
    planned = plan(failure.program)
    steps = zip(planned.requests, failure.program["steps"], strict=True)
    before = [
        {"profile": binding.profile, "api": binding.api, "steps": plan(program).requests}
        for program in failure.before or ()
        for binding in target.bindings
        if binding.profile == program["profile"]
        and program.get("api", binding.api) in (binding.api, failure.api)
    ]
    facts = [
        f"Rule {clause.id}: {clause.title}. It checks `{checked(failure)}` after the last step.",
        f"Reported on {failure.api}: expected {failure.expected}, got {failure.actual}",
        *(f"Leaked: {each}" for each in failure.leaked or ()),
    ]
    if versions := engine_libraries(target):
        facts.append(f"Libraries: {versions}")
    facts += (f"Driver: {driver}" for driver in drivers(target, failure.api))
    return Contents(
        visible(f"{target.name}: {title(target, cause)}"),
        list(map(visible, facts)),
        [(_shortened(request, usual), visible(narrated(step))) for request, step in steps],
        list(map(visible, adapter_listing(cause, MOST_ADAPTER_LINES))),
        {
            **failure.model_dump(include={"api", "field", "expected", "actual"}),
            "profile": profile,
            "check": cause.trace.check if cause.trace else None,
            "mayThrow": [
                index for index, step in enumerate(planned.steps) if step.may_throw and not is_of_an_engine
            ],
            "before": before,
            "usual": usual,
        },
    )


@cache
def _usual_fields() -> dict[str, JsonObject]:
    return {
        str(request["op"]): {key: value for key, value in request.items() if key not in ALWAYS_SPELT}
        for request in plan(PLAINEST).requests
    }


def _shortened(request: Any, usual: dict[str, JsonObject]) -> JsonObject:
    if "steps" in request:
        request = request | {"steps": [_shortened(each, usual) for each in request["steps"]]}
    own = usual.get(request.get("op"), {})
    return {key: value for key, value in request.items() if key not in own or own[key] != value}
