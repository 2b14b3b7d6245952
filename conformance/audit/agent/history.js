// The audit's history of each buffer and texture, and the capped store of their shadows.
import { gridBytes, gridOf } from "../../observe/web/resources.js";
import { Shadow } from "./shadow.js";
/** @import { Box, Grid } from "../../observe/web/events.js" */
/** @import { Formats, Resource } from "../../observe/web/resources.js" */

/**
 * @typedef {object} Options What conformance/audit/page.py hands over.
 * @property {number} frames
 * @property {number} warmUp
 * @property {number} shadowBytes
 * @property {Record<string, number>} rules The thresholds of conformance/audit/rules.py.
 * @property {Formats} formats
 */
export const options = /** @type {Options} */ ({});
/** What the page has done so far. `busy` counts the promises of the GPU that it is waiting for. */
export const progress = { frame: 0, worked: false, stopped: false, busy: 0, unfollowed: 0, apis: new Set() };

/** Each shadow's history and level, the oldest first. @type {Map<Shadow, [History, number]>} */
const shadows = new Map();
export const shadowMemory = { held: 0, peak: 0 };
let lastVersion = 0;

/** @type {WeakMap<Resource, History>} */
export const histories = new WeakMap();

/** @param {Resource} resource @returns {History} */
export function historyOf(resource) {
  return (
    histories.get(resource) ??
    /** @type {History} */ (histories.set(resource, new History(resource)).get(resource))
  );
}

export class History {
  /** Moves whenever the content may have changed. */
  version = ++lastVersion;
  /** The hash of the render pass that left the present content, if one did. @type {number | null} */
  renderedBy = null;
  /** Null where a shadow was given up for the cap's sake. @type {(Shadow | null | undefined)[]} */
  levels = [];
  /** The last frame in which a pass on it was encoded. */
  encodedFrame = -1;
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
  /** @type {Record<string, import("./ledger.js").Waste>} */
  waste = {};

  /** @param {Resource} resource */
  constructor(resource) {
    const image = resource.images.get(0);
    this.resource = resource;
    this.label = resource.handle.deref()?.label ?? "";
    /** What findings show: the bytes of a buffer, or of a texture's first image. */
    this.size = image ? gridBytes(gridOf(image)) : resource.bytes;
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

  /** The storage is gone. @param {number} [level] All when absent. */
  release(level) {
    this.touch();
    for (const [key, shadow] of this.levels.entries()) {
      if (level !== undefined && key !== level) continue;
      if (shadow && shadows.delete(shadow)) shadowMemory.held -= shadow.bytes.length;
      this.levels[key] = undefined;
    }
  }

  /** @param {number} level @param {Grid} grid @returns {Shadow | null} Null when the cap leaves no room. */
  shadow(level, grid) {
    let shadow = this.levels[level];
    if (!shadow || shadow.grid.encoding !== grid.encoding) {
      if (shadow) this.release(level);
      shadow = makeRoom(gridBytes(grid)) ? new Shadow(grid) : null;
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
  for (const [history] of shadows.values()) history.forget();
}

/** Gives up shadows that have been idle for a frame, so that assets make way for what is sent all the time. @param {number} size */
function makeRoom(size) {
  if (size > options.shadowBytes) return false;
  for (const [shadow, [history, level]] of shadows) {
    if (shadowMemory.held + size <= options.shadowBytes) break;
    if (shadow.lastFrame >= progress.frame - 1) continue;
    shadows.delete(shadow);
    shadowMemory.held -= shadow.bytes.length;
    history.levels[level] = null;
  }
  return shadowMemory.held + size <= options.shadowBytes;
}
