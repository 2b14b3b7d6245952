"""The seeded calls that a driver is given."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from hashlib import shake_128

from conformance.generate import sources, webgl_calls, webgpu_calls
from conformance.generate.choices import Choices
from conformance.generate.invalid_calls import refused_call
from evidence.drivers.drivers import Driver
from evidence.drivers.outcome import Record
from refmodel.arguments import UNITS
from refmodel.byte_rules import count_call
from refmodel.destinations import STORAGE_TEXELS
from refmodel.formats import COMPRESSED_FORMATS, GPU_FORMATS
from refmodel.overloads import bind
from refmodel.refusals import refusal

TAPE_BYTES = 1 << 20
FREE_CALLS_PER_ENTRY_POINT = 12
FAMILY_MARKS = {
    "S3TC": ("S3TC", "bc1", "bc2", "bc3"),
    "RGTC": ("RGTC", "bc4", "bc5"),
    "BPTC": ("BPTC", "bc6", "bc7"),
    "ETC1": ("ETC1",),
    "ETC2": ("ETC2", "EAC", "etc2", "eac"),
    "ASTC": ("ASTC", "astc"),
    "PVRTC": ("PVRTC",),
}


def family_of(format: str) -> str | None:
    """None for a format that is not compressed."""
    return next((name for name, marks in FAMILY_MARKS.items() if any(mark in format for mark in marks)), None)


def cases_for(driver: Driver, seed: int) -> Iterator[Record]:
    """Each valid call, the same with its source cut to the limit and past it, and malformed ones."""
    choices = Choices.from_tape(shake_128(f"{driver.api} {seed}".encode()).digest(TAPE_BYTES))
    valid_calls = _webgl_calls if driver.api == "webgl" else _webgpu_calls
    for step in valid_calls(choices, driver):
        yield step | {"readBack": not refusal(step)}
        yield from _at_the_limit(step)
        if choices.chance(40):
            yield from filter(refusal, _misshapen(step))
        malformed = refused_call(choices, step)
        # WebGPU binds nothing.
        if driver.api == "webgl" or "unbound" not in malformed:
            yield malformed


def _webgl_calls(choices: Choices, driver: Driver) -> Iterator[Record]:
    for name in webgl_calls.BUFFER_CALLS:
        for tag in UNITS:
            yield _first(_writes, webgl_calls.buffer_call, choices, name, tag)
    for name in webgl_calls.PIXEL_CALLS:
        for layout in webgl_calls.LAYOUTS:
            yield _first(_writes, webgl_calls.pixel_call, choices, name, layout)
        for tag in sources.IMAGES if driver.has_images else ():
            for short in (True, False):
                yield webgl_calls.image_call(choices, name, tag, short=short)
    for format in COMPRESSED_FORMATS:
        if family_of(format) in driver.families:
            # ETC1 can only define a whole 2D image.
            for name in webgl_calls.BLOCK_CALLS[: 1 if family_of(format) == "ETC1" else None]:
                yield webgl_calls.block_call(choices, name, format)
            yield _partial_blocks(choices, format)
    for name in webgl_calls.BUFFER_CALLS + webgl_calls.PIXEL_CALLS:
        for _ in range(FREE_CALLS_PER_ENTRY_POINT):
            yield webgl_calls.valid_call(choices, name)


def _partial_blocks(choices: Choices, format: str) -> Record:
    """From level 2 on, every family takes sides that are not whole blocks."""
    width, height = choices.number(1, 25), choices.number(1, 25)
    view = {"$": "Uint8Array", "length": COMPRESSED_FORMATS[format].block.bytes_of(width, height, 1)}
    return {"call": "compressedTexImage2D", "args": ["TEXTURE_2D", 2, format, width, height, 0, view]}


def _webgpu_calls(choices: Choices, driver: Driver) -> Iterator[Record]:
    for tag in UNITS:
        for _ in range(4):
            yield webgpu_calls.write_buffer(choices, tag)
    for format in webgpu_calls.FORMATS:
        if family_of(format) in (None, *driver.families) and format not in driver.lacks:
            yield _first(_writes_with_stride, webgpu_calls.write_texture, choices, format)
            yield webgpu_calls.write_texture(choices, format)
    for format in GPU_FORMATS:
        if format not in (*webgpu_calls.FORMATS, *driver.lacks):
            yield _whole_depth_or_stencil(format)
    for tag in sources.IMAGES if driver.has_images else ():
        for _ in range(3):
            yield _first(_writes, webgpu_calls.copy_external_image, choices, tag)
        yield webgpu_calls.copy_external_image(choices, tag)


def _whole_depth_or_stencil(format: str) -> Record:
    destination: Record = {"texture": {"$": "GPUTexture", "format": format}}
    if "-stencil" in format:
        destination["aspect"] = "stencil-only"
    source = {"$": "Uint8Array", "length": 256 * STORAGE_TEXELS}
    return {"call": "writeTexture", "args": [destination, source, {"bytesPerRow": 256}, [STORAGE_TEXELS] * 2]}


def _first(is_wanted: Callable[[Record], bool], generate: Callable[..., Record], *args: object) -> Record:
    return next(filter(is_wanted, (generate(*args) for _ in range(100))))


def _writes(step: Record) -> bool:
    """No format may be covered by an empty region alone."""
    return count_call(step).payload > 0


def _writes_with_stride(step: Record) -> bool:
    """wgpu-py takes no call without one."""
    return _writes(step) and isinstance(step["args"][2].get("bytesPerRow"), int)


def _misshapen(step: Record) -> list[Record]:
    """Refusals that `refused_call` does not make."""
    if step["call"] == "writeTexture":
        destination, source, layout, size = step["args"]
        block = GPU_FORMATS[destination["texture"]["format"]]
        changes = [
            (layout | {"bytesPerRow": block.size}, size),
            (layout | {"bytesPerRow": sources.UNDEFINED}, size),
            (layout | {"rowsPerImage": 1}, size),
            (layout | {"rowsPerImage": sources.UNDEFINED}, size),
            (layout, [block.width + 1, block.height, 1]),
        ]
        return [step | {"args": [destination, source, *change]} for change in changes]
    if step["call"] == "bufferData":
        return [step | {"args": [step["args"][0], None, step["args"][2]]}]
    parameters = bind(step).parameters
    if step["call"].startswith("texSub") and "width" in parameters:
        return [step | {"args": [*step["args"][: parameters.index("source")], None]}]
    return []


def _at_the_limit(step: Record) -> list[Record]:
    position = bind(step).parameters.index("source")
    source = step["args"][position]
    if not (isinstance(source, dict) and "length" in source):
        return []

    def cut_to(length: int) -> Record:
        args = list(step["args"])
        args[position] = source | {"length": length}
        return step | {"args": args}

    least = bisect_left(range(source["length"]), True, key=lambda length: not refusal(cut_to(length)))
    return [cut_to(length) for length in (least, least - 1) if 0 <= length < source["length"]]
