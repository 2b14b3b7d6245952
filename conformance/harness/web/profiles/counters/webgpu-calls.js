/** A WebGPU queue for the counters profile, with the destinations that calls write into. */

import { openDevice } from "../../gpu/contexts.js";
import { materialise } from "../../values.js";

/** @import { Step } from "../../steps.js" */

const BUFFER_BYTES = 1 << 18;

export class QueueSurface {
  entryPoints = ["writeBuffer", "writeTexture", "copyExternalImageToTexture"];
  /** @type {Map<string, GPUTexture>} */
  #textures = new Map();
  #device;
  #buffer;

  static async open() {
    return new QueueSurface(await openDevice());
  }

  /** @param {GPUDevice} device */
  constructor(device) {
    this.#device = device;
    this.wrapped = device.queue;
    // Refused calls are intended, so they need not reach the console.
    device.onuncapturederror = (event) => event.preventDefault();
    this.#buffer = device.createBuffer({
      size: BUFFER_BYTES,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC,
    });
  }

  async lose() {
    this.close();
    await this.#device.lost;
  }

  async restore() {
    throw new Error("a WebGPU device is never restored");
  }

  close() {
    this.#device.destroy();
  }

  /** A queue holds on to every write until it is submitted. */
  settle() {
    this.wrapped.submit([]);
  }

  /**
   * @param {Step} step
   * @param {object[]} records
   */
  prepare({ args }, records) {
    const resource = (/** @type {Step} */ value) =>
      value.$ === "GPUBuffer" ? this.#buffer : this.#texture(value);
    return /** @type {unknown[]} */ (args).map((value) => materialise(value, resource, records));
  }

  /**
   * @param {string} what
   * @returns {() => void}
   */
  prepareOther(what) {
    const device = this.#device;
    if (what === "storage" || what === "mipmap") {
      return () =>
        device.createTexture({
          size: [2, 2],
          format: "rgba8unorm",
          usage: GPUTextureUsage.COPY_DST,
          mipLevelCount: 2,
        });
    }
    return () => {
      const buffer = device.createBuffer({
        size: 16,
        usage: GPUBufferUsage.COPY_DST,
        mappedAtCreation: true,
      });
      new Uint8Array(buffer.getMappedRange()).fill(1);
      buffer.unmap();
      const encoder = device.createCommandEncoder();
      if (what === "copy") encoder.copyBufferToBuffer(this.#buffer, 0, buffer, 0, 16);
      this.wrapped.submit([encoder.finish()]);
    };
  }

  /** @param {Step} description */
  #texture({ format, width, height, depth }) {
    if (!this.#textures.has(format)) {
      const isRenderable = /^(r8|rgba8)unorm$|^rgba(16|32)float$/.test(format);
      const usage = GPUTextureUsage.COPY_DST | (isRenderable ? GPUTextureUsage.RENDER_ATTACHMENT : 0);
      const descriptor = { size: [width, height, depth], format, usage, mipLevelCount: 2 };
      try {
        this.#textures.set(format, this.#device.createTexture(descriptor));
      } catch {
        // The device lacks this format. The rules read only the arguments, so a texture that names it will do.
        const standIn = this.#device.createTexture({ ...descriptor, format: "r8unorm" });
        this.#textures.set(format, Object.defineProperty(standIn, "format", { value: format }));
      }
    }
    return this.#textures.get(format);
  }
}
