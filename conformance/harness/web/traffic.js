/** What reaches the API while the target works. */

import { toHex } from "./steps.js";

/** @typedef {{texture: any, sampler: any, view?: any}} Sampled */

export class Traffic {
  /** @type {Record<string, any>[]} */
  uploads = [];
  /** @type {{size: number[], instances: number}[]} */
  draws = [];
  hasAllocated = false;
  /**
   * The textures that the last draw could sample.
   * @type {Sampled[]}
   */
  sampled = [];

  /** @param {boolean} notesSampled WebGL is slow to tell */
  constructor(notesSampled) {
    this.notesSampled = notesSampled;
  }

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

/** @typedef {(handle: object | undefined) => Traffic | undefined} Accounts */

/** @type {Accounts | null} */
let accounts = null;

/**
 * Undefined unless what reaches this context or device is being recorded.
 * @param {object | undefined} handle
 */
export function trafficOf(handle) {
  return accounts?.(handle);
}

/**
 * @param {Accounts} into
 * @param {() => any} work
 */
export async function recording(into, work) {
  accounts = into;
  try {
    return await work();
  } finally {
    accounts = null;
  }
}
