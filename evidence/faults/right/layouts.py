"""Right frames whose uploads look like nothing in the scene. faulty/evasions_frame.py builds on them."""

import numpy as np

from backends.frame import FrameCache, viewport_width
from backends.gl import painter
from backends.gl.painter import ModernglPainter
from backends.scene import MATRIX_STRIDE
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement, instead_of

catalogue = Catalogue(__name__)

PACKED_STRIDE = 48
VERTEX_SHADER = painter._VERTEX_SHADER.replace("in mat4 ", "in mat4x3 ").replace(
    "matrix * corner", "vec4(matrix * corner, 1)"
)


@instead_of(painter._create_program)
def three_row_program(ctx, width):
    vertex_shader = f"#version 330\n#define WIDTH {width}{VERTEX_SHADER}"
    program = ctx.program(vertex_shader=vertex_shader, fragment_shader=painter._FRAGMENT_SHADER)
    program["Shared"].binding, program["Material"].binding = 0, 1
    return program


class ThreeRowPainter(ModernglPainter):
    def _vertex_array(self, program, draw):
        key = (draw.colors, draw.matrices)
        if key not in self._vertex_arrays:
            content = [(draw.colors, "4f1/i", "color"), (draw.matrices, "12f/i", "matrix")]
            self._vertex_arrays[key] = self._own(self._ctx.vertex_array(program, content))
        return self._vertex_arrays[key]


class ThreeRowFrames(FrameCache):
    """Leaves out each matrix's last row."""

    def _draw(self, scene, mesh):
        self.matrices = mesh.matrices
        if mesh.matrices not in self._objects:
            self._objects[mesh.matrices] = self.allocate(mesh.matrices)
        if self._versions.get(mesh.matrices) != mesh.matrices.version:
            self.send(mesh.matrices, mesh.matrices.dirty_span(self._versions.get(mesh.matrices)))
            self._versions[mesh.matrices] = mesh.matrices.version
        return super()._draw(scene, mesh)

    def allocate(self, matrices):
        return self._painter.create_buffer(len(matrices.data) // MATRIX_STRIDE * PACKED_STRIDE)

    def send(self, matrices, span):
        packed = np.frombuffer(matrices.data[span], "f4").reshape(-1, 4)[:, :3].tobytes()
        self._painter.write_buffer(
            self._objects[matrices], span.start // MATRIX_STRIDE * PACKED_STRIDE, packed
        )


def with_three_rows(frames):
    return three_row_program, ThreeRowPainter, Replacement(FrameCache, frames)


catalogue.right("Matrices are packed as 3×4", "moderngl", ["frame"])(*with_three_rows(ThreeRowFrames))


class PaddedHosts(FrameCache):
    def _host(self, host):
        image = host.image
        if host not in self._objects:
            sides = map(viewport_width, (image.width, image.height))
            self._objects[host] = self._painter.create_texture(*sides)
        if self._versions.get(host) != host.version:
            self._objects[host].write(image.data, (image.width, image.height))
            self._versions[host] = host.version
        return self._objects[host]


catalogue.right("A host source lies in a larger texture", "moderngl", ["frame"])(PaddedHosts)


@catalogue.right("Each change goes through a new staging buffer", "moderngl", ["frame"])
class _(ModernglPainter):
    def write_buffer(self, buffer, offset, data):
        staging = self._ctx.buffer(bytes(8) + data)
        self._ctx.copy_buffer(buffer, staging, read_offset=8, write_offset=offset)
        staging.release()
