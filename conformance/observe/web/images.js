// Reads the pixels of a video, canvas or image, to tell a new frame from the last one.
import { bytesOf, identityOf } from "./hashing.js";
/** @import { Rows } from "./events.js" */

/** For 8 bits a channel, and for more. @type {Map<boolean, OffscreenCanvasRenderingContext2D>} */
const readers = new Map();

/** @param {any} source */
export function imageSize(source) {
  return {
    width: source.naturalWidth ?? source.videoWidth ?? source.displayWidth ?? source.width,
    height: source.naturalHeight ?? source.videoHeight ?? source.displayHeight ?? source.height,
  };
}

/**
 * @param {any} source @param {number} x @param {number} y Where the part that is uploaded begins.
 * @param {boolean} isFine Whether the texture has more than 8 bits a channel.
 * @returns {{rows: Rows, unit: number, encoding: string}}
 */
export function imagePixels(source, x, y, isFine) {
  const { width, height } = imageSize(source);
  const image = source instanceof ImageData ? source : rasterize(source, width, height, isFine);
  const bytes = bytesOf(image.data);
  const unit = bytes.length / (width * height);
  let encoding = `${source[Symbol.toStringTag]} ${image.colorSpace} ${unit}`;
  const isStill = (source instanceof ImageBitmap || "currentSrc" in source) && !("videoWidth" in source);
  // A 2D canvas premultiplies and rounds, which loses colours that a still image keeps for the upload.
  if (isStill && (isFine || !isOpaque(bytes))) {
    encoding += ` ${source instanceof ImageBitmap ? identityOf(source) : source.currentSrc}`;
  } else if (isFine && image !== source && unit === 4) {
    throw new RangeError("this browser reads a video or a canvas at only 8 bits a channel");
  }
  const rowStride = width * unit;
  return { rows: { bytes, start: y * rowStride + x * unit, rowStride, imageStride: 0 }, unit, encoding };
}

/** @param {any} source @param {number} width @param {number} height @param {boolean} isFine */
function rasterize(source, width, height, isFine) {
  const settings = { willReadFrequently: true, colorType: isFine ? "float16" : "unorm8" };
  const reader =
    readers.get(isFine) ??
    /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d", settings));
  readers.set(isFine, reader);
  // Setting the size also clears it.
  Object.assign(reader.canvas, { width, height });
  reader.drawImage(source, 0, 0, width, height);
  return reader.getImageData(0, 0, width, height, { pixelFormat: isFine ? "rgba-float16" : "rgba-unorm8" });
}

/** @param {Uint8Array} bytes */
function isOpaque(bytes) {
  for (let index = 3; index < bytes.length; index += 4) if (bytes[index] !== 255) return false;
  return true;
}
