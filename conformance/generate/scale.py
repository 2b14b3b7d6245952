"""Fixed programs that go past the sizes, counts and ages at which implementations change course.

Fresh programs stay small, so that there can be many. These cross each likely threshold once.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

from conformance.generate import webgl_calls
from conformance.generate.choices import Choices
from conformance.generate.counters import DIALECTS
from conformance.generate.invalid_calls import large_calls
from conformance.judge.planner import Program, Step
from conformance.judge.scenes import MAX_INSTANCES

LONG_SIDES = (255, 256, 257, 2048)
SHAPES = ((2048, 3), (3, 2048), (257, 65))
CROWD = 130
LIFETIMES = 1030
STAIRS = 260
# A version or a history that wraps around is wrong only at exactly its own length.
PERIODS = (16, 17, 32, 33, 64, 65, 128, 129, 256, 257)
MATERIALS = 34
IDLE_FRAMES = 65
RED, GREEN = [255, 0, 0, 255], [0, 255, 0, 255]


def programs(profile: str) -> Iterator[Program]:
    if profile == "counters":
        yield from _counters()
    for script in SCRIPTS.get(profile, ()):
        yield {"profile": profile, "steps": list(script())}


def _counters() -> Iterator[Program]:
    choices = Choices(lambda bound: 0)
    scripts = [("webgl", _long_webgl_calls()), ("webgpu", _long_queue_writes())]
    for api, dialect in DIALECTS:
        scripts.append((api, iter(large_calls(choices, api, dialect))))
    return ({"profile": "counters", "api": api, "steps": list(steps)} for api, steps in scripts)


def _long_extents(axes: int) -> Iterator[list[int]]:
    for axis, side in product(range(axes), LONG_SIDES):
        yield [side if each == axis else 2 for each in range(3)]


def _long_ranges() -> Iterator[list[Any]]:
    view = {"$": "Uint16Array", "length": 140_000}
    yield from ([view], [view, 70_000], [view, 2, 70_000])


def _long_webgl_calls() -> Iterator[Step]:
    for view, *rest in _long_ranges():
        yield {"call": "bufferData", "args": ["ARRAY_BUFFER", view, "STATIC_DRAW", *rest]}
        yield {"call": "bufferSubData", "args": ["ARRAY_BUFFER", 70_000, view, *rest]}
    tail = ["RGBA", "UNSIGNED_BYTE", {"$": "Uint8Array", "length": 110_000}]
    for name in webgl_calls.PIXEL_CALLS:
        target, axes = ("TEXTURE_2D_ARRAY", 3) if "3D" in name else ("TEXTURE_2D", 2)
        for size in _long_extents(axes):
            yield webgl_calls.texture_step(name, [target, 0], "RGBA8", [300, 300, 0], size, tail)
        for level in (2, 5, 11):
            yield webgl_calls.texture_step(name, [target, level], "RGBA8", [0] * 3, [1] * 3, [*tail, 70_000])


def _long_queue_writes() -> Iterator[Step]:
    for rest in _long_ranges():
        yield {"call": "writeBuffer", "args": [{"$": "GPUBuffer"}, 70_000, *rest]}
    view = {"$": "Uint8Array", "length": 140_000}
    for size, level in zip(_long_extents(3), [0, 2, 11] * len(LONG_SIDES), strict=True):
        destination = {"texture": {"$": "GPUTexture", "format": "rgba8unorm"}, "mipLevel": level}
        layout = {"offset": 70_000, "bytesPerRow": 4 * size[0], "rowsPerImage": size[1]}
        yield {"call": "writeTexture", "args": [destination, view, layout, size]}


def _step(operation: str, name: str = "a", **fields: Any) -> Step:
    return {"op": operation, "texture": name, **fields}


def _create(name: str, width: int, height: int, **fields: Any) -> Step:
    return _step("create", name, source={"width": width, "height": height, **fields})


def _region(x: int, y: int, width: int = 1, height: int = 1) -> dict[str, int]:
    return {"x": x, "y": y, "width": width, "height": height}


def _crowd() -> Iterator[Step]:
    yield from (_create(f"t{index}", 1 + index % 3, 1) for index in range(CROWD))
    yield from (_step("dispose", f"t{index}") for index in range(CROWD))


def _lifetimes() -> Iterator[Step]:
    for index in range(LIFETIMES):
        yield from (_create(f"t{index}", 1, 1), _step("dispose", f"t{index}"))


def _staircase() -> Iterator[Step]:
    """Each region widens the bounding box, so the loss of any one shows, at every depth of history."""
    yield _create("a", STAIRS, 1) | {"as": "v0"}
    for index in range(STAIRS):
        yield _step("mark", region=_region(index, 0)) | {"as": f"v{index + 1}"}
        yield from (_step("ask", since=f"v{since}") for since in (0, max(index - 1, 0)))


def _high_versions() -> Iterator[Step]:
    yield _create("a", 2, 1)
    for _ in range(5):
        yield _step("mark", times=1000) | {"as": "v"}
        yield from (_step("mark", region=_region(1, 0)), _step("ask", since="v"))


def _far_regions() -> Iterator[Step]:
    yield _create("a", 100_003, 100_003)
    for region in (_region(70_000, 100_002), _region(1, 2, 70_000, 100_001)):
        yield from (_step("read") | {"as": "v"}, _step("mark", region=region), _step("ask", since="v"))


def _much_data() -> Iterator[Step]:
    yield from (_create("a", 512, 257, data=1), _step("paint", region=_region(511, 256), data=2))
    yield from (_step("mark"), _step("dispose"))


def _large_uploads() -> Iterator[Step]:
    for name, (width, height) in zip("abc", SHAPES, strict=True):
        yield from (_create(name, width, height, data=RED, mipmaps=True), _step("use", name))
        marks: list[dict[str, Any]] = [
            {"data": GREEN},
            {"data": 1},
            {"data": 2, "region": _region(width - 2, height - 2)},
            {"data": 3, "region": _region(1, 1, width - 1, height - 1)},
        ]
        for mark in marks:
            yield from (_step("mark", name, **mark), _step("use", name))


def _aligned_rows() -> Iterator[Step]:
    """WebGPU pads a staged row to 256 bytes."""
    for name, width in (("a", 64), ("b", 131)):
        yield from (_create(name, width, 4, data=1), _step("use", name))
        for across in (side for side in (63, 64, 65, 128) if side <= width):
            region = _region(width - across, 1, across, 2)
            yield from (_step("mark", name, region=region, data=across), _step("use", name))


def _resident_crowd() -> Iterator[Step]:
    for index in range(CROWD):
        yield from (_create(f"t{index}", 1, 1, data=index), _step("use", f"t{index}"))
    yield from (_step("use", f"t{index}") for index in (0, 1, CROWD // 2, CROWD - 1))


def _periods() -> Iterator[Step]:
    yield from (_create("a", 3, 1, data=1), _step("use"))
    for period in PERIODS:
        yield _step("mark", region=_region(0, 0), data=period)
        yield from (_step("mark", region=_region(2, 0), data=period, times=period - 1), _step("use"))


FRAME: Step = {"op": "frame"}


def _many_instances() -> Iterator[Step]:
    yield from ({"op": "scene", "meshes": {"a": {"count": MAX_INSTANCES}}}, FRAME, FRAME)
    for name, stride in (("a.matrices", 64), ("a.colors", 4)):
        for first, count in ((MAX_INSTANCES - 1, 1), (1, MAX_INSTANCES - 2)):
            yield {"op": "edit", "buffer": name, "offset": first * stride, "length": count * stride}
            yield FRAME


def _many_materials() -> Iterator[Step]:
    yield from ({"op": "scene", "meshes": {f"m{index}": {} for index in range(MATERIALS)}}, FRAME, FRAME)
    yield from ({"op": "shared"}, FRAME, {"op": "material", "material": f"m{MATERIALS - 1}"}, FRAME)


def _long_rest() -> Iterator[Step]:
    """Mesh b sits out all frames but the first and the last."""
    meshes: dict[str, Any] = {"a": {}, "b": {}}
    yield {"op": "scene", "meshes": meshes, "materials": {"b": {"map": "host"}}, "passes": [["a"], ["b"]]}
    yield from (FRAME, *[{**FRAME, "passes": [0]}] * IDLE_FRAMES, FRAME)


def _buffer_periods() -> Iterator[Step]:
    yield from ({"op": "scene", "meshes": {"a": {"count": 3}}}, FRAME)
    edit: Step = {"op": "edit", "buffer": "a.colors", "length": 4}
    for period in PERIODS:
        yield from (edit | {"offset": 0}, edit | {"offset": 8, "times": period - 1}, FRAME)


SCRIPTS = {
    "texture": (_crowd, _lifetimes, _staircase, _high_versions, _far_regions, _much_data),
    "cache": (_large_uploads, _aligned_rows, _resident_crowd, _periods),
    "frame": (_many_instances, _many_materials, _long_rest, _buffer_periods),
}
