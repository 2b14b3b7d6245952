import { VERSION } from "pixi.js";

import { isBefore } from "../lacks.js";

/**
 * Announces a range of a buffer. Until 8.20, a range began at the start.
 * @param {import("pixi.js").Buffer} buffer @param {number} byteLength @param {number} byteOffset
 */
export function updateRange(buffer, byteLength, byteOffset) {
  if (isBefore(VERSION, "8.20")) buffer.update(byteOffset + byteLength);
  else buffer.update(byteLength, byteOffset);
}
