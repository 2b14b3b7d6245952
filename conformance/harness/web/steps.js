/** What every profile's runner does with a step. */

import { nextTask } from "./clocks.js";
import { CloseLook } from "./close-look.js";
import { forgetNames, stackOf, startTracing, stopTracing } from "./tracing.js";
import { hearUncaught, isRaising, settle } from "./uncaught.js";

/** @typedef {Record<string, any>} Step */
/** @typedef {Record<string, any>} Observation */

/** The harness cannot observe what the target did, which is no fault of the target's. */
export class Unseen extends Error {}
/** A fault of the target, unless it never draws in a way that the harness can follow. */
export class Unfollowed extends Error {}

/** That of the step under way. @type {Observation | null} */
let current = null;

/** For a call that the API would have refused, had the harness not interfered. @param {string} text */
export const noteApiError = (text) => current && noteError(current, text);

/**
 * @param {Step[]} steps
 * @param {(step: Step, seen: Observation) => unknown} perform
 */
export async function performAll(steps, perform) {
  const observations = [];
  forgetNames();
  for (const step of steps) {
    // As in files/harness_messages.py.
    if (step.op === "halt") throw "halted before cleaning up";
    /** @type {Observation} */
    const seen = {};
    observations.push((current = seen));
    hearUncaught((error) => (seen.uncaught ??= describe(error).slice(0, 2000)));
    const look = step.trace === "closely" ? await CloseLook.begin() : null;
    if (step.trace) startTracing(look?.oversee ?? null);
    try {
      const pending = perform(step, seen);
      if (pending) await pending;
    } catch (error) {
      noteError(seen, error);
      if (step.trace) seen.stack = stackOf(error).join("\n");
    }
    if (step.trace) seen.apiCalls = stopTracing();
    if (look) Object.assign(seen, await look.end());
    if (observations.length === steps.length) await settle();
    else if (isRaising()) await nextTask().then(nextTask);
  }
  current = null;
  hearUncaught(null);
  return observations;
}

/**
 * @param {Observation} seen
 * @param {any} error
 */
export function noteError(seen, error) {
  if (error instanceof Unseen) return void (seen.unseen = error.message);
  if (error instanceof Unfollowed) seen.unfollowed = true;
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
