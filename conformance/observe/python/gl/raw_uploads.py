"""Raw GL's uploads, with their counts and their bytes, and its mapped writes and uniforms."""

from collections.abc import Callable, Iterator
from ctypes import c_int, c_ssize_t, c_void_p, create_string_buffer, string_at
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple
from weakref import WeakKeyDictionary

from conformance.observe.python import counts
from conformance.observe.python.events import Rows, TextureWrite, Uniform
from conformance.observe.python.gl.bindings import CURRENT_PROGRAM, FACES, TEXTURE_BINDINGS
from conformance.observe.python.gl.contexts import API, Context
from conformance.observe.python.gl.library import current_context, function
from conformance.observe.python.gl.pixels import Pixel, unpacked_rows
from conformance.observe.python.gl.queries import SIDES, has_version, integer, level_parameter
from conformance.observe.python.gl.raw_calls import BUFFER_BINDINGS, PIXEL_UNPACK_BUFFER, RawCalls
from conformance.observe.python.resources import BlockBox, Grid, Resource
from refmodel import Count
from refmodel.core.formats import COMPRESSED_BLOCKS, Block

# The parameters between the level and the pointer.
TEXTURE_UPLOADS = {
    "glTexImage1D": "internal width border format type",
    "glTexImage2D": "internal width height border format type",
    "glTexImage3D": "internal width height depth border format type",
    "glTexSubImage1D": "x width format type",
    "glTexSubImage2D": "x y width height format type",
    "glTexSubImage3D": "x y z width height depth format type",
    "glCompressedTexImage1D": "internal width border length",
    "glCompressedTexImage2D": "internal width height border length",
    "glCompressedTexImage3D": "internal width height depth border length",
    "glCompressedTexSubImage1D": "x width format length",
    "glCompressedTexSubImage2D": "x y width height format length",
    "glCompressedTexSubImage3D": "x y z width height depth format length",
}
READ_ONLY, MAP_WRITE, MAP_FLUSH_EXPLICIT, MAP_PERSISTENT = 0x88B8, 2, 0x10, 0x40
MAP_INVALIDATE_RANGE, MAP_INVALIDATE_BUFFER = 4, 8
UNIFORM_TYPES = {"f": ("f", 4), "i": ("i", 4), "ui": ("i", 4), "d": ("d", 8)}

_get_buffer_data = function("glGetBufferSubData", c_int, c_ssize_t, c_ssize_t, c_void_p)


class Mapping(NamedTuple):
    offset: int
    access: int
    ranges: list[tuple[int, int]]
    """The offset and the size of each that may have been written."""


class Upload(NamedTuple):
    target: int
    level: int
    address: int
    width: int
    height: int = 1
    depth: int = 1
    x: int = 0
    y: int = 0
    z: int = 0
    internal: int = 0
    """Only a call that defines the level has one."""
    border: int = 0
    format: int = 0
    type: int = 0
    length: int | None = None
    """Only a call with compressed blocks has one."""

    @property
    def size(self) -> tuple[int, int, int]:
        return self.width, self.height, self.depth


