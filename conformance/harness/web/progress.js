/** Tells page.py that a long program is getting on, so that it is not taken for a hang. */

import { nextTask, realNow } from "./clocks.js";

const MS_BETWEEN = 250;

let told = realNow();
/** @type {((nothing: "") => void) | null} */
let listener = null;

/** Resolves after a step, once some time has passed. @returns {Promise<"">} */
export function nextProgress() {
  return new Promise((resolve) => (listener = resolve));
}

export async function noteStep() {
  if (realNow() - told < MS_BETWEEN) return;
  told = realNow();
  listener?.("");
  listener = null;
  // Only between two tasks can page.py ask again.
  await nextTask();
}
