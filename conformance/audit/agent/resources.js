// The audit's record of each buffer and texture, and the capped store of their shadows.
import { Shadow } from "./shadow.js";
/** @import { Box, Grid } from "./shadow.js" */

/**
 * @typedef {object} Options What conformance/audit/page.py hands over.
 * @property {number} frames
 * @property {number} warmUp
 * @property {number} shadowBytes
 * @property {Record<string, number>} rules The thresholds of conformance/audit/rules.py.
 * @property {Record<string, number>} pixelBytes By "format,type".
 * @property {Record<string, number[]>} blocks Width, height and bytes, by WebGPU format or GL enum.
 */
export const options = /** @type {Options} */ ({});
/** What the page has done so far. `busy` counts the promises of the GPU that it is waiting for. */
export const progress = { frame: 0, worked: false, stopped: false, busy: 0, unfollowed: 0, apis: new Set() };

/** Each shadow's resource and level, the oldest first. @type {Map<Shadow, [Resource, number]>} */
const shadows = new Map();
export const shadowMemory = { held: 0, peak: 0 };
const collected = new FinalizationRegistry((/** @type {Resource} */ resource) => resource.release());
let lastVersion = 0;

export class Resource {
  label = "";
  role = "";
  size = 0;
  /** False where the API refuses uploads to it. */
  writable = true;
  /** Moves whenever the content may have changed. */
  version = ++lastVersion;
  /** The hash of the render pass that left the present content, if one did. @type {number | null} */
  renderedBy = null;
  /** Null where a shadow was given up for the cap's sake. @type {(Shadow | null | undefined)[]} */
  levels = [];
  // This frame's uploads, kept by the ledger.
  frame = -1;
  firstPlace = 0;
  lastPlace = 0;
  revisited = false;
  fromHost = false;
  redundantCalls = 0;
  redundantBytes = 0;
  stack = "";
  stackStage = 0;
  /** @type {Record<string, import("./ledger.js").Tally | undefined>} */
  tallies = {};

  /** @param {"buffer" | "texture"} kind @param {object} handle The API's object, which is not kept alive. */
  constructor(kind, handle) {
    this.kind = kind;
    collected.register(handle, this);
  }

  touch() {
    this.version = ++lastVersion;
    this.renderedBy = null;
  }

  /** The GPU wrote here. @param {number} [level] All when absent. @param {Box} [box] */
  forget(level, box) {
    this.touch();
    for (const shadow of level === undefined ? this.levels : [this.levels[level]]) shadow?.forget(box);
  }

  /** @param {number} offset @param {number} length */
  forgetRange(offset, length) {
    this.forget(0, { x: offset, y: 0, z: 0, width: length, height: 1, depth: 1 });
  }

  /** The storage is gone. @param {number} [level] All when absent. */
  release(level) {
    this.touch();
    for (const [key, shadow] of this.levels.entries()) {
      if (level !== undefined && key !== level) continue;
      if (shadow && shadows.delete(shadow)) shadowMemory.held -= shadow.bytes.length;
      this.levels[key] = undefined;
    }
  }

  destroy() {
    this.release();
    this.writable = false;
  }

  /** @param {number} level @param {Grid} grid @returns {Shadow | null} Null when the cap leaves no room. */
  shadow(level, grid) {
    let shadow = this.levels[level];
    if (!shadow || shadow.grid.encoding !== grid.encoding) {
      if (shadow) this.release(level);
      shadow = makeRoom(grid.width * grid.height * grid.depth * grid.unit) ? new Shadow(grid) : null;
      this.levels[level] = shadow;
      if (!shadow) return null;
      shadows.set(shadow, [this, level]);
      shadowMemory.held += shadow.bytes.length;
      shadowMemory.peak = Math.max(shadowMemory.peak, shadowMemory.held);
    }
    shadow.lastFrame = progress.frame;
    return shadow;
  }
}

/** For a call that could not be understood: it may have written anywhere. */
export function forgetEverything() {
  progress.unfollowed++;
  for (const [resource] of shadows.values()) resource.forget();
}

/** Gives up shadows that have been idle for a frame, so that assets make way for what is sent all the time. @param {number} size */
function makeRoom(size) {
  if (size > options.shadowBytes) return false;
  for (const [shadow, [resource, level]] of shadows) {
    if (shadowMemory.held + size <= options.shadowBytes) break;
    if (shadow.lastFrame >= progress.frame - 1) continue;
    shadows.delete(shadow);
    shadowMemory.held -= shadow.bytes.length;
    resource.levels[level] = null;
  }
  return shadowMemory.held + size <= options.shadowBytes;
}
