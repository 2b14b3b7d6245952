"""Buffers and textures as raw GL calls reach them. The driver says what is bound, and how large it is.

A call is heard even if GL refused it, so no pointer is followed further than the driver would have.
"""

from ctypes import c_uint
from functools import partial

from conformance.observe.python.gl import bindings as gl_bindings
from conformance.observe.python.gl.bindings import CUBE_MAP, FACES, TEXTURE_3D, TEXTURE_BINDINGS
from conformance.observe.python.gl.contexts import Context, GlContexts
from conformance.observe.python.gl.entry_points import EntryPoints
from conformance.observe.python.gl.queries import (
    buffer_parameter,
    exists,
    integer,
    level_parameter,
    level_sizes,
)
from conformance.observe.python.patches import Function
from conformance.observe.python.resources import Resource
from conformance.observe.python.watcher import Watcher
from refmodel.core.formats import TEXTURE_FORMATS, Block

BUFFER_SIZE, INTERNAL_FORMAT, RENDERBUFFER_BINDING, PIXEL_UNPACK_BUFFER = 0x8764, 0x1003, 0x8CA7, 0x88EC
BUFFER_BINDINGS = {
    0x8892: 0x8894,  # ARRAY
    0x8893: 0x8895,  # ELEMENT_ARRAY
    0x88EB: 0x88ED,  # PIXEL_PACK
    0x88EC: 0x88EF,  # PIXEL_UNPACK
    0x8A11: 0x8A28,  # UNIFORM
    0x8C2A: 0x8C2A,  # TEXTURE
    0x8C8E: 0x8C8F,  # TRANSFORM_FEEDBACK
    0x8F36: 0x8F36,  # COPY_READ
    0x8F37: 0x8F37,  # COPY_WRITE
    0x8F3F: 0x8F43,  # DRAW_INDIRECT
    0x80EE: 0x80EF,  # PARAMETER
    0x90D2: 0x90D3,  # SHADER_STORAGE
    0x90EE: 0x90EF,  # DISPATCH_INDIRECT
    0x9192: 0x9193,  # QUERY
    0x92C0: 0x92C1,  # ATOMIC_COUNTER
}
MULTISAMPLE_ALLOCATORS = {
    "glTexImage2DMultisample glTexStorage2DMultisample": "iiiiii",
    "glTexImage3DMultisample glTexStorage3DMultisample": "iiiiiii",
}
STORED_AS = {row.number: row.block for row in TEXTURE_FORMATS if row.number}
UNLISTED_TEXEL = Block(1, 1, 4)
REMEMBERED_DELETIONS = 4096
FIRST_NAMES = 1024


class RawCalls:
    def __init__(self, watcher: Watcher, entry_points: EntryPoints, contexts: GlContexts) -> None:
        self.watcher, self.listener = watcher, watcher.listener
        self.entry_points, self.contexts = entry_points, contexts
        self._deleted: dict[tuple[object, str, int], Resource] = {}
        self._generated: set[tuple[object, str, int]] = set()
        after = self.after
        after("glNamedBufferData glNamedBufferStorage", "ippi", self._define_named_buffer)
        for names, signature in MULTISAMPLE_ALLOCATORS.items():
            after(names, signature, lambda context, target, *_: self.measured_texture(context, target))
        after("glRenderbufferStorage", "iiii", self._define_renderbuffer)
        after("glRenderbufferStorageMultisample", "iiiii", self._define_renderbuffer)
        for kind in ("buffer", "texture", "renderbuffer"):
            after(f"glGen{kind.title()}s", "ip", partial(self._generate, kind))
            after(f"glDelete{kind.title()}s", "ip", partial(self._delete, kind))

    def after(self, names: str, signature: str, decode: Function) -> None:
        """`decode` gets the current context, and then the arguments."""

        def decode_in_context(_: None, *arguments: int) -> None:
            if context := self.contexts.current():
                decode(context, *arguments)

        self.entry_points.after(names, signature, decode_in_context)

    def named(self, context: Context, kind: str, name: int) -> Resource | None:
        """The live storage of that name, or what had the name until it was deleted."""
        return context.device.live.get((kind, name)) or self._deleted.get((context.device, kind, name))

    def bound(self, context: Context, kind: str, binding: int | None) -> Resource | None:
        if not (binding and (name := integer(binding))):
            return None
        return self.in_use(context, kind, name)

    def in_use(self, context: Context, kind: str, name: int) -> Resource:
        """The driver has named it, so it exists, though it may be older than the watcher."""
        if known := context.device.live.get((kind, name)):
            return known
        resource = Resource(
            context.device, (kind, name), "buffer" if kind == "buffer" else "texture", (0, 1, 1)
        )
        resource.is_older = (context.device, kind, name) not in self._generated
        return self.watcher.add(resource)

    def has_unheard_storage(self) -> bool:
        """Whether the current context has a buffer or a texture that nothing was heard to make."""
        if not (context := self.contexts.current()):
            return False
        names = ((kind, name) for kind in ("buffer", "texture") for name in range(1, FIRST_NAMES))
        unknown = (each for each in names if each not in context.device.live)
        return any((context.device, *each) not in self._generated and exists(each) for each in unknown)

    def measure_buffer(self, buffer: Resource, target: int) -> None:
        buffer.size = buffer_parameter(target, BUFFER_SIZE)
        buffer.extent = buffer.size, 1, 1
        self.listener.resized(buffer)

    def _generate(self, kind: str, context: Context, count: int, address: int) -> None:
        for name in _names(count, address):
            self._deleted.pop((context.device, kind, name), None)
            self._generated.add((context.device, kind, name))

    def _delete(self, kind: str, context: Context, count: int, address: int) -> None:
        for name in _names(count, address):
            self._generated.discard((context.device, kind, name))
            if resource := context.device.live.get((kind, name)):
                self.watcher.free(resource)
                self._deleted[context.device, kind, name] = resource
                if len(self._deleted) > REMEMBERED_DELETIONS:
                    del self._deleted[next(iter(self._deleted))]

    def _define_renderbuffer(self, context: Context, target: int, *args: int) -> None:
        *samples, format, width, height = args
        if made := self.bound(context, "renderbuffer", RENDERBUFFER_BINDING):
            made.extent, made.block = (width, height, 1), STORED_AS.get(format, UNLISTED_TEXEL)
            made.size = made.bytes_of(1) * max([*samples, 1])
            self.listener.resized(made)

    def _define_named_buffer(self, context: Context, name: int, size: int, *_: int) -> None:
        if buffer := context.device.live.get(("buffer", name)):
            buffer.size, buffer.extent = size, (size, 1, 1)
            self.listener.resized(buffer)

    def measured_texture(self, context: Context, target: int) -> Resource | None:
        """The bound texture, measured anew. A proxy target has none."""
        if not (texture := self.bound(context, "texture", TEXTURE_BINDINGS.get(target))):
            return None
        target = CUBE_MAP if target in FACES else target
        context.slots[target, gl_bindings.active_unit()] = texture
        texture.is_volume, texture.size = target == TEXTURE_3D, 0
        images = FACES if target == CUBE_MAP else [target]
        for image in images:
            if sizes := level_sizes(image, 3):
                texture.block = STORED_AS.get(level_parameter(image, 0, INTERNAL_FORMAT), UNLISTED_TEXEL)
                texture.size += sum(texture.block.bytes_of(*size) for size in sizes)
                texture.extent = sizes[0][0], sizes[0][1], sizes[0][2] * len(images)
        self.listener.resized(texture)
        return texture


def _names(count: int, address: int) -> list[int]:
    return list((c_uint * count).from_address(address)) if count > 0 and address else []
