/** What the GPU still owes a program. To wait for it takes a round trip, so that is put off for as long as can be. */

import { unwatched } from "../profiles/engine/watch.js";
import { noteError } from "../steps.js";

/** @import { Observation } from "../steps.js" */
/** @typedef {import("./webgl-gpu.js").WebGLGpu | import("./webgpu-gpu.js").WebGPUGpu} Gpu */

export class Answers {
  /** In order, each with the observation that it completes. @type {[Observation, Promise<Observation>][]} */
  #owed = [];

  /** @param {Gpu} gpu */
  constructor(gpu) {
    this.gpu = gpu;
  }

  /** @param {Observation} seen @param {Promise<Observation>} answer */
  expect(seen, answer) {
    this.#owed.push([seen, answer.catch(failure)]);
  }

  /** By default, the API's since the last one was taken. @param {Observation} seen */
  expectError(seen, taken = unwatched(() => this.gpu.takeError())) {
    const answer = taken.then((error) => ({ error }));
    this.expect(seen, answer);
  }

  /** The first error of a step stands, since any other may follow from it. */
  async collect() {
    unwatched(() => this.gpu.sendForAnswers());
    for (const [seen, answer] of this.#owed.splice(0)) {
      const { error, ...fields } = await answer;
      Object.assign(seen, fields);
      if (error) seen.error ??= error;
    }
  }
}

/** @param {unknown} error */
export function failure(error) {
  const seen = /** @type {Observation} */ ({});
  noteError(seen, error);
  return seen;
}
