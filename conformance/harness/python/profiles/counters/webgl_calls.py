"""Makes WebGL2 calls on the object that a target's `open_webgl` returns."""

from collections.abc import Callable
from functools import partial
from typing import Any

from conformance.harness.python.gpu.gl_context import GlContext
from conformance.harness.python.profiles.counters.runner import Invocation
from conformance.harness.python.profiles.counters.spy import SPY
from conformance.harness.python.profiles.requests import CountersStep, DestinationFields
from conformance.harness.python.steps import snake_case
from conformance.harness.python.values import materialise
from refmodel.calls.destinations import BUFFER_BYTES
from refmodel.core.enums import BUFFER_TARGETS, CUBE_FACES, ENUMS
from refmodel.core.overloads import WEBGL_OVERLOADS

UNPACK = {
    "alignment": 0x0CF5,
    "rowLength": 0x0CF2,
    "skipRows": 0x0CF3,
    "skipPixels": 0x0CF4,
    "imageHeight": 0x806E,
    "skipImages": 0x806D,
}
UNPACK_DEFAULTS = dict.fromkeys(UNPACK, 0) | {"alignment": 4}
PIXEL_BUFFER, CUBE, FLAT = ENUMS["PIXEL_UNPACK_BUFFER"], ENUMS["TEXTURE_CUBE_MAP"], ENUMS["TEXTURE_2D"]
LAYERED = (ENUMS["TEXTURE_3D"], ENUMS["TEXTURE_2D_ARRAY"])
BINDING_POINTS = {
    FLAT: FLAT,
    **dict.fromkeys(CUBE_FACES.values(), CUBE),
    **{target: target for target in LAYERED},
}
BUFFER_POINTS = frozenset(BUFFER_TARGETS.values())


class WebGLSurface(GlContext):
    entry_points: tuple[str, ...] = tuple(map(snake_case, WEBGL_OVERLOADS))

    def __init__(self, target: Any) -> None:
        super().__init__()
        self._target = target
        self.wrapped: Any = target.open_webgl(self.ctx)
        SPY.patch(
            type(self.wrapped),
            self.entry_points,
            ("get_error", "pixel_storei", "bind_buffer", "bind_texture"),
        )
        self._destinations: dict[object, Any] = {}
        self._unpack: dict[str, int] = {}
        self._has_pixel_buffer = False

    def install(self) -> None:
        self._target.wrap_webgl(self.wrapped)

    def lose(self) -> None:
        raise NotImplementedError("only a browser loses a WebGL context")

    def prepare(self, step: CountersStep) -> Invocation:
        gl, args = self.wrapped, step["args"]
        target = args[0] if args and type(args[0]) is int else None
        self._set_unpack(step.get("unpack", {}))
        if self._has_pixel_buffer:
            gl.bind_buffer(PIXEL_BUFFER, None)
        self._has_pixel_buffer = target == PIXEL_BUFFER or "pixelBuffer" in step
        if target in BUFFER_POINTS:
            gl.bind_buffer(target, None if "unbound" in step else self._buffer(target, step["call"]))
        elif target in BINDING_POINTS:
            point = BINDING_POINTS[target]
            gl.bind_texture(point, None if "unbound" in step else self._texture(point, step.get("storage")))
        if "pixelBuffer" in step:
            gl.bind_buffer(PIXEL_BUFFER, self._buffer(PIXEL_BUFFER, "source"))
        return Invocation(
            gl,
            snake_case(step["call"]),
            tuple([value if type(value) is int else materialise(value) for value in args]),
            {},
        )

    def prepare_other(self, what: str) -> Callable[[], object]:
        gl, read, write = self.wrapped, ENUMS["COPY_READ_BUFFER"], ENUMS["COPY_WRITE_BUFFER"]
        if what in ("storage", "mipmap"):
            gl.bind_texture(FLAT, gl.create_texture())
            allocate = partial(gl.tex_storage_2d, FLAT, 2, ENUMS["RGBA8"], 2, 2)
            if what == "storage":
                return allocate
            allocate()
            return partial(gl.generate_mipmap, FLAT)
        # The object has no uniforms or mappings; a copy stands in for them.
        for point in (read, write):
            gl.bind_buffer(point, self._buffer(point, "copy"))
        return partial(gl.copy_buffer_sub_data, read, write, 0, 0, 16)

    def _set_unpack(self, state: dict[str, int]) -> None:
        if state != self._unpack:
            for key in self._unpack.keys() | state.keys():
                self.wrapped.pixel_storei(UNPACK[key], state.get(key, UNPACK_DEFAULTS[key]))
            self._unpack = state

    def _buffer(self, target: int, purpose: str) -> Any:
        if (target, purpose) not in self._destinations:
            gl = self.wrapped
            self._destinations[target, purpose] = gl.create_buffer()
            gl.bind_buffer(target, self._destinations[target, purpose])
            gl.buffer_data(target, BUFFER_BYTES, ENUMS["STATIC_DRAW"])
        return self._destinations[target, purpose]

    def _texture(self, point: int, storage: DestinationFields | None) -> Any:
        key = point, storage and storage["format"]
        if key not in self._destinations:
            self._destinations[key] = self.wrapped.create_texture()
            self.wrapped.bind_texture(point, self._destinations[key])
            if storage:
                self._allocate(point, storage)
        return self._destinations[key]

    def _allocate(self, point: int, storage: DestinationFields) -> None:
        gl, format = self.wrapped, storage["format"]
        size = [storage["width"], storage["height"], storage["depth"]][: 3 if point in LAYERED else 2]
        if storage["sized"]:
            (gl.tex_storage_3d if point in LAYERED else gl.tex_storage_2d)(point, 2, format, *size)
            return
        define = gl.tex_image_3d if point in LAYERED else gl.tex_image_2d
        for target in CUBE_FACES.values() if point == CUBE else [point]:
            for level in (0, 1):
                define(
                    target,
                    level,
                    format,
                    *(side >> level for side in size),
                    0,
                    format,
                    ENUMS["UNSIGNED_BYTE"],
                    None,
                )
