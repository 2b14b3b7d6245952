/** What an engine reads back itself, in the form of what a draw had bound. python/profiles/engine/reading.py is its twin. */

import { BUFFER_ROW_BYTES, packed } from "../../rows.js";
import { Unseen, describe, toHex } from "../../steps.js";

/** @param {unknown} given @param {boolean} isOfABuffer */
export function asObservation(given, isOfABuffer) {
  const view = given instanceof ArrayBuffer ? new Uint8Array(given) : given;
  if (!ArrayBuffer.isView(view))
    throw new Unseen(
      `read() must return an ArrayBuffer or a view of one, and not ${describe(given).slice(0, 80)}`,
    );
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  if (isOfABuffer) return { buffers: [packed(bytes, BUFFER_ROW_BYTES)] };
  const values = Float32Array.from(bytes, (byte) => byte / 255);
  return { readBytes: bytes.length, values: [toHex(new Uint8Array(values.buffer))] };
}
