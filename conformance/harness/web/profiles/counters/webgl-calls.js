/** A WebGL context for the counters profile, with the destinations that calls write into. */

import { closeContext, loseContext, openContext, restoreContext } from "../../gpu/contexts.js";
import { materialise } from "../../values.js";

/** @import { Step } from "../../steps.js" */

const GL = WebGL2RenderingContext;
const BUFFER_BYTES = 1 << 18;
/** @type {Record<string, number>} */
const UNPACK = {
  alignment: GL.UNPACK_ALIGNMENT,
  rowLength: GL.UNPACK_ROW_LENGTH,
  skipRows: GL.UNPACK_SKIP_ROWS,
  skipPixels: GL.UNPACK_SKIP_PIXELS,
  imageHeight: GL.UNPACK_IMAGE_HEIGHT,
  skipImages: GL.UNPACK_SKIP_IMAGES,
};
/** @type {number[]} */
const BUFFER_TARGETS = [
  ...[GL.ARRAY_BUFFER, GL.ELEMENT_ARRAY_BUFFER, GL.PIXEL_PACK_BUFFER, GL.PIXEL_UNPACK_BUFFER],
  ...[GL.UNIFORM_BUFFER, GL.TRANSFORM_FEEDBACK_BUFFER, GL.COPY_READ_BUFFER, GL.COPY_WRITE_BUFFER],
];
const FACES = [0, 1, 2, 3, 4, 5].map((face) => GL.TEXTURE_CUBE_MAP_POSITIVE_X + face);
/** @type {number[]} */
const LAYERED = [GL.TEXTURE_3D, GL.TEXTURE_2D_ARRAY];

export class WebGLSurface {
  entryPoints = [
    ...["bufferData", "bufferSubData", "texImage2D", "texImage3D", "texSubImage2D", "texSubImage3D"],
    ...["compressedTexImage2D", "compressedTexImage3D", "compressedTexSubImage2D", "compressedTexSubImage3D"],
  ];
  /** @type {Map<string, any>} */
  #destinations = new Map();
  /** @type {Record<string, number>} */
  #unpack = {};
  #hasPixelBuffer = false;

  /** @param {string} name */
  static open(name) {
    return new WebGLSurface(openContext(name === "webgl1" ? "webgl" : "webgl2"));
  }

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.wrapped = gl;
    this.#reset();
  }

  async lose() {
    await loseContext(this.wrapped);
  }

  async restore() {
    await restoreContext(this.wrapped);
    this.#reset();
  }

  close() {
    closeContext(this.wrapped);
  }

  /** Keeps the page from running far ahead of the driver, which a later program would then wait for. */
  settle() {
    // The wait passes while the reply travels.
    setTimeout(() => this.wrapped.getError());
  }

  /**
   * Binds the call's destination, and gives its arguments.
   * @param {Step} step
   */
  prepare({ call, args, unpack = {}, unbound, storage, pixelBuffer }) {
    const gl = this.wrapped;
    const [target] = args;
    if (this.#hasPixelBuffer) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    this.#hasPixelBuffer = pixelBuffer || target === gl.PIXEL_UNPACK_BUFFER;
    for (const key in this.#unpack) gl.pixelStorei(UNPACK[key], key === "alignment" ? 4 : 0);
    if (BUFFER_TARGETS.includes(target)) {
      gl.bindBuffer(target, unbound ? null : this.#buffer(target, call));
    } else if (target === gl.TEXTURE_2D || FACES.includes(target) || LAYERED.includes(target)) {
      const point = FACES.includes(target) ? gl.TEXTURE_CUBE_MAP : target;
      gl.bindTexture(point, unbound ? null : this.#texture(point, storage));
    }
    for (const key in (this.#unpack = unpack)) gl.pixelStorei(UNPACK[key], unpack[key]);
    if (pixelBuffer) gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, this.#buffer(gl.PIXEL_UNPACK_BUFFER, "source"));
    return /** @type {unknown[]} */ (args).map((value) => materialise(value));
  }

  /**
   * @param {string} what
   * @returns {() => void}
   */
  prepareOther(what) {
    const gl = this.wrapped;
    for (const point of [gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER])
      gl.bindBuffer(point, this.#buffer(point, "copy"));
    const texture = gl.createTexture();
    /** @type {Record<string, () => void>} */
    const calls = {
      storage() {
        gl.bindTexture(gl.TEXTURE_3D, gl.createTexture());
        gl.texStorage3D(gl.TEXTURE_3D, 1, gl.RGBA8, 2, 2, 2);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texStorage2D(gl.TEXTURE_2D, 2, gl.RGBA8, 2, 2);
      },
      mipmap: () => gl.generateMipmap(gl.TEXTURE_2D),
      copy() {
        gl.copyBufferSubData(gl.COPY_READ_BUFFER, gl.COPY_WRITE_BUFFER, 0, 0, 16);
        gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1);
        gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, 1, 1, 0);
      },
      uniform() {
        gl.uniform4fv(null, new Float32Array(4));
        gl.uniformMatrix4fv(null, false, new Float32Array(16));
        gl.uniform1i(null, 1);
      },
      // WebGL maps nothing; this is its one way to a buffer's bytes.
      map: () => gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, new Uint8Array(16)),
    };
    if (what === "mipmap" || what === "copy") calls.storage();
    return calls[what];
  }

  #reset() {
    this.#destinations.clear();
    this.#unpack = {};
    for (const name of this.wrapped.getSupportedExtensions() ?? []) {
      if (/compress/.test(name)) this.wrapped.getExtension(name);
    }
  }

  /**
   * @param {number} target
   * @param {string} purpose
   */
  #buffer(target, purpose) {
    const [gl, key] = [this.wrapped, `${target} ${purpose}`];
    if (!this.#destinations.has(key)) {
      this.#destinations.set(key, gl.createBuffer());
      gl.bindBuffer(target, this.#destinations.get(key));
      Reflect.apply(GL.prototype.bufferData, gl, [target, BUFFER_BYTES, gl.STATIC_DRAW]);
    }
    return this.#destinations.get(key);
  }

  /**
   * @param {number} point
   * @param {Step | undefined} storage
   */
  #texture(point, storage) {
    const [gl, key] = [this.wrapped, `${point} ${storage?.format}`];
    if (!this.#destinations.has(key)) {
      this.#destinations.set(key, gl.createTexture());
      gl.bindTexture(point, this.#destinations.get(key));
      if (storage) allocate(gl, point, storage);
    }
    return this.#destinations.get(key);
  }
}

/**
 * Goes by the prototype, beneath the wrappers under test.
 * @param {WebGL2RenderingContext} gl
 * @param {number} point
 * @param {Step} storage
 */
function allocate(gl, point, { format, sized, width, height, depth }) {
  const isLayered = LAYERED.includes(point);
  const size = isLayered ? [width, height, depth] : [width, height];
  const api = /** @type {any} */ (GL.prototype);
  if (sized) {
    api[isLayered ? "texStorage3D" : "texStorage2D"].call(gl, point, 2, format, ...size);
    return;
  }
  for (const target of point === gl.TEXTURE_CUBE_MAP ? FACES : [point]) {
    for (const level of [0, 1]) {
      const sides = size.map((side) => side >> level);
      const define = api[isLayered ? "texImage3D" : "texImage2D"];
      define.call(gl, target, level, format, ...sides, 0, format, gl.UNSIGNED_BYTE, null);
    }
  }
}
