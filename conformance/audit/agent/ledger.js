// Judges each upload and pass, and sums them into the batches that conformance/audit/collector.py reads.
import { mixWord } from "../../observe/web/hashing.js";
import { options, progress } from "./history.js";
import { UNKNOWN } from "./shadow.js";
/** @import { History } from "./history.js" */
/** @import { Box, Grid, Rows } from "../../observe/web/events.js" */

/**
 * @typedef {{calls: number, redundant: number, unchecked: number}} Shape How often calls of one form were made.
 * @typedef {{frames: number, count: number, bytes: number, resources: number}} Waste `frames` is a bit for each.
 */

/** By the call's JSON form, whose bytes the model counts. @type {Map<string, Shape>} */
let shapes = new Map();
const noActivity = () => ({ draws: 0, passes: 0, dispatches: 0, mapped_bytes: 0, uniform_bytes: 0 });
export const activity = noActivity();
/** @type {History[]} */
let resent = [];
/** The buffers that changed to each content in this frame. @type {Map<number, {size: number, buffers: History[]}>} */
let recipients = new Map();
/** @type {Set<History>} */
const suspects = new Set();
/** @type {object[]} */
let batchFrames = [];
/** @type {object[]} */
export const batches = [];

/** That of the upload call under way. @type {Shape} */
let shape;

/** @param {string} call */
export function countCall(call) {
  const known = shapes.get(call);
  shape = known ?? { calls: 0, redundant: 0, unchecked: 0 };
  if (!known) shapes.set(call, shape);
  shape.calls++;
  progress.worked = true;
}

/** @param {"draws" | "passes" | "dispatches" | "mapped_bytes" | "uniform_bytes"} what */
export function countActivity(what, amount = 1) {
  activity[what] += amount;
  progress.worked = true;
}

/** @param {History} buffer @param {number} offset @param {Uint8Array} bytes */
export function uploadBuffer(buffer, offset, bytes) {
  const length = bytes.length;
  if (length === 0 || !(offset >= 0 && offset + length <= buffer.size)) return;
  let shadow = buffer.levels[0];
  if (shadow === null) shape.unchecked++;
  shadow ??= buffer.shadow(0, { width: buffer.size, height: 1, depth: 1, unit: 1, encoding: "" });
  if (shadow) shadow.lastFrame = progress.frame;
  const changed = shadow ? shadow.write(offset, bytes, length >= options.rules.OVERSIZED_MIN_BYTES) : UNKNOWN;
  judge(buffer, offset, length, changed, buffer.size);
  if (changed > 0 && length >= options.rules.SHARED_MIN_BYTES && length <= options.rules.SHARED_MAX_BYTES) {
    noteRecipient(buffer, /** @type {DataView} */ (shadow?.view), offset, length);
  }
}

/**
 * @param {History} texture @param {number} level @param {Grid} grid @param {Box} box
 * @param {Rows} rows @param {boolean} fromHost Whether the source is a video, canvas or image.
 */
export function uploadTexture(texture, level, grid, box, rows, fromHost) {
  const payload = box.width * box.height * box.depth * grid.unit;
  const end = rows.start + (box.depth - 1) * rows.imageStride + (box.height - 1) * rows.rowStride;
  const fits =
    box.x + box.width <= grid.width && box.y + box.height <= grid.height && box.z + box.depth <= grid.depth;
  const refused =
    !fits || Math.min(box.x, box.y, box.z) < 0 || end + box.width * grid.unit > rows.bytes.length;
  if (!(payload > 0) || refused) return;
  if (texture.levels[level] === null) shape.unchecked++;
  const changed = texture.shadow(level, grid)?.writeBox(box, rows) ?? UNKNOWN;
  const place = [box.x, box.y, box.z].reduce(mixWord, level);
  // A host source does not say what changed in it, so sending all of a new frame is no fault.
  judge(texture, place, payload, changed, fromHost ? Infinity : grid.width * grid.height * grid.unit);
  texture.fromHost = fromHost;
}

/**
 * @param {History} resource @param {number} place Stands for the destination's origin.
 * @param {number} payload @param {number} changed @param {number} whole The bytes of the buffer or image.
 */
function judge(resource, place, payload, changed, whole) {
  if (resource.frame !== progress.frame) {
    resource.frame = progress.frame;
    resource.firstPlace = place;
    resource.revisited = false;
  } else if (changed === 0 && (place === resource.firstPlace || place === resource.lastPlace)) {
    resource.revisited = true;
  }
  resource.lastPlace = place;
  if (changed === 0) {
    shape.redundant++;
    if (resource.redundantCalls++ === 0) resent.push(resource);
    resource.redundantBytes += payload;
    return noteStack(resource);
  }
  resource.touch();
  const { OVERSIZED_MIN_BYTES, OVERSIZED_FACTOR } = options.rules;
  if (changed > 0 && payload >= Math.max(OVERSIZED_MIN_BYTES, whole / 2, changed * OVERSIZED_FACTOR)) {
    noteStack(resource);
    addWaste(resource, "oversized", 1, payload - changed);
  }
}