class RawUploads:
    def __init__(self, calls: RawCalls, before_write: Callable[[Resource], None]) -> None:
        self._calls, self._watcher, self._listener = calls, calls.watcher, calls.listener
        self._before_write = before_write
        self._definitions: WeakKeyDictionary[Resource, dict[int, dict[int, object]]] = WeakKeyDictionary()
        """The format and the size that each image was given, by level and then by face."""
        self._mappings: WeakKeyDictionary[Resource, Mapping] = WeakKeyDictionary()
        calls.after("glBufferData glBufferStorage", "ippi", self._define_buffer)
        calls.after("glBufferSubData", "ippp", self._write_buffer)
        calls.after("glMapBuffer", "ii:p", self._map_whole)
        calls.after("glMapBufferRange", "ippi:p", self._map)
        calls.after("glFlushMappedBufferRange", "ipp", self._flush_mapping)
        calls.after("glUnmapBuffer", "i:i", self._unmap)
        for name, between in TEXTURE_UPLOADS.items():
            parameters = ["target", "level", *between.split(), "address"]
            calls.after(name, "i" * (len(parameters) - 1) + "p", partial(self._upload, name, parameters))
        for name, signature, size, count_at in _uniform_calls():
            calls.entry_points.after(
                name, signature, partial(self._set_uniform, size, count_at, name.startswith("glProgram"))
            )

    def _count(self, count: Count | None) -> Count | None:
        self._watcher.apis.add(API)
        self._listener.upload_called(count)
        return count

    def _set_uniform(self, size: int, count_at: int | None, names_program: bool, _: None, *args: int) -> None:
        program, location = args[:2] if names_program else (integer(CURRENT_PROGRAM), args[0])
        elements = 1 if count_at is None else max(args[count_at], 0)
        self._watcher.apis.add(API)
        self._listener.immediates_written(size * elements)
        if location >= 0:
            data = string_at(args[-1], size * elements) if count_at and args[-1] else b""
            uniform = Uniform((current_context(), program), range(location, location + elements))
            self._listener.uniform_set(uniform, memoryview(data))

    def _buffer(self, context: Context, target: int, end: int = 1) -> Resource | None:
        """The bound one. It is measured if it seems to stop short of `end`."""
        buffer = self._calls.bound(context, "buffer", BUFFER_BINDINGS.get(target))
        if buffer and buffer.size < end:
            self._calls.measure_buffer(buffer, target)
        return buffer

    def _define_buffer(self, context: Context, target: int, size: int, address: int, usage: int) -> None:
        count = self._count((counts.buffer_write if address else counts.buffer_reserve)(max(size, 0)))
        if buffer := self._buffer(context, target, 0):
            before = buffer.size
            self._calls.measure_buffer(buffer, target)
            # With data of the same size, the application could have kept what the buffer held.
            if not address or buffer.size != before:
                self._listener.storage_replaced(buffer, 0)
            self._send(count, buffer, 0, size, address)

    def _write_buffer(self, context: Context, target: int, offset: int, size: int, address: int) -> None:
        count = self._count(counts.buffer_write(max(size, 0)))
        if buffer := self._buffer(context, target, offset + size):
            self._send(count, buffer, offset, size, address)

    def _send(self, count: Count | None, buffer: Resource, offset: int, size: int, address: int) -> None:
        if address and 0 <= offset <= offset + size <= buffer.size:
            self._listener.buffer_written(count, buffer, offset, memoryview(string_at(address, size)))

    def _map_whole(self, context: Context, target: int, access: int) -> None:
        if access != READ_ONLY and (buffer := self._buffer(context, target)):
            self._map(context, target, 0, buffer.size, MAP_WRITE)

    def _map(self, context: Context, target: int, offset: int, size: int, access: int) -> None:
        if not (access & MAP_WRITE and min(offset, size) >= 0 and (buffer := self._buffer(context, target))):
            return
        self._listener.range_mapped(size)
        if access & MAP_INVALIDATE_BUFFER:
            self._listener.storage_replaced(buffer, 0)
        if access & MAP_PERSISTENT:
            self._watcher.lose_track("glMapBufferRange", "a persistent mapping is written with no call")
        elif not has_version((1, 5)):
            self._watcher.lose_track("glMapBufferRange", "OpenGL ES cannot read a buffer back")
        else:
            self._mappings[buffer] = Mapping(
                offset, access, [] if access & MAP_FLUSH_EXPLICIT else [(offset, size)]
            )

    def _flush_mapping(self, context: Context, target: int, offset: int, size: int) -> None:
        if (buffer := self._buffer(context, target)) and (mapping := self._mappings.get(buffer)):
            mapping.ranges.append((mapping.offset + offset, size))

    def _unmap(self, context: Context, target: int) -> None:
        if not ((buffer := self._buffer(context, target)) and (mapping := self._mappings.pop(buffer, None))):
            return
        for offset, size in mapping.ranges:
            if 0 <= offset < offset + size <= buffer.size:
                _get_buffer_data(target, offset, size, data := create_string_buffer(size))
                if mapping.access & (MAP_INVALIDATE_RANGE | MAP_INVALIDATE_BUFFER):
                    self._listener.buffer_written(None, buffer, offset, memoryview(data.raw))
                else:
                    # A small change in a large range may be all that was written, so it is not oversized.
                    self._listener.chunks_written(None, buffer, [(offset, memoryview(data.raw))])

    def _upload(self, name: str, parameters: list[str], context: Context, *arguments: int) -> None:
        call = Upload(**dict(zip(parameters, arguments, strict=True)))
        # A proxy target has no texture.
        if call.target not in TEXTURE_BINDINGS or min(call.level, *call.size) < 0:
            return
        is_unpacked = bool(integer(BUFFER_BINDINGS[PIXEL_UNPACK_BUFFER]))
        has_bytes = bool(call.address) and not is_unpacked
        count, block, encoding = _counted(call, has_bytes=has_bytes)
        self._count(count)
        texture = self._calls.bound(context, "texture", TEXTURE_BINDINGS[call.target])
        if texture and (call.internal or not texture.size):
            self._calls.measured_texture(context, call.target)
        if texture:
            self._before_write(texture)
            if call.internal:
                self._define(texture, call, has_bytes=has_bytes)
        if not (has_bytes or is_unpacked):
            return
        if not texture:
            self._watcher.lose_track(name, "no texture is bound")
        elif not block:
            of_type = f" with type {call.type:#06x}" if call.type else ""
            self._watcher.lose_track(name, f"format {call.format or call.internal:#06x}{of_type} is unknown")
        elif call.border:
            self._watcher.lose_track(name, "it has a border")
        elif write := _place(texture, call, block):
            rows = _rows(call, write.box, block, has_images=name.endswith("3D")) if has_bytes else None
            self._listener.texture_written(count, write._replace(rows=rows, encoding=encoding))

    def _define(self, texture: Resource, call: Upload, *, has_bytes: bool) -> None:
        faces = self._definitions.setdefault(texture, {}).setdefault(call.level, {})
        definition = call.internal, call.size
        # The first definition of a cube's face leaves the other faces as they are.
        if not faces or (call.target in faces and not (has_bytes and faces[call.target] == definition)):
            faces.clear()
            self._listener.storage_replaced(texture, call.level)
        faces[call.target] = definition


