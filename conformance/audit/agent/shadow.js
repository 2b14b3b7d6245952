// A copy of what a buffer or texture level holds, as far as uploads have told us.

/** What `write` returns when the destination's earlier content was not all known. */
export const UNKNOWN = -1;

/**
 * @typedef {{x: number, y: number, z: number, width: number, height: number, depth: number}} Box
 *   In blocks, which are texels unless the format is compressed.
 * @typedef {{width: number, height: number, depth: number, unit: number, encoding: string}} Grid
 *   A level in blocks of `unit` bytes. Bytes are comparable only under one `encoding`.
 * @typedef {{bytes: Uint8Array, start: number, rowStride: number, imageStride: number, flipped?: boolean}} Rows
 */

export class Shadow {
  /** Sorted starts and ends of the byte ranges whose content is known. @type {number[]} */
  #edges = [];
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
   * @returns {number} The span from the first changed byte to the last, or UNKNOWN.
   */
  write(offset, bytes) {
    const length = bytes.length;
    const index = this.#edgesUpTo(offset);
    if (index % 2 === 0 || this.#edges[index] < offset + length) {
      this.bytes.set(bytes, offset);
      this.#mark(offset, offset + length, true);
      return UNKNOWN;
    }
    const [held, given] = [this.view, new DataView(bytes.buffer, bytes.byteOffset, length)];
    let first = 0;
    while (first + 4 <= length && held.getInt32(offset + first, true) === given.getInt32(first, true))
      first += 4;
    while (first < length && this.bytes[offset + first] === bytes[first]) first++;
    if (first === length) return 0;
    let end = length;
    while (end - 4 > first && held.getInt32(offset + end - 4, true) === given.getInt32(end - 4, true))
      end -= 4;
    while (this.bytes[offset + end - 1] === bytes[end - 1]) end--;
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
    const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-1)];
    let known = true;
    for (let z = 0; z < box.depth; z++) {
      for (let y = 0; y < box.height; y++) {
        const start =
          rows.start + z * rows.imageStride + (rows.flipped ? box.height - 1 - y : y) * rows.rowStride;
        const changed = this.write(
          this.#offset(box, y, z),
          rows.bytes.subarray(start, start + box.width * unit),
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
    if (!box) return void (this.#edges = []);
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
