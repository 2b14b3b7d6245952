"""raylib's meshes, which have colours of four bytes and indices of 16 bits."""

import numpy as np
import raylib as rl
from raylib import ffi

from backends.adapters.raylib.textures import Struct
from conformance.kit import Array, EngineMesh, MeshChange

MOST_INDEXED_VERTICES = 1 << 16
BUFFERS = {
    "positions": rl.RL_DEFAULT_SHADER_ATTRIB_LOCATION_POSITION,
    "colors": rl.RL_DEFAULT_SHADER_ATTRIB_LOCATION_COLOR,
    "indices": rl.RL_DEFAULT_SHADER_ATTRIB_LOCATION_INDICES,
}


class Meshes:
    def create(self, mesh: EngineMesh) -> Struct:
        positions, colors = mesh.positions.reshape(-1, 3), _byte_colors(mesh)
        if len(positions) > MOST_INDEXED_VERTICES:
            indices = mesh.indices.astype(np.intp)
            return upload(len(indices) // 3, positions[indices], colors=colors[indices])
        return upload(
            len(mesh.indices) // 3, positions, colors=colors, indices=mesh.indices.astype(np.uint16)
        )

    def update(self, native: Struct, change: MeshChange, mesh: EngineMesh) -> Struct:
        if not native.indices:
            rl.UnloadMesh(native)
            return self.create(mesh)
        first, data = change.offset, change.data
        if change.attribute == "indices":
            data = data.astype(np.uint16)
        elif change.attribute == "colors" and mesh.color_size == 3:
            first, data = first // 3 * 4, _byte_colors(mesh)[first // 3 :][: change.length // 3]
        buffer = BUFFERS[change.attribute]
        rl.UpdateMeshBuffer(native, buffer, ffi.from_buffer(data), data.nbytes, first * data.itemsize)
        return native

    def dispose(self, native: Struct, mesh: EngineMesh) -> None:
        rl.UnloadMesh(native)


def upload(triangles: int, vertices: Array, **others: Array) -> Struct:
    """The keywords are fields of `Mesh`."""
    mesh = ffi.new("Mesh *", {"vertexCount": len(vertices), "triangleCount": triangles})
    for field, array in {"vertices": vertices, **others}.items():
        # UnloadMesh frees it.
        memory = rl.MemAlloc(array.nbytes)
        ffi.memmove(memory, array, array.nbytes)
        setattr(mesh, field, memory)
    rl.UploadMesh(mesh, True)
    return mesh[0]


def _byte_colors(mesh: EngineMesh) -> Array:
    colors = mesh.colors.reshape(-1, mesh.color_size)
    if mesh.color_size == 4:
        return colors
    opaque = np.pad(colors.astype(np.float32), ((0, 0), (0, 1)), constant_values=1)
    return np.rint(opaque * 255).astype(np.uint8)
