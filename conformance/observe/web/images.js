// Reads the pixels of a video, canvas or image, to tell a new frame from the last one.
import { bytesOf, identityOf } from "./hashing.js";
/** @import { Rows } from "./events.js" */

/** @type {OffscreenCanvasRenderingContext2D | undefined} */
let reader;

/** @param {any} source */
export function imageSize(source) {
  return {
    width: source.naturalWidth ?? source.videoWidth ?? source.displayWidth ?? source.width,
    height: source.naturalHeight ?? source.videoHeight ?? source.displayHeight ?? source.height,
  };
}

/**
 * @param {any} source @param {number} x @param {number} y Where the part that is uploaded begins.
 * @returns {{rows: Rows, unit: number, encoding: string}}
 */
export function imagePixels(source, x, y) {
  const { width, height } = imageSize(source);
  const image = source instanceof ImageData ? source : rasterize(source, width, height);
  const bytes = bytesOf(image.data);
  const unit = bytes.length / (width * height);
  let encoding = `${source[Symbol.toStringTag]} ${image.colorSpace} ${unit}`;
  // A 2D canvas premultiplies, which loses colours that a translucent still image keeps for the upload.
  if (
    (source instanceof ImageBitmap || "currentSrc" in source) &&
    !("videoWidth" in source) &&
    !isOpaque(bytes)
  ) {
    encoding += ` ${source instanceof ImageBitmap ? identityOf(source) : source.currentSrc}`;
  }
  const rowStride = width * unit;
  return { rows: { bytes, start: y * rowStride + x * unit, rowStride, imageStride: 0 }, unit, encoding };
}

/** @param {any} source @param {number} width @param {number} height */
function rasterize(source, width, height) {
  reader ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  );
  // Setting the size also clears it.
  Object.assign(reader.canvas, { width, height });
  reader.drawImage(source, 0, 0, width, height);
  return reader.getImageData(0, 0, width, height);
}

/** @param {Uint8Array} bytes */
function isOpaque(bytes) {
  for (let index = 3; index < bytes.length; index += 4) if (bytes[index] !== 255) return false;
  return true;
}
