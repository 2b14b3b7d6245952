// A copy of what a buffer or texture level holds, as far as uploads have told us.
import { Uint8Array } from "../../observe/web/arrays.js";

/** What `write` returns when the destination's earlier content was not all known. */
export const UNKNOWN = -1;

/** @import { Box, Grid, Rows } from "../../observe/web/events.js" */

/** Below this, making wide views costs more than comparing byte by byte. */
const WIDE_COMPARE_BYTES = 256;

/**
 * How many bytes are equal from the start, or from the end, rounded down to a multiple of 32.
 * @param {Uint8Array} held @param {number} offset @param {Uint8Array} given @param {boolean} fromEnd
 */
function equalRun(held, offset, given, fromEnd) {
  const words = (given.length >>> 5) * 4;
  const skipped = fromEnd ? given.length - words * 8 : 0;
  const one = wideView(held, offset + skipped, words);
  const other = wideView(given, skipped, words);
  const step = fromEnd ? -4 : 4;
  let count = 0;
  for (let at = fromEnd ? words - 4 : 0; count < words; count += 4, at += step) {
    if (one[at] !== other[at] || one[at + 1] !== other[at + 1]) break;
    if (one[at + 2] !== other[at + 2] || one[at + 3] !== other[at + 3]) break;
  }
  return count * 8;
}

/** A copy, if the bytes are not aligned. @param {Uint8Array} bytes @param {number} start @param {number} words */
function wideView(bytes, start, words) {
  const at = bytes.byteOffset + start;
  if (at % 8 === 0) return new BigInt64Array(bytes.buffer, at, words);
  return new BigInt64Array(bytes.slice(start, start + words * 8).buffer);
}

export class Shadow {
  /** Sorted starts and ends of the byte ranges whose content is known. @type {number[]} */
  #edges = [];
  #allKnown = false;
  #firstChange = 0;
  #lastChange = 0;
  lastFrame = 0;

  /** @param {Grid} grid */
  constructor(grid) {
    this.grid = grid;
    this.bytes = new Uint8Array(grid.width * grid.height * grid.depth * grid.unit);
    this.view = new DataView(this.bytes.buffer);
  }

  /**
   * @param {number} offset @param {Uint8Array} bytes
   * @returns {number} The span from the first changed byte to the last, or UNKNOWN. Unless measured, it runs to the end.
   */
  write(offset, bytes, measure = true) {
    const length = bytes.length;
    if (!this.knows(offset, offset + length)) {
      this.bytes.set(bytes, offset);
      this.#mark(offset, offset + length, true);
      return UNKNOWN;
    }
    const held = this.bytes;
    const wide = length >= WIDE_COMPARE_BYTES;
    let first = wide ? equalRun(held, offset, bytes, false) : 0;
    while (first < length && held[offset + first] === bytes[first]) first++;
    if (first === length) return 0;
    if (!measure) {
      held.set(bytes, offset);
      return length - first;
    }
    let end = Math.max(first + 1, length - (wide ? equalRun(held, offset, bytes, true) : 0));
    while (end - 1 > first && held[offset + end - 1] === bytes[end - 1]) end--;
    this.bytes.set(bytes, offset);
    this.#firstChange = first;
    this.#lastChange = end - 1;
    return end - first;
  }

  /**
   * @param {Box} box @param {Rows} rows
   * @returns {number} The bytes in the bounding box of what changed, or UNKNOWN.
   */
  writeBox(box, rows) {
    const unit = this.grid.unit;
    const { buffer, byteOffset } = rows.bytes;
    const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-1)];
    let known = true;
    for (let z = 0; z < box.depth; z++) {
      for (let y = 0; y < box.height; y++) {
        const start =
          rows.start + z * rows.imageStride + (rows.flipped ? box.height - 1 - y : y) * rows.rowStride;
        const changed = this.write(
          this.#offset(box, y, z),
          new Uint8Array(buffer, byteOffset + start, box.width * unit),
        );
        if (changed === UNKNOWN) known = false;
        if (changed <= 0) continue;
        [Math.floor(this.#firstChange / unit), y, z].forEach(
          (at, axis) => (low[axis] = Math.min(low[axis], at)),
        );
        [Math.floor(this.#lastChange / unit), y, z].forEach(
          (at, axis) => (high[axis] = Math.max(high[axis], at)),
        );
      }
    }
    if (!known) return UNKNOWN;
    return high.reduce((volume, last, axis) => volume * Math.max(0, last - low[axis] + 1), unit);
  }

  /** @param {Box} [box] All of it when absent. It may reach past the level's edges. */
  forget(box) {
    if (!box) return this.#mark(0, this.bytes.length, false);
    const length = Math.min(box.width, this.grid.width - box.x) * this.grid.unit;
    for (let z = 0; z < Math.min(box.depth, this.grid.depth - box.z); z++) {
      for (let y = 0; y < Math.min(box.height, this.grid.height - box.y) && length > 0; y++) {
        this.#mark(this.#offset(box, y, z), this.#offset(box, y, z) + length, false);
      }
    }
  }

  /** @param {Box} box @param {number} y @param {number} z */
  #offset(box, y, z) {
    return (((box.z + z) * this.grid.height + box.y + y) * this.grid.width + box.x) * this.grid.unit;
  }

  /** @param {number} start @param {number} end @param {boolean} known */
  #mark(start, end, known) {
    const [from, to] = [this.#edgesUpTo(start - 1), this.#edgesUpTo(end)];
    const outside = known ? 0 : 1;
    const edges = [...(from % 2 === outside ? [start] : []), ...(to % 2 === outside ? [end] : [])];
    this.#edges.splice(from, to - from, ...edges);
    this.#allKnown = this.#edges[0] === 0 && this.#edges[1] === this.bytes.length;
  }

  /** @param {number} start @param {number} end */
  knows(start, end) {
    if (this.#allKnown) return true;
    const index = this.#edgesUpTo(start);
    return index % 2 === 1 && this.#edges[index] >= end;
  }

  /** How many edges are at or before a position: an odd number inside a known range. @param {number} position */
  #edgesUpTo(position) {
    let [low, high] = [0, this.#edges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#edges[middle] <= position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
