// Meshes with vertex colours. Their instances are thin ones.

import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";

import { MATRIX_LENGTH, matricesOf, moveInstances } from "../instance-matrices.js";

/** @import { FloatArray, Scene } from "@babylonjs/core" */
/** @import { MeshPart } from "gpuconform" */
/** @typedef {{mesh: Mesh, matrices: Float32Array | null}} Shape */

/** A hidden mesh whose y grows downwards. @param {Scene} scene */
export function meshInPixels(scene) {
  const mesh = new Mesh("mesh", scene);
  mesh.rotation.x = Math.PI;
  mesh.isVisible = false;
  return mesh;
}

/** @param {Scene} scene @returns {MeshPart<Shape>} */
export const meshes = (scene) => ({
  create({ positions, colors, colorSize, indices, offsets }) {
    const mesh = meshInPixels(scene);
    mesh.setVerticesData(VertexBuffer.PositionKind, positions, true);
    const layout = { updatable: true, size: colorSize, normalized: colors instanceof Uint8Array };
    mesh.setVerticesBuffer(new VertexBuffer(scene.getEngine(), colors, VertexBuffer.ColorKind, layout));
    mesh.setIndices(indices, null, true);
    const matrices = offsets && matricesOf(offsets);
    if (matrices) mesh.thinInstanceSetBuffer("matrix", matrices, MATRIX_LENGTH, false);
    return { mesh, matrices };
  },
  update({ mesh, matrices }, change, { positions, colors, indices }) {
    const { attribute } = change;
    if (attribute === "positions") mesh.updateVerticesData(VertexBuffer.PositionKind, positions, true);
    if (attribute === "colors")
      mesh.updateVerticesData(VertexBuffer.ColorKind, /** @type {FloatArray} */ (colors));
    if (attribute === "indices") mesh.updateIndices(indices);
    if (!matrices) return;
    if (attribute === "offsets") {
      moveInstances(matrices, change);
      mesh.thinInstanceBufferUpdated("matrix");
    }
    mesh.thinInstanceRefreshBoundingInfo(true);
  },
  dispose: ({ mesh }) => mesh.dispose(),
});
