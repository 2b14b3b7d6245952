"""Fixed programs that go past the sizes, counts and ages at which implementations change course.

Fresh programs stay small, so that there can be many. These cross each likely threshold once.
"""

from collections.abc import Iterator
from itertools import product

from conformance.files.programs import ProfileName, Program
from conformance.files.steps import encode_calls, encode_program
from conformance.generate import webgl_calls
from conformance.generate.calls import DIALECTS
from conformance.generate.choices import Choices
from conformance.generate.invalid_calls import large_calls
from refmodel.core.steps import (
    MAX_TIMES,
    Area,
    Ask,
    Assign,
    Call,
    Create,
    Dispose,
    DrawFrame,
    EditBuffer,
    MakeScene,
    Mark,
    MaterialOutline,
    MeshOutline,
    Paint,
    Prepare,
    Read,
    SetMaterial,
    SetShared,
    Source,
    Step,
    Use,
)
from refmodel.frames.scene import COLOR_BYTES, MATRIX_BYTES
from refmodel.frames.scene_builder import MAX_SHOWN_INSTANCES

LONG_SIDES = (255, 256, 257, 2048)
SHAPES = ((2048, 3), (3, 2048), (257, 65))
CROWD = 300
CHANGES = 130
LIFETIMES = 2060
STAIRS = 260
# A version or a history that wraps around is wrong only at exactly its own length.
PERIODS = (16, 17, 32, 33, 64, 65, 128, 129, 256, 257)
MATERIALS = 130
IDLE_FRAMES = 65
RED, GREEN, ZERO = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 0, 0)
# Just past 4 MiB, and just past 1 MiB.
LARGE_WIDTH, LARGE_HEIGHT = 1027, 1025
MEBIBYTE = Source(513, 512, data=GREEN)
MEBIBYTES = 66
FRAME = DrawFrame()


def programs(profile: ProfileName) -> Iterator[Program]:
    if profile == "counters":
        yield from (encode_calls("webgl", _long_webgl_calls()), encode_calls("webgpu", _long_queue_writes()))
        yield from (
            encode_calls("webgl", _heavy_webgl_calls()),
            encode_calls("webgpu", _heavy_queue_writes()),
        )
        yield from (encode_calls(each.api, large_calls(Choices(lambda bound: 0), *each)) for each in DIALECTS)
    yield from (encode_program(profile, script()) for script in SCRIPTS.get(profile, ()))


def _long_extents(axes: int) -> Iterator[list[int]]:
    for axis, side in product(range(axes), LONG_SIDES):
        yield [side if each == axis else 2 for each in range(3)]


def _long_ranges() -> Iterator[tuple[object, ...]]:
    view = {"$": "Uint16Array", "length": 140_000}
    yield from ((view,), (view, 70_000), (view, 2, 70_000))


def _long_webgl_calls() -> Iterator[Step]:
    for view, *rest in _long_ranges():
        yield Call("bufferData", ["ARRAY_BUFFER", view, "STATIC_DRAW", *rest])
        yield Call("bufferSubData", ["ARRAY_BUFFER", 70_000, view, *rest])
    tail = ["RGBA", "UNSIGNED_BYTE", {"$": "Uint8Array", "length": 110_000}]
    for name in webgl_calls.PIXEL_CALLS:
        target, axes = ("TEXTURE_2D_ARRAY", 3) if "3D" in name else ("TEXTURE_2D", 2)
        for size in _long_extents(axes):
            yield webgl_calls.texture_step(name, [target, 0], "RGBA8", [300, 300, 0], size, tail)
        for level in (2, 5, 11):
            yield webgl_calls.texture_step(name, [target, level], "RGBA8", [0] * 3, [1] * 3, [*tail, 70_000])


def _long_queue_writes() -> Iterator[Step]:
    for rest in _long_ranges():
        yield Call("writeBuffer", [{"$": "GPUBuffer"}, 70_000, *rest])
    view = {"$": "Uint8Array", "length": 140_000}
    for size, level in zip(_long_extents(3), [0, 2, 11] * len(LONG_SIDES), strict=True):
        destination = {"texture": {"$": "GPUTexture", "format": "rgba8unorm"}, "mipLevel": level}
        layout = {"offset": 70_000, "bytesPerRow": 4 * size[0], "rowsPerImage": size[1]}
        yield Call("writeTexture", [destination, view, layout, size])


def _heavy_ranges() -> Iterator[tuple[object, ...]]:
    view = {"$": "Float32Array", "length": 1_300_001}
    yield from ((view,), (view, 70_000), (view, 2, 1_100_001))


def _heavy_webgl_calls() -> Iterator[Step]:
    for view, *rest in _heavy_ranges():
        yield Call("bufferData", ["ARRAY_BUFFER", view, "STATIC_DRAW", *rest])
        yield Call("bufferSubData", ["ARRAY_BUFFER", 4, view, *rest])
    tail = ["RGBA", "UNSIGNED_BYTE", {"$": "Uint8Array", "length": 5_000_000}]
    for name in webgl_calls.PIXEL_CALLS:
        target, size = "TEXTURE_2D", [LARGE_WIDTH, LARGE_HEIGHT, 1]
        if "3D" in name:
            target, size = "TEXTURE_2D_ARRAY", [129, 127, 65]
        yield webgl_calls.texture_step(name, [target, 0], "RGBA8", [0] * 3, size, tail)


