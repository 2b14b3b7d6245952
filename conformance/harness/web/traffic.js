/** What reaches the API while the target works. */

import { toHex } from "./steps.js";

export class Traffic {
  /** @type {Record<string, any>[]} */
  uploads = [];
  /** @type {{size: number[], instances: number}[]} */
  draws = [];
  hasAllocated = false;

  /**
   * Offset and length are in the source's own units.
   * @param {any} source
   * @param {number} [offset]
   * @param {number} [length]
   * @param {string} [to]
   */
  toBuffer(source, offset = 0, length = undefined, to = "buffer") {
    const unit = source.BYTES_PER_ELEMENT ?? 1;
    const bytes = new Uint8Array(source.buffer ?? source, source.byteOffset ?? 0, source.byteLength);
    this.uploads.push({
      to,
      data: toHex(bytes.subarray(offset * unit, length === undefined ? undefined : (offset + length) * unit)),
    });
  }

  /**
   * @param {number[]} size of the texture
   * @param {number} level
   * @param {number} bytes
   */
  toTexture(size, level, bytes) {
    if (level === 0) this.uploads.push({ to: "texture", size, bytes });
  }

  get textureBytes() {
    return this.uploads.reduce((sum, upload) => sum + (upload.bytes ?? 0), 0);
  }
}

/** @type {Traffic | null} */
export let traffic = null;

/**
 * @param {() => any} work
 * @returns {Promise<[any, Traffic]>}
 */
export async function recording(work) {
  const own = (traffic = new Traffic());
  try {
    return [await work(), own];
  } finally {
    traffic = null;
  }
}
