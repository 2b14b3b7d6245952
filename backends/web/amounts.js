// Reads sizes out of a call's arguments. Nothing is coerced, since that could run the caller's code twice.

const IMAGE_BYTES_PER_PIXEL = 4;

/**
 * A whole number >= 0 that adds exactly; 0 for anything else that cannot be rounded down to one.
 * @param {unknown} value
 */
export function whole(value) {
  return typeof value === "number" && value > 0 && value <= Number.MAX_SAFE_INTEGER ? Math.floor(value) : 0;
}

/**
 * The unit of offsets and lengths: a typed array's element, else one byte (BYTE-1).
 * @param {any} source
 * @returns {number}
 */
function elementSize(source) {
  return source.BYTES_PER_ELEMENT ?? 1;
}

/**
 * The bytes that a view or buffer holds past `offset` elements, up to `length` elements if that is given.
 * @param {any} source
 * @param {unknown} [offset]
 * @param {unknown} [length]
 */
export function sourceBytes(source, offset, length) {
  const held = source.byteLength;
  const rest = offset === undefined ? held : Math.max(0, held - whole(offset) * elementSize(source));
  return length === undefined ? rest : Math.min(rest, whole(length) * elementSize(source));
}

/**
 * BYTE-9.
 * @param {unknown} width
 * @param {unknown} height
 * @param {unknown} depth
 */
export function imageBytes(width, height, depth) {
  return whole(width) * whole(height) * whole(depth) * IMAGE_BYTES_PER_PIXEL;
}

/**
 * An element's `width` and `height` are its layout size, so they come last (BYTE-9).
 * @param {any} image
 */
export function intrinsicImageBytes(image) {
  const width = image.naturalWidth ?? image.videoWidth ?? image.displayWidth ?? image.width;
  const height = image.naturalHeight ?? image.videoHeight ?? image.displayHeight ?? image.height;
  return imageBytes(width, height, 1);
}
