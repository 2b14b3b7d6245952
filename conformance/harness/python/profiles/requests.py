"""The steps of the counters, texture, cache and frame profiles, as docs/programs.md spells them out."""

from typing import Any, TypedDict

Unchecked = Any
"""A value that goes to the target as it came, since it may be of the wrong type on purpose."""


class DestinationFields(TypedDict):
    format: int
    sized: bool
    width: int
    height: int
    depth: int


class CountersStep(TypedDict, total=False):
    op: str
    on: str
    what: str
    call: str
    args: list[Unchecked]
    storage: DestinationFields
    unpack: dict[str, int]
    pixelBuffer: bool
    unbound: bool
    keywords: int


_Labelled = TypedDict("_Labelled", {"as": str}, total=False)


class TextureStep(_Labelled, total=False):
    op: str
    texture: str
    source: dict[str, Unchecked]
    sourceOf: str
    fields: dict[str, Unchecked]
    region: dict[str, Unchecked]
    data: str
    times: int
    since: str
    ahead: int
    reader: int
    probes: list[list[float]]


class Buffer(TypedDict):
    data: str
    usage: str


class Image(TypedDict):
    width: int
    height: int
    data: str


class RenderTarget(TypedDict):
    height: int
    mesh: str


class Material(TypedDict):
    color: list[float]
    map: str | None
    joinsSharedGroup: bool


class Mesh(TypedDict):
    count: int
    colors: str
    matrices: str
    material: str


class SceneStep(TypedDict):
    width: int
    shared: list[float]
    buffers: dict[str, Buffer]
    hosts: dict[str, Image]
    atlases: dict[str, Image]
    targets: dict[str, RenderTarget]
    materials: dict[str, Material]
    meshes: dict[str, Mesh]
    passes: list[list[str]]


class FrameStep(TypedDict, total=False):
    op: str
    buffer: str
    offset: int
    times: int
    data: str
    color: list[float]
    material: str
    host: str
    passes: list[int]
    reader: int
