/** The errors that no caller gets: those of timers, listeners and promises. Each goes to the step under way. */

import { fireWhatIsPending, nextTask } from "./clocks.js";

/** The browser raises this one by itself. */
const HARMLESS = /^ResizeObserver loop/;

/** @type {((error: unknown) => void) | null} */
let onUncaught = null;
let hasRaised = false;

/** @param {typeof onUncaught} listener */
export const hearUncaught = (listener) => void (onUncaught = listener);

/** This comes before a target is loaded. @param {(error: unknown) => void} log */
export function listenForUncaught(log) {
  /** @param {Event} event @param {unknown} error */
  function note(event, error) {
    event.preventDefault();
    log(error);
    hasRaised = true;
    onUncaught?.(error);
  }
  addEventListener(
    "error",
    (event) => HARMLESS.test(event.message) || note(event, event.error ?? event.message),
  );
  addEventListener("unhandledrejection", (event) => note(event, event.reason));
}

/** To wait after each step would slow every run, so that begins with a page's first such error. */
export const isRaising = () => hasRaised;

/** Lets the timers and promises that were left behind raise what they will. */
export async function settle() {
  fireWhatIsPending();
  // The browser tells of a rejection in a task of its own, which may come after the first of these.
  await nextTask();
  await nextTask();
}
