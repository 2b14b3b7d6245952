"""A small moderngl engine that is right, with the optimisations that real engines have.

It keeps a host copy of each resource and uploads at the draw. Textures have dirty tiles, are pooled, are
double-buffered while they stream, and are evicted when idle. Small buffers share a heap, and small writes
travel on a staging belt.
"""

import ctypes
import hashlib
import time
from dataclasses import dataclass
from types import SimpleNamespace

import moderngl
import numpy as np

KIB = 1024
MIB = 1024 * KIB

TILE_SIDE = 32
BAND_BYTES = 1 * MIB
STREAMING_STREAK = 12
IDLE_SECONDS = 120
POOL_ENTRIES = 8
LARGEST_POOLED_BYTES = 2 * MIB
FIRST_HEAP_BYTES = 32 * KIB
LARGEST_SHARED_BYTES = 16 * KIB
BLOCK_ALIGNMENT = 256
BELT_BYTES = 64 * KIB
VERTEX_STRIDE = 4

# The channels, moderngl's dtype and NumPy's.
FORMATS = {
    "rgba8unorm": (4, "f1", np.uint8),
    "r8unorm": (1, "f1", np.uint8),
    "rg8unorm": (2, "f1", np.uint8),
    "rgb8unorm": (3, "f1", np.uint8),
    "r32float": (1, "f4", np.float32),
    "rgba32float": (4, "f4", np.float32),
}

FILTERS = {
    "nearest": moderngl.NEAREST,
    "linear": moderngl.LINEAR,
    "nearest-mipmap-nearest": moderngl.NEAREST_MIPMAP_NEAREST,
    "nearest-mipmap-linear": moderngl.NEAREST_MIPMAP_LINEAR,
    "linear-mipmap-nearest": moderngl.LINEAR_MIPMAP_NEAREST,
    "linear-mipmap-linear": moderngl.LINEAR_MIPMAP_LINEAR,
}

WRAPS = {"clamp-to-edge": 0x812F, "repeat": 0x2901, "mirrored-repeat": 0x8370}
WRAP_PARAMETERS = (0x2802, 0x2803, 0x8072)  # TEXTURE_WRAP_S, _T and _R
SamplerParameteri = ctypes.CFUNCTYPE(None, ctypes.c_uint, ctypes.c_uint, ctypes.c_int)

# What each program declares, and the value that it reads.
SHADER_INPUTS = {
    "2d": ("uniform sampler2D source;", "textureLod(source, vec2(0.5), 0.0)"),
    "array": ("uniform sampler2DArray source;", "textureLod(source, vec3(0.5), 0.0)"),
    "vertex": ("in vec4 source;", "source"),
    "index": ("", "vec4(1.0)"),
    "uniform": ("layout(std140) uniform Block { vec4 source; };", "source"),
}

# The point lands outside the viewport, which keeps a draw quick.
VERTEX_SHADER = """#version 330
%s
out vec4 colour;
void main() { colour = %s; gl_Position = vec4(4.0, 4.0, 0.0, 1.0); }
"""

FRAGMENT_SHADER = """#version 330
in vec4 colour;
out vec4 result;
void main() { result = colour; }
"""


def divide_up(number, divisor):
    return (number + divisor - 1) // divisor


def runs_of(flags):
    """The start and the end of each run of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return zip(edges[0::2], edges[1::2], strict=True)


def bytes_of(array):
    return np.ascontiguousarray(array).view(np.uint8).reshape(-1)


class Texture:
    def __init__(self, description):
        # The copy that is drawn comes first. A streaming texture has a second one.
        self.copies = []
        self.last_drawn = 0.0
        self.define(description)

    def define(self, description):
        self.dimension = description.dimension
        self.format = description.format
        self.width, self.height, self.layers = description.width, description.height, description.layers
        self.has_mips = description.mipmaps == "generated"
        self.sampling = description.sampling
        if description.data:
            self.texels = description.levels[0].texels.copy()
        else:
            channels, _, element = FORMATS[self.format]
            self.texels = np.zeros((self.layers, self.height, self.width, channels), element)
        self.digest = None
        self.changed = True
        self.streak = 0


@dataclass
class TextureCopy:
    """A texture's storage, and the tiles of it that are out of date, by layer, row and column."""

    storage: moderngl.Texture | moderngl.TextureArray
    dirty: np.ndarray


class Buffer:
    def __init__(self, description):
        self.heap = None
        self.offset = 0
        self.define(description)

    def define(self, description):
        self.role = description.role
        self.element_bytes = description.data.itemsize
        self.data = bytes_of(description.data).copy()
        self.block_bytes = divide_up(len(self.data), BLOCK_ALIGNMENT) * BLOCK_ALIGNMENT
        self.dirty = []


