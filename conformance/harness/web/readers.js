/** The renderers of one program, each on a watched context or device. */

import { recording } from "./traffic.js";

/** @import { Observation } from "./steps.js" */
/** @import { Traffic } from "./traffic.js" */
/** @typedef {import("./webgl-gpu.js").WebGLGpu | import("./webgpu-gpu.js").WebGPUGpu} Gpu */

export class Readers {
  /** @type {Map<number, {renderer: any, gpu: Gpu}>} */
  #open = new Map();

  /**
   * @param {(handle: any) => any} makeRenderer
   * @param {(reader: number) => Promise<Gpu>} gpuOf
   */
  constructor(makeRenderer, gpuOf) {
    this.makeRenderer = makeRenderer;
    this.gpuOf = gpuOf;
  }

  async get(reader = 0) {
    let open = this.#open.get(reader);
    if (!open) {
      const gpu = await this.gpuOf(reader);
      gpu.reset();
      this.#open.set(reader, (open = { gpu, renderer: await this.makeRenderer(gpu.handle) }));
    }
    return open;
  }

  /**
   * Records what `work` sends, lets `readBack` look at its result, and notes any error of the API in either.
   * @param {number | undefined} reader
   * @param {Observation} seen
   * @param {(renderer: any) => any} work
   * @param {(result: any, traffic: Traffic, gpu: Gpu) => void} readBack
   */
  async observe(reader, seen, work, readBack) {
    const { renderer, gpu } = await this.get(reader);
    gpu.begin();
    try {
      readBack(...(await recording(() => work(renderer))), gpu);
    } finally {
      await gpu.end(seen);
    }
  }

  async close() {
    for (const { renderer, gpu } of this.#open.values()) {
      await gpu.flush();
      await renderer.dispose?.();
    }
  }
}
