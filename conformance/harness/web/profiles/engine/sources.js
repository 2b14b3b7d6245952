/** The arrays and images that an engine is given. Each holds exactly the bytes of its step. */

import { encodePng } from "./png.js";

/**
 * @typedef {"array" | "view" | "canvas" | "bitmap" | "image" | "video-frame"} SourceKind
 * @typedef {HTMLCanvasElement | ImageBitmap | HTMLImageElement | VideoFrame} SourceImage
 * @typedef {ArrayBufferView & {BYTES_PER_ELEMENT: number}} TypedArray
 * @typedef {{level: number, x: number, y: number, z: number, width: number, height: number, layers: number}} Region
 * @typedef {{width: number, height: number, block: number[]}} Layout Of level 0.
 */

const VIEW_MARGIN = 16;
const MARGIN_BYTE = 0xab;

/** @param {ArrayBufferView} view */
export const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** @param {{array: string, source: SourceKind}} kind @param {Uint8Array} bytes @returns {TypedArray} */
export function makeArray({ array, source }, bytes) {
  const View = Reflect.get(globalThis, array);
  const margin = source === "view" ? VIEW_MARGIN : 0;
  const whole = new Uint8Array(bytes.length + 2 * margin);
  whole.fill(MARGIN_BYTE, 0, margin).fill(MARGIN_BYTE, margin + bytes.length);
  whole.set(bytes, margin);
  return new View(whole.buffer, margin, bytes.length / View.BYTES_PER_ELEMENT);
}

/** @param {Layout} layout @param {number} level @returns {number[]} Its width and height, in blocks. */
function blocksOf({ width, height, block }, level) {
  return [width, height].map((side, axis) => Math.ceil((side >> level || 1) / block[axis]));
}

/** @param {Uint8Array} level @param {Layout} layout @param {Region} region @param {Uint8Array} bytes Tightly packed. */
export function paint(level, layout, region, bytes) {
  const [[blockWidth, blockHeight, blockBytes], [columns, rows]] = [
    layout.block,
    blocksOf(layout, region.level),
  ];
  const rowBytes = Math.ceil(region.width / blockWidth) * blockBytes;
  const regionRows = Math.ceil(region.height / blockHeight);
  for (let row = 0; row < regionRows * region.layers; row++) {
    const layer = region.z + Math.floor(row / regionRows);
    const y = region.y / blockHeight + (row % regionRows);
    const start = ((layer * rows + y) * columns + region.x / blockWidth) * blockBytes;
    level.set(bytes.subarray(row * rowBytes, (row + 1) * rowBytes), start);
  }
}

/** @param {Uint8Array} texels @param {number} width */
const imageData = (texels, width) => new ImageData(new Uint8ClampedArray(texels), width);

/** @param {HTMLCanvasElement} canvas @param {Uint8Array} texels @param {number} width @param {number} height */
export function repaint(canvas, texels, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(imageData(texels, width), 0, 0);
  return canvas;
}

/** @type {Record<string, (texels: Uint8Array, width: number, height: number) => SourceImage | Promise<SourceImage>>} */
export const IMAGE_MAKERS = {
  canvas: (...picture) => repaint(document.createElement("canvas"), ...picture),
  bitmap: (texels, width) =>
    createImageBitmap(imageData(texels, width), { premultiplyAlpha: "none", colorSpaceConversion: "none" }),
  async image(...picture) {
    const image = new Image();
    image.src = `data:image/png;base64,${btoa(await encodePng(...picture))}`;
    await image.decode();
    return image;
  },
  "video-frame": (texels, codedWidth, codedHeight) =>
    new VideoFrame(texels, { format: "RGBA", codedWidth, codedHeight, timestamp: 0 }),
};
