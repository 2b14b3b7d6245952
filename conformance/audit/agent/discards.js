// Remembers what deleted and orphaned storage held, to tell when the same bytes are sent to new storage.
import { mixWord } from "../../observe/web/hashing.js";
import { options, progress } from "./progress.js";
/** @import { Box, Rows } from "../../observe/web/events.js" */

/** For each digest, the frames in which it was discarded. The oldest digest comes first. @type {Map<string, number[]>} */
const discards = new Map();
let count = 0;

/**
 * Null for all zeros, which is how storage is cleared.
 * @param {Rows} rows @param {Box} box @param {number} unit
 */
export function digestOf({ bytes, start, rowStride, imageStride, flipped }, { width, height, depth }, unit) {
  const [view, length] = [new DataView(bytes.buffer, bytes.byteOffset, bytes.length), width * unit];
  let [hash, bits] = [Number(Boolean(flipped)), 0];
  for (let row = 0; row < height * depth; row++) {
    let at = start + Math.floor(row / height) * imageStride + (row % height) * rowStride;
    for (const end = at + length; at < end;) {
      const isWhole = at + 4 <= end;
      const word = isWhole ? view.getInt32(at, true) : view.getUint8(at);
      hash = mixWord(hash, word);
      bits |= word;
      at += isWhole ? 4 : 1;
    }
  }
  return bits ? `${length} ${height * depth} ${hash}` : null;
}

/** @param {string} digest */
export function discard(digest) {
  const frames = discards.get(digest) ?? [];
  discards.delete(digest);
  discards.set(digest, frames);
  frames.push(progress.frame);
  if (++count > options.rules.RECREATED_MOST_KEPT) takeOldest(String(discards.keys().next().value));
}

/** Each discard accounts for one upload. @param {string} digest */
export function wasDiscarded(digest) {
  while (discards.has(digest))
    if (progress.frame - takeOldest(digest) <= options.rules.RECREATED_FRAMES) return true;
  return false;
}

/** @param {string} digest */
function takeOldest(digest) {
  const frames = discards.get(digest) ?? [];
  if (frames.length === 1) discards.delete(digest);
  count--;
  return Number(frames.shift());
}
