"""moderngl's buffers and textures, the calls that upload to them, and the GPU's copies into them."""

import inspect
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import moderngl

from conformance.audit.python import counts
from conformance.audit.python.ledger import Ledger, Shape
from conformance.audit.python.patches import Patches
from conformance.audit.python.resources import Resource
from conformance.audit.python.shadow import Box, Grid, Rows
from refmodel import Count

TEXTURES: tuple[Any, ...] = (
    moderngl.Texture,
    moderngl.Texture3D,
    moderngl.TextureArray,
    moderngl.TextureCube,
)
TEXTURE_MAKERS = (
    "texture",
    "texture3d",
    "texture_array",
    "texture_cube",
    "depth_texture",
    "depth_texture_cube",
)


def resource_of(ledger: Ledger, handle: Any) -> Resource:
    if known := ledger.resources.get(handle):
        return known
    ledger.apis.add("moderngl")
    if isinstance(handle, moderngl.Buffer):
        return ledger.resources.put(handle, Resource("buffer", handle.size, storage=True))
    width, height, depth, unit = _grid(handle)
    return ledger.resources.put(handle, Resource("texture", width * height * depth * unit, storage=True))


def _grid(texture: Any, level: int = 0) -> Grid:
    width, height, *layers = map(int, texture.size)
    depth = 6 if isinstance(texture, moderngl.TextureCube) else layers[0] if layers else 1
    return Grid(
        max(1, width >> level), max(1, height >> level), depth, texture.components * int(texture.dtype[-1])
    )


def _written_box(call: dict[str, Any]) -> Box:
    """A viewport is a size, or an origin and then a size, in two dimensions or three."""
    grid = _grid(call["self"], call.get("level", 0))
    flat = isinstance(call["self"], moderngl.Texture | moderngl.TextureCube)
    axes = 2 if flat else 3
    numbers = [int(number) for number in call["viewport"] or grid[:axes]]
    origin, size = numbers[:-axes] or [0] * axes, numbers[-axes:]
    return Box(*origin, call.get("face", 0), *size, 1) if flat else Box(*origin, *size)  # type: ignore[call-arg]


def _length(data: Any) -> int | None:
    return None if data is None or isinstance(data, moderngl.Buffer) else memoryview(data).nbytes


def _by_name(
    method: Callable[..., Any], function: Callable[..., Any], leading: int = 0
) -> Callable[..., Any]:
    """Hands `function` its leading arguments, and then those of a call of `method` in one dictionary."""
    parameters = inspect.signature(method).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()}

    def adapted(*args: Any, **kwargs: Any) -> Any:
        return function(
            *args[:leading], defaults | dict(zip(parameters, args[leading:], strict=False)) | kwargs
        )

    return adapted


