// What the audit was asked for, and how far this document or Worker has come.
/** @import { Formats } from "../../observe/web/resources.js" */

/**
 * @typedef {object} Options What conformance/audit/page_agent.py hands over.
 * @property {number | null} frames After so many it stops.
 * @property {number} warmUp So many are sent one by one.
 * @property {number} shadowBytes
 * @property {Record<string, number>} rules The thresholds of conformance/audit/rules.py.
 * @property {Formats} formats
 * @property {string} mark What each message starts with.
 */
export const options = /** @type {Options} */ ({});

export const progress = {
  frame: 0,
  /** Whether the frame under way has done anything. */
  worked: false,
  stopped: false,
  /** The promises of the GPU that it is waiting for. */
  busy: 0,
  /** @type {Set<string>} */
  apis: new Set(),
  /** The contexts and devices that have done any work. */
  contexts: 0,
  /** What could not be followed, as a kind, a name and a stack. @type {Map<string, [string, string, number]>} */
  gaps: new Map(),
};
