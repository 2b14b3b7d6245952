/** Each buffer is a DynamicBuffer with a model of its own, which must follow it when it is resized. */

import { Buffer } from "@luma.gl/core";
import { DynamicBuffer } from "@luma.gl/engine";
import { PLAIN, WITH_STORAGE, WITH_UNIFORMS, WITH_VERTICES } from "./shaders.js";

/** @import { BufferDescription, BufferPart } from "gpuconform" */
/** @import { Model, ModelProps } from "@luma.gl/engine" */
/** @import { Stage } from "./stage.js" */
/** @typedef {{buffer: DynamicBuffer, model: Model}} Buffered */

const USAGES = {
  vertex: Buffer.VERTEX,
  index: Buffer.INDEX,
  uniform: Buffer.UNIFORM,
  storage: Buffer.STORAGE,
};

/** @param {Stage} stage @returns {BufferPart<Buffered>} */
export function buffers(stage) {
  /** @param {BufferDescription} b */
  function create({ role, data }) {
    const usage = USAGES[role] | Buffer.COPY_SRC | Buffer.COPY_DST;
    const buffer = new DynamicBuffer(stage.device, { data, usage });
    return { buffer, model: stage.model(modelProps(role, buffer)) };
  }

  /** @param {Buffered} buffered */
  function dispose({ buffer, model }) {
    model.destroy();
    buffer.destroy();
  }

  return {
    create,
    dispose,
    update: ({ buffer }, { data, byteOffset }) => buffer.write(data, byteOffset),
    read: ({ buffer }) => buffer.readAsync(),
    draw: ({ model }) => stage.draw(model),

    redefine(buffered, b) {
      if (!canBecome(buffered.buffer, b)) {
        dispose(buffered);
        return create(b);
      }
      buffered.buffer.resize({ byteLength: b.data.byteLength });
      buffered.buffer.write(b.data);
      return buffered;
    },
  };
}

/** @param {BufferDescription["role"]} role @param {DynamicBuffer} buffer @returns {ModelProps} */
function modelProps(role, buffer) {
  if (role === "index") return { ...PLAIN, indexBuffer: buffer };
  if (role === "uniform") return { ...WITH_UNIFORMS, bindings: { block: buffer } };
  if (role === "storage") return { ...WITH_STORAGE, bindings: { stored: buffer } };
  return {
    ...WITH_VERTICES,
    bufferLayout: [{ name: "position", format: "unorm8x4" }],
    attributes: { position: buffer },
  };
}

/** The usage and the type of the indices are fixed. @param {DynamicBuffer} buffer @param {BufferDescription} b */
function canBecome(buffer, { role, data }) {
  if (!(buffer.usage & USAGES[role])) return false;
  return role !== "index" || buffer.props.indexType === `uint${8 * data.BYTES_PER_ELEMENT}`;
}
