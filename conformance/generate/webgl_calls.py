"""WebGL2 upload calls that the API accepts."""

from collections.abc import Sequence
from dataclasses import replace

from conformance.generate import sources
from conformance.generate.choices import Choices
from refmodel.calls.destinations import PLAIN_PAIRS, STORAGE_TEXELS
from refmodel.calls.refusals import unpacked_span
from refmodel.core.enums import BUFFER_TARGETS, CUBE_FACES, USAGES
from refmodel.core.formats import COMPRESSED_FORMATS, INTERNAL_FORMATS
from refmodel.core.pixel_formats import TYPES, bytes_per_pixel
from refmodel.core.steps import Call

Layout = tuple[str, str, str]
"""Internal format, format and type."""

LAYOUTS: list[Layout] = [
    (name, each.format, type) for name, each in INTERNAL_FORMATS.items() for type in each.types
]
LAYOUTS.sort(key=lambda layout: layout[0] != "RGBA8")
PLAIN_LAYOUTS = [layout for layout in LAYOUTS if layout[1:] in PLAIN_PAIRS]
IMAGE_LAYOUTS: list[Layout] = [
    ("RGBA8", "RGBA", "UNSIGNED_BYTE"),
    ("RGB8", "RGB", "UNSIGNED_BYTE"),
    ("R8", "RED", "UNSIGNED_BYTE"),
    ("RGBA32F", "RGBA", "FLOAT"),
    ("RGB565", "RGB", "UNSIGNED_SHORT_5_6_5"),
]
# These two families cannot be updated in part, and few devices have them.
BLOCK_FORMATS = [name for name in COMPRESSED_FORMATS if "PVRTC" not in name and "ETC1" not in name]
BUFFER_CALLS = ("bufferData", "bufferSubData")
PIXEL_CALLS = ("texImage2D", "texSubImage2D", "texImage3D", "texSubImage3D")
BLOCK_CALLS = tuple(f"compressedT{name[1:]}" for name in PIXEL_CALLS)
_TARGETS, _USAGES, _FACES = list(BUFFER_TARGETS), list(USAGES), list(CUBE_FACES)


def valid_call(choices: Choices, name: str, *, plain: bool = False, images: bool = False) -> Call:
    if name in BUFFER_CALLS:
        return buffer_call(choices, name)
    if name in BLOCK_CALLS:
        return block_call(choices, name, choices.pick(BLOCK_FORMATS))
    if images:
        return image_call(choices, name)
    layouts = PLAIN_LAYOUTS if plain else LAYOUTS
    layout = choices.pick(layouts)
    return pixel_call(
        choices, name, layouts[0] if plain and "3D" in name and "DEPTH" in layout[0] else layout
    )


def buffer_call(choices: Choices, name: str, tag: str | None = None) -> Call:
    tag = tag or choices.pick((*sources.VIEWS, *sources.BARE_BUFFERS, "size", "size"))
    length = sources.length(choices)
    rest: list[object] = []
    if tag in sources.VIEWS:
        rest = offset_and_length(choices, length, choices.number(0, 2))
    elif tag == "size" and name == "bufferSubData":
        tag = "ArrayBuffer"
    source = length * 5 if tag == "size" else sources.memory(choices, tag, length)
    middle = [source, choices.pick(_USAGES)] if name == "bufferData" else [choices.number(0, 40), source]
    return Call(name, [choices.pick(_TARGETS), *middle, *rest])


