// Judges each upload and pass, and sums them into the batches that conformance/audit/page_agent.py reads.
import { mixWord } from "../../observe/web/hashing.js";
import { digestOf, wasDiscarded } from "./discards.js";
import { live, takeAllocations } from "./memory.js";
import { originOf } from "./origins.js";
import { options, progress } from "./progress.js";
import { UNKNOWN } from "./shadow.js";
import { NO_STACK, stackHere } from "./stacks.js";
/** @import { History } from "./history.js" */
/** @import { Box, Grid, Rows } from "../../observe/web/events.js" */

/**
 * @typedef {{calls: number, redundant: number, unchecked: number}} Shape How often calls of one form were made.
 * @typedef {{frames: number, count: number, bytes: number, resources: number}} Waste `frames` is a bit for each.
 */

/** By the call's JSON form, whose bytes the model counts. @type {Map<string, Shape>} */
let shapes = new Map();
const noActivity = () => ({
  ...{ draws: 0, passes: 0, dispatches: 0, mapped_bytes: 0, uniform_bytes: 0 },
  ...{ redundant_calls: 0, redundant_bytes: 0, unchecked_bytes: 0 },
});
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

/** A stream that fills a large buffer piece by piece would otherwise keep a digest of each. */
const MOST_DIGESTS = 256;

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

/** For a copy, a mapping or a uniform, which is judged like an upload call but has no count. @param {number} payload @param {() => void} judgeIt */
export function uncounted(payload, judgeIt) {
  shape = { calls: 0, redundant: 0, unchecked: 0 };
  judgeIt();
  activity.redundant_calls += shape.redundant;
  activity.redundant_bytes += shape.redundant * payload;
  activity.unchecked_bytes += shape.unchecked * payload;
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
  if (changed === UNKNOWN && isSentAnew(buffer, 0, ...asOneRow(bytes), bytes)) shape.redundant++;
  judge(buffer, offset, length, changed, buffer.size, bytes);
  if (changed > 0 && length >= options.rules.SHARED_MIN_BYTES && length <= options.rules.SHARED_MAX_BYTES) {
    noteRecipient(buffer, /** @type {DataView} */ (shadow?.view), offset, length);
  }
}

/**
 * @param {History} texture @param {number} level @param {Grid} grid @param {Box} box
 * @param {Rows} rows @param {any} host The source, if it is a video, a canvas or an image.
 */
export function uploadTexture(texture, level, grid, box, rows, host) {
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
  const [whole, data] = [host ? Infinity : grid.width * grid.height * grid.unit, host ?? rows.bytes];
  texture.source = host ? kindOfSource(host) : "";
  if (changed === UNKNOWN && isSentAnew(texture, level, rows, box, grid.unit, data)) shape.redundant++;
  judge(texture, place, payload, changed, whole, data);
}

/** @param {History} buffer @param {number} offset @param {Uint8Array} bytes @param {boolean} isNew Mapped at creation. */
export function fillMapped(buffer, offset, bytes, isNew) {
  buffer.isStaging = true;
  buffer.touch();
  const shadow = buffer.shadow(0, { width: buffer.size, height: 1, depth: 1, unit: 1, encoding: "" });
  if (shadow) shadow.write(offset, bytes, false);
  else shape.unchecked++;
  // One with no role is only for copying from, and is judged by where its bytes go.
  if (isNew && buffer.resource.role && isSentAnew(buffer, 0, ...asOneRow(bytes), bytes)) shape.redundant++;
}

/** @param {History} uniform @param {Uint8Array} bytes @param {object} data */
export function setUniform(uniform, bytes, data) {
  const shadow = uniform.shadow(0, { width: bytes.length, height: 1, depth: 1, unit: 1, encoding: "" });
  if (!shadow) shape.unchecked++;
  judge(uniform, 0, bytes.length, shadow?.write(0, bytes, false) ?? UNKNOWN, Infinity, data);
}

