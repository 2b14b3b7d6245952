"""Programs of the counters profile."""

from conformance.generate import webgl_calls, webgpu_calls
from conformance.generate.choices import Choices
from conformance.generate.invalid_calls import large_calls, malformed_call, refused_call
from conformance.judge.counters import OTHER_CALLS
from conformance.judge.planner import Program, Step
from refmodel.overloads import WEBGL_OVERLOADS

# Programs keep to one dialect, so that an API without images or enums can run its share of them whole.
DIALECTS = {
    ("webgl", "plain"): 8,
    ("webgl", "enums"): 10,
    ("webgl", "images"): 1,
    ("webgpu", "plain"): 10,
    ("webgpu", "images"): 1,
}
ENTRY_POINTS = {
    ("webgl", "plain"): (*webgl_calls.BUFFER_CALLS, *webgl_calls.PIXEL_CALLS),
    ("webgl", "enums"): (*webgl_calls.PIXEL_CALLS, *WEBGL_OVERLOADS),
    ("webgl", "images"): webgl_calls.PIXEL_CALLS,
    ("webgpu", "plain"): ("writeBuffer", "writeTexture"),
    ("webgpu", "images"): ("copyExternalImageToTexture",),
}


def upload_call(choices: Choices, name: str, validity: str, dialect: str) -> Step:
    if name in WEBGL_OVERLOADS:
        step = webgl_calls.valid_call(choices, name, plain=dialect == "plain", images=dialect == "images")
    else:
        step = webgpu_calls.valid_call(choices, name)
    if validity == "refused":
        return refused_call(choices, step, plain=dialect == "plain")
    return malformed_call(choices, step) if validity == "malformed" else step


def counters_program(choices: Choices) -> Program:
    api, dialect = choices.weighted(DIALECTS)

    def call(validity: str = "valid") -> Step:
        step = upload_call(choices, choices.pick(ENTRY_POINTS[api, dialect]), validity, dialect)
        return (
            step | {"keywords": choices.number(1, 7)} if dialect == "plain" and choices.chance(30) else step
        )

    steps: list[Step] = []
    if choices.chance(5):
        steps = _lifecycle(choices, api, [call() for _ in range(choices.number(1, 4))])
        return {"profile": "counters", "api": api, "steps": steps}
    kinds = choices.swarm({"valid": 60, "refused": 20, "malformed": 10, "other": 3, "large": 1}, "valid")
    for _ in range(choices.number(1, 24 if dialect == "images" else 120)):
        kind = choices.weighted(kinds)
        if kind == "other":
            steps.append({"op": "other", "what": choices.pick(OTHER_CALLS)})
        elif kind == "large":
            steps.append(choices.pick(large_calls(choices, api, dialect)))
        else:
            step = call(kind)
            # The same call with a destination goes first, to tell BYTE-11 from a wrong rule.
            steps += [{key: value for key, value in step.items() if key != "unbound"}] * ("unbound" in step)
            steps.append(step)
    return {"profile": "counters", "api": api, "steps": steps}


def _lifecycle(choices: Choices, api: str, calls: list[Step]) -> list[Step]:
    """The same calls before and after each event, so that only the event can explain a difference."""
    steps, lost = list(calls), set[str]()
    events = choices.swarm({"install": 2, "lose": 3 if api == "webgl" else 1, "nothing": 1}, "install")
    for _ in range(choices.number(1, 8)):
        context = choices.weighted({"first": 3, "second": 1})
        place = {"on": context} if context == "second" else {}
        event = choices.weighted(events)
        if context in lost and api == "webgl" and (event == "lose" or choices.chance(60)):
            steps.append({"op": "restore", **place})
            lost.remove(context)
        elif event == "install" or (event == "lose" and context not in lost):
            steps.append({"op": event, **place})
            lost |= {context} if event == "lose" else set()
        steps += [call | place for call in calls]
    return steps
