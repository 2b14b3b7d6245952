"""Picks a call's overload, as WebIDL does, and names its arguments."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from refmodel.core.arguments import (
    UNDEFINED,
    Image,
    MalformedCall,
    Memory,
    enum_number,
    is_whole,
    known_name,
    parse,
)


class Overload(NamedTuple):
    sources: frozenset[str]
    parameters: tuple[str, ...]
    required: int


def _overload(sources: str, required: str, optional: str = "") -> Overload:
    return Overload(frozenset(sources.split()), (*required.split(), *optional.split()), len(required.split()))


def _pixel_overloads(head: str) -> list[Overload]:
    return [
        _overload("view", f"{head} format type source", "offset"),
        _overload("null number image", f"{head} format type source"),
    ]


def _block_overloads(head: str) -> list[Overload]:
    return [_overload("view", f"{head} source", "offset length"), _overload("number", f"{head} source start")]


WEBGL_OVERLOADS = {
    "bufferData": [
        _overload("view", "target source usage", "offset length"),
        _overload("buffer number null", "target source usage"),
    ],
    "bufferSubData": [
        _overload("view", "target start source", "offset length"),
        _overload("buffer", "target start source"),
    ],
    "texImage2D": [
        *_pixel_overloads("target level internalformat width height border"),
        _overload("image", "target level internalformat format type source"),
    ],
    "texSubImage2D": [
        *_pixel_overloads("target level x y width height"),
        _overload("image", "target level x y format type source"),
    ],
    "texImage3D": _pixel_overloads("target level internalformat width height depth border"),
    "texSubImage3D": _pixel_overloads("target level x y z width height depth"),
    "compressedTexImage2D": _block_overloads("target level format width height border"),
    "compressedTexSubImage2D": _block_overloads("target level x y width height format"),
    "compressedTexImage3D": _block_overloads("target level format width height depth border"),
    "compressedTexSubImage3D": _block_overloads("target level x y z width height depth format"),
}

WEBGPU_OVERLOADS = {
    "writeBuffer": [_overload("view buffer", "destination start source", "offset length")],
    "writeTexture": [_overload("view buffer", "destination source layout size")],
    "copyExternalImageToTexture": [_overload("dictionary", "source destination size")],
}

OVERLOADS = WEBGL_OVERLOADS | WEBGPU_OVERLOADS
ENUM_PARAMETERS = frozenset({"target", "usage", "internalformat", "format", "type"})
OBJECT_PARAMETERS = frozenset({"source", "destination", "layout", "size"})
LARGEST_SIZE = 2**53 - 1
LARGEST_INT = 2**31 - 1


@dataclass(slots=True)
class BoundCall:
    name: str
    parameters: tuple[str, ...] = ()
    matched: bool = False
    """Whether an overload takes these arguments. If none does, the rest is empty."""
    coerced: bool = False
    numbers: dict[str, int] = field(default_factory=dict)
    objects: dict[str, object] = field(default_factory=dict)

    @property
    def memory(self) -> Memory:
        """The source, where the overload leaves it no other kind."""
        source = self.objects["source"]
        assert isinstance(source, Memory)
        return source

    def coerce(self, value: object, largest: int = LARGEST_SIZE) -> int:
        """A number as it stands, or else a stand-in, noting that BYTE-11 leaves the count open."""
        if is_whole(value) and 0 <= value <= largest:
            return int(value)
        self.coerced = True
        with suppress(ValueError, OverflowError):
            if isinstance(value, int | float | str):
                return min(max(math.trunc(float(value)), 0), largest)
        return 0


def bind(description: Mapping[str, object]) -> BoundCall:
    if not isinstance(description, Mapping) or not {"call", "args"} <= description.keys():
        raise MalformedCall('a call is an object with "call" and "args"')
    if not isinstance(arguments := description["args"], list):
        raise MalformedCall('"args" must be a list')
    call = BoundCall(known_name(description["call"], OVERLOADS, "entry point"))
    position = 0
    try:
        values: list[object] = []
        for position, argument in enumerate(arguments):  # noqa: B007
            values.append(argument if type(argument) is int else parse(argument))
        overload = _pick(call.name, values)
        call.matched = overload is not None
        if overload:
            call.parameters = overload.parameters
            for position, value in enumerate(values):
                if position < overload.required or value != UNDEFINED:
                    _assign(call, overload.parameters[position], value)
                else:
                    call.objects[overload.parameters[position]] = UNDEFINED
    except MalformedCall as error:
        raise MalformedCall(f"args[{position}]: {error}") from None
    return call


def _pick(name: str, values: list[object]) -> Overload | None:
    for overload in OVERLOADS[name]:
        if overload.required <= len(values) <= len(overload.parameters):
            source = values[overload.parameters.index("source")]
            if _source_kind(source) in overload.sources:
                return overload
    return None


def _source_kind(source: object) -> str:
    if isinstance(source, Memory):
        return "view" if source.is_view else "buffer"
    kinds = {Image: "image", dict: "dictionary", type(None): "null", int: "number", float: "number"}
    return kinds.get(type(source), "other")


def _assign(call: BoundCall, parameter: str, value: object) -> None:
    if parameter in OBJECT_PARAMETERS:
        call.objects[parameter] = call.coerce(value) if isinstance(value, int | float) else value
    elif parameter in ENUM_PARAMETERS and isinstance(value, str):
        call.numbers[parameter] = enum_number(value)
    else:
        is_wide = parameter in ("offset", "start") or (parameter, call.name) == ("length", "writeBuffer")
        call.numbers[parameter] = call.coerce(value, LARGEST_SIZE if is_wide else LARGEST_INT)