/** @param {History} buffer @param {DataView} view @param {number} offset @param {number} size */
function noteRecipient(buffer, view, offset, size) {
  let hash = size;
  let at = offset;
  for (; at + 4 <= offset + size; at += 4) hash = mixWord(hash, view.getInt32(at, true));
  for (; at < offset + size; at++) hash = mixWord(hash, view.getUint8(at));
  // V8 keeps 31 bits as a small integer, which is a much quicker key.
  hash >>= 1;
  const group = recipients.get(hash);
  if (!group) return void recipients.set(hash, { size, buffers: [buffer] });
  if (group.buffers.length < options.rules.SHARED_MIN_BUFFERS && group.buffers.includes(buffer)) return;
  if (group.buffers.push(buffer) === options.rules.SHARED_MIN_BUFFERS) noteStack(buffer);
}

/**
 * @param {History[]} targets @param {{version: number, renderedBy: number | null}[]} before Their state as it began.
 * @param {number | null} hash Of its commands and inputs; null if running it again could give something else.
 */
export function judgePass(targets, before, hash) {
  const renderedBy = hash === null ? null : mixWord(hash, progress.frame);
  const repeated = renderedBy !== null && before.every((state) => state.renderedBy === renderedBy);
  targets.forEach((target, index) => {
    target.renderedBy = renderedBy;
    if (repeated) target.version = before[index].version;
  });
  if (repeated && targets.length > 0) addWaste(targets[0], "rerendered", 1, targets[0].size);
}

/** A stack is expensive, so a resource's is taken once in the warm-up and once after it. @param {History} resource */
export function noteStack(resource) {
  const stage = progress.frame === 0 ? 0 : progress.frame < options.warmUp ? 1 : 2;
  if (resource.stackStage === stage) return;
  resource.stackStage = stage;
  const errors = /** @type {any} */ (Error);
  const limit = errors.stackTraceLimit;
  errors.stackTraceLimit = options.rules.STACK_DEPTH;
  resource.stack = String(new Error().stack);
  errors.stackTraceLimit = limit;
}

/** @param {History} resource @param {string} symptom @param {number} count @param {number} bytes */
function addWaste(resource, symptom, count, bytes, resources = 1) {
  const sums = (resource.waste[symptom] ??= { frames: 0, count: 0, bytes: 0, resources: 0 });
  if (sums.frames === 0) suspects.add(resource);
  sums.frames |= 1 << batchFrames.length;
  sums.count += count;
  sums.bytes += bytes;
  sums.resources = Math.max(sums.resources, resources);
}

export function endFrame() {
  for (const resource of resent) {
    const symptom = resource.fromHost ? "no-new-frame" : resource.revisited ? "sent-per-use" : "resent";
    addWaste(resource, symptom, resource.redundantCalls, resource.redundantBytes);
    resource.redundantCalls = resource.redundantBytes = 0;
  }
  for (const { size, buffers } of recipients.values()) {
    const witness = buffers[options.rules.SHARED_MIN_BUFFERS - 1];
    const count = witness ? new Set(buffers).size : 0;
    if (witness) addWaste(witness, "split-group", count - 1, (count - 1) * size, count);
  }
  batchFrames.push({ ...activity, shapes: [...shapes] });
  Object.assign(activity, noActivity());
  [shapes, resent, recipients] = [new Map(), [], new Map()];
  progress.frame++;
  if (progress.frame <= options.warmUp || batchFrames.length === options.rules.BATCH_FRAMES) endBatch();
}

export function endBatch() {
  /** @type {Map<string, number>} */
  const stacks = new Map();
  const waste = [];
  for (const history of suspects) {
    const { resource, label, size, stack } = history;
    const [kind, role] = resource.kind === "buffer" ? ["buffer", resource.role] : ["texture", ""];
    if (!stacks.has(stack)) stacks.set(stack, stacks.size);
    for (const [symptom, { frames, count, bytes, resources }] of Object.entries(history.waste))
      waste.push([symptom, kind, role, size, label, stacks.get(stack), frames, count, bytes, resources]);
    history.waste = {};
  }
  if (batchFrames.length > 0) batches.push({ frames: batchFrames, waste, stacks: [...stacks.keys()] });
  suspects.clear();
  batchFrames = [];
}