def _heavy_queue_writes() -> Iterator[Step]:
    for rest in _heavy_ranges():
        yield Call("writeBuffer", [{"$": "GPUBuffer"}, 4, *rest])
    destination = {"texture": {"$": "GPUTexture", "format": "rgba8unorm"}}
    view, layout = {"$": "Uint8Array", "length": 5_000_000}, {"bytesPerRow": 4 * LARGE_WIDTH}
    yield Call("writeTexture", [destination, view, layout, [LARGE_WIDTH, LARGE_HEIGHT, 1]])


def _crowd() -> Iterator[Step]:
    yield from (Create(f"t{index}", Source(1 + index % 3, 1)) for index in range(CROWD))
    yield from (Dispose(f"t{index}") for index in range(CROWD))


def _high_totals() -> Iterator[Step]:
    """Each size fits in 31 bits, and their sum passes 32."""
    yield from (Create(name, Source(20_001, 20_001)) for name in "abc")
    yield from (Create("d", Source(1, 1)), *map(Dispose, "abcd"))


def _lifetimes() -> Iterator[Step]:
    for index in range(LIFETIMES):
        yield from (Create(f"t{index}", Source(1, 1)), Dispose(f"t{index}"))


def _staircase() -> Iterator[Step]:
    """Each region widens the bounding box, so the loss of any one shows, at every depth of history."""
    yield Create("a", Source(STAIRS, 1), label="v0")
    for index in range(STAIRS):
        yield Mark("a", Area(index, 0, 1, 1), label=f"v{index + 1}")
        yield from (Ask("a", f"v{since}") for since in (0, max(index - 1, 0)))


def _high_versions() -> Iterator[Step]:
    yield Create("a", Source(2, 1))
    yield from (Mark("a", times=1000, label="v"), Mark("a", Area(1, 0, 1, 1)), Ask("a", "v")) * 5


def _far_regions() -> Iterator[Step]:
    yield Create("a", Source(100_003, 100_003))
    for area in (Area(70_000, 100_002, 1, 1), Area(1, 2, 70_000, 100_001)):
        yield from (Read("a", label="v"), Mark("a", area), Ask("a", "v"))


def _much_data() -> Iterator[Step]:
    yield from (
        Create("a", MEBIBYTE),
        Paint("a", Area(512, 511, 1, 1), 2),
        Mark("a"),
        Dispose("a"),
    )


def _large_uploads() -> Iterator[Step]:
    for name, (width, height) in zip("abc", SHAPES, strict=True):
        yield from (Create(name, Source(width, height, data=RED, mipmaps=True)), Use(name))
        yield from (Mark(name, data=GREEN), Use(name), Mark(name, data=1), Use(name))
        yield from (Mark(name, Area(width - 2, height - 2, 1, 1), 2), Use(name))
        yield from (Mark(name, Area(1, 1, width - 1, height - 1), 3), Use(name))


def _million_texels() -> Iterator[Step]:
    """Each use is read back whole, so there are only two. The last has one colour, so mips are judged."""
    stripe = Area(LARGE_WIDTH - 3, 1, 3, LARGE_HEIGHT - 1)
    yield Create("a", Source(LARGE_WIDTH, LARGE_HEIGHT, data=RED, mipmaps=True))
    yield from (Paint("a", stripe, 1), Use("a"), Mark("a", stripe, RED), Use("a"))


def _many_bytes() -> Iterator[Step]:
    """They share a source and are only prepared, so that their texels cross to the target once."""
    yield from (Create("small", Source(2, 2, data=1)), Use("small"), Create("t0", MEBIBYTE), Prepare("t0"))
    for index in range(1, MEBIBYTES):
        yield from (Create(f"t{index}", source_of="t0"), Prepare(f"t{index}"))
    yield from (Use("small"), Mark("small", data=2), Use("small"), Prepare("t0"))
    yield from (Paint("t0", Area(301, 203, 1, 1), 2), Mark("t0"), Use("t0"))


