"""Translates WebGL2 calls into moderngl's own API, as the Bindings of SPEC.md have it."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import moderngl

from conformance.harness.python.gpu.gl_context import GlContext
from conformance.harness.python.profiles.counters.runner import Invocation, invocation
from conformance.harness.python.profiles.counters.spy import SPY
from conformance.harness.python.profiles.requests import CountersStep
from conformance.harness.python.values import Hostile, materialise
from refmodel.calls.destinations import BUFFER_BYTES, STORAGE_LAYERS, STORAGE_TEXELS, is_cube
from refmodel.core.enums import CUBE_FACES, ENUMS
from refmodel.core.overloads import BoundCall, bind
from refmodel.core.pixel_formats import FORMAT_NAMES, FORMATS, TYPE_NAMES, bytes_per_pixel

DTYPES = {
    "BYTE": "i1",
    "UNSIGNED_BYTE": "u1",
    "SHORT": "i2",
    "UNSIGNED_SHORT": "u2",
    "INT": "i4",
    "UNSIGNED_INT": "u4",
}
COLOR_DTYPES = {"BYTE": "ni1", "UNSIGNED_BYTE": "f1", "HALF_FLOAT": "f2", "FLOAT": "f4"}
MAKERS = {ENUMS["TEXTURE_3D"]: "texture3d", ENUMS["TEXTURE_2D_ARRAY"]: "texture_array"}
# A keyword argument with its default value is left out, as an application would leave it.
DEFAULTS = {"viewport": None, "level": 0, "samples": 0, "alignment": 1, "dtype": "f1", "offset": 0}
FACES = list(CUBE_FACES.values())
UNIFORM_SHADER = "#version 330\nuniform vec4 position; void main() { gl_Position = position; }"

Translation = tuple[Any, str, dict[str, Any]]
"""Receiver, method, and its arguments in order."""


class ModernglSurface(GlContext):
    entry_points: tuple[str, ...] = (
        "buffer",
        "texture",
        "texture3d",
        "texture_array",
        "texture_cube",
        "depth_texture",
        "depth_texture_cube",
    )

    def __init__(self, target: Any) -> None:
        super().__init__()
        self._target = target
        self.wrapped = self.ctx
        self._destinations: dict[object, Any] = {}
        SPY.patch(moderngl.Context, self.entry_points, ["error"])
        SPY.patch(moderngl.Buffer, ("write", "write_chunks", "orphan"))
        for kind in (moderngl.Texture, moderngl.Texture3D, moderngl.TextureArray, moderngl.TextureCube):
            SPY.patch(kind, ["write"], ["use"])

    def install(self) -> None:
        self._target.wrap_moderngl(self.ctx)
        # Only what is made from now on need be wrapped.
        self._destinations.clear()

    def lose(self) -> None:
        raise NotImplementedError("only a browser loses a WebGL context")

    def prepare(self, step: CountersStep) -> Invocation:
        call = bind(step)
        if not call.matched or call.coerced:
            junk = (Hostile(),) * (len(step["args"]) % 3)
            is_buffer = call.name.startswith("buffer")
            return Invocation(
                *((self._buffer("write"), "write") if is_buffer else (self.ctx, "texture")), junk, {}
            )
        source = materialise(step["args"][call.parameters.index("source")])
        if source is not None and not isinstance(source, int | float):
            source = source[call.numbers.get("offset", 0) :][: call.numbers.get("length") or None]
        translate = self._buffer_call if call.name.startswith("buffer") else self._texture_call
        receiver, name, arguments = translate(call, source, step)
        prepared = invocation(receiver, name, arguments, step.get("keywords", 0))
        for key in prepared.kwargs.keys() & DEFAULTS.keys():
            if prepared.kwargs[key] == DEFAULTS[key]:
                del prepared.kwargs[key]
        return prepared

    def prepare_other(self, what: str) -> Callable[[], object]:
        if what in ("storage", "mipmap"):
            return partial(self._texture("texture", {"components": 4, "dtype": "f1"}, "mipmap").build_mipmaps)
        if what == "uniform":
            if "program" not in self._destinations:
                self._destinations["program"] = self.ctx.program(UNIFORM_SHADER)
            return partial(self._destinations["program"]["position"].write, bytes(16))
        if what == "copy":
            return partial(self.ctx.copy_buffer, self._buffer("write"), self._buffer("source"), 16)
        return partial(self._buffer("write").clear, 16)

    def _buffer_call(self, call: BoundCall, source: Any, step: CountersStep) -> Translation:
        is_size = isinstance(source, int | float)
        if is_size and step.get("keywords", 0) > 1:
            return self.ctx, "buffer", {"reserve": _spelt_size(int(source))}
        if step.get("unbound") and source is not None and (source != 0 if is_size else True):
            released = self._buffer("released")
            released.release()
            return (
                (released, "orphan", {"size": source}) if is_size else (released, "write", {"data": source})
            )
        if call.name == "bufferSubData":
            if call.numbers["target"] == ENUMS["COPY_WRITE_BUFFER"]:
                return (
                    self._buffer("write"),
                    "write_chunks",
                    {"data": source, "start": 0, "step": BUFFER_BYTES, "count": 1},
                )
            return self._buffer("write"), "write", {"data": source, "offset": call.numbers["start"]}
        if not is_size:
            return self.ctx, "buffer", {"data": source}
        if source == BUFFER_BYTES:
            return self._buffer("write"), "orphan", {}
        if source and call.numbers["usage"] != ENUMS["STATIC_DRAW"] and not step.get("keywords"):
            return self._buffer("orphan"), "orphan", {"size": source}
        return self.ctx, "buffer", {"data": None, "reserve": source}

    def _texture_call(self, call: BoundCall, source: Any, step: CountersStep) -> Translation:
        numbers, target = call.numbers, call.numbers["target"]
        format, type = FORMAT_NAMES[numbers["format"]], TYPE_NAMES[numbers["type"]]
        size = tuple(numbers[side] for side in ("width", "height", "depth") if side in numbers)
        layout = {
            "components": FORMATS[format].components,
            "dtype": (DTYPES if "INTEGER" in format else COLOR_DTYPES)[type],
        }
        maker = MAKERS.get(target, "texture3d") if len(size) == 3 else "texture"
        if format == "DEPTH_COMPONENT":
            maker, layout = "depth_texture", {}
        cube_maker = "texture_cube" if layout else "depth_texture_cube"
        if isinstance(source, int | float):
            source = self._buffer("source") if "Sub" in call.name else None
        elif source is not None and step.get("keywords"):
            # moderngl takes only the region's own bytes, so these are the calls that it accepts.
            source = (
                memoryview(source).cast("B")[: prod(size) * bytes_per_pixel(format, type)]
                if len(source)
                else source
            )
        alignment = {"alignment": step.get("unpack", {}).get("alignment", 1)}
        if "Sub" not in call.name:
            if is_cube(call):
                maker, size = cube_maker, size[:2]
            components = {"components": layout["components"]} if layout else {}
            arguments = {"size": size, **components, "data": source}
            samples = {"samples": 0} if maker in ("texture", "depth_texture") else {}
            dtype = {"dtype": layout["dtype"]} if layout else {}
            return self.ctx, maker, arguments | samples | alignment | dtype

        face = {"face": FACES.index(target)} if target in FACES and len(size) == 2 else {}
        texture = self._texture(
            cube_maker if face else maker, layout, "released" if step.get("unbound") else "write"
        )
        level = numbers["level"] if len(size) == 2 and not face else None
        viewport: Any = (*(numbers[axis] for axis in "xyz"[: len(size)]), *size)
        if not any(viewport[: len(size)]):
            is_whole = size == tuple(max(side >> (level or 0), 1) for side in texture.size)
            viewport = None if is_whole else size
        levels = {} if level is None else {"level": level}
        return texture, "write", {**face, "data": source, "viewport": viewport, **levels, **alignment}

    def _buffer(self, purpose: str) -> Any:
        if purpose not in self._destinations:
            self._destinations[purpose] = self.ctx.buffer(reserve=BUFFER_BYTES)
        return self._destinations[purpose]

    def _texture(self, maker: str, layout: dict[str, Any], purpose: str) -> Any:
        key = maker, purpose, *layout.values()
        if key not in self._destinations:
            size = (STORAGE_TEXELS, STORAGE_TEXELS, STORAGE_LAYERS)[: 3 if maker in MAKERS.values() else 2]
            texture = self._destinations[key] = getattr(self.ctx, maker)(size, **layout)
            if purpose == "released":
                texture.release()
            elif maker == "texture":
                texture.build_mipmaps(0, 1)
        return self._destinations[key]


def _spelt_size(size: int) -> str:
    units = [(2**30, "GB"), (2**20, "MB"), (2**10, "KB"), (1, "B" * (size % 2))]
    return next(f"{size // unit}{name}" for unit, name in units if size % unit == 0)