def _counted(call: Upload, *, has_bytes: bool) -> tuple[Count | None, Block | None, object]:
    """The count, the block that the data is laid out in, and its encoding."""
    if call.length is not None:
        format = call.format or call.internal
        count = counts.gl_blocks_write(format, max(call.length, 0) if has_bytes else None, *call.size)
        return count, COMPRESSED_BLOCKS.get(format), format
    if pixel := Pixel.of(call.format, call.type):
        length = prod(call.size) * pixel.size if has_bytes else None
        count = counts.gl_texture_write(pixel.parts, pixel.part_bytes, length, *call.size)
        return count, Block(1, 1, pixel.size), pixel
    return None, None, None


def _place(texture: Resource, call: Upload, block: Block) -> TextureWrite | None:
    """None if it wrote nothing, as when GL refused it."""
    width, height, depth = (level_parameter(call.target, call.level, side) for side in SIDES)
    z, depth = (FACES.index(call.target), len(FACES)) if call.target in FACES else (call.z, depth)
    grid = Grid(block.columns(width), block.rows(height), depth, block.size)
    size = block.columns(call.width), block.rows(call.height), call.depth
    box = BlockBox(call.x // block.width, call.y // block.height, z, *size)
    fits = all(0 <= box[axis] < box[axis] + box[axis + 3] <= grid[axis] for axis in range(3))
    if not fits or call.length not in (None, prod(size) * block.size):
        return None
    return TextureWrite(texture, call.level, grid, box, None, call.length is not None)


def _rows(call: Upload, box: BlockBox, block: Block, *, has_images: bool) -> Rows:
    if call.length is None:
        return unpacked_rows(call.address, box, block.size, has_images=has_images)
    stride = box.width * block.size
    return Rows(memoryview(string_at(call.address, call.length)), 0, stride, stride * box.height)


def _uniform_calls() -> Iterator[tuple[str, str, int, int | None]]:
    """Each one's name, signature and bytes for an element, and which argument counts the elements."""
    prefixes = {"glUniform": "i", "glProgramUniform": "ii"}
    for (prefix, place), (suffix, (letter, size)) in product(prefixes.items(), UNIFORM_TYPES.items()):
        for length in range(1, 5):
            yield f"{prefix}{length}{suffix}", place + letter * length, size * length, None
            yield f"{prefix}{length}{suffix}v", f"{place}ip", size * length, len(place)
        for columns, rows in product(range(2, 5), repeat=2) if letter != "i" else ():
            shape = columns if columns == rows else f"{columns}x{rows}"
            yield f"{prefix}Matrix{shape}{suffix}v", f"{place}iip", size * columns * rows, len(place)
