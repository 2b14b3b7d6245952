"""A program as it is stored and sent. docs/programs.md describes its steps."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field, JsonValue
from typing_extensions import TypedDict

MAX_STEPS = 5000

ProfileName = Literal["counters", "texture", "cache", "frame", "content", "lifetime", "picture"]
Api = Literal["webgl", "webgpu"]
JsonObject = dict[str, JsonValue]


class Program(TypedDict):
    profile: ProfileName
    api: NotRequired[Api]
    steps: Annotated[list[JsonObject], Field(min_length=1, max_length=MAX_STEPS)]
