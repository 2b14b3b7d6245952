"""What only the `picture` profile needs: a canvas, layers and meshes."""

from functools import cached_property

import numpy as np
import pygfx as gfx
from rendercanvas.offscreen import RenderCanvas

from backends.adapters.pygfx.stage import Stage, facing_the_camera
from conformance.kit import Array, EngineMesh, EngineTarget, Frame, MeshChange


class Screen:
    @cached_property
    def _canvas(self) -> RenderCanvas:
        return RenderCanvas()

    @cached_property
    def _stage(self) -> Stage:
        return Stage(self._canvas, is_opaque=False)

    def show(self, frame: Frame) -> object:
        for layer in frame.layers:
            layer.target.stage.render(layer.width, layer.height, layer.sprites)
        self._canvas.set_physical_size(frame.width, frame.height)
        # In a function for `request_draw`, an error would only be logged.
        self._stage.render(frame.width, frame.height, frame.sprites)
        return self._canvas.draw()


class Layer:
    def __init__(self, width: int, height: int) -> None:
        texture = gfx.Texture(dim=2, size=(width, height, 1), format="rgba8unorm", colorspace="tex-srgb")
        self.map = gfx.TextureMap(texture, filter="nearest", wrap="clamp")
        self.stage = Stage(texture, is_opaque=True)


class Layers:
    def create(self, target: EngineTarget) -> Layer:
        return Layer(target.width, target.height)

    def dispose(self, layer: Layer, _: object) -> None:
        """pygfx has no dispose: it frees what nothing refers to."""


class Meshes:
    """The stage gives a mesh its material."""

    def create(self, mesh: EngineMesh) -> gfx.Mesh:
        if mesh.offsets is None:
            return gfx.Mesh(_geometry(mesh), None)
        native = gfx.InstancedMesh(_geometry(mesh), None, len(mesh.offsets) // 3)
        _move_instances(native, 0, mesh.offsets)
        return native

    def redefine(self, native: gfx.Mesh, mesh: EngineMesh) -> gfx.Mesh:
        """An InstancedMesh keeps its count."""
        if isinstance(native, gfx.InstancedMesh) or mesh.offsets is not None:
            return self.create(mesh)
        native.geometry = _geometry(mesh)
        return native

    def update(self, native: gfx.Mesh, change: MeshChange, _: object) -> None:
        first, count = change.offset // 3, change.length // 3
        if change.attribute == "offsets":
            _move_instances(native, first, change.data)
            return
        buffer = getattr(native.geometry, change.attribute)
        buffer.data[first : first + count] = _rows(change.attribute, change.data)
        buffer.update_range(first, count)

    def dispose(self, native: gfx.Mesh, _: object) -> None:
        if native.parent:
            native.parent.remove(native)


def _geometry(mesh: EngineMesh) -> gfx.Geometry:
    arrays = {name: _rows(name, getattr(mesh, name)) for name in ("positions", "colors", "indices")}
    return gfx.Geometry(**arrays, normals=facing_the_camera(len(arrays["positions"])))


def _rows(attribute: str, data: Array) -> Array:
    """pygfx takes only elements of 32 bits, and vertex colours in linear light."""
    rows = data.reshape(-1, 3)
    if attribute == "indices":
        return np.asarray(rows, np.uint32)
    if attribute == "colors":
        srgb = np.asarray(rows, np.float32)
        return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return rows


def _move_instances(native: gfx.InstancedMesh, first: int, offsets: Array) -> None:
    matrix = np.eye(4)
    for index, offset in enumerate(offsets.reshape(-1, 3), first):
        matrix[:3, 3] = offset
        native.set_matrix_at(index, matrix)
