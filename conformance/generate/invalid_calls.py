"""Turns a valid upload call into one that the API refuses, or into one that is malformed."""

from dataclasses import replace

from conformance.generate import sources
from conformance.generate.choices import Choices
from refmodel.calls.refusals import refusal
from refmodel.core.arguments import UNITS
from refmodel.core.formats import WEBGL1_EXTENSION_PAIRS
from refmodel.core.overloads import WEBGL_OVERLOADS
from refmodel.core.pixel_formats import FORMATS, TYPES
from refmodel.core.steps import Call

NO_PIXEL_ENUMS = (7, 0, "TEXTURE_2D", 0xFFFF)
EXTENSION_PAIRS = sorted(WEBGL1_EXTENSION_PAIRS)
JUNK: tuple[object, ...] = (sources.HOSTILE, None, sources.UNDEFINED, "8", "eight", 2.5, -3, {}, [], True)
_FORMATS, _TYPES = list(FORMATS), list(TYPES)


def refused_call(choices: Choices, step: Call, *, plain: bool = False) -> Call:
    """Its overload is still there, so the byte rules apply as they stand (BYTE-11)."""
    args, parameters = list(step.args), step.bound().parameters
    position = parameters.index("source")
    source = args[position]
    if isinstance(source, dict) and "length" in source:
        has_pair = "type" in parameters
        way = choices.weighted(
            {"short": 4, "unbound": 2, "offset": 1, "class": has_pair, "pair": 4 * (has_pair and not plain)}
        )
        if way == "short":
            args[position] = source | {"length": choices.number(0, source["length"])}
        elif way == "class":
            args[position] = source | {"$": choices.pick(sources.VIEWS)}
        elif way == "pair":
            args[position - 2 : position] = _bad_pair(choices, *args[position - 2 : position])
        elif way == "offset":
            _move_offset(args, parameters, source["length"] * UNITS[source["$"]] + choices.number(-2, 9))
    changed = replace(step, args=args)
    return changed if refusal(changed) else replace(step, unbound=True)


def _move_offset(args: list[object], parameters: tuple[str, ...], offset: int) -> None:
    if isinstance(args[2], dict) and "layout" in parameters:
        args[2] = args[2] | {"offset": max(offset, 0)}
    elif "offset" in parameters:
        position = parameters.index("offset")
        args[position : position + 1] = [max(offset, 0)]


def _bad_pair(choices: Choices, format: object, type: object) -> tuple[object, object]:
    pairs: list[tuple[object, object]] = [
        (format, choices.pick(NO_PIXEL_ENUMS)),
        (choices.pick(NO_PIXEL_ENUMS), type),
        choices.pick(EXTENSION_PAIRS),
        (choices.pick(_FORMATS), choices.pick(_TYPES)),
    ]
    return choices.pick(pairs)


def malformed_call(choices: Choices, step: Call) -> Call:
    """Only HOOK-4 to HOOK-6 and CNT-2 say much of these."""
    args, parameters = list(step.args), step.bound().parameters
    position = parameters.index("source")
    way = choices.weighted(
        {"junk": 4, "hostile": 3, "few": 2, "many": 1, "detached": 1, "member": 3 * ("size" in parameters)}
    )
    if way == "few":
        args = args[: choices.below(len(args))]
    elif way == "many":
        args += [sources.UNDEFINED] * choices.number(1, 3)
    elif way == "hostile":
        args[choices.pick((position, choices.below(len(args))))] = sources.HOSTILE
    elif way == "detached":
        args[position] = {
            "$": choices.pick(("Float32Array", "DataView", "ArrayBuffer")),
            "length": 8,
            "detached": True,
        }
    elif way == "member":
        sizes: list[object] = [
            {"$": "iterable", "items": [4, 4]},
            {"width": choices.pick(JUNK)},
            [2, choices.pick(JUNK)],
        ]
        args[-1] = choices.pick(sizes)
        if isinstance(args[2], dict) and "layout" in parameters and choices.chance(40):
            args[2:] = [
                args[2] | {choices.pick(("offset", "bytesPerRow")): choices.pick(JUNK)},
                step.args[3],
            ]
    else:
        index, junk = choices.below(len(args)), choices.pick(JUNK)
        # A string in an enum's place would be read as its name.
        is_enum = step.call in WEBGL_OVERLOADS and isinstance(args[index], str)
        args[index] = None if is_enum and isinstance(junk, str) else junk
    return replace(step, args=args)


def large_calls(choices: Choices, api: str, dialect: str) -> list[Call]:
    """Each counts 2^31 or more, though hardly a byte of it is touched."""
    tag = choices.pick(("Uint8Array", "Float32Array"))
    view = {"$": tag, "length": (2**31 + choices.pick((4, 2**30 + 4))) // UNITS[tag]}
    side = choices.pick((32768, 46341, 70001))
    source = sources.image(choices)[0] if dialect == "images" else view
    calls: dict[str, list[object]]
    if api == "webgpu":
        texture = {"texture": {"$": "GPUTexture", "format": "rgba8unorm"}}
        calls = {
            "writeBuffer": [{"$": "GPUBuffer"}, 0, {"$": "Uint8Array", "length": 2**31 + 5}],
            "writeTexture": [texture, view, {"bytesPerRow": 2**31 + 256}, [1]],
        }
        if dialect == "images":
            calls = {"copyExternalImageToTexture": [{"source": source}, texture, [side, side]]}
        return [Call(name, args) for name, args in calls.items()]
    pixels, blocks = ["RGBA", "UNSIGNED_BYTE", source], "COMPRESSED_RGB8_ETC2"
    calls = {
        "bufferData": ["ARRAY_BUFFER", choices.pick((2**31, 2**32 + 1, 2**36 + 3)), "STATIC_DRAW"],
        "bufferSubData": ["ARRAY_BUFFER", 0, view],
        "texSubImage2D": ["TEXTURE_2D", 0, 0, 0, side, side, *pixels],
        "texSubImage3D": ["TEXTURE_3D", 0, 0, 0, 0, 1024, 1024, side // 32, *pixels],
    }
    if dialect != "plain":
        calls |= {
            "texImage2D": ["TEXTURE_2D", 0, "RGBA8", side, side, 0, *pixels],
            "texImage3D": ["TEXTURE_3D", 0, "RGBA8", 1024, 1024, side // 32, 0, *pixels],
            "compressedTexImage2D": ["TEXTURE_2D", 0, blocks, 4, 4, 0, view],
            "compressedTexImage3D": ["TEXTURE_2D_ARRAY", 0, blocks, 4, 4, 1, 0, view],
            "compressedTexSubImage2D": ["TEXTURE_2D", 0, 0, 0, 4, 4, blocks, view],
            "compressedTexSubImage3D": ["TEXTURE_2D_ARRAY", 0, 0, 0, 0, 4, 4, 1, blocks, view],
        }
    return [Call(name, args, unbound=True) for name, args in calls.items()]
