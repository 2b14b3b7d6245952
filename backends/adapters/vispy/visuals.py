"""vispy's stock visuals. Each has a GL program of its own, so one is drawn at every place that needs it."""

import numpy as np
from vispy import gloo
from vispy.visuals import ImageVisual, InstancedMeshVisual, MeshVisual
from vispy.visuals.filters import ShadingFilter, TextureFilter

from conformance.kit import Array, EngineMesh, MeshChange

CORNERS = np.array([(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0)], np.float32)
TEXCOORDS = CORNERS[:, :2]


class Quad:
    """A unit square that shows one of gloo's textures."""

    def __init__(self, *, is_lit: bool) -> None:
        self.visual = MeshVisual(CORNERS, np.array([(0, 1, 2), (0, 2, 3)]), color="white")
        self._filter, self._tiles = TextureFilter(np.zeros((1, 1, 4), np.uint8), TEXCOORDS), 1
        self.visual.attach(self._filter)
        if is_lit:
            self.visual.attach(ShadingFilter(ambient_light=1, diffuse_light=0, specular_light=0))

    def cover_with(self, texture: gloo.Texture2D, tiles: int) -> MeshVisual:
        # The filter's own `texture` takes only an array, and has no say in filters and wraps.
        self._filter.fshader["u_texture"] = texture
        if tiles != self._tiles:
            self._filter.texcoords, self._tiles = TEXCOORDS * tiles, tiles
        return self.visual


class Images:
    """An ImageVisual makes its own texture, so it is given the same arrays as gloo's."""

    def __init__(self) -> None:
        self._arrays: dict[gloo.Texture2D, Array] = {}
        self._visuals: dict[gloo.Texture2D, ImageVisual] = {}

    def __contains__(self, texture: gloo.Texture2D) -> bool:
        return texture in self._arrays

    def set_data(self, texture: gloo.Texture2D, array: Array) -> None:
        self._arrays[texture] = array
        if texture in self._visuals:
            self._visuals[texture].set_data(array)

    def drop(self, texture: gloo.Texture2D) -> None:
        self._arrays.pop(texture, None)
        self._visuals.pop(texture, None)

    def visual_of(self, texture: gloo.Texture2D) -> ImageVisual:
        if texture not in self._visuals:
            self._visuals[texture] = ImageVisual(self._arrays[texture])
        self._visuals[texture].interpolation = texture.interpolation
        return self._visuals[texture]


class Meshes:
    def create(self, mesh: EngineMesh) -> MeshVisual:
        if mesh.offsets is None:
            return MeshVisual(**_arrays_of(mesh))
        # The default backend has no instancing.
        gloo.gl.use_gl("gl+")
        unturned = np.tile(np.eye(3), (len(mesh.offsets) // 3, 1, 1))
        return InstancedMeshVisual(
            **_arrays_of(mesh), instance_positions=mesh.offsets, instance_transforms=unturned
        )

    def redefine(self, native: MeshVisual, mesh: EngineMesh) -> MeshVisual:
        if isinstance(native, InstancedMeshVisual) or mesh.offsets is not None:
            return self.create(mesh)
        native.set_data(**_arrays_of(mesh))
        return native

    def update(self, native: MeshVisual, change: MeshChange, mesh: EngineMesh) -> None:
        if change.attribute == "offsets":
            native.instance_positions = change.whole
        else:
            native.set_data(**_arrays_of(mesh))

    def dispose(self, native: MeshVisual, mesh: EngineMesh) -> None:
        """A visual has no dispose: gloo frees what nothing refers to."""


def _arrays_of(mesh: EngineMesh) -> dict[str, Array]:
    arrays = {"vertices": mesh.positions, "faces": mesh.indices, "vertex_colors": mesh.colors}
    return {name: array.reshape(-1, 3) for name, array in arrays.items()}
