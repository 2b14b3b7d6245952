/** Measures a format's pixel or block by what WebGL2 accepts, with no table. */

/** @typedef {{width: number, height: number, size: number}} Block */

const LARGEST = 32;
/** @type {Map<string, Block>} */
const measured = new Map();

/**
 * @param {WebGL2RenderingContext} gl with the default unpack state
 * @param {number[]} layout a compressed format; or an internal format, a format and a type
 */
export function measureBlock(gl, layout) {
  let block = measured.get(String(layout));
  if (!block) {
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    block = layout.length === 1 ? measureCompressed(gl, layout[0]) : measurePixel(gl, layout);
    measured.set(String(layout), block);
  }
  return block;
}

/**
 * The smallest pixel buffer that one pixel is taken from. One type has no typed array to try instead.
 * @param {WebGL2RenderingContext} gl
 * @param {number[]} layout
 */
function measurePixel(gl, [internalFormat, format, type]) {
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
  const size = least((bytes) => {
    gl.bufferData(gl.PIXEL_UNPACK_BUFFER, bytes, gl.STATIC_DRAW);
    gl.texImage2D(gl.TEXTURE_2D, 0, internalFormat, 1, 1, 0, format, type, 0);
    return !gl.getError();
  });
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  return { width: 1, height: 1, size };
}

/**
 * The data that one texel needs, and the widest and tallest images that need no more.
 * @param {WebGL2RenderingContext} gl
 * @param {number} format
 */
function measureCompressed(gl, format) {
  /** @type {(width: number, height: number, bytes: number) => boolean} */
  const accepts = (width, height, bytes) => {
    gl.compressedTexImage2D(gl.TEXTURE_2D, 2, format, width, height, 0, new Uint8Array(bytes));
    return !gl.getError();
  };
  const size = least((bytes) => accepts(1, 1, bytes));
  return {
    width: least((width) => !accepts(width + 1, 1, size)),
    height: least((height) => !accepts(1, height + 1, size)),
    size,
  };
}

/** @param {(number: number) => boolean} holds */
function least(holds) {
  for (let number = 1; number <= LARGEST; number++) if (holds(number)) return number;
  throw new Error(`nothing up to ${LARGEST} satisfies ${holds}`);
}