def offset_and_length(choices: Choices, available: int, how_many: int, multiple: int = 1) -> list[object]:
    """What follows the offset, and the length, are multiples of `multiple`."""
    after = multiple * choices.weighted(
        {available // multiple: 1, choices.number(0, available // multiple): 7}
    )
    offset = available - after
    length = choices.weighted({multiple * choices.number(0, after // multiple): 6, 0: 1, None: 1})
    is_omitted = offset == 0 and choices.chance(40)
    both = sources.UNDEFINED if is_omitted else offset, sources.UNDEFINED if length is None else length
    return list(both[:how_many])


def pixel_call(choices: Choices, name: str, layout: Layout, source_kind: str | None = None) -> Call:
    internal, format, type = layout
    if "Sub" in name and internal == format and TYPES[type].packed:
        # An unsized destination is made with bytes, and then takes no packed type.
        internal = next(each[0] for each in LAYOUTS if each[1:] == layout[1:] and each != layout)
    target = _texture_target(choices, name, flat_only="DEPTH" in internal)
    level = choices.weighted({0: 3, 1: 1})
    size = [choices.weighted({choices.number(1, 9): 24, 0: 1}) for _ in range(2)] + [
        choices.pick((2, 1, 3, 1, 2, 3, 0))
    ]
    corner = [choices.number(0, 6), choices.number(0, 6), choices.number(0, 1)]
    if "Sub" in name and choices.chance(4):
        size, corner = [STORAGE_TEXELS >> level, STORAGE_TEXELS >> level, 1], [0, 0, 0]
    elif "Sub" not in name and (
        target in CUBE_FACES or (target == "TEXTURE_2D_ARRAY" and choices.chance(25))
    ):
        size = [size[0], size[0], 6]
    elif "Sub" not in name and choices.chance(3):
        size = [choices.number(64, 130), choices.number(33, 70), 1]
    width, height, depth = *size[:2], size[2] if "3D" in name else 1

    unpack = None
    view = TYPES[type].view
    source_kind = source_kind or choices.weighted({"view": 12, "pixel buffer": 1, "null": "Sub" not in name})
    tail: list[object] = [None]
    if source_kind == "view" and view:
        if choices.chance(45):
            unpack = _unpack_state(choices, width, height, "3D" in name)
        span = unpacked_span((width, height, depth), bytes_per_pixel(format, type), unpack or {})
        offset = choices.weighted({None: 4, choices.number(1, 9): 5, 0: 1})
        length = (offset or 0) + -(-span // TYPES[type].size) + choices.pick((13, 0, 1, 50))
        tag = choices.pick((view, view, "Uint8ClampedArray")) if view == "Uint8Array" else view
        tail = [sources.memory(choices, tag, length), *([] if offset is None else [offset])]
    elif source_kind != "null":
        tail = [choices.number(0, 4) * 16]
    return replace(
        texture_step(name, [target, level], internal, corner, size, [format, type, *tail]), unpack=unpack
    )


def image_call(choices: Choices, name: str, tag: str | None = None, *, short: bool | None = None) -> Call:
    internal, format, type = choices.pick(IMAGE_LAYOUTS)
    source, width, height = sources.image(choices, tag)
    head, corner = ["TEXTURE_2D_ARRAY" if "3D" in name else "TEXTURE_2D", 0], [choices.number(0, 6), 2, 1]
    if "2D" in name and (choices.chance(50) if short is None else short):
        if "Sub" in name:
            return Call(name, [*head, *corner[:2], format, type, source], internal)
        return Call(name, [*head, internal, format, type, source])
    depth = choices.number(1, 3) if "3D" in name else 1
    size = [choices.number(1, width), choices.number(1, height // depth), depth]
    return texture_step(name, head, internal, corner, size, [format, type, source])


def block_call(choices: Choices, name: str, format: str) -> Call:
    block = COMPRESSED_FORMATS[format].block
    target = _texture_target(choices, name, flat_only=True)
    if target in CUBE_FACES and block.width != block.height:
        target = "TEXTURE_2D"
    columns = choices.number(1, 3)
    rows = columns if target in CUBE_FACES else choices.number(1, 3)
    size = [columns * block.width, rows * block.height, choices.number(1, 3) if "3D" in name else 1]
    corner = [choices.number(0, 1) * block.width, choices.number(0, 1) * block.height, choices.number(0, 1)]
    needed = block.bytes_of(*size)
    tag, unit = choices.weighted(
        {("Uint8Array", 1): 5, ("DataView", 1): 1, ("Uint16Array", 2): 1, ("Uint32Array", 4): 1}
    )
    needed //= unit
    offset = choices.number(0, 9)
    form = choices.weighted({"whole": 2, "offset": 2, "length": 3, "to the end": 2, "pixel buffer": 1})
    tails: dict[str, list[object]] = {
        "whole": [sources.memory(choices, tag, needed)],
        "offset": [sources.memory(choices, tag, offset + needed), offset],
        "length": [sources.memory(choices, tag, offset + needed + 7), offset, needed],
        "to the end": [
            sources.memory(choices, tag, offset + needed),
            offset,
            choices.pick((0, sources.UNDEFINED)),
        ],
        "pixel buffer": [needed * unit, 16 * offset],
    }
    tail = tails[form]
    head = [target, choices.weighted({0: 3, 1: 1})]
    return texture_step(name, head, format, corner, size, [format, *tail] if "Sub" in name else tail)


def texture_step(
    name: str,
    head: Sequence[object],
    internal: str,
    corner: list[int],
    size: list[int],
    tail: Sequence[object],
) -> Call:
    axes = 3 if "3D" in name else 2
    if "Sub" in name:
        return Call(name, [*head, *corner[:axes], *size[:axes], *tail], internal)
    return Call(name, [*head, internal, *size[:axes], 0, *tail])


def _texture_target(choices: Choices, name: str, *, flat_only: bool) -> str:
    if "3D" in name:
        return "TEXTURE_3D" if not flat_only and choices.chance(50) else "TEXTURE_2D_ARRAY"
    return choices.pick(_FACES) if choices.chance(20) else "TEXTURE_2D"


def _unpack_state(choices: Choices, width: int, height: int, is_3d: bool) -> dict[str, int]:
    state = {"alignment": choices.pick((1, 2, 4, 8)), "skipRows": choices.number(0, 3)}
    if choices.chance(60):
        state["skipPixels"] = choices.number(0, 3)
        state["rowLength"] = state["skipPixels"] + width + choices.number(0, 3)
    if is_3d:
        state["skipImages"] = choices.number(0, 2)
        state["imageHeight"] = state["skipRows"] + height + choices.number(0, 2)
    return {key: value for key, value in state.items() if value}
