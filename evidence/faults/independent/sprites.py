"""A sprite engine with an atlas, a batcher, culling, lazy mips and cached layers, from SPEC.md alone."""

from itertools import count
from types import SimpleNamespace

import moderngl as gl
import numpy as np

PAGE_SIDE, LARGEST_CELL, BATCH_SPRITES = 512, 128, 256
FILTERS = {
    "nearest": {"none": gl.NEAREST, "nearest": gl.NEAREST_MIPMAP_NEAREST, "linear": gl.NEAREST_MIPMAP_LINEAR},
    "linear": {"none": gl.LINEAR, "nearest": gl.LINEAR_MIPMAP_NEAREST, "linear": gl.LINEAR_MIPMAP_LINEAR},
}
PLAIN = ("nearest", "nearest", "none", "clamp-to-edge", "clamp-to-edge")
VERTEX = """#version 330
uniform vec2 size;
vec4 project(vec2 pixel) { return vec4((pixel / size * 2 - 1) * vec2(1, -1), 0, 1); }
"""
SPRITE_VERTEX = """in vec4 rectangle, cell, options; out vec2 uv; flat out vec4 area, flags;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    uv = corner * options.x; area = cell; flags = options;
    gl_Position = project(rectangle.xy + corner * rectangle.zw);
}"""
# moderngl's samplers cannot mirror, and no sampler can clamp to a cell, so the shader does both.
SPRITE_FRAGMENT = """#version 330
uniform sampler2D image; in vec2 uv; flat in vec4 area, flags; out vec4 color;
void main() {
    vec2 at = mix(uv, 1 - abs(mod(uv, 2) - 1), flags.zw);
    if (area.z < 1) at = min(at, 0.999);
    color = textureGrad(image, area.xy + at * area.zw, dFdx(uv), dFdy(uv));
    if (flags.y > 0) color.rgb *= color.a;
}"""
MESH_VERTEX = """uniform vec2 corner; in vec3 position, tint, offset; out vec3 shade;
void main() { shade = tint; gl_Position = project(corner + position.xy + offset.xy); }"""
MESH_FRAGMENT = "#version 330\nin vec3 shade; out vec4 color; void main() { color = vec4(shade, 1); }"
versions = count()


class Resource:
    def __init__(self, **fields):
        vars(self).update(fields, version=next(versions))


