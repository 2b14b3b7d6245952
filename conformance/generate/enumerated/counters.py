"""Every overload, format, kind of source and event."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from conformance.generate import sources, webgl_calls, webgpu_calls
from conformance.generate.choices import TAPE_BYTES, Choices
from conformance.generate.enumerated.batches import batched
from conformance.generate.invalid_calls import EXTENSION_PAIRS, NO_PIXEL_ENUMS
from conformance.judge.counters import OTHER_CALLS
from conformance.judge.planner import Program, Step, pattern
from refmodel.arguments import UNITS
from refmodel.destinations import BUFFER_BYTES, PLAIN_PAIRS, STORAGE_LAYERS, STORAGE_TEXELS
from refmodel.formats import GPU_FORMATS, WEBGL2_PAIRS
from refmodel.overloads import OVERLOADS, WEBGL_OVERLOADS, bind
from refmodel.pixel_formats import TYPES

STEPS_PER_PROGRAM = 100


def programs() -> Iterator[Program]:
    choices = Choices.from_tape(pattern(0, 32 * TAPE_BYTES))
    for space in (
        _buffers,
        _plain_pixels,
        _whole_images,
        _pixels,
        _blocks,
        _images,
        _queue_writes,
        _queue_images,
    ):
        api = "webgpu" if "queue" in space.__name__ else "webgl"
        for steps in batched(space(choices), STEPS_PER_PROGRAM):
            yield {"profile": "counters", "api": api, "steps": steps}
    yield from _hooks(choices)


def _ranges(tag: str, *, is_webgl: bool) -> list[list[Any]]:
    if is_webgl and tag in sources.BARE_BUFFERS:
        return [[]]
    return [[], [4], [24], [4, 8], [4, 0], [4, sources.UNDEFINED], [sources.UNDEFINED, 8]]


def _buffers(choices: Choices) -> Iterator[Step]:
    for tag in UNITS:
        source = {"$": tag, "length": 24, **({"within": True} if tag in sources.VIEWS else {})}
        for rest in _ranges(tag, is_webgl=True):
            yield {"call": "bufferData", "args": ["ARRAY_BUFFER", source, "STATIC_DRAW", *rest]}
            yield {"call": "bufferSubData", "args": ["ARRAY_BUFFER", 12, source, *rest]}
    for size, usage in product((0, 1, 100, None), ("STATIC_DRAW", "DYNAMIC_DRAW")):
        yield {"call": "bufferData", "args": ["ARRAY_BUFFER", size, usage]}


def _pair_calls(
    pairs: Iterable[tuple[Any, Any]], names: Iterable[str] = webgl_calls.PIXEL_CALLS
) -> Iterator[Step]:
    """Each from a view that is larger than any region, with and without an offset."""
    internals = {layout[1:]: layout[0] for layout in reversed(webgl_calls.LAYOUTS)}
    for (format, type), name, rest in product(pairs, names, ([], [3])):
        internal = internals.get((format, type), "RGBA8")
        view = {"$": (TYPES[type].view if type in TYPES else "Uint16Array") or "Uint32Array", "length": 333}
        head = ["TEXTURE_2D_ARRAY" if "3D" in name else "TEXTURE_2D", 0]
        yield webgl_calls.texture_step(
            name, head, internal, [1, 4, 1], [5, 3, 2], [format, type, view, *rest]
        )


def _plain_pixels(choices: Choices) -> Iterator[Step]:
    depth = ("DEPTH_COMPONENT", "FLOAT")
    yield from _pair_calls(sorted(PLAIN_PAIRS - {depth}))
    yield from _pair_calls([depth], ("texImage2D", "texSubImage2D"))
    for name, kind in product(webgl_calls.PIXEL_CALLS, ("null", "pixel buffer")):
        yield webgl_calls.pixel_call(choices, name, webgl_calls.LAYOUTS[0], kind)


def _whole_images(choices: Choices) -> Iterator[Step]:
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
            yield step | {"keywords": keywords} if keywords else step
    yield {"call": "bufferData", "args": ["ARRAY_BUFFER", BUFFER_BYTES, "DYNAMIC_DRAW"]}
    for reserve in (7, 100, 3 << 10, 3 << 20, 64 << 30):
        args = ["ARRAY_BUFFER", reserve, "STATIC_DRAW"]
        yield {"call": "bufferData", "args": args, "keywords": 2, "unbound": True}


def _pixels(choices: Choices) -> Iterator[Step]:
    yield from _pair_calls([*sorted(WEBGL2_PAIRS - PLAIN_PAIRS), *EXTENSION_PAIRS])
    yield from _pair_calls(pair for enum in NO_PIXEL_ENUMS[:2] for pair in (("RGBA", enum), (enum, "FLOAT")))


def _blocks(choices: Choices) -> Iterator[Step]:
    for format, name in product(webgl_calls.BLOCK_FORMATS, webgl_calls.BLOCK_CALLS):
        yield webgl_calls.block_call(choices, name, format)


def _images(choices: Choices) -> Iterator[Step]:
    for tag, name, short in product(sources.IMAGES, webgl_calls.PIXEL_CALLS, (True, False)):
        yield webgl_calls.image_call(choices, name, tag, short=short)
    for tag in ("HTMLImageElement", "HTMLVideoElement"):
        not_loaded = {"$": tag, "width": 11, "height": 7}
        yield {"call": "texImage2D", "args": ["TEXTURE_2D", 0, "RGBA", "RGBA", "UNSIGNED_BYTE", not_loaded]}


def _queue_writes(choices: Choices) -> Iterator[Step]:
    for tag in UNITS:
        for rest in _ranges(tag, is_webgl=False):
            source = sources.memory(choices, tag, 24)
            yield {"call": "writeBuffer", "args": [{"$": "GPUBuffer"}, 12, source, *rest]}
    for format in webgpu_calls.FORMATS:
        block, texture = GPU_FORMATS[format], {"texture": {"$": "GPUTexture", "format": format}}
        rest = [{"bytesPerRow": 48, "rowsPerImage": 7}, [2 * block.width, 6 * block.height, 2]]
        yield {"call": "writeTexture", "args": [texture, {"$": "Uint8Array", "length": 9000}, *rest]}


def _queue_images(choices: Choices) -> Iterator[Step]:
    for tag in sources.IMAGES * 3:
        yield webgpu_calls.copy_external_image(choices, tag)


def _hooks(choices: Choices) -> Iterator[Program]:
    """Every entry point through every event, and with a hostile value in every place."""
    for api in ("webgl", "webgpu"):
        yield {
            "profile": "counters",
            "api": api,
            "steps": [{"op": "other", "what": what} for what in OTHER_CALLS],
        }
    groups = [
        ("webgl", (*webgl_calls.BUFFER_CALLS, *webgl_calls.PIXEL_CALLS)),
        ("webgl", webgl_calls.BLOCK_CALLS),
        ("webgpu", webgpu_calls.CALLS[:2]),
        ("webgpu", webgpu_calls.CALLS[2:]),
    ]
    for api, names in groups:
        calls = [
            webgl_calls.valid_call(choices, name, plain=True)
            if name in WEBGL_OVERLOADS
            else webgpu_calls.valid_call(choices, name)
            for name in names
        ]
        second = [call | {"on": "second"} for call in calls]
        install = {"op": "install"}
        scripts = [[*calls, *second, install, *calls, install | {"on": "second"}, *second, install, *calls]]
        scripts.append([*calls, {"op": "lose"}, *calls])
        if api == "webgl":
            scripts.append([*calls, *[{"op": "lose"}, {"op": "restore"}, *calls] * 3, install, *calls])
        scripts += [list(_hostile_forms(call)) for call in calls]
        yield from ({"profile": "counters", "api": api, "steps": steps} for steps in scripts)


def _hostile_forms(call: Step) -> Iterator[Step]:
    args = call["args"]
    yield call | {"borrowed": True}
    for position in range(len(args)):
        yield call | {"args": args[:position]}
        yield call | {"args": [*args[:position], sources.HOSTILE, *args[position + 1 :]]}
    for extra in range(
        1, 2 + max(len(overload.parameters) for overload in OVERLOADS[call["call"]]) - len(args)
    ):
        yield call | {"args": args + [sources.UNDEFINED] * extra}
    if "size" in bind(call).parameters:
        yield call | {"args": [*args[:-1], {"$": "iterable", "items": [4, 4]}]}
