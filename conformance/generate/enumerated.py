"""Small spaces, in full: overloads, formats, kinds of source, defaults, refusals and sampler states."""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import Any

from conformance.checks.call_requests import BUFFER_BYTES, PLAIN_PAIRS, STORAGE_LAYERS, STORAGE_TEXELS
from conformance.checks.counters import OTHER_CALLS
from conformance.checks.planner import Program, Step, pattern
from conformance.generate import sources, texture_sources, webgl_calls, webgpu_calls
from conformance.generate.choices import TAPE_BYTES, Choices
from conformance.generate.spoilt_calls import EXTENSION_PAIRS, NO_PIXEL_ENUMS
from refmodel.arguments import UNITS
from refmodel.block_formats import GPU_FORMATS
from refmodel.overloads import OVERLOADS, WEBGL_OVERLOADS, bind
from refmodel.pixel_formats import TYPES, WEBGL2_PAIRS
from refmodel.source import FILTERS, MIP_FILTERS, WORDS

STEPS_PER_PROGRAM = 100
TRILINEAR = {"width": 5, "height": 3, "data": 1, "mipmaps": True}
OTHER_VALUES = {
    "role": "color",
    "colorSpace": "srgb",
    "mipmaps": False,
    "filter": "nearest",
    "minFilter": "nearest-mipmap-linear",
    "wrap": "repeat",
    "anisotropy": 4,
    "data": None,
}


def programs(profile: str) -> Iterator[Program]:
    if profile == "counters":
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
            for steps in _batched(space(choices), STEPS_PER_PROGRAM):
                yield {"profile": profile, "api": api, "steps": steps}
        yield from _hooks(choices)
    for steps in {"texture": _textures, "cache": _cache_scripts, "frame": _frame_scripts}.get(
        profile, list
    )():
        yield {"profile": profile, "steps": steps}


def _batched(steps: Iterable[Step], size: int) -> Iterator[list[Step]]:
    steps = iter(steps)
    while batch := list(islice(steps, size)):
        yield batch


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


def _textures() -> Iterator[list[Step]]:
    def sized(**fields: Any) -> dict[str, Any]:
        return {"width": 5, "height": 3} | {key: value for key, value in fields.items() if value is not None}

    valid = [
        sized(filter=filter, minFilter=min_filter, mipmaps=mipmaps)
        for filter, min_filter, mipmaps in product(
            (None, *FILTERS), (None, *WORDS["min_filter"]), (None, False, True)
        )
        if mipmaps or min_filter not in MIP_FILTERS
    ]
    valid += [
        sized(role=role, colorSpace=space)
        for role, space in product((None, *WORDS["role"]), (None, *WORDS["color_space"]))
    ]
    valid += [
        sized(width=width, height=height, mipmaps=True) for width, height in product(range(1, 10), repeat=2)
    ]
    for batch in _batched(valid, 15):
        yield [
            step
            for index, source in enumerate(batch)
            for step in (
                {"op": "create", "texture": f"t{index}", "source": source},
                {"op": "dispose", "texture": f"t{index}"},
            )
        ]
    create = {"op": "create", "texture": "a", "source": {"width": 2, "height": 4, "data": 1}, "as": "v"}
    # Among them the lengths of one and three channels, the mip chain, and rows aligned to 8 and 256 bytes.
    lengths = [{"dataLength": length} for length in (0, 15, 45, 59, 61, 64, 72, 768)]
    for fields in (*texture_sources.BAD_FIELDS, *lengths, {"dataLength": 72, "mipmaps": True}):
        refusals = [
            {"op": op, "texture": name, "source": sized() | fields}
            for op, name in (("assign", "a"), ("create", "b"))
        ]
        # Validation may be skipped for a source that looks like the one that is held.
        alike = [{"op": "assign", "texture": "a", "source": sized()}, refusals[0]]
        yield [create, *refusals, {"op": "ask", "texture": "a", "since": "v"}, *alike]
    yield [
        create,
        *({"op": "mark", "texture": "a", "region": bad} for bad in texture_sources.bad_regions(2, 4)),
    ]


def _cache_scripts() -> Iterator[list[Step]]:
    yield from _samplers()
    yield list(_resizes())
    yield from _field_changes()
    yield from _fields_on_each_occasion()


def _with_other(field: str) -> dict[str, Any]:
    source = TRILINEAR | {field: OTHER_VALUES[field]}
    return {key: value for key, value in source.items() if value is not None}


def _fields_on_each_occasion() -> Iterator[list[Step]]:
    """Each cause of an upload may have code of its own, which forgets a field that is seldom set."""
    by_name = {field: _with_other(field) for field in OTHER_VALUES}

    def each(operation: str, **members: Any) -> list[Step]:
        return [{"op": operation, "texture": name, **members} for name in by_name]

    def with_sources(operation: str, **changes: Any) -> list[Step]:
        return [{"op": operation, "texture": name, "source": own | changes} for name, own in by_name.items()]

    created, used = with_sources("create"), each("use")
    yield [*created, *each("prepare"), *used]
    for occasion in ([{"op": "lose"}], with_sources("assign", width=6), each("use", reader=1)):
        yield [*created, *used, *occasion, *used]


