/** What every profile's runner does with a step. */

import { forgetNames, stackOf, startTracing, stopTracing } from "./tracing.js";

/** @typedef {Record<string, any>} Step */
/** @typedef {Record<string, any>} Observation */

/**
 * @param {Step[]} steps
 * @param {(step: Step, seen: Observation) => unknown} perform
 */
export async function performAll(steps, perform) {
  const observations = [];
  forgetNames();
  for (const step of steps) {
    // As in files/halting.py.
    if (step.op === "halt") throw "halted before cleaning up";
    /** @type {Observation} */
    const seen = {};
    observations.push(seen);
    if (step.trace) startTracing();
    try {
      const pending = perform(step, seen);
      if (pending) await pending;
    } catch (error) {
      noteError(seen, error);
      if (step.trace) seen.stack = stackOf(error).join("\n");
    }
    if (step.trace) seen.apiCalls = stopTracing();
  }
  return observations;
}

/**
 * @param {Observation} seen
 * @param {any} error
 */
export function noteError(seen, error) {
  seen.error ??= `${error?.code ? `[${error.code}] ` : ""}${describe(error)}`.slice(0, 2000);
}

/** @param {any} value */
export function describe(value) {
  try {
    return typeof value?.message === "string" ? `${value.name ?? "Error"}: ${value.message}` : String(value);
  } catch {
    return "an unprintable value";
  }
}

/**
 * Null unless both are numbers, so that the judge reports a wrong type where it belongs.
 * @param {unknown} after
 * @param {unknown} before
 */
export function difference(after, before) {
  return typeof after === "number" && typeof before === "number" ? after - before : null;
}

const DIGITS = new TextEncoder().encode("0123456789abcdef");
const DIGIT_VALUES = Uint8Array.from({ length: 128 }, (_, code) => parseInt(String.fromCharCode(code), 16));
const ASCII = new TextDecoder();

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  const codes = new Uint8Array(2 * bytes.length);
  for (let index = 0; index < bytes.length; index++) {
    codes[2 * index] = DIGITS[bytes[index] >> 4];
    codes[2 * index + 1] = DIGITS[bytes[index] & 15];
  }
  return ASCII.decode(codes);
}

/** @param {string} text */
export function fromHex(text) {
  const bytes = new Uint8Array(text.length / 2);
  for (let index = 0; index < bytes.length; index++)
    bytes[index] =
      (DIGIT_VALUES[text.charCodeAt(2 * index)] << 4) | DIGIT_VALUES[text.charCodeAt(2 * index + 1)];
  return bytes;
}

const TASKS = new MessageChannel();
/** @type {((value?: unknown) => void)[]} */
const awaitingTasks = [];
TASKS.port1.onmessage = () => awaitingTasks.shift()?.();

/** Returns to the event loop, without the 4 ms that nested timers wait. */
export function nextTask() {
  TASKS.port2.postMessage(null);
  return new Promise((resolve) => awaitingTasks.push(resolve));
}
