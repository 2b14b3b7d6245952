/** Gives a call's source bytes that differ from the destination's. */

/** Repeated, it converts to neither 0 nor 1 in any format: new colours are 0, and new depths 1. */
export const SOURCE_BYTE = 0x3c;

/**
 * @param {unknown[]} args
 * @param {number} byte
 */
export function fillSources(args, byte) {
  for (const value of args) {
    if (ArrayBuffer.isView(value))
      new Uint8Array(value.buffer, value.byteOffset, value.byteLength).fill(byte);
    if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer) new Uint8Array(value).fill(byte);
  }
}