class Heap:
    """A GL buffer that is handed out in blocks."""

    def __init__(self, storage):
        self.storage = storage
        self.free_ranges = [(0, storage.size)]
        self.used_bytes = 0
        self.vertex_arrays = {}

    def take(self, size):
        """The offset of the first free block that fits, or None."""
        for index, (start, end) in enumerate(self.free_ranges):
            if end - start >= size:
                self.free_ranges[index] = (start + size, end)
                self.used_bytes += size
                return start
        return None

    def give_back(self, offset, size):
        self.used_bytes -= size
        self.add_free_range(offset, offset + size)

    def add_free_range(self, start, end):
        self.free_ranges = merged([*self.free_ranges, (start, end)])

    def release(self):
        for vertex_array in self.vertex_arrays.values():
            vertex_array.release()
        self.vertex_arrays.clear()
        self.storage.release()


def merged(ranges):
    """The ranges in order, with those that touch or overlap joined."""
    result = []
    for start, end in sorted(ranges):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(result[-1][1], end))
        else:
            result.append((start, end))
    return result


class Engine:
    def __init__(self, ctx):
        self.ctx = ctx
        self.textures = set()
        self.buffers = set()
        self.pool = []  # Pairs of a key and storage, oldest first.
        self.shared_heaps = {}
        self.belt = ctx.buffer(reserve=BELT_BYTES, dynamic=True)
        self.belt_head = 0
        self.belt_copies = []
        self.samplers = {}
        self.programs = {}
        self.empty_vertex_arrays = {}
        self.screen_colour = ctx.renderbuffer((1, 1))
        self.screen = ctx.framebuffer(self.screen_colour)

    # Textures, as the application sees them

    def create_texture(self, description):
        texture = Texture(description)
        self.textures.add(texture)
        return texture

    def redefine_texture(self, texture, description):
        self.recycle_copies(texture)
        texture.define(description)

    def set_sampling(self, texture, sampling, _description):
        texture.sampling = sampling

    def update_texture(self, texture, change, _description):
        if change.is_whole:
            # Applications often hand over the same picture every frame.
            digest = hashlib.sha256(bytes_of(change.data)).digest()
            if digest == texture.digest:
                return
            texture.digest = digest
        else:
            self.forget_digest(texture)
        layers = slice(change.z, change.z + change.layers)
        rows = slice(change.y, change.y + change.height)
        columns = slice(change.x, change.x + change.width)
        texture.texels[layers, rows, columns] = change.texels
        texture.changed = True
        tile_rows = self.tile_span(change.y, change.height)
        tile_columns = self.tile_span(change.x, change.width)
        for copy in self.copies_to_mark(texture):
            copy.dirty[layers, tile_rows, tile_columns] = True

    def draw_texture(self, texture, _description):
        self.choose_copy(texture)
        copy = texture.copies[0]
        if copy.dirty.any():
            self.upload_tiles(texture, copy)
            if self.needs_new_mips(texture):
                copy.storage.build_mipmaps()
        texture.changed = False
        texture.last_drawn = time.monotonic()
        copy.storage.use(0)
        self.sampler_for(texture).use(0)
        self.render(self.empty_vertex_array(texture.dimension))

    def dispose_texture(self, texture, _description):
        self.recycle_copies(texture)
        self.textures.discard(texture)

    # Texture uploads

    def forget_digest(self, texture):
        texture.digest = None

    def tile_span(self, start, length):
        return slice(start // TILE_SIDE, divide_up(start + length, TILE_SIDE))

    def copies_to_mark(self, texture):
        return texture.copies

    def choose_copy(self, texture):
        """Alternates between two copies of a texture that keeps changing, so that no upload waits."""
        if not texture.copies:
            texture.copies.append(self.new_copy(texture))
            return
        if not texture.changed:
            texture.streak = 0
            return
        texture.streak += 1
        if texture.streak >= STREAMING_STREAK and len(texture.copies) == 1:
            texture.copies.append(self.new_copy(texture))
        texture.copies.reverse()

    def upload_tiles(self, texture, copy):
        for layer, tiles in enumerate(copy.dirty):
            if tiles.all():
                self.upload_layer(texture, copy.storage, layer)
                continue
            for row in np.flatnonzero(tiles.any(axis=1)).tolist():
                y = row * TILE_SIDE
                for first, end in runs_of(tiles[row]):
                    x = first * TILE_SIDE
                    texels = texture.texels[layer, y : y + TILE_SIDE, x : end * TILE_SIDE]
                    self.write_texels(texture, copy.storage, texels, x, y, layer)
        copy.dirty[...] = False

    def upload_layer(self, texture, storage, layer):
        """Sends it in bands of rows, which bounds what the driver has to stage at once."""
        texels = texture.texels[layer]
        band_rows = min(texture.height, max(1, BAND_BYTES // texels[0].nbytes))
        for band in range(self.band_count(texture.height, band_rows)):
            y = band * band_rows
            self.write_texels(texture, storage, texels[y : y + band_rows], 0, y, layer)

    def band_count(self, height, band_rows):
        return divide_up(height, band_rows)

    def write_texels(self, texture, storage, texels, x, y, layer):
        height, width, _ = texels.shape
        if texture.dimension == "array":
            storage.write(texels.tobytes(), (x, y, layer, width, height, 1))
        else:
            storage.write(texels.tobytes(), (x, y, width, height))

    def needs_new_mips(self, texture):
        """Is asked after each upload."""
        return texture.has_mips

    def sampler_for(self, texture):
        sampling = texture.sampling
        min_filter = sampling.min_filter if texture.has_mips else sampling.min
        key = (min_filter, sampling.mag, sampling.wrap)
        if key not in self.samplers:
            sampler = self.ctx.sampler(filter=(FILTERS[min_filter], FILTERS[sampling.mag]))
            self.set_wraps(sampler, sampling.wrap)
            self.samplers[key] = sampler
        return self.samplers[key]

    def set_wraps(self, sampler, wraps):
        """Calls GL itself, because moderngl has no mirrored repeat."""
        set_parameter = SamplerParameteri(self.ctx.mglo._context.load("glSamplerParameteri"))
        for parameter, wrap in zip(WRAP_PARAMETERS, wraps, strict=True):
            set_parameter(sampler._glo, parameter, WRAPS[wrap])

    # Texture storage

    def new_copy(self, texture):
        tiles = (texture.layers, divide_up(texture.height, TILE_SIDE), divide_up(texture.width, TILE_SIDE))
        return TextureCopy(self.acquire_storage(texture), np.ones(tiles, bool))

    def pool_key(self, texture):
        return texture.dimension, texture.texels.shape[:3], texture.format, texture.has_mips

    def acquire_storage(self, texture):
        wanted = self.pool_key(texture)
        for index, (key, storage) in enumerate(self.pool):
            if key == wanted:
                del self.pool[index]
                return storage
        channels, dtype, _ = FORMATS[texture.format]
        size = (texture.width, texture.height)
        if texture.dimension == "array":
            return self.ctx.texture_array((*size, texture.layers), channels, dtype=dtype)
        return self.ctx.texture(size, channels, dtype=dtype)

    def recycle_copies(self, texture):
        for copy in texture.copies:
            self.recycle_storage(texture, copy.storage)
        texture.copies = []

    def recycle_storage(self, texture, storage):
        if texture.texels.nbytes > LARGEST_POOLED_BYTES:
            storage.release()
            return
        self.pool.append((self.pool_key(texture), storage))
        if len(self.pool) > POOL_ENTRIES:
            _, oldest = self.pool.pop(0)
            oldest.release()

    def evict_idle_textures(self):
        now = time.monotonic()
        for texture in self.textures:
            if texture.copies and now - texture.last_drawn > IDLE_SECONDS:
                self.release_copies(texture)

    def release_copies(self, texture):
        for copy in texture.copies:
            copy.storage.release()
        texture.copies = []
        texture.streak = 0

    # Buffers, as the application sees them

    def create_buffer(self, description):
        buffer = Buffer(description)
        self.buffers.add(buffer)
        return buffer

    def redefine_buffer(self, buffer, description):
        self.free_block(buffer)
        buffer.define(description)

    def update_buffer(self, buffer, change, _description):
        start, end = change.byte_offset, change.byte_offset + change.byte_length
        buffer.data[start:end] = bytes_of(change.data)
        buffer.dirty.append((start, end))

    def draw_buffer(self, buffer, _description):
        if buffer.heap is None:
            self.allocate_block(buffer)
            buffer.dirty = [(0, len(buffer.data))]
        for start, end in merged(buffer.dirty):
            self.stage(buffer.data[start:end], buffer.heap.storage, buffer.offset + start)
        buffer.dirty = []
        self.submit_belt()
        if buffer.role == "uniform":
            buffer.heap.storage.bind_to_uniform_block(0, offset=buffer.offset, size=len(buffer.data))
            self.render(self.empty_vertex_array("uniform"))
        else:
            stride = buffer.element_bytes if buffer.role == "index" else VERTEX_STRIDE
            self.render(self.vertex_array_of(buffer, stride), first=buffer.offset // stride)

    def dispose_buffer(self, buffer, _description):
        self.free_block(buffer)
        self.buffers.discard(buffer)

    # The staging belt

    def stage(self, data, storage, offset):
        if len(data) > BELT_BYTES:
            storage.write(data, offset)
            return
        if self.belt_head + len(data) > BELT_BYTES:
            self.make_room_on_belt()
        self.belt.write(data, self.belt_head)
        self.belt_copies.append((storage, len(data), self.belt_head, offset))
        self.belt_head += len(data)

    def make_room_on_belt(self):
        self.submit_belt()

    def submit_belt(self):
        for storage, size, belt_offset, offset in self.belt_copies:
            self.ctx.copy_buffer(storage, self.belt, size, belt_offset, offset)
        self.belt_copies = []
        self.belt_head = 0

    # Buffer storage

    def allocate_block(self, buffer):
        if buffer.block_bytes > LARGEST_SHARED_BYTES:
            heap = Heap(self.ctx.buffer(reserve=buffer.block_bytes))
        else:
            if buffer.role not in self.shared_heaps:
                self.shared_heaps[buffer.role] = Heap(self.ctx.buffer(reserve=FIRST_HEAP_BYTES))
            heap = self.shared_heaps[buffer.role]
        offset = heap.take(buffer.block_bytes)
        while offset is None:
            self.grow_heap(heap)
            offset = heap.take(buffer.block_bytes)
        buffer.heap, buffer.offset = heap, offset

    def grow_heap(self, heap):
        old_size = heap.storage.size
        larger = self.ctx.buffer(reserve=2 * old_size)
        self.ctx.copy_buffer(larger, heap.storage, self.bytes_to_carry_over(heap))
        heap.release()
        heap.storage = larger
        heap.add_free_range(old_size, larger.size)

    def bytes_to_carry_over(self, heap):
        return heap.storage.size

    def free_block(self, buffer):
        if buffer.heap is None:
            return
        if buffer.block_bytes > LARGEST_SHARED_BYTES:
            buffer.heap.release()
        else:
            buffer.heap.give_back(buffer.offset, buffer.block_bytes)
        buffer.heap = None

    # Drawing

    def program(self, name):
        if name not in self.programs:
            self.programs[name] = self.ctx.program(VERTEX_SHADER % SHADER_INPUTS[name], FRAGMENT_SHADER)
        return self.programs[name]

    def empty_vertex_array(self, name):
        if name not in self.empty_vertex_arrays:
            self.empty_vertex_arrays[name] = self.ctx.vertex_array(self.program(name), [])
        return self.empty_vertex_arrays[name]

    def vertex_array_of(self, buffer, stride):
        heap = buffer.heap
        if stride not in heap.vertex_arrays:
            program = self.program(buffer.role)
            if buffer.role == "index":
                vertex_array = self.ctx.vertex_array(
                    program, [], index_buffer=heap.storage, index_element_size=stride
                )
            else:
                vertex_array = self.ctx.vertex_array(program, [(heap.storage, "4f1", "source")])
            heap.vertex_arrays[stride] = vertex_array
        return heap.vertex_arrays[stride]

    def render(self, vertex_array, first=0):
        """Draws one frame."""
        self.screen.use()
        vertex_array.render(moderngl.POINTS, vertices=1, first=first)
        self.evict_idle_textures()

    def close(self):
        for texture in self.textures:
            self.release_copies(texture)
        for buffer in self.buffers:
            self.free_block(buffer)
        for _, storage in self.pool:
            storage.release()
        for cache in (self.shared_heaps, self.empty_vertex_arrays, self.programs, self.samplers):
            for entry in cache.values():
                entry.release()
        for fixture in (self.belt, self.screen, self.screen_colour):
            fixture.release()


class Target:
    name = "a tiled, pooled moderngl engine"
    engine_class = Engine
    kinds = (
        "array",
        "r8unorm",
        "rg8unorm",
        "rgb8unorm",
        "r32float",
        "rgba32float",
        "wrap-per-axis",
        "sampling-changes",
        "generated-mips",
        "views",
        "late-data",
        "vertex-buffers",
        "index-buffers",
        "uniform-buffers",
        "redefinition",
    )

    def moderngl_engine(self, ctx):
        engine = self.engine_class(ctx)
        texture = SimpleNamespace(
            create=engine.create_texture,
            redefine=engine.redefine_texture,
            set_sampling=engine.set_sampling,
            update=engine.update_texture,
            draw=engine.draw_texture,
            dispose=engine.dispose_texture,
        )
        buffer = SimpleNamespace(
            create=engine.create_buffer,
            redefine=engine.redefine_buffer,
            update=engine.update_buffer,
            draw=engine.draw_buffer,
            dispose=engine.dispose_buffer,
        )
        return SimpleNamespace(texture=texture, buffer=buffer, close=engine.close)
