/** Meshes with vertex colours. Each has one mesh instance, which may be instanced. */

import * as pc from "playcanvas";
import { MATRIX_LENGTH, matricesOf, moveInstances } from "../instance-matrices.js";
import { createVertexColorMaterial } from "./looks.js";

/** @import { MeshDescription, MeshPart } from "gpuconform" */
/** @typedef {{instance: pc.MeshInstance, mesh: pc.Mesh, instancing?: {buffer: pc.VertexBuffer, matrices: Float32Array}}} Shape */

const MATRIX_BYTES = MATRIX_LENGTH * Float32Array.BYTES_PER_ELEMENT;

/** Its y grows downwards. @param {pc.Mesh} mesh @param {pc.Material} material */
export function instanceInPixels(mesh, material) {
  const node = new pc.GraphNode();
  node.setLocalEulerAngles(180, 0, 0);
  return new pc.MeshInstance(mesh, material, node);
}

/** @param {pc.GraphicsDevice} device @returns {MeshPart<Shape>} */
export function meshes(device) {
  /** @type {pc.Material | undefined} */
  let material;
  return {
    create(m) {
      const mesh = new pc.Mesh(device);
      for (const attribute of ["positions", "colors", "indices"]) setStream(mesh, attribute, m);
      mesh.update();
      const instance = instanceInPixels(mesh, (material ??= createVertexColorMaterial()));
      if (!m.offsets) return { instance, mesh };

      const matrices = matricesOf(m.offsets);
      const format = pc.VertexFormat.getDefaultInstancingFormat(device);
      const buffer = new pc.VertexBuffer(device, format, m.offsets.length / 3, { data: matrices });
      instance.setInstancing(buffer);
      return { instance, mesh, instancing: { buffer, matrices } };
    },
    update({ mesh, instancing }, change, m) {
      if (instancing && change.attribute === "offsets") {
        const { first, count } = moveInstances(instancing.matrices, change);
        instancing.buffer.unlock(first * MATRIX_BYTES, count * MATRIX_BYTES);
      } else {
        setStream(mesh, change.attribute, m);
        mesh.update();
      }
    },
    dispose({ instance, instancing }) {
      instance.destroy();
      instancing?.buffer.destroy();
    },
  };
}

/** @param {pc.Mesh} mesh @param {string} attribute @param {MeshDescription} m */
function setStream(mesh, attribute, { positions, colors, colorSize, indices }) {
  if (attribute === "positions") mesh.setPositions(positions);
  else if (attribute === "indices") mesh.setIndices(indices);
  else if (colors instanceof Uint8Array) mesh.setColors32(colors);
  else mesh.setColors(colors, colorSize);
}
