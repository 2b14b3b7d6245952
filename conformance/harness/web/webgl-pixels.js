/** Reads pixels into one buffer on the GPU, so that a program waits for them once and not at every level. */

import { toHex } from "./steps.js";

const BUFFER_BYTES = 256 << 10;

export class PixelReader {
  #used = 0;
  /** @type {{start: number, end: number, deliver: (hex: string) => void}[]} */
  #pending = [];
  /** @type {WebGLBuffer | undefined} */
  #buffer;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
  }

  /**
   * From the bound framebuffer. They are delivered by the next `flush`.
   * @param {number[]} size
   * @param {(hex: string) => void} deliver
   */
  read([width, height], deliver) {
    const [gl, bytes] = [this.gl, 4 * width * height];
    if (bytes > BUFFER_BYTES) {
      const texels = new Uint8Array(bytes);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, texels);
      return deliver(toHex(texels));
    }
    if (this.#used + bytes > BUFFER_BYTES) this.flush();
    const start = this.#used;
    this.#withBuffer(() => gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, start));
    this.#used += bytes;
    this.#pending.push({ start, end: this.#used, deliver });
  }

  flush() {
    if (!this.#pending.length) return;
    const [gl, bytes] = [this.gl, new Uint8Array(this.#used)];
    this.#withBuffer(() => gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, bytes));
    for (const { start, end, deliver } of this.#pending.splice(0)) deliver(toHex(bytes.subarray(start, end)));
    this.#used = 0;
  }

  /** @param {() => void} work */
  #withBuffer(work) {
    const { gl } = this;
    const [bound, isNew] = [gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING), !this.#buffer];
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, (this.#buffer ??= gl.createBuffer()));
    if (isNew) gl.bufferData(gl.PIXEL_PACK_BUFFER, BUFFER_BYTES, gl.STREAM_COPY);
    work();
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, bound);
  }
}
