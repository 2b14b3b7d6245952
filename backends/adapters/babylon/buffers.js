// Each buffer belongs to a mesh of its own, since Babylon restores vertices and indices through their geometry.

import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { StorageBuffer } from "@babylonjs/core/Buffers/storageBuffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import { Geometry } from "@babylonjs/core/Meshes/geometry.js";

/** @import { IndicesArray, Mesh, WebGPUEngine } from "@babylonjs/core" */
/** @import { Adapter, BufferDescription, TypedArray } from "gpuconform" */
/** @import { Stage } from "./stage.js" */
/** @typedef {{mesh: Mesh, geometry: Geometry, block?: UniformBuffer, storage?: StorageBuffer}} Holder */

const VERTICES = 64;
const indices = (/** @type {TypedArray | null} */ data) => /** @type {IndicesArray} */ (data);

/** @param {Stage} stage @returns {Adapter["buffer"]} */
export const buffers = (stage) => ({
  create: (b) => create(stage, b),
  update({ geometry, block, storage }, change, { role }) {
    const data = /** @type {TypedArray} */ (change.data);
    if (block) setUniforms(block, data, change.offset);
    else if (storage) storage.update(data, change.byteOffset);
    else if (role === "index") geometry.updateIndices(indices(data), change.byteOffset);
    else {
      // An offset that is not in bytes counts floats.
      const useBytes = change.unit === "bytes" || !(data instanceof Float32Array);
      geometry.updateVerticesDataDirectly(
        "position",
        data,
        useBytes ? change.byteOffset : change.offset,
        useBytes,
      );
    }
  },
  announce({ geometry, block, storage }, { offset, length, byteOffset }, { role, data }) {
    if (block) setUniforms(block, data.subarray(offset, offset + length), offset);
    else if (storage) storage.update(data.subarray(offset, offset + length), byteOffset);
    else if (role === "index") geometry.updateIndices(indices(data));
    else geometry.updateVerticesDataDirectly("position", data, 0);
  },
  redefine(holder, b) {
    if (b.role === "vertex" || b.role === "index") return setGeometry(stage, holder.geometry, b);
    // A uniform buffer's layout is final, and so is a storage buffer's size.
    dispose(holder);
    return create(stage, b);
  },
  // Without `noDelay`, the result would wait for the end of another frame.
  read: ({ storage }) => storage?.read(0, undefined, undefined, true),
  draw: ({ mesh }) => stage.draw(mesh),
  dispose,
});

/** @param {Stage} stage @param {BufferDescription} b @returns {Holder} */
function create(stage, b) {
  const mesh = stage.mesh();
  const material = (mesh.material = stage.material(stage.shaders.buffers(b.role)));
  const geometry = new Geometry(Geometry.RandomId(), stage.scene, undefined, true, mesh);
  material.fillMode = Constants.MATERIAL_PointListDrawMode;
  mesh.isUnIndexed = b.role !== "index";
  if (b.role !== "vertex") geometry.setVerticesData("position", new Float32Array(3 * VERTICES));
  if (b.role === "storage") {
    const storage = new StorageBuffer(/** @type {WebGPUEngine} */ (stage.engine), b.data.byteLength);
    storage.update(b.data);
    material.setStorageBuffer("words", storage);
    return { mesh, geometry, storage };
  }
  if (b.role !== "uniform") {
    setGeometry(stage, geometry, b);
    return { mesh, geometry };
  }
  const block = new UniformBuffer(stage.engine);
  for (const index of b.data.keys()) block.addUniform(`u${index}`, 1);
  setUniforms(block, b.data, 0);
  material.setUniformBuffer("Block", block);
  return { mesh, geometry, block };
}

/** @param {Stage} stage @param {Geometry} geometry @param {BufferDescription} b */
function setGeometry({ engine }, geometry, { role, data }) {
  if (role === "index") return geometry.setIndices(indices(data), null, true);
  // One byte is all that every buffer has. With any other stride, Babylon would repack the buffer for WebGPU.
  const layout = { type: VertexBuffer.UNSIGNED_BYTE, normalized: true, size: 1, stride: 4, useBytes: true };
  geometry.setVerticesBuffer(new VertexBuffer(engine, data, "position", { updatable: true, ...layout }), 1);
}

/** @param {UniformBuffer} block @param {TypedArray} data @param {number} offset */
function setUniforms(block, data, offset) {
  const method =
    data instanceof Int32Array ? "updateInt" : data instanceof Uint32Array ? "updateUInt" : "updateFloat";
  for (const [index, value] of data.entries()) block[method](`u${offset + index}`, value);
  block.update();
}

/** @param {Holder} holder */
function dispose({ mesh, block, storage }) {
  mesh.dispose(false, true);
  block?.dispose();
  storage?.dispose();
}
