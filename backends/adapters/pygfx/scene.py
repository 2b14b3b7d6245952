"""The frame profile's scene as pygfx Buffers, Textures and world objects."""

from collections.abc import Sequence

import numpy as np
import pygfx as gfx
from pygfx.utils import array_from_shadertype

from backends.adapters.pygfx.shader import QuadMaterial, Quads
from conformance.adapter import ByteRange, Color, SceneDescription


def new_renderer(width: int, height: int, *, pixel_scale: int) -> gfx.WgpuRenderer:
    target = gfx.Texture(dim=2, size=(width, height, 1), format="rgba8unorm", colorspace="tex-srgb")
    return gfx.WgpuRenderer(target, pixel_scale=pixel_scale, pixel_filter="nearest", ppaa="none")


class PygfxScene:
    """pygfx has no usage hints, and no shared group that a material could join."""

    def __init__(self, description: SceneDescription) -> None:
        self._description = description
        self._camera = gfx.NDCCamera()
        self._shared = gfx.Buffer(array_from_shadertype({"color": "4xf4"}))
        self.set_shared(description.shared)
        # At this, the default scale, the suite can tell a target from pygfx's own colour buffer by size.
        self._targets = {
            name: new_renderer(description.width, target.height, pixel_scale=2)
            for name, target in description.targets.items()
        }
        self._maps = {name: renderer.target for name, renderer in self._targets.items()}
        for name, host in description.hosts.items():
            texels = np.frombuffer(host.data, np.uint8).reshape(host.height, host.width, 4)
            self._maps[name] = gfx.Texture(texels, dim=2)
        self._materials = {}
        for name, material in description.materials.items():
            self._materials[name] = QuadMaterial(self._shared, material.map and self._maps[material.map])
            self.set_material_color(name, material.color)
        self._buffers: dict[str, gfx.Buffer] = {}
        self._root = gfx.Scene()
        for name, mesh in description.meshes.items():
            colors, matrices = self._buffer(mesh.colors, "u4"), self._buffer(mesh.matrices, "4f4")
            quads = Quads(mesh.count, colors, matrices, self._materials[mesh.material])
            quads.name = name
            self._root.add(quads)

    def mark_buffer_dirty(self, name: str, byte_range: ByteRange | None = None) -> None:
        buffer = self._buffers[name]
        if byte_range:
            first = byte_range.offset // buffer.itemsize
            last = (byte_range.offset + byte_range.length - 1) // buffer.itemsize
            buffer.update_range(first, last - first + 1)
        else:
            buffer.update_full()

    def mark_host_frame(self, name: str) -> None:
        self._maps[name].update_full()

    def set_shared(self, color: Color) -> None:
        _set_color(self._shared, color)

    def set_material_color(self, name: str, color: Color) -> None:
        _set_color(self._materials[name].uniform_buffer, color)

    def draw(self, passes: Sequence[int], pictures: dict[int, gfx.WgpuRenderer]) -> None:
        """`pictures` has a renderer for each pass, and is filled in as needed."""
        scene = self._description
        maps = {
            scene.materials[scene.meshes[name].material].map
            for index in passes
            for name in scene.passes[index]
        }
        # pygfx leaves the order of render targets to the application.
        for name, renderer in self._targets.items():
            if name in maps:
                self._draw_meshes(renderer, [scene.targets[name].mesh])
                renderer.flush()
        for index in passes:
            if index not in pictures:
                pictures[index] = new_renderer(scene.width, 1, pixel_scale=1)
            self._draw_meshes(pictures[index], scene.passes[index])

    def _draw_meshes(self, renderer: gfx.WgpuRenderer, names: Sequence[str]) -> None:
        for quads in self._root.children:
            quads.visible = quads.name in names
        renderer.render(self._root, self._camera, clear=True, flush=False)

    def _buffer(self, name: str, item: str) -> gfx.Buffer:
        if name not in self._buffers:
            self._buffers[name] = gfx.Buffer(np.frombuffer(self._description.buffers[name].data, item))
        return self._buffers[name]


def _set_color(uniforms: gfx.Buffer, color: Color) -> None:
    uniforms.data["color"] = color
    uniforms.update_full()
