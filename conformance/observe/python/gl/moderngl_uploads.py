"""moderngl's buffers, textures and renderbuffers: their lives, the uploads to them, and the GPU's copies."""

import inspect
import weakref
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import moderngl

from conformance.observe.python import counts
from conformance.observe.python.events import Rows, TextureWrite, Uniform
from conformance.observe.python.gl.library import current_context
from conformance.observe.python.gl.pixels import Pixel
from conformance.observe.python.gl.raw_calls import STORED_AS
from conformance.observe.python.patches import Function
from conformance.observe.python.resources import BlockBox, Hold, Records, Resource, State, byte_range
from conformance.observe.python.watcher import Watcher, flat
from refmodel import Count
from refmodel.core.formats import Block

API = "moderngl"
TEXTURES: tuple[Any, ...] = (
    moderngl.Texture,
    moderngl.Texture3D,
    moderngl.TextureArray,
    moderngl.TextureCube,
)
TEXTURE_MAKERS = "texture texture3d texture_array texture_cube depth_texture depth_texture_cube"
KINDS: dict[type, str] = {moderngl.Buffer: "buffer", moderngl.Renderbuffer: "renderbuffer"}

Call = dict[str, Any]
"""A call's arguments by name, defaults included."""


class GlUploads:
    def __init__(self, watcher: Watcher, before_write: Callable[[Resource], None]) -> None:
        self.watcher, self.listener, self.before_write = watcher, watcher.listener, before_write
        self._stored_as: Records[Block] = watcher.records()
        self._garbage: Records[list[Resource]] = watcher.records()
        self._external: Records[Resource] = watcher.records()
        after, buffer, context = watcher.after, moderngl.Buffer, moderngl.Context
        watcher.upload(
            API, buffer, "write", lambda self, data, offset=0: counts.buffer_write(_length(data)), self._write
        )
        self._upload(buffer, "write_chunks", _count_buffer, self._write_chunks)
        self._upload(buffer, "orphan", _count_orphan, self._orphan)
        self._upload(context, "buffer", _count_buffer, self._new_buffer)
        for name in TEXTURE_MAKERS.split():
            self._upload(context, name, partial(_count_new_texture, name), self._new_texture)
        for texture in TEXTURES:
            self._upload(texture, "write", self._count_texture, self._write_texture)
            after(texture, "build_mipmaps", self._build_mipmaps)
        for owner in (*TEXTURES, moderngl.Framebuffer):
            after(owner, "read_into", _by_name(owner.read_into, self._read_into, 1))
        for owner in (*TEXTURES, buffer, moderngl.Renderbuffer):
            after(owner, "release", watcher.release)
        # moderngl 5.11 has no labels.
        for owner in (*TEXTURES, buffer) if hasattr(buffer, "label") else ():
            after(owner, "label", lambda _, it, label: setattr(self.resource(it), "label", label or ""))
        after(buffer, "clear", lambda _, it, size=-1, offset=0, chunk=None: self._overwrite(it, offset, size))
        after(context, "copy_buffer", _by_name(context.copy_buffer, self._copy_buffer, 1))
        after(
            context,
            "renderbuffer depth_renderbuffer",
            lambda made, *_, **__: self.resource(made, is_new=True),
        )
        after(context, "external_buffer", partial(self._wrap_external, "buffer"))
        after(context, "external_texture", partial(self._wrap_external, "texture"))
        after(context, "gc", self._collect)
        after(context, "release", watcher.lose)
        after(moderngl.Uniform, "write", self._set_uniform)

    def resource(self, handle: Any, stored_as: Block | None = None, *, is_new: bool = False) -> Resource:
        if hold := self.watcher.holds.by_id.get(id(handle)):
            return hold.resource
        if external := self._external.get(handle):
            return external
        device = self.watcher.device(API, handle.ctx)
        name = KINDS.get(type(handle), "texture"), handle.glo
        # An object older than the watcher may be known already, from a raw call.
        if not is_new and (known := device.live.get(name)):
            return self._hold(handle, known)
        if isinstance(handle, moderngl.Buffer):
            resource = Resource(device, name, "buffer", (handle.size, 1, 1), size=handle.size)
        else:
            width, height, depth, *_ = (
                *map(int, handle.size),
                6 if type(handle) is moderngl.TextureCube else 1,
            )
            resource = Resource(device, name, "texture", (width, height, depth), _texel(handle))
            resource.is_volume = isinstance(handle, moderngl.Texture3D)
            stored_as = stored_as and self._stored_as.put(handle, stored_as)
            resource.size = resource.bytes_of(1, stored_as) * (getattr(handle, "samples", 0) or 1)
        resource.is_older = not is_new
        return self.watcher.add(self._hold(handle, resource))

    def _hold(self, handle: Any, resource: Resource) -> Resource:
        self.watcher.holds.put(handle, Hold(resource, partial(self._dropped, weakref.ref(handle.ctx))))
        return resource

    def _wrap_external(self, kind: str, wrapper: Any, context: object, *_: object, **__: object) -> None:
        """It stands for storage that another library made, and releasing it frees nothing."""
        if known := self.watcher.device(API, context).live.get((kind, wrapper.glo)):
            self._external.put(wrapper, known)

    def _dropped(self, context_reference: Callable[[], Any], resource: Resource) -> None:
        """moderngl frees what is dropped at once, at the next `gc()` or never, as its `gc_mode` says."""
        context = context_reference()
        if context and context.gc_mode == "auto":
            self.watcher.free(resource, State.COLLECTED)
        elif context and context.gc_mode == "context_gc":
            self._garbage.get_or_put(context, list).append(resource)
        self.listener.dropped(resource)

    def _collect(self, _: int, context: object) -> None:
        while garbage := self._garbage.get(context):
            self.watcher.free(garbage.pop(), State.COLLECTED)

    def _upload(self, owner: type, name: str, count: Callable[[Call], Count], decode: Function) -> None:
        method = getattr(owner, name)
        self.watcher.upload(API, owner, name, _by_name(method, count), _by_name(method, decode, 2))

    def _write(self, count: Count | None, _: None, buffer: object, data: Any, offset: int = 0) -> None:
        self.listener.buffer_written(count, self.resource(buffer), offset, flat(data))

    def _set_uniform(self, _: None, uniform: Any, data: Any) -> None:
        locations = range(uniform.location, uniform.location + uniform.array_length)
        self.watcher.apis.add(API)
        self.listener.uniform_written(flat(data))
        self.listener.uniform_set(
            Uniform((current_context(), uniform.program_obj), locations, uniform.name), flat(data)
        )

    def _new_buffer(self, count: Count | None, buffer: object, call: Call) -> None:
        self.resource(buffer, is_new=True)
        if call["data"] is not None:
            self._write(count, None, buffer, call["data"])

    def _write_chunks(self, count: Count | None, _: None, call: Call) -> None:
        buffer, data = self.resource(call["self"]), flat(call["data"])
        size, start = len(data) // call["count"], call["start"] % buffer.size
        chunks = [(start + each * call["step"], data[each * size :][:size]) for each in range(call["count"])]
        self.listener.chunks_written(count, buffer, chunks)

    def _orphan(self, count: Count | None, _: None, call: Call) -> None:
        buffer = self.resource(call["self"])
        buffer.size, buffer.extent = call["self"].size, (call["self"].size, 1, 1)
        self.listener.resized(buffer)
        self.listener.storage_replaced(buffer, 0)

    def _written_box(self, call: Call) -> BlockBox:
        """A viewport is a size, or an origin and then a size, in two dimensions or three."""
        axes = 2 if isinstance(call["self"], moderngl.Texture | moderngl.TextureCube) else 3
        viewport = call["viewport"] or self.resource(call["self"]).grid(call.get("level", 0))[:axes]
        numbers = [int(number) for number in viewport]
        origin, size = numbers[:-axes] or [0] * axes, numbers[-axes:]
        return BlockBox._make([*origin, call.get("face", 0), *size, 1] if axes == 2 else origin + size)

    def _count_texture(self, call: Call) -> Count:
        pixel = call["self"].components, int(call["self"].dtype[-1])
        return counts.gl_texture_write(*pixel, _texels_length(call), *self._written_box(call)[3:])

    def _new_texture(self, count: Count | None, handle: object, call: Call) -> None:
        texture = self.resource(handle, STORED_AS.get(call.get("internal_format") or 0), is_new=True)
        if call["data"] is not None:
            self._send(count, handle, BlockBox(0, 0, 0, *texture.extent), call)

    def _write_texture(self, count: Count | None, _: None, call: Call) -> None:
        self.before_write(self.resource(call["self"]))
        self._send(count, call["self"], self._written_box(call), call)

    def _send(self, count: Count | None, handle: Any, box: BlockBox, call: Call) -> None:
        texture, texel = self.resource(handle), _texel(handle)
        level, alignment, rows = call.get("level", 0), call["alignment"], None
        if not isinstance(call["data"], moderngl.Buffer):
            stride = -(-box.width * texel.size // alignment) * alignment
            rows = Rows(flat(call["data"]), 0, stride, stride * box.height)
        pixel = Pixel.of_dtype(
            handle.components, handle.dtype, is_depth=getattr(handle, "depth", False) is True
        )
        write = TextureWrite(texture, level, texture.grid(level, texel), box, rows, encoding=pixel)
        self.listener.texture_written(count, write)

    def _build_mipmaps(self, _: None, handle: object, base: int = 0, max_level: int = 1000) -> None:
        texture = self.resource(handle)
        self.before_write(texture)
        texture.size = max(texture.size, texture.bytes_of(max_level + 1, self._stored_as.get(handle)))
        self.listener.resized(texture)
        self.listener.mipmaps_built(texture)

    def _overwrite(self, buffer: object, offset: int, size: int | None = None) -> None:
        self.listener.overwritten(self.resource(buffer), 0, byte_range(offset, size))

    def _read_into(self, _: None, call: Call) -> None:
        if isinstance(call["buffer"], moderngl.Buffer):
            self._overwrite(call["buffer"], call["write_offset"])

    def _copy_buffer(self, _: None, call: Call) -> None:
        size = call["src"].size - call["read_offset"] if call["size"] < 0 else call["size"]
        self._overwrite(call["dst"], call["write_offset"], size)


def _texel(handle: Any) -> Block:
    return Block(1, 1, handle.components * int(handle.dtype[-1]))


def _length(data: Any) -> int:
    return len(flat(data))


def _texels_length(call: Call) -> int | None:
    return (
        None if call["data"] is None or isinstance(call["data"], moderngl.Buffer) else _length(call["data"])
    )


def _count_buffer(call: Call) -> Count:
    if call["data"] is not None:
        return counts.buffer_write(_length(call["data"]))
    size = call["reserve"]
    return counts.buffer_reserve(import_module("moderngl.mgl").strsize(size) if type(size) is str else size)


def _count_orphan(call: Call) -> Count:
    return counts.buffer_reserve(call["size"] if call["size"] > 0 else call["self"].size)


def _count_new_texture(maker: str, call: Call) -> Count:
    width, height, depth, *_ = *map(int, call["size"]), 6 if maker.endswith("cube") else 1
    pixel = call.get("components", 1), int(call.get("dtype", "f4")[-1])
    return counts.gl_texture_write(*pixel, _texels_length(call), width, height, depth)


def _by_name(method: Function, function: Function, leading: int = 0) -> Function:
    """Hands `function` its leading arguments, and then those of a call of `method` as a Call."""
    parameters = inspect.signature(method).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()}

    def adapted(*args: object, **kwargs: object) -> object:
        named = dict(zip(parameters, args[leading:], strict=False))
        return function(*args[:leading], defaults | named | kwargs)

    return adapted