def _field_changes() -> Iterator[list[Step]]:
    """Each field goes to another value and back while it is resident, by each kind of announcement."""
    on: Step = {"texture": "a"}
    use, corner = {"op": "use", **on}, {"x": 1, "y": 1, "width": 2, "height": 1}
    for field, other in OTHER_VALUES.items():
        steps: list[Step] = [{"op": "create", **on, "source": TRILINEAR}, use]
        for each in (_with_other(field), TRILINEAR):
            steps += [{"op": "assign", **on, "source": each}, use]
        if field != "data":
            for mark, value in product(({"region": corner}, {}), (other, TRILINEAR.get(field))):
                steps += [{"op": "set", **on, "fields": {field: value}}, {"op": "mark", **on, **mark}, use]
        yield steps


def _resizes() -> Iterator[Step]:
    """Each side grows and shrinks, by itself and with the other."""
    for index, (across, down) in enumerate(product((-1, 0, 1), repeat=2)):
        name, size = f"t{index}", {"width": 6 + across, "height": 3 + down}
        yield {"op": "create", "texture": name, "source": {"width": 6, "height": 3, "data": 1}}
        yield {"op": "use", "texture": name}
        yield {"op": "assign", "texture": name, "source": size | {"data": 2}}
        yield {"op": "use", "texture": name}


def _samplers() -> Iterator[list[Step]]:
    """Every state is seen at the API. One of each filter, wrap and colour space is also sampled."""
    states = [
        {
            "filter": filter,
            "minFilter": min_filter,
            "wrap": WORDS["wrap"][index % 3],
            "colorSpace": WORDS["color_space"][index // 3 % 2],
        }
        for index, (filter, min_filter) in enumerate(product(FILTERS, WORDS["min_filter"]))
    ]
    for anisotropy in (1, 4, 1000):
        for batch in _batched(states, 4):
            steps: list[Step] = []
            for name, state in zip("abcd", batch, strict=True):
                source = {
                    "width": 7,
                    "height": 5,
                    "data": 1,
                    "mipmaps": True,
                    "anisotropy": anisotropy,
                    **state,
                }
                steps += [
                    {"op": "create", "texture": name, "source": source},
                    {"op": "use", "texture": name, "sample": anisotropy == 1},
                ]
            yield steps


def _frame_scripts() -> Iterator[list[Step]]:
    """Every kind of map at once, and each uniform changed in each channel alone."""
    frame: Step = {"op": "frame"}
    for maps in (("host", "host2", "a.target", "b.target"), ("atlas", "atlas2", "a.target")):
        materials = {name: {"map": map} for name, map in zip("abcd", maps, strict=False)}
        steps: list[Step] = [
            {"op": "scene", "meshes": {name: {} for name in materials}, "materials": materials},
            frame,
        ]
        for host in (map for map in maps if map.startswith("host")):
            steps += [*[{"op": "host", "host": host}] * 2, frame]
        yield [*steps, {"op": "edit", "buffer": "a.colors"}, frame, frame]
    changes = product(({"op": "shared"}, {"op": "material", "material": "a"}), range(4))
    steps = [step for change, channel in changes for step in ({**change, "channel": channel}, frame)]
    yield [{"op": "scene", "meshes": {"a": {}}}, frame, *steps]
    yield from _shared_inputs()
    yield from _several_targets()


def _several_targets() -> Iterator[list[Step]]:
    """Three targets of different colours, each of which changes alone."""
    frame: Step = {"op": "frame"}
    materials = {reader: {"map": f"{shown}.target"} for reader, shown in zip("def", "abc", strict=True)}
    changes = [step for name in "abc" for step in ({"op": "edit", "buffer": f"{name}.colors"}, frame)]
    for passes in ([["d", "e", "f"]], [["f"], ["d", "e"]]):
        meshes: dict[str, Any] = {name: {} for name in "abcdef"}
        yield [{"op": "scene", "meshes": meshes, "materials": materials, "passes": passes}, frame, *changes]


def _shared_inputs() -> Iterator[list[Step]]:
    """Each kind of map with two readers: of one material or two, in one pass or two, drawn apart or not."""
    for map, material, passes in product(("host", "atlas", "a.target"), "bc", ([["b", "c"]], [["b"], ["c"]])):
        scene: Step = {
            "op": "scene",
            "meshes": {"a": {}, "b": {}, "c": {"material": material, "colors": material}},
            "materials": {name: {"map": map} for name in ("b", material)},
            "passes": passes,
        }
        change: Step = {"op": "host", "host": map} if map == "host" else {"op": "edit", "buffer": "a.colors"}
        together: Step = {"op": "frame"}
        apart: list[Step] = [{**together, "passes": [index]} for index in range(len(passes))]
        yield [scene, together, change, {"op": "edit", "buffer": "b.colors"}, *apart, together]
