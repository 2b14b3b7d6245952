/** The renderers of one program, each on a watched context or device. */

import { ownerOf } from "../../../observe/web/watch.js";
import { Answers } from "../gpu/answers.js";
import { unwatched } from "./engine/watch.js";
import { Traffic, recording } from "../traffic.js";

/** @import { Gpu } from "../gpu/answers.js" */
/** @import { Observation } from "../steps.js" */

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
  /** @type {Map<number, {renderer: any, gpu: Gpu, answers: Answers, unbilled: Map<string, Traffic>}>} */
  #open = new Map();

  /**
   * @param {(handle: any) => any} makeRenderer
   * @param {(reader: number) => Gpu} gpuOf
   */
  constructor(makeRenderer, gpuOf) {
    this.makeRenderer = makeRenderer;
    this.gpuOf = gpuOf;
  }

  async get(reader = 0) {
    let open = this.#open.get(reader);
    if (!open) {
      const gpu = this.gpuOf(reader);
      await gpu.open([]);
      const renderer = await this.makeRenderer(gpu.handle);
      this.#open.set(reader, (open = { gpu, renderer, answers: new Answers(gpu), unbilled: new Map() }));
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
    /** @type {Set<Answers>} */
    const reached = new Set();
    try {
      await this.#record(subject, change, reached);
    } finally {
      for (const answers of reached) answers.expectError(seen);
    }
  }

  /**
   * @param {string} subject
   * @param {() => any} work
   * @param {Set<Answers>} [reached]
   */
  #record(subject, work, reached) {
    return recording((owner) => {
      for (const { gpu, answers, unbilled } of this.#open.values()) {
        if (ownerOf(gpu.handle) !== owner) continue;
        reached?.add(answers);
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
    const { renderer, gpu, answers, unbilled } = await this.get(reader);
    unbilled.clear();
    await answers.collect();
    await gpu.lose();
    await gpu.restore();
    await gpu.takeError();
    await renderer.restore(gpu.handle);
  }

  /**
   * Records what `work` sends, lets `readBack` look at its result, and notes any error of the API in either.
   * @param {number | undefined} reader
   * @param {string} subject
   * @param {Observation} seen
   * @param {(renderer: any) => any} work
   * @param {(result: any, traffic: Traffic, gpu: Gpu) => Promise<Observation> | void} readBack
   */
  async observe(reader, subject, seen, work, readBack) {
    const { renderer, gpu, answers, unbilled } = await this.get(reader);
    try {
      const result = await this.#record(subject, () => work(renderer));
      const answer = unwatched(() => readBack(result, unbilled.get(subject) ?? new Traffic(), gpu));
      if (answer) answers.expect(seen, answer);
      if (gpu.isLostByAccident())
        throw new Error("the context or device was lost, though no step asked for that");
    } finally {
      unbilled.delete(subject);
      answers.expectError(seen);
    }
  }

  async close() {
    for (const { renderer, answers } of this.#open.values()) {
      await answers.collect();
      await renderer.dispose?.();
    }
  }
}
