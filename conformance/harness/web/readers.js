/** The renderers of one program, each on a watched context or device. */

import { ownerOf } from "../../observe/web/watch.js";
import { Traffic, recording } from "./traffic.js";

/** @import { Observation } from "./steps.js" */
/** @typedef {import("./webgl-gpu.js").WebGLGpu | import("./webgpu-gpu.js").WebGPUGpu} Gpu */

/**
 * Gives the last result.
 * @param {number | undefined} times
 * @param {() => any} work
 */
export async function repeated(times, work) {
  for (let left = times ?? 1; left > 1; left--) await work();
  return work();
}

export class Readers {
  /** @type {Map<number, {renderer: any, gpu: Gpu, unbilled: Map<string, Traffic>}>} */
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
      this.#open.set(
        reader,
        (open = { gpu, renderer: await this.makeRenderer(gpu.handle), unbilled: new Map() }),
      );
    }
    return open;
  }

  /**
   * An engine may upload as soon as it hears of a change. That is billed at the subject's next use.
   * @param {string} subject
   * @param {Observation} seen gets any error of the API
   * @param {() => unknown} change
   */
  async announce(subject, seen, change) {
    /** @type {Set<Gpu>} */
    const reached = new Set();
    try {
      await this.#record(subject, change, reached);
    } finally {
      for (const gpu of reached) await gpu.end(seen);
    }
  }

  /**
   * @param {string} subject
   * @param {() => any} work
   * @param {Set<Gpu>} [reached]
   */
  #record(subject, work, reached) {
    return recording((owner) => {
      for (const { gpu, unbilled } of this.#open.values()) {
        if (ownerOf(gpu.handle) !== owner) continue;
        reached?.add(gpu);
        if (!unbilled.has(subject)) unbilled.set(subject, new Traffic());
        return unbilled.get(subject);
      }
    }, work);
  }

  /**
   * Forgives what was sent for a subject that will not be used again.
   * @param {string} subject
   */
  forget(subject) {
    for (const { unbilled } of this.#open.values()) unbilled.delete(subject);
  }

  /** @param {number | undefined} reader */
  async lose(reader) {
    const { renderer, gpu, unbilled } = await this.get(reader);
    unbilled.clear();
    await gpu.lose();
    await renderer.restore(gpu.handle);
  }

  /**
   * Records what `work` sends, lets `readBack` look at its result, and notes any error of the API in either.
   * @param {number | undefined} reader
   * @param {string} subject
   * @param {Observation} seen
   * @param {(renderer: any) => any} work
   * @param {(result: any, traffic: Traffic, gpu: Gpu) => void} readBack
   */
  async observe(reader, subject, seen, work, readBack) {
    const { renderer, gpu, unbilled } = await this.get(reader);
    try {
      const result = await this.#record(subject, () => work(renderer));
      readBack(result, unbilled.get(subject) ?? new Traffic(), gpu);
    } finally {
      unbilled.delete(subject);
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
