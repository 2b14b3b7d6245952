"""Every overload, format, kind of source and event."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import get_args

from conformance.files.programs import Api, Program
from conformance.files.steps import encode_calls
from conformance.generate import sources, webgl_calls, webgpu_calls
from conformance.generate.calls import upload_call
from conformance.generate.choices import Choices
from conformance.generate.enumerated.batches import batched
from conformance.generate.invalid_calls import EXTENSION_PAIRS, NO_PIXEL_ENUMS
from refmodel.calls.destinations import BUFFER_BYTES, PLAIN_PAIRS, STORAGE_LAYERS, STORAGE_TEXELS
from refmodel.core.arguments import UNITS
from refmodel.core.formats import GPU_FORMATS, WEBGL2_PAIRS
from refmodel.core.overloads import OVERLOADS
from refmodel.core.pixel_formats import TYPES
from refmodel.core.steps import Call, Install, Lose, OtherCall, OtherKind, Restore

STEPS_PER_PROGRAM = 100


def programs() -> Iterator[Program]:
    choices = Choices.from_seed("enumerated")
    for space in (_buffers, _plain_pixels, _whole_images, _pixels, _blocks, _images):
        yield from (encode_calls("webgl", calls) for calls in batched(space(choices), STEPS_PER_PROGRAM))
    for space in (_queue_writes, _queue_images):
        yield from (encode_calls("webgpu", calls) for calls in batched(space(choices), STEPS_PER_PROGRAM))
    yield from _hooks(
        choices, "webgl", (*webgl_calls.BUFFER_CALLS, *webgl_calls.PIXEL_CALLS), webgl_calls.BLOCK_CALLS
    )
    yield from _hooks(choices, "webgpu", webgpu_calls.CALLS[:2], webgpu_calls.CALLS[2:])


def _ranges(tag: str, *, is_webgl: bool) -> list[list[object]]:
    if is_webgl and tag in sources.BARE_BUFFERS:
        return [[]]
    return [[], [4], [24], [4, 8], [4, 0], [4, sources.UNDEFINED], [sources.UNDEFINED, 8]]


def _buffers(choices: Choices) -> Iterator[Call]:
    for tag in UNITS:
        source = {"$": tag, "length": 24, **({"within": True} if tag in sources.VIEWS else {})}
        for rest in _ranges(tag, is_webgl=True):
            yield Call("bufferData", ["ARRAY_BUFFER", source, "STATIC_DRAW", *rest])
            yield Call("bufferSubData", ["ARRAY_BUFFER", 12, source, *rest])
    for size, usage in product((0, 1, 100, None), ("STATIC_DRAW", "DYNAMIC_DRAW")):
        yield Call("bufferData", ["ARRAY_BUFFER", size, usage])


def _pair_calls(
    pairs: Iterable[tuple[str | int, str | int]], names: Iterable[str] = webgl_calls.PIXEL_CALLS
) -> Iterator[Call]:
    """Each from a view that is larger than any region, with and without an offset."""
    internals = {layout[1:]: layout[0] for layout in reversed(webgl_calls.LAYOUTS)}
    for (format, type), name, rest in product(pairs, names, ([], [3])):
        internal = internals.get((str(format), str(type)), "RGBA8")
        view = {
            "$": (TYPES[str(type)].view if type in TYPES else "Uint16Array") or "Uint32Array",
            "length": 333,
        }
        head = ["TEXTURE_2D_ARRAY" if "3D" in name else "TEXTURE_2D", 0]
        yield webgl_calls.texture_step(
            name, head, internal, [1, 4, 1], [5, 3, 2], [format, type, view, *rest]
        )


def _plain_pixels(choices: Choices) -> Iterator[Call]:
    depth = ("DEPTH_COMPONENT", "FLOAT")
    yield from _pair_calls(sorted(PLAIN_PAIRS - {depth}))
    yield from _pair_calls([depth], ("texImage2D", "texSubImage2D"))
    for name, kind in product(webgl_calls.PIXEL_CALLS, ("null", "pixel buffer")):
        yield webgl_calls.pixel_call(choices, name, webgl_calls.LAYOUTS[0], kind)


def _whole_images(choices: Choices) -> Iterator[Call]:
    """What moderngl has forms of its own for: whole levels, whole cubes, orphaning, and spelt sizes."""
    layouts = (webgl_calls.LAYOUTS[0], ("DEPTH_COMPONENT32F", "DEPTH_COMPONENT", "FLOAT"))
    for (internal, format, type), keywords in product(layouts, (0, 3, 7)):
        tail = [format, type, {"$": TYPES[type].view, "length": 40_000}]
        forms = [
            ("texImage3D", "TEXTURE_2D_ARRAY", 0, [3, 3, 6]),
            *(
                ("texSubImage3D", target, 0, [STORAGE_TEXELS, STORAGE_TEXELS, STORAGE_LAYERS])
                for target in (("TEXTURE_3D", "TEXTURE_2D_ARRAY") if format == "RGBA" else ())
            ),
            *(
                ("texSubImage2D", target, level, [side, side])
                for target in ("TEXTURE_2D", "TEXTURE_CUBE_MAP_NEGATIVE_Y")
                for level, side in ((0, STORAGE_TEXELS), (1, STORAGE_TEXELS // 2), (6, 1), (0, 3))
            ),
        ]
        for name, target, level, size in forms:
            step = webgl_calls.texture_step(name, [target, level], internal, [0, 0, 0], size, tail)
            yield replace(step, keywords=keywords)
    yield Call("bufferData", ["ARRAY_BUFFER", BUFFER_BYTES, "DYNAMIC_DRAW"])
    for reserve in (7, 100, 3 << 10, 3 << 20, 64 << 30):
        args = ["ARRAY_BUFFER", reserve, "STATIC_DRAW"]
        yield Call("bufferData", args, keywords=2, unbound=True)


def _pixels(choices: Choices) -> Iterator[Call]:
    yield from _pair_calls([*sorted(WEBGL2_PAIRS - PLAIN_PAIRS), *EXTENSION_PAIRS])
    yield from _pair_calls(pair for enum in NO_PIXEL_ENUMS[:2] for pair in (("RGBA", enum), (enum, "FLOAT")))


def _blocks(choices: Choices) -> Iterator[Call]:
    for format, name in product(webgl_calls.BLOCK_FORMATS, webgl_calls.BLOCK_CALLS):
        yield webgl_calls.block_call(choices, name, format)


def _images(choices: Choices) -> Iterator[Call]:
    for tag, name, short in product(sources.IMAGES, webgl_calls.PIXEL_CALLS, (True, False)):
        yield webgl_calls.image_call(choices, name, tag, short=short)
    for tag in ("HTMLImageElement", "HTMLVideoElement"):
        not_loaded = {"$": tag, "width": 11, "height": 7}
        yield Call("texImage2D", ["TEXTURE_2D", 0, "RGBA", "RGBA", "UNSIGNED_BYTE", not_loaded])


def _queue_writes(choices: Choices) -> Iterator[Call]:
    for tag in UNITS:
        for rest in _ranges(tag, is_webgl=False):
            source = sources.memory(choices, tag, 24)
            yield Call("writeBuffer", [{"$": "GPUBuffer"}, 12, source, *rest])
    for format in webgpu_calls.FORMATS:
        block, texture = GPU_FORMATS[format], {"texture": {"$": "GPUTexture", "format": format}}
        rest = [{"bytesPerRow": 48, "rowsPerImage": 7}, [2 * block.width, 6 * block.height, 2]]
        yield Call("writeTexture", [texture, {"$": "Uint8Array", "length": 9000}, *rest])


def _queue_images(choices: Choices) -> Iterator[Call]:
    for tag in sources.IMAGES * 3:
        yield webgpu_calls.copy_external_image(choices, tag)


def _hooks(choices: Choices, api: Api, *groups: Sequence[str]) -> Iterator[Program]:
    """Every entry point through every event, and with a hostile value in every place."""
    yield encode_calls(api, map(OtherCall, get_args(OtherKind)))
    for names in groups:
        calls = [upload_call(choices, name, "valid", "plain") for name in names]
        second, install = [replace(call, on="second") for call in calls], Install()
        yield encode_calls(
            api, [*calls, *second, install, *calls, Install("second"), *second, install, *calls]
        )
        yield encode_calls(api, [*calls, Lose(), *calls])
        if api == "webgl":
            yield encode_calls(api, [*calls, *[Lose(), Restore(), *calls] * 3, install, *calls])
        yield from (encode_calls(api, _hostile_forms(call)) for call in calls)


def _hostile_forms(call: Call) -> Iterator[Call]:
    args = list(call.args)
    yield replace(call, borrowed=True)
    for position in range(len(args)):
        yield replace(call, args=args[:position])
        yield replace(call, args=[*args[:position], sources.HOSTILE, *args[position + 1 :]])
    most = max(len(overload.parameters) for overload in OVERLOADS[call.call])
    for extra in range(1, 2 + most - len(args)):
        yield replace(call, args=args + [sources.UNDEFINED] * extra)
    if "size" in call.bound().parameters:
        yield replace(call, args=[*args[:-1], {"$": "iterable", "items": [4, 4]}])
