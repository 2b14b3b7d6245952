/** Reads the frame that an engine has shown. python/profiles/engine/frames.py is its twin. */

import { requireFrameSize } from "../../gpu/read-back.js";
import { packed } from "../../rows.js";
import { Unfollowed } from "../../steps.js";
import { bytesOf } from "./sources.js";
import { unwatched } from "./watch.js";

/** @import { Gpu } from "../../gpu/answers.js" */

/** @type {OffscreenCanvasRenderingContext2D | undefined} */
let reader;

/**
 * It starts at once, since a canvas keeps its picture only until the task ends.
 * @param {Gpu} gpu @param {unknown} shown What `show` returned. @param {number} width @param {number} height
 */
export function readFrame(gpu, shown, width, height) {
  return asData(
    unwatched(() => pixelsOf(gpu, shown ?? gpu.canvas, width, height)),
    width,
  );
}

/** It has none of the engine's objects in scope. @param {Promise<Uint8Array> | Uint8Array} pixels @param {number} width */
const asData = async (pixels, width) => packed(await pixels, 4 * width);

/** @param {Gpu} gpu @param {unknown} shown @param {number} width @param {number} height */
function pixelsOf(gpu, shown, width, height) {
  if (ArrayBuffer.isView(shown)) {
    if (shown.byteLength === 4 * width * height) return bytesOf(shown).slice();
    throw new Unfollowed(
      `show() returned ${shown.byteLength} bytes, and ${width}×${height} of RGBA8 has ${4 * width * height}`,
    );
  }
  if (!(shown instanceof HTMLCanvasElement || shown instanceof OffscreenCanvas))
    return gpu.readFrame(shown, width, height);
  requireFrameSize("canvas", [shown.width, shown.height], width, height);
  return gpu.readCanvas(shown) ?? copyOf(shown);
}

/** As it would look on a black page. @param {HTMLCanvasElement | OffscreenCanvas} canvas */
function copyOf(canvas) {
  const { width, height } = canvas;
  reader ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  );
  if (reader.canvas.width !== width || reader.canvas.height !== height)
    Object.assign(reader.canvas, { width, height });
  reader.fillRect(0, 0, width, height);
  reader.drawImage(canvas, 0, 0);
  return bytesOf(reader.getImageData(0, 0, width, height).data);
}
