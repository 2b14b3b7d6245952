"""The seeded calls that a driver is given."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace

from conformance.files.steps import encode_step
from conformance.generate import sources, webgl_calls, webgpu_calls
from conformance.generate.choices import Choices
from conformance.generate.invalid_calls import refused_call
from evidence.drivers.drivers import Driver
from evidence.drivers.outcome import Record
from refmodel.calls.byte_rules import count_bound
from refmodel.calls.destinations import STORAGE_TEXELS
from refmodel.calls.refusals import refusal
from refmodel.core.arguments import UNITS
from refmodel.core.formats import COMPRESSED_FORMATS, GPU_FORMATS
from refmodel.core.steps import Call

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
    """Each valid call, the same with its source cut to the limit and past it, and refused ones."""
    choices = Choices.from_seed(f"{driver.api} {seed}")
    valid_calls = _webgl_calls if driver.api == "webgl" else _webgpu_calls
    for step in valid_calls(choices, driver):
        yield encode_step(step) | {"readBack": not refusal(step)}
        yield from map(encode_step, _at_the_limit(step))
        if choices.chance(40):
            yield from map(encode_step, filter(refusal, _misshapen(step)))
        refused = refused_call(choices, step)
        # WebGPU binds nothing.
        if driver.api == "webgl" or not refused.unbound:
            yield encode_step(refused)


def _webgl_calls(choices: Choices, driver: Driver) -> Iterator[Call]:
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


def _partial_blocks(choices: Choices, format: str) -> Call:
    """From level 2 on, every family takes sides that are not whole blocks."""
    width, height = choices.number(1, 25), choices.number(1, 25)
    view = {"$": "Uint8Array", "length": COMPRESSED_FORMATS[format].block.bytes_of(width, height, 1)}
    return Call("compressedTexImage2D", ["TEXTURE_2D", 2, format, width, height, 0, view])


def _webgpu_calls(choices: Choices, driver: Driver) -> Iterator[Call]:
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


def _whole_depth_or_stencil(format: str) -> Call:
    destination: Record = {"texture": {"$": "GPUTexture", "format": format}}
    if "-stencil" in format:
        destination["aspect"] = "stencil-only"
    source = {"$": "Uint8Array", "length": 256 * STORAGE_TEXELS}
    return Call("writeTexture", [destination, source, {"bytesPerRow": 256}, [STORAGE_TEXELS] * 2])


def _first(is_wanted: Callable[[Call], bool], generate: Callable[..., Call], *args: object) -> Call:
    return next(filter(is_wanted, (generate(*args) for _ in range(100))))


def _writes(step: Call) -> bool:
    """No format may be covered by an empty region alone."""
    return count_bound(step.bound()).payload > 0


def _writes_with_stride(step: Call) -> bool:
    """wgpu-py takes no call without one."""
    layout = step.args[2]
    return _writes(step) and isinstance(layout, dict) and isinstance(layout.get("bytesPerRow"), int)


def _misshapen(step: Call) -> list[Call]:
    """Refusals that `refused_call` does not make."""
    if step.call == "writeTexture":
        destination, source, layout, size = step.args
        assert isinstance(destination, dict)
        assert isinstance(layout, dict)
        block = GPU_FORMATS[destination["texture"]["format"]]
        changes = [
            (layout | {"bytesPerRow": block.size}, size),
            (layout | {"bytesPerRow": sources.UNDEFINED}, size),
            (layout | {"rowsPerImage": 1}, size),
            (layout | {"rowsPerImage": sources.UNDEFINED}, size),
            (layout, [block.width + 1, block.height, 1]),
        ]
        return [replace(step, args=[destination, source, *change]) for change in changes]
    if step.call == "bufferData":
        return [replace(step, args=[step.args[0], None, step.args[2]])]
    parameters = step.bound().parameters
    if step.call.startswith("texSub") and "width" in parameters:
        return [replace(step, args=[*step.args[: parameters.index("source")], None])]
    return []


def _at_the_limit(step: Call) -> list[Call]:
    position = step.bound().parameters.index("source")
    source = step.args[position]
    if not (isinstance(source, dict) and "length" in source):
        return []

    def cut_to(length: int) -> Call:
        args = list(step.args)
        args[position] = source | {"length": length}
        return replace(step, args=args)

    least = bisect_left(range(source["length"]), True, key=lambda length: not refusal(cut_to(length)))
    return [cut_to(length) for length in (least, least - 1) if 0 <= length < source["length"]]