/** @param {object} source */
function kindOfSource(source) {
  const type = String(Reflect.get(source, Symbol.toStringTag));
  return type.includes("Video") ? "video" : type.includes("Canvas") ? "canvas" : "image";
}

/** @param {Uint8Array} bytes @returns {[Rows, Box, number]} */
const asOneRow = (bytes) => [
  { bytes, start: 0, rowStride: 0, imageStride: 0 },
  { x: 0, y: 0, z: 0, width: bytes.length, height: 1, depth: 1 },
  1,
];

/**
 * For an upload to storage whose content is not known: whether it only puts back what was thrown away.
 * @param {History} resource @param {number} level @param {Rows} rows @param {Box} box @param {number} unit @param {object} data
 */
function isSentAnew(resource, level, rows, box, unit, data) {
  const payload = box.width * box.height * box.depth * unit;
  resource.dataMade = originOf(data);
  const digest = payload >= options.rules.RECREATED_MIN_BYTES && digestOf(rows, box, unit);
  if (digest && resource.digests.length < MOST_DIGESTS) resource.digests.push([level, digest]);
  if (!digest || !wasDiscarded(digest)) return false;
  noteStack(resource, data);
  addWaste(resource, "recreated", 1, payload);
  return true;
}

/**
 * @param {History} resource @param {number} place Stands for the destination's origin.
 * @param {number} payload @param {number} changed @param {number} whole The bytes of the buffer or image.
 * @param {object} data The source, or its bytes.
 */
function judge(resource, place, payload, changed, whole, data) {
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
    return noteStack(resource, data);
  }
  resource.touch();
  if (changed > 0) resource.digests.length = 0;
  const { OVERSIZED_MIN_BYTES, OVERSIZED_FACTOR } = options.rules;
  if (changed > 0 && payload >= Math.max(OVERSIZED_MIN_BYTES, whole / 2, changed * OVERSIZED_FACTOR)) {
    noteStack(resource, data);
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

/**
 * A stack is expensive, so a resource's is taken in the warm-up, after it, and then ever more seldom.
 * @param {History} resource @param {object} [data]
 */
export function noteStack(resource, data) {
  const stage =
    progress.frame < options.warmUp ? Math.sign(progress.frame) : 34 - Math.clz32(progress.frame >> 5);
  if (resource.stackStage === stage) return;
  resource.stackStage = stage;
  resource.stack = stackHere();
  resource.dataMade = data ? originOf(data) : NO_STACK;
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
    const symptom = resource.source ? "no-new-frame" : resource.revisited ? "sent-per-use" : "resent";
    addWaste(resource, symptom, resource.redundantCalls, resource.redundantBytes);
    resource.redundantCalls = resource.redundantBytes = 0;
  }
  for (const { size, buffers } of recipients.values()) {
    const witness = buffers[options.rules.SHARED_MIN_BUFFERS - 1];
    const count = witness ? new Set(buffers).size : 0;
    if (witness) addWaste(witness, "split-group", count - 1, (count - 1) * size, count);
  }
  batchFrames.push({ ...activity, ...live, shapes: [...shapes] });
  Object.assign(activity, noActivity());
  [shapes, resent, recipients] = [new Map(), [], new Map()];
  progress.frame++;
  progress.worked = false;
  if (progress.frame <= options.warmUp || batchFrames.length === options.rules.BATCH_FRAMES) endBatch();
}

export function endBatch() {
  if (batchFrames.length === 0) return;
  const waste = [];
  for (const history of suspects) {
    const { resource, label, size, stack, made, dataMade, source } = history;
    const [kind, role] = resource.kind === "buffer" ? ["buffer", resource.role] : ["texture", ""];
    for (const [symptom, { frames, count, bytes, resources }] of Object.entries(history.waste))
      waste.push([
        symptom,
        kind,
        role,
        size,
        label,
        stack,
        frames,
        count,
        bytes,
        resources,
        made,
        dataMade,
        source,
      ]);
    history.waste = {};
  }
  batches.push({ frames: batchFrames, waste, ...takeAllocations() });
  suspects.clear();
  batchFrames = [];
}