class UploadWatcher:
    def __init__(self, patches: Patches, before_write: Callable[[Resource], None]) -> None:
        self.patches, self.ledger, self.before_write = patches, patches.ledger, before_write
        self.resource = partial(resource_of, self.ledger)
        buffer, context = moderngl.Buffer, moderngl.Context
        patches.upload(
            buffer,
            "write",
            lambda self, data, offset=0: counts.buffer_write(memoryview(data).nbytes),
            self._write,
        )
        self._entry(buffer, "write_chunks", self._count_buffer, self._write_chunks)
        self._entry(buffer, "orphan", self._count_orphan, self._orphan)
        self._entry(context, "buffer", self._count_buffer, self._new_buffer)
        for name in TEXTURE_MAKERS:
            self._entry(context, name, partial(self._count_new_texture, name), self._new_texture)
        for texture in TEXTURES:
            self._entry(texture, "write", self._count_texture, self._write_texture)
            patches.after(texture, "build_mipmaps", self._build_mipmaps)
        for owner in (*TEXTURES, moderngl.Framebuffer):
            patches.after(owner, "read_into", _by_name(owner.read_into, self._read_into, 1))
        for owner in (*TEXTURES, buffer):
            patches.after(owner, "release", self._release)
            patches.after(
                owner, "label", lambda _, handle, label: setattr(self.resource(handle), "label", label or "")
            )
        patches.after(
            buffer,
            "clear",
            lambda _, it, size=-1, offset=0, chunk=None: self.resource(it).forget_range(offset, size),
        )
        patches.after(context, "copy_buffer", _by_name(context.copy_buffer, self._copy_buffer, 1))

    def _entry(self, owner: type, name: str, count: Callable[..., Count], judge: Callable[..., None]) -> None:
        method = getattr(owner, name)
        self.patches.upload(owner, name, _by_name(method, count), _by_name(method, judge, 2))

    def _count_buffer(self, call: dict[str, Any]) -> Count:
        if call["data"] is not None:
            return counts.buffer_write(memoryview(call["data"]).nbytes)
        reserve = call["reserve"]
        return counts.buffer_reserve(
            import_module("moderngl.mgl").strsize(reserve) if isinstance(reserve, str) else reserve
        )

    def _count_orphan(self, call: dict[str, Any]) -> Count:
        return counts.buffer_reserve(call["size"] if call["size"] > 0 else call["self"].size)

    def _count_new_texture(self, maker: str, call: dict[str, Any]) -> Count:
        width, height, depth, *_ = *map(int, call["size"]), 6 if maker.endswith("cube") else 1
        pixel = call.get("components", 1), int(call.get("dtype", "f4")[-1])
        return counts.gl_texture_write(*pixel, _length(call["data"]), width, height, depth)

    def _count_texture(self, call: dict[str, Any]) -> Count:
        pixel = call["self"].components, int(call["self"].dtype[-1])
        return counts.gl_texture_write(*pixel, _length(call["data"]), *_written_box(call)[3:])

    def _write(self, shape: Shape, _: None, buffer: Any, data: Any, offset: int = 0) -> None:
        self.ledger.upload_buffer(shape, self.resource(buffer), offset, memoryview(data).cast("B"))

    def _new_buffer(self, shape: Shape, buffer: Any, call: dict[str, Any]) -> None:
        self._write(shape, None, buffer, b"" if call["data"] is None else call["data"])

    def _write_chunks(self, shape: Shape, _: None, call: dict[str, Any]) -> None:
        """It is redundant only if every chunk is."""
        buffer, data, count = call["self"], memoryview(call["data"]).cast("B"), call["count"]
        size, start = len(data) // count, call["start"] % buffer.size
        chunks = [(start + index * call["step"], data[index * size :][:size]) for index in range(count)]
        self.ledger.upload_chunks(shape, self.resource(buffer), chunks)

    def _orphan(self, shape: Shape, _: None, call: dict[str, Any]) -> None:
        resource = self.resource(call["self"])
        resource.release()
        resource.size = call["self"].size
        self.ledger.frame_work += 1

    def _new_texture(self, shape: Shape, texture: Any, call: dict[str, Any]) -> None:
        self.resource(texture)
        if call["data"] is not None:
            self._upload(shape, texture, Box(0, 0, 0, *_grid(texture)[:3]), call)

    def _write_texture(self, shape: Shape, _: None, call: dict[str, Any]) -> None:
        resource = self.resource(call["self"])
        self.before_write(resource)
        if isinstance(call["data"], moderngl.Buffer):
            resource.forget(call.get("level", 0), _written_box(call))
        else:
            self._upload(shape, call["self"], _written_box(call), call)

    def _upload(self, shape: Shape, texture: Any, box: Box, call: dict[str, Any]) -> None:
        level, alignment = call.get("level", 0), call["alignment"]
        grid = _grid(texture, level)
        stride = -(-box.width * grid.unit // alignment) * alignment
        rows = Rows(memoryview(call["data"]).cast("B"), 0, stride, stride * box.height)
        self.ledger.upload_texture(shape, self.resource(texture), level, grid, box, rows)

    def _build_mipmaps(self, _: None, texture: Any, *__: Any, **___: Any) -> None:
        resource = self.resource(texture)
        self.before_write(resource)
        rendered_by = resource.rendered_by
        resource.touch()
        for level in resource.levels.keys() - {0}:
            resource.forget(level)
        resource.rendered_by = rendered_by

    def _read_into(self, _: None, call: dict[str, Any]) -> None:
        if isinstance(call["buffer"], moderngl.Buffer):
            self.resource(call["buffer"]).forget_range(call["write_offset"])

    def _copy_buffer(self, _: None, call: dict[str, Any]) -> None:
        size = call["src"].size - call["read_offset"] if call["size"] < 0 else call["size"]
        self.resource(call["dst"]).forget_range(call["write_offset"], size)

    def _release(self, _: None, handle: Any) -> None:
        if resource := self.ledger.resources.get(handle):
            resource.release()
