"""Vertex lists with the stock shader of pyglet's shapes."""

from collections.abc import Callable

from pyglet import gl, shapes
from pyglet.graphics import Batch, Group, ShaderGroup

from conformance.kit import Array, EngineMesh, MeshChange


class Mesh:
    def __init__(self, mesh: EngineMesh, offstage: Batch) -> None:
        self._program, self._offstage = shapes.get_default_shader(), offstage
        self._batch, self._group = offstage, ShaderGroup(self._program)
        count = len(mesh.positions) // 3
        self.vertices = self._program.vertex_list_indexed(
            count,
            gl.GL_TRIANGLES,
            mesh.indices.tolist(),
            self._batch,
            self._group,
            position=("f", _flat(mesh.positions)),
            colors=("Bn" if mesh.color_size == 4 else "f", _rgba(mesh.colors, mesh.color_size)),
            translation=("f", (0, 0) * count),
            zposition=("f", (0,) * count),
            rotation=("f", (0,) * count),
        )

    def place(self, x: int, y: int, batch: Batch, parent: Group) -> None:
        self._move(batch, ShaderGroup(self._program, parent=parent))
        self.vertices.translation[:] = (x, y) * self.vertices.count

    def hide(self) -> None:
        self._move(self._offstage, ShaderGroup(self._program))

    def _move(self, batch: Batch, group: Group) -> None:
        if (batch, group) != (self._batch, self._group):
            self._batch.migrate(self.vertices, gl.GL_TRIANGLES, group, batch)
            self._batch, self._group = batch, group


class Meshes:
    def __init__(self, forget: Callable[[Mesh], None]) -> None:
        self._offstage, self._forget = Batch(), forget

    def create(self, mesh: EngineMesh) -> Mesh:
        return Mesh(mesh, self._offstage)

    def update(self, native: Mesh, change: MeshChange, mesh: EngineMesh) -> None:
        if change.attribute == "indices":
            native.vertices.indices = change.whole.tolist()
        elif change.attribute == "positions":
            first, values = change.offset // 3 * 2, _flat(change.data)
            native.vertices.position[first : first + len(values)] = values
        else:
            first, values = change.offset // mesh.color_size * 4, _rgba(change.data, mesh.color_size)
            native.vertices.colors[first : first + len(values)] = values

    def dispose(self, native: Mesh, mesh: EngineMesh) -> None:
        self._forget(native)
        native.vertices.delete()


def _flat(positions: Array) -> list[float]:
    return list(positions.reshape(-1, 3)[:, :2].ravel().tolist())


def _rgba(colors: Array, size: int) -> list[float]:
    return [channel for color in colors.reshape(-1, size).tolist() for channel in (*color, 1)[:4]]
