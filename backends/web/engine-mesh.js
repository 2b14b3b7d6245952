// An engine's meshes, and what a storage gets to paint for each sprite of a frame.

/** @import { BufferResource } from "./engine-buffer.js" */
/** @import { MeshChange, MeshDescription, Sprite } from "gpuconform" */

/**
 * @typedef {object} Drawn
 * @property {Sprite} sprite
 * @property {any[]} bound Its texture, or the buffers of its mesh.
 * @property {boolean} isPremultiplied
 */

/** Each of its arrays is a buffer. One with no instances has a single one, at the origin. */
export class MeshResource {
  /**
   * @param {MeshDescription} description
   * @param {(role: "vertex" | "index", data: import("gpuconform").TypedArray) => BufferResource} createBuffer
   */
  constructor({ positions, colors, colorSize, indices, offsets }, createBuffer) {
    offsets ??= new Float32Array(3);
    this.buffers = {
      positions: createBuffer("vertex", positions),
      colors: createBuffer("vertex", colors),
      offsets: createBuffer("vertex", offsets),
      indices: createBuffer("index", indices),
    };
    this.hasByteColors = colorSize === 4;
    this.hasWideIndices = indices instanceof Uint32Array;
    this.indices = indices.length;
    this.instances = offsets.length / 3;
  }

  /** @param {MeshChange} change */
  update({ attribute, offset, length, data }) {
    const { byteOffset, byteLength } = data;
    this.buffers[attribute].announce({ unit: "elements", offset, length, byteOffset, byteLength });
  }
}

/**
 * The scale and the offset from a sprite's pixels to clip space, and then its size and its tiles.
 * @param {Sprite} sprite @param {{width: number, height: number}} target @param {boolean} isFlipped
 */
export function placing({ x, y, width, height, tiles }, target, isFlipped) {
  const [across, down] = [2 / target.width, (isFlipped ? 2 : -2) / target.height];
  return [across, down, x * across - 1, y * down + (isFlipped ? -1 : 1), width, height, tiles, 0];
}