class Engine:
    rectangle_type = "f4"

    def __init__(self, ctx):
        part = SimpleNamespace
        self.texture = part(create=self.create_texture, update=self.update_texture, dispose=self.release)
        self.texture.set_sampling, self.texture.redefine = self.set_sampling, self.redefine_texture
        self.mesh = part(create=self.create_mesh, update=self.update_mesh, dispose=self.release)
        self.target = part(create=lambda description: Resource(), dispose=self.release)
        self.screen = Resource()
        self.restore(ctx)

    def lost(self):
        self.storage, self.cells, self.samplers, self.shared = {}, {}, {}, []
        self.forget_layers()

    def forget_layers(self):
        self.drawn = {}

    def restore(self, ctx):
        self.lost()
        self.ctx, self.batch, self.batch_key, self.shelf = ctx, [], None, (0, 0, 0)
        self.sprite_program = ctx.program(VERTEX + SPRITE_VERTEX, SPRITE_FRAGMENT)
        self.mesh_program = ctx.program(VERTEX + MESH_VERTEX, MESH_FRAGMENT)
        # moderngl binds the last framebuffer again whenever it makes one, so that one must never be freed.
        self.resting = ctx.empty_framebuffer((1, 1))
        self.page = ctx.texture((PAGE_SIDE, PAGE_SIDE), 4)
        self.layout = np.dtype([("rectangle", self.rectangle_type, 4), ("rest", "f4", 8)])
        self.stream = ctx.buffer(reserve=BATCH_SPRITES * self.layout.itemsize, dynamic=True)
        attributes = (self.stream, f"4{self.rectangle_type} 4f 4f/i", "rectangle", "cell", "options")
        self.quads = ctx.vertex_array(self.sprite_program, [attributes])
        self.shared = [self.quads, self.stream, self.page, self.sprite_program, self.mesh_program]

    def close(self):
        for resource in list(self.storage):
            self.release(resource)
        for item in [*self.shared, *self.samplers.values()]:
            item.release()

    def release(self, resource, description=None):
        self.cells.pop(resource, None)
        self.drawn.pop(resource, None)
        for item in self.storage.pop(resource, []):
            item.release()

    def create_texture(self, description):
        texture = Resource(texels=np.zeros((description.height, description.width, 4), np.uint8), dirty=None)
        texture.is_blank, texture.has_mips = True, description.mipmaps != "none"
        self.set_sampling(texture, description.sampling, description)
        for level in description.levels:
            self.write(texture, 0, 0, level.texels[0], description)
        return texture

    def redefine_texture(self, texture, description):
        self.release(texture)
        return self.create_texture(description)

    def update_texture(self, texture, change, description):
        self.write(texture, change.x, change.y, change.texels[0], description)

    def write(self, texture, x, y, texels, description):
        height, width = texels.shape[:2]
        if description.flip_y:
            texels, y = texels[::-1], description.height - y - height
        texture.texels[y : y + height, x : x + width] = texels
        left, top, right, bottom = texture.dirty or (x, y, x, y)
        texture.dirty = min(left, x), min(top, y), max(right, x + width), max(bottom, y + height)
        texture.version = next(versions)
        self.track_blankness(texture, texels)

    def track_blankness(self, texture, written):
        if texture.is_blank or written.shape == texture.texels.shape:
            texture.is_blank = not written[..., 3].any()

    def set_sampling(self, texture, sampling, description):
        mip = sampling.mip if texture.has_mips else "none"
        texture.sampling = (sampling.mag, sampling.min, mip, *sampling.wrap[:2])
        texture.version = next(versions)

    def belongs_in_atlas(self, texture):
        return texture.sampling == PLAIN and max(texture.texels.shape[:2]) <= LARGEST_CELL

    def clear_atlas(self):
        self.flush()
        self.cells.clear()

    def allocate_cell(self, width, height):
        x, y, shelf_height = self.shelf
        if x + width > PAGE_SIDE:
            x, y, shelf_height = 0, y + shelf_height, 0
        if y + height > PAGE_SIDE:
            self.clear_atlas()
            x, y, shelf_height = 0, 0, 0
        self.shelf = x + width, y, max(shelf_height, height)
        return x, y

    def make_resident(self, texture):
        """Returns the storage that holds the texture, and its part of that in texture coordinates."""
        height, width = texture.texels.shape[:2]
        in_atlas = self.belongs_in_atlas(texture)
        if texture not in (self.cells if in_atlas else self.storage):
            self.release(texture)
            texture.dirty = 0, 0, width, height
            if in_atlas:
                self.cells[texture] = self.allocate_cell(width, height)
            else:
                self.storage[texture] = [self.ctx.texture((width, height), 4)]
        image = self.page if in_atlas else self.storage[texture][0]
        x, y = self.cells.get(texture, (0, 0))
        if texture.dirty:
            left, top, right, bottom = texture.dirty
            texels = texture.texels[top:bottom, left:right]
            image.write(texels.tobytes(), (x + left, y + top, right - left, bottom - top))
            texture.dirty, texture.mips_are_stale = None, True
        self.refresh_mips(texture, image)
        return image, np.divide((x, y, width, height), image.size * 2)

    def refresh_mips(self, texture, image):
        if texture.mips_are_stale and texture.sampling[2] != "none":
            image.build_mipmaps()
            texture.mips_are_stale = False

    def create_mesh(self, description):
        offsets = np.zeros(3, "f4") if description.offsets is None else description.offsets
        arrays = {name: getattr(description, name).copy() for name in ("positions", "colors", "indices")}
        mesh = Resource(arrays={**arrays, "offsets": offsets.copy()}, changed=set())
        self.measure(mesh)
        return mesh

    def update_mesh(self, mesh, change, description):
        mesh.arrays[change.attribute][change.offset : change.offset + change.length] = change.data
        mesh.changed.add(change.attribute)
        mesh.version = next(versions)
        if self.moves_bounds(change.attribute):
            self.measure(mesh)

    def moves_bounds(self, attribute):
        return attribute in ("positions", "offsets")

    def measure(self, mesh):
        positions, offsets = (mesh.arrays[name].reshape(-1, 3)[:, :2] for name in ("positions", "offsets"))
        mesh.bounds = (*positions.min(0) + offsets.min(0), *positions.max(0) + offsets.max(0))

    def draw_mesh(self, mesh, x, y):
        self.flush()
        if mesh not in self.storage:
            positions, colors, indices, offsets = buffers = [*map(self.ctx.buffer, mesh.arrays.values())]
            tint = "3f1 x" if mesh.arrays["colors"].dtype == np.uint8 else "3f"
            layout = [(positions, "3f", "position"), (colors, tint, "tint"), (offsets, "3f/i", "offset")]
            vertices = self.ctx.vertex_array(
                self.mesh_program, layout, indices, mesh.arrays["indices"].itemsize
            )
            self.storage[mesh] = [vertices, *buffers]
        vertices, *buffers = self.storage[mesh]
        for buffer, (name, array) in zip(buffers, mesh.arrays.items(), strict=True):
            if name in mesh.changed:
                buffer.write(array)
        mesh.changed.clear()
        self.mesh_program["corner"] = x, y
        vertices.render(instances=len(mesh.arrays["offsets"]) // 3)

    def queue(self, sprite):
        if sprite.layer:
            image, cell, sampling = self.storage[sprite.layer][1], (0, 1, 1, -1), PLAIN
        else:
            (image, cell), sampling = self.make_resident(sprite.texture), sprite.texture.sampling
        if (image, sampling) != self.batch_key or len(self.batch) == BATCH_SPRITES:
            self.flush()
        self.batch_key = image, sampling
        mirrors = [wrap.startswith("mirror") for wrap in sampling[3:]]
        rectangle = sprite.x, sprite.y, sprite.width, sprite.height
        self.batch.append((rectangle, (*cell, sprite.tiles, sprite.translucent, *mirrors)))

    def flush(self):
        if not self.batch:
            return
        image, sampling = self.batch_key
        if sampling not in self.samplers:
            magnify, minify, mip, u, v = sampling
            filters = FILTERS[minify][mip], FILTERS[magnify]["none"]
            self.samplers[sampling] = self.ctx.sampler(u == "repeat", v == "repeat", filter=filters)
        image.use()
        self.samplers[sampling].use()
        self.stream.write(np.array(self.batch, self.layout).tobytes())
        self.quads.render(gl.TRIANGLE_STRIP, vertices=4, instances=len(self.batch))
        self.batch = []

    def bounds(self, sprite):
        return sprite.mesh.bounds if sprite.mesh else (0, 0, sprite.width, sprite.height)

    def is_visible(self, sprite, width, height):
        if sprite.translucent and sprite.texture.is_blank:
            return False
        left, top, right, bottom = self.bounds(sprite)
        return -right < sprite.x < width - left and -bottom < sprite.y < height - top

    def fingerprint(self, sprite):
        version = (sprite.texture or sprite.mesh or sprite.layer).version
        return version, sprite.x, sprite.y, sprite.width, sprite.height, sprite.tiles, sprite.translucent

    def redraw(self, target, sprites, size):
        self.storage[target][0].use()
        self.storage[target][0].clear(0, 0, 0, 1)
        self.ctx.enable_only(gl.BLEND)
        self.ctx.blend_func = gl.ONE, gl.ONE_MINUS_SRC_ALPHA
        self.sprite_program["size"] = self.mesh_program["size"] = size
        for sprite in sprites:
            if not self.is_visible(sprite, *size):
                continue
            if sprite.mesh:
                self.draw_mesh(sprite.mesh, sprite.x, sprite.y)
            else:
                self.queue(sprite)
        self.flush()

    def mark_redrawn(self, target):
        target.version = next(versions)

    def render(self, target, frame):
        size = frame.width, frame.height
        if target in self.storage and self.storage[target][1].size != size:
            self.release(target)
        if target not in self.storage:
            image = self.ctx.texture(size, 4)
            self.storage[target] = [self.ctx.framebuffer(image), image]
        content = [self.fingerprint(sprite) for sprite in frame.sprites]
        if target is self.screen or self.drawn.get(target) != content:
            self.redraw(target, frame.sprites, size)
            self.drawn[target] = content
            self.mark_redrawn(target)

    def show(self, frame):
        for layer in frame.layers:
            self.render(layer.target, layer)
        self.render(self.screen, frame)
        self.resting.use()
        return self.storage[self.screen][0]


class Target:
    engine_class = Engine
    kinds = (
        *("translucent-sprites", "scaled-sprites", "tiled-sprites", "render-layers", "meshes", "byte-colors"),
        *("instances", "wrap-per-axis", "sampling-changes", "generated-mips", "views", "flip-arrays"),
        *("shared-sources", "late-data", "redefinition", "loss", "while-lost"),
    )

    def moderngl_engine(self, ctx):
        return self.engine_class(ctx)
