"""Buffers and textures as PyOpenGL's calls reach them. The driver says what is bound, and how large it is."""

import sys
from functools import partial
from math import prod
from types import ModuleType
from typing import Any

import moderngl
import numpy as np
from OpenGL import GL

from conformance.observe.python.events import TextureWrite
from conformance.observe.python.gl_queries import (
    buffer_parameter,
    indexed_integer,
    integer,
    level_parameter,
    level_sizes,
)
from conformance.observe.python.gl_uploads import API, STORED_AS
from conformance.observe.python.patches import Function
from conformance.observe.python.resources import Box, Device, Resource
from conformance.observe.python.watcher import Watcher
from refmodel.formats import COMPRESSED_BLOCKS, Block

FACES = range(GL.GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL.GL_TEXTURE_CUBE_MAP_NEGATIVE_Z + 1)
TEXTURE_BINDINGS = dict.fromkeys(FACES, GL.GL_TEXTURE_BINDING_CUBE_MAP) | {
    getattr(GL, f"GL_TEXTURE_{kind}"): getattr(GL, f"GL_TEXTURE_BINDING_{kind}")
    for kind in ("2D", "3D", "2D_ARRAY", "CUBE_MAP", "RECTANGLE", "2D_MULTISAMPLE")
}
BUFFER_BINDINGS = {
    getattr(GL, name.removesuffix("_BINDING")): getattr(GL, name)
    for name in dir(GL)
    if name.endswith("_BUFFER_BINDING") and hasattr(GL, name.removesuffix("_BINDING"))
}
SAMPLER_BINDINGS = {
    getattr(GL, f"GL_{scalar}SAMPLER_{shape.removesuffix('_MAP')}"): getattr(
        GL, f"GL_TEXTURE_BINDING_{shape}"
    )
    for scalar in ("", "INT_", "UNSIGNED_INT_")
    for shape in ("2D", "3D", "2D_ARRAY", "CUBE_MAP")
}
TEXTURE_ALLOCATORS = """glTexImage3D glCompressedTexImage3D glCopyTexImage2D glTexStorage2D glTexStorage3D
glTexImage2DMultisample glTexStorage2DMultisample glGenerateMipmap"""
UNLISTED_TEXEL = Block(1, 1, 4)


