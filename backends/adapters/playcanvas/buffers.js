/** Vertex, index and storage buffers, each with a mesh instance of its own. None can change its size. */

import * as pc from "playcanvas";
import { bytesOf } from "./textures.js";

/** @import { BufferDescription, BufferPart } from "gpuconform" */
/** @import { Stage } from "./stage.js" */
/** @typedef {{buffer: pc.VertexBuffer | pc.IndexBuffer | pc.StorageBuffer, instance: pc.MeshInstance}} Buffered */

/** A vertex, and a range that is uploaded, are made of units of this many bytes. */
const UNIT = 4;

/** @param {Stage} stage @returns {BufferPart<Buffered>} */
export function buffers(stage) {
  /** @param {BufferDescription} b */
  function createIndices({ data }) {
    const format = data instanceof Uint16Array ? pc.INDEXFORMAT_UINT16 : pc.INDEXFORMAT_UINT32;
    const buffer = new pc.IndexBuffer(stage.device, format, data.length, pc.BUFFER_STATIC, data);
    return { buffer, instance: stage.instanceOfBuffers(null, buffer) };
  }

  /** @param {BufferDescription} b */
  function createVertices({ data }) {
    const isWhole = data.byteLength % UNIT === 0;
    const buffer = stage.vertexBuffer(Math.ceil(data.byteLength / UNIT), isWhole ? data : undefined);
    if (!isWhole) write(buffer, data, 0, data.byteLength);
    return { buffer, instance: stage.instanceOfBuffers(buffer, null) };
  }

  /** @param {BufferDescription} b */
  function createStorage({ data }) {
    const usage = pc.BUFFERUSAGE_COPY_SRC | pc.BUFFERUSAGE_COPY_DST;
    const buffer = new pc.StorageBuffer(stage.device, data.byteLength, usage);
    write(buffer, data, 0, data.byteLength);
    return { buffer, instance: stage.instanceOfStorage(buffer) };
  }

  return {
    create(b) {
      if (b.role === "storage") return createStorage(b);
      return b.role === "index" ? createIndices(b) : createVertices(b);
    },
    announce: ({ buffer }, { byteOffset, byteLength }, b) => write(buffer, b.data, byteOffset, byteLength),
    read: ({ buffer }, { data }) =>
      /** @type {pc.StorageBuffer} */ (buffer).read(0, data.byteLength, null, true),
    draw: ({ instance }) => stage.draw(instance),
    dispose({ buffer, instance }) {
      instance.destroy();
      // The others go with their mesh.
      if (buffer instanceof pc.StorageBuffer) buffer.destroy();
    },
  };
}

/** @param {Buffered["buffer"]} buffer @param {ArrayBufferView} data @param {number} offset @param {number} length */
function write(buffer, data, offset, length) {
  if (buffer instanceof pc.StorageBuffer) return buffer.write(offset, bytesOf(data), offset, length);
  const storage = buffer.lock();
  if (storage instanceof ArrayBuffer) new Uint8Array(storage).set(bytesOf(data));
  if (offset % UNIT || length % UNIT) buffer.unlock();
  else buffer.unlock(offset, length);
}