def _telling_data() -> Iterator[Step]:
    """What a backend that looks at the data might think it need not send."""
    width, height, use = 67, 33, Use("a")
    source, most = Source(width, height, data=1), Area(1, 1, width - 2, height - 1)
    yield from (Create("a", source), use)
    for area in (None, most):
        for data in (ZERO, 1, 1, 2, 1):
            yield from (Mark("a", area, data), use)
        for x, y in ((1, 1), (width // 2, height // 2), (width - 2, height - 1)):
            yield from (Paint("a", Area(x, y, 1, 1), 2 + y), Mark("a", area), use)
    yield from (Assign("a", source), use, Assign("a", source), use)
    # Two textures of equal data part ways.
    yield from (Create("b", source), Use("b"), Mark("b", Area(30, 20, 1, 1), 2), Use("b"), use)
    yield from (Assign("a", source_of="b"), use, Assign("a", Source(width, height, data=ZERO)), use)


def _many_spans() -> Iterator[list[tuple[int, int]]]:
    """Starts and lengths: apart, touching, overlapping and nested. Each reaches past those before it."""
    steps = range(CHANGES)
    yield [(2 * step, 1) for step in steps]
    yield [(CHANGES - step, 1) for step in steps]
    yield [(2 * step, 3) for step in steps]
    yield [(CHANGES - step, 2 * step + 1) for step in steps]


def _many_regions() -> Iterator[Step]:
    yield from (Create("a", Source(2 * CHANGES + 1, 3, data=1)), Use("a"))
    for kind, spans in enumerate(_many_spans()):
        for start, length in spans:
            yield Mark("a", Area(start, 1, length, 1), data=2 + kind + 4 * start)
        yield Use("a")


def _long_disuse() -> Iterator[Step]:
    for name in "abc":
        yield from (Create(name, Source(3, 2, data=ord(name))), Use(name))
    yield from (Use("c", times=MAX_TIMES), Use("c", times=IDLE_FRAMES))
    yield from (Use("a"), Mark("b", Area(1, 1, 1, 1), 2), Use("b"))


def _aligned_rows() -> Iterator[Step]:
    """WebGPU pads a staged row to 256 bytes."""
    for name, width in (("a", 64), ("b", 131)):
        yield from (Create(name, Source(width, 4, data=1)), Use(name))
        for across in (side for side in (63, 64, 65, 128) if side <= width):
            yield from (Mark(name, Area(width - across, 1, across, 2), data=across), Use(name))


def _resident_crowd() -> Iterator[Step]:
    for index in range(CROWD):
        yield from (Create(f"t{index}", Source(1, 1, data=index)), Use(f"t{index}"))
    yield from (Use(f"t{index}") for index in (0, 1, 64, 128, 256, CROWD - 1))


def _periods() -> Iterator[Step]:
    yield from (Create("a", Source(3, 1, data=1)), Use("a"))
    for period in PERIODS:
        yield Mark("a", Area(0, 0, 1, 1), data=period)
        yield from (Mark("a", Area(2, 0, 1, 1), data=period, times=period - 1), Use("a"))


def _many_instances() -> Iterator[Step]:
    yield from (MakeScene({"a": MeshOutline(MAX_SHOWN_INSTANCES)}), FRAME, FRAME)
    for name, stride in (("a.matrices", 64), ("a.colors", 4)):
        for first, count in ((MAX_SHOWN_INSTANCES - 1, 1), (1, MAX_SHOWN_INSTANCES - 2)):
            yield from (EditBuffer(name, first * stride, count * stride), FRAME)


def _large_buffers() -> Iterator[Step]:
    """The matrices pass 64 KiB. The first instance and the last are among those that are shown."""
    last = 1088
    yield from (MakeScene({"a": MeshOutline(last + 1, every=17)}), FRAME, FRAME)
    for first, count in ((last, 1), (1, last)):
        for name, stride in (("a.matrices", MATRIX_BYTES), ("a.colors", COLOR_BYTES)):
            yield EditBuffer(name, first * stride, count * stride)
        yield FRAME


def _many_edits() -> Iterator[Step]:
    yield from (MakeScene({"a": MeshOutline(CHANGES + 1)}), FRAME, FRAME)
    for spans in _many_spans():
        yield from (EditBuffer("a.colors", 2 * start, 2 * length) for start, length in spans)
        yield FRAME
    yield from (EditBuffer("a.matrices", index * MATRIX_BYTES, MATRIX_BYTES) for index in range(CHANGES))
    yield FRAME


def _many_materials() -> Iterator[Step]:
    yield from (MakeScene({f"m{index}": MeshOutline() for index in range(MATERIALS)}), FRAME, FRAME)
    yield from (SetShared(), FRAME, SetMaterial(f"m{MATERIALS - 1}"), FRAME)


def _long_rest() -> Iterator[Step]:
    """Mesh b sits out all frames but the first and the last."""
    yield MakeScene(dict.fromkeys("ab", MeshOutline()), {"b": MaterialOutline("host")}, [["a"], ["b"]])
    yield from (FRAME, *[DrawFrame((0,))] * IDLE_FRAMES, DrawFrame((0,), times=MAX_TIMES), FRAME)


def _buffer_periods() -> Iterator[Step]:
    yield from (MakeScene({"a": MeshOutline(3)}), FRAME)
    for period in PERIODS:
        yield from (EditBuffer("a.colors", 0, 4), EditBuffer("a.colors", 8, 4, times=period - 1), FRAME)


SCRIPTS = {
    "texture": (_crowd, _high_totals, _lifetimes, _staircase, _high_versions, _far_regions, _much_data),
    "cache": (
        _large_uploads,
        _million_texels,
        _many_bytes,
        _telling_data,
        _many_regions,
        _long_disuse,
        _aligned_rows,
        _resident_crowd,
        _periods,
    ),
    "frame": (_many_instances, _large_buffers, _many_edits, _many_materials, _long_rest, _buffer_periods),
}
