"""Reads the requests of an engine's profiles, as the model has declared them.

The judge reads steps with pydantic, which a standalone reproducer must do without.
"""

from typing import Any

from conformance.harness.python.rows import decoded_data
from conformance.harness.python.steps import snake_case
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources import requests
from refmodel.resources.steps import Close, Collect, DisposeResource, Idle, ReadBack

JsonStep = dict[str, Any]

REQUESTS: dict[str, type[Step]] = {
    kind.op: kind
    for kind in (
        *(requests.TextureRequest, requests.BufferRequest, requests.TargetRequest, requests.UpdateRequest),
        *(requests.WriteRequest, requests.SamplingRequest, requests.DrawRequest, requests.RepeatRequest),
        *(requests.MeshRequest, requests.AttributeRequest, requests.ShowRequest, requests.CopyRequest),
        *(ReadBack, DisposeResource, Idle, Collect, Close, Lose, Restore),
    )
}
FOR_THE_HARNESS = ("op", "trace", "newContext")


def decoded_request(step: JsonStep) -> Step:
    fields = {snake_case(key): _field(key, step[key]) for key in step if key not in FOR_THE_HARNESS}
    return REQUESTS[step["op"]](**fields)


def _field(key: str, value: Any) -> object:
    match key:
        case "data" | "cycles" if isinstance(value, list):
            return [_field("steps" if key == "cycles" else key, each) for each in value]
        case "data" | "positions" | "colors" | "indices" | "offsets" if value is not None:
            return decoded_data(value)
        case "sprites":
            return [requests.SpriteRequest(**each) for each in value]
        case "layers" if isinstance(value, list):
            return [
                requests.LayerRequest(**each | {"sprites": _field("sprites", each["sprites"])})
                for each in value
            ]
        case "steps":
            return list(map(decoded_request, value))
        case "sampling":
            return requests.FullSampling(value["filter"], value["minFilter"], tuple(value["wrap"]))
        case "reads" if value:
            return requests.ReadsBuffer(**value) if "role" in value else requests.ReadsTexture(**value)
    return value
