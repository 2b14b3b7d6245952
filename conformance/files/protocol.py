"""The lines of the process protocol. docs/protocol.md describes them."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, InstanceOf

from conformance.files.programs import JsonObject, ProfileName
from conformance.files.records import WHOLE, Count, Items, Record, Text

ApiName = Annotated[Text, Field(max_length=100)]
Lacks = Annotated[dict[str, Annotated[Text, Field(min_length=1)]], Field(max_length=100)]
Parts = Annotated[dict[str, Annotated[Text, Field(max_length=200)]], Field(max_length=20_000)]
Styles = Annotated[list[Annotated[Text, Field(min_length=1, max_length=40)]], Field(max_length=4)]
# What is inside a step or an observation is left to the model and the judge.
Objects = Items[InstanceOf[JsonObject]]


class Hello(Record):
    """The judge's first line."""

    model_config = ConfigDict(extra="forbid")

    type: Literal["hello"]
    protocol: Literal[1]


class Limit(Record):
    """How far up a ladder an engine goes."""

    most: Annotated[int, Field(ge=0, le=2**53), WHOLE]
    reason: Annotated[Text, Field(min_length=1, max_length=1000)]


Limits = Annotated[dict[str, Limit], Field(max_length=100)]


class DeclaredBinding(Record):
    profile: ProfileName
    api: ApiName
    driver: str = ""
    lacks: Lacks = Field(default_factory=dict)
    """The reason for each capability that the target does not have."""
    kinds: Annotated[list[Text], Field(max_length=100)] = Field(default_factory=list)
    """The kinds that it opts in to."""
    limits: Limits | None = None
    """By ladder. A binding that leaves this out gets no idle step, no ever new sizes, and no long buffer."""
    longest_side: Annotated[Count | None, Field(alias="longestSide")] = None
    """Of a texture, on its driver."""
    measures: list[Literal["object-counts", "heap-size"]] = Field(default_factory=list)
    """In `lifetime`, what it reports of a cycle besides storage."""
    styles: Styles = Field(default_factory=list)
    """In `picture`, the names of its ways to draw a sprite."""


class Loaded(Record):
    """What the target is made of. A reply need only add what was not in an earlier one."""

    code: Parts = Field(default_factory=dict)
    """A digest of each of its files, by any name that is the same on every machine."""
    libraries: Parts = Field(default_factory=dict)
    """The version of each library."""


class Loading(Record):
    """How a standalone reproducer loads the target. Paths start at the directory of the run."""

    language: Literal["javascript", "python"]
    module: str
    """A file, or the name of a Python module."""
    member: str | None = None
    """The Python class."""
    is_built_in: Annotated[bool, Field(alias="isBuiltIn")] = False
    """If so, a file's path starts at gpuconform's own directory."""
    is_bundled: Annotated[bool, Field(alias="isBundled")] = False
    imports: Parts = Field(default_factory=dict)
    """The file of each bare import, or its directory with a slash at the end."""


class Handshake(Loaded):
    """A target's reply to hello."""

    type: Literal["hello"]
    protocol: Literal[1]
    name: Annotated[Text, Field(min_length=1, max_length=1000)] | None = None
    loading: Loading | None = None
    """Only gpuconform's own harness gives this."""
    notices: Annotated[list[Text], Field(max_length=20)] = Field(default_factory=list)
    """What the user should know of how it runs. They change no verdict."""
    bindings: Annotated[list[DeclaredBinding], Field(min_length=1, max_length=32)]


class RunRequest(Record):
    """A program for the target."""

    type: Literal["run"]
    id: Count
    profile: ProfileName
    api: str
    steps: Objects


class RunResult(Loaded):
    """One observation for each step of a program."""

    type: Literal["result"]
    id: Count
    observations: Objects


class ErrorReply(Record):
    """The target cannot load, or cannot run this program."""

    type: Literal["error"]
    message: str
    hint: str | None = None


Line = Hello | Handshake | RunRequest | RunResult | ErrorReply
