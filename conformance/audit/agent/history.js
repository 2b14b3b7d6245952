// The audit's history of each buffer and texture, and the capped store of their shadows.
import { gridBytes, gridOf } from "../../observe/web/resources.js";
import { discard } from "./discards.js";
import { options, progress } from "./progress.js";
import { Shadow } from "./shadow.js";
import { NO_STACK, stackHere } from "./stacks.js";
/** @import { Box, Grid } from "../../observe/web/events.js" */
/** @import { Resource } from "../../observe/web/resources.js" */

/** Each shadow's history and level, the oldest first. @type {Map<Shadow, [History, number]>} */
const shadows = new Map();
export const shadowMemory = { held: 0, peak: 0 };
let lastVersion = 0;

/** @type {WeakMap<Resource, History>} */
const histories = new WeakMap();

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
  /** "video", "canvas" or "image", if its data last came from one. */
  source = "";
  /** Whether it is filled through a mapping, so that a copy from it is an upload. */
  isStaging = false;
  isGpuWritten = false;
  redundantCalls = 0;
  redundantBytes = 0;
  stack = NO_STACK;
  made = NO_STACK;
  dataMade = NO_STACK;
  /** The bytes with which it counts as live. */
  counted = 0;
  /** The level and the digest of each first upload whose bytes it still holds. @type {[number, string][]} */
  digests = [];
  stackStage = -1;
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
    this.isGpuWritten = true;
    if (this.digests.length > 0) this.#takeDigests(level);
    for (const shadow of level === undefined ? this.levels : [this.levels[level]]) shadow?.forget(box);
  }

  /** The application has thrown its content away. @param {number} [level] All when absent. */
  discard(level) {
    for (const [, digest] of this.#takeDigests(level)) discard(digest);
  }

  /** @param {number} [level] */
  #takeDigests(level) {
    const taken = this.digests.filter(([key]) => level === undefined || key === level);
    this.digests = level === undefined ? [] : this.digests.filter(([key]) => key !== level);
    return taken;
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

/** For a call that could not be understood: it may have written anywhere. @param {unknown} _ @param {string} [call] */
export function forgetEverything(_, call = "a call") {
  if (!progress.gaps.has(call)) progress.gaps.set(call, ["calls", call, stackHere()]);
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