class GlDirectCalls:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher, self.listener = watcher, watcher.listener
        self._current = Device(API)
        self._importers = [
            module
            for name, module in list(sys.modules.items())
            if type(module) is ModuleType and name.partition(".")[0] != "OpenGL"
        ]
        watcher.after(moderngl, "create_context", self._make_current)
        watcher.after(moderngl.Context, "__enter__", self._make_current)
        after = self._after
        after("glBufferData", self._define_buffer)
        after("glBufferStorage", lambda _, target, size, data, flags: self._define_buffer(_, target, data))
        after("glBufferSubData", self._write_buffer)
        after("glTexImage2D", self._define_texels)
        after("glCompressedTexImage2D", self._define_blocks)
        after("glTexSubImage2D", partial(self._write_texture, False))
        after("glCompressedTexSubImage2D", partial(self._write_texture, True))
        after(TEXTURE_ALLOCATORS, lambda _, target, *__: self._texture(target))
        after("glRenderbufferStorage glRenderbufferStorageMultisample", self._define_renderbuffer)
        after("glDeleteBuffers", partial(self._delete, "buffer"))
        after("glDeleteTextures", partial(self._delete, "texture"))
        after("glDeleteRenderbuffers", partial(self._delete, "renderbuffer"))

    def is_bound(self, sampler_type: int | None, slot: int) -> bool:
        """Whether the slot has a texture for that type of sampler or, with no type, a uniform buffer."""
        if sampler_type is None:
            return bool(indexed_integer(GL.GL_UNIFORM_BUFFER_BINDING, slot))
        active = integer(GL.GL_ACTIVE_TEXTURE)
        GL.glActiveTexture(GL.GL_TEXTURE0 + slot)
        name = integer(SAMPLER_BINDINGS.get(sampler_type, GL.GL_TEXTURE_BINDING_2D))
        GL.glActiveTexture(active)
        return bool(name)

    def _after(self, names: str, decode: Function) -> None:
        """Also in each module that has already imported the function by its name."""

        def decode_unless_lost(*args: object, **kwargs: object) -> None:
            if not self._current.is_lost:
                decode(*args, **kwargs)

        for name in names.split():
            original = getattr(GL, name)
            self.watcher.after(GL, name, decode_unless_lost)
            for module in self._importers:
                if vars(module).get(name) is original:
                    self.watcher.after(module, name, decode_unless_lost)

    def _make_current(self, context: object, *_: object, **__: object) -> None:
        self._current = self.watcher.device(API, context)

    def _bound(self, kind: str, binding: int) -> Resource:
        name = kind, integer(binding)
        return self._current.live.get(name) or self.watcher.add(
            Resource(self._current, name, "buffer" if kind == "buffer" else "texture", (0, 1, 1))
        )

    def _define_renderbuffer(self, _: None, target: int, *args: int) -> None:
        *samples, format, width, height = args
        renderbuffer = self._bound("renderbuffer", GL.GL_RENDERBUFFER_BINDING)
        renderbuffer.extent, renderbuffer.block = (width, height, 1), STORED_AS.get(format, UNLISTED_TEXEL)
        renderbuffer.size = renderbuffer.bytes_of(1) * max([*samples, 1])

    def _delete(self, kind: str, _: None, *args: Any) -> None:
        for name in np.ravel(args[-1]):
            if resource := self._current.live.get((kind, int(name))):
                self.watcher.free(resource)

    def _define_buffer(self, _: None, target: int, *args: object) -> None:
        buffer = self._bound("buffer", BUFFER_BINDINGS[target])
        buffer.size = buffer_parameter(target, GL.GL_BUFFER_SIZE)
        buffer.extent = buffer.size, 1, 1
        self.listener.storage_replaced(buffer, 0)
        self._write_buffer(None, target, 0, *args)

    def _write_buffer(self, _: None, target: int, offset: int, *args: Any) -> None:
        """PyOpenGL takes the data with a size before it, or without."""
        for data in args:
            if data is not None and not isinstance(data, int):
                buffer = self._bound("buffer", BUFFER_BINDINGS[target])
                self.listener.buffer_written(None, buffer, offset, memoryview(memoryview(data).tobytes()))

    def _texture(self, target: int) -> Resource | None:
        """The bound texture, measured anew. A proxy target has none."""
        if target not in TEXTURE_BINDINGS:
            return None
        texture = self._bound("texture", TEXTURE_BINDINGS[target])
        texture.is_volume, texture.size = target == GL.GL_TEXTURE_3D, 0
        images = FACES if TEXTURE_BINDINGS[target] == GL.GL_TEXTURE_BINDING_CUBE_MAP else [target]
        for image in images:
            if sizes := level_sizes(image, 3):
                format = level_parameter(image, 0, GL.GL_TEXTURE_INTERNAL_FORMAT)
                texture.size += sum(STORED_AS.get(format, UNLISTED_TEXEL).bytes_of(*size) for size in sizes)
                texture.extent = sizes[0][0], sizes[0][1], sizes[0][2] * len(images)
                texture.block = STORED_AS.get(format, UNLISTED_TEXEL)
        return texture

    def _define_texels(
        self, _: None, target: int, level: int, format: int, width: int, height: int, *rest: object
    ) -> None:
        if texture := self._texture(target):
            self.listener.storage_replaced(texture, level)
        if rest[-1] is not None or integer(GL.GL_PIXEL_UNPACK_BUFFER_BINDING):
            self._write_texture(False, None, target, level, 0, 0, width, height, format)

    def _define_blocks(
        self, _: None, target: int, level: int, format: int, width: int, height: int, *__: object
    ) -> None:
        self._write_texture(True, None, target, level, 0, 0, width, height, format)

    def _write_texture(self, is_compressed: bool, _: None, target: int, level: int, *args: int) -> None:
        if texture := self._texture(target):
            x, y, width, height, format = args[:5]
            is_plain = prod(texture.block[:2]) == 1
            block = (
                COMPRESSED_BLOCKS[format] if is_compressed else texture.block if is_plain else UNLISTED_TEXEL
            )
            face = FACES.index(target) if target in FACES else 0
            box = Box(x // block.width, y // block.height, face, block.columns(width), block.rows(height), 1)
            grid = texture.grid(level, block)
            self.listener.texture_written(None, TextureWrite(texture, level, grid, box, None, is_compressed))
