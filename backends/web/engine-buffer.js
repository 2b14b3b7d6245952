// An engine's buffers: what was last announced, and how much of it the storage lacks.

import { fitsInside } from "./history.js";
import { bytesOf } from "./texels.js";

/** @typedef {"vertex" | "index" | "uniform" | "storage"} Role */
/** @typedef {{type: "buffer", role: Role, data: ArrayBufferView & {BYTES_PER_ELEMENT: number}}} BufferDescription */
/** @typedef {{role: Role, byteLength: number}} BufferLayout */
/** @typedef {{start: number, end: number}} Span In bytes. */

/**
 * @typedef {object} BufferChange
 * @property {"elements" | "bytes"} unit Which pair gives the range.
 * @property {number} offset
 * @property {number} length
 * @property {number} byteOffset
 * @property {number} byteLength
 * @property {ArrayBufferView | null} [data]
 */

/**
 * @typedef {object} BufferStorage A buffer of one API.
 * @property {(offset: number, bytes: Uint8Array) => void} write
 * @property {() => object} bind
 * @property {() => void} free
 */

/** WebGPU writes only whole words. */
const WORD = 4;
const roundUp = (/** @type {number} */ bytes) => WORD * Math.ceil(bytes / WORD);

export class BufferResource {
  /** @type {BufferStorage | null} */
  storage = null;
  /** @type {Span | null} What the storage lacks. */
  dirty = null;

  /** @param {BufferDescription} description */
  constructor({ role, data }) {
    /** The application's own array, which it may edit and announce. */
    this.array = bytesOf(data);
    this.elementBytes = data.BYTES_PER_ELEMENT;
    /** @type {BufferLayout} */
    this.layout = { role, byteLength: roundUp(data.byteLength) };
    /** What was announced. A loss is restored from it. */
    this.bytes = new Uint8Array(this.layout.byteLength);
    this.bytes.set(this.array);
  }

  /** @param {BufferChange} change */
  update(change) {
    const span = this.spanOf(change);
    if (change.data?.byteLength !== span.end - span.start) {
      throw new RangeError(
        `the range is ${span.end - span.start} bytes, but its data is ${change.data?.byteLength}`,
      );
    }
    this.keep(span, bytesOf(change.data));
  }

  /** @param {BufferChange} change */
  announce(change) {
    const span = this.spanOf(change);
    this.keep(span, this.array.subarray(span.start, span.end));
  }

  /**
   * @param {BufferChange} change
   * @returns {Span}
   */
  spanOf({ unit, offset, length, byteOffset, byteLength }) {
    const [start, count] =
      unit === "bytes" ? [byteOffset, byteLength] : [offset * this.elementBytes, length * this.elementBytes];
    if (!fitsInside(start, count, this.array.length)) {
      throw new RangeError(`${count} bytes at ${start} are not inside a buffer of ${this.array.length}`);
    }
    return { start, end: start + count };
  }

  /**
   * @param {Span} span
   * @param {Uint8Array} bytes
   */
  keep(span, bytes) {
    this.bytes.set(bytes, span.start);
    const { start, end } = this.dirty ?? span;
    this.dirty = { start: Math.min(start, span.start), end: Math.max(end, span.end) };
  }

  /**
   * Returns storage that is up to date.
   * @param {{allocateBuffer: (layout: BufferLayout) => BufferStorage}} engine
   */
  prepare(engine) {
    if (!this.storage) {
      this.storage = engine.allocateBuffer(this.layout);
      this.dirty = { start: 0, end: this.bytes.length };
    }
    if (this.dirty) this.upload(this.storage, this.dirty);
    this.dirty = null;
    return this.storage;
  }

  /**
   * @param {BufferStorage} storage
   * @param {Span} span
   */
  upload(storage, { start, end }) {
    const first = start - (start % WORD);
    storage.write(first, this.bytes.subarray(first, roundUp(end)));
  }

  read() {
    return this.bytes.slice(0, this.array.length);
  }

  bind() {
    return this.storage?.bind() ?? null;
  }
}
