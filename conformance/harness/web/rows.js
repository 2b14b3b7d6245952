/** Data as it crosses the protocol: in hexadecimal or, if it is large, as its distinct rows and their order. */

import { fromHex, toHex } from "./steps.js";

/** @typedef {string | {rows: string[], order: number[]}} Data */

const MOST_SPELT_BYTES = 64 << 10;
/** Only wrong data has more, and its first rows tell that. */
const MOST_DISTINCT_BYTES = 8 << 20;
/** A program's long buffers are made of a few rows of this many. */
export const BUFFER_ROW_BYTES = 4084;

/** @param {Data} data */
export function unpacked(data) {
  if (typeof data === "string") return fromHex(data);
  const rows = data.rows.map(fromHex);
  const bytes = new Uint8Array(data.order.reduce((sum, place) => sum + rows[place].length, 0));
  let start = 0;
  for (const place of data.order) {
    bytes.set(rows[place], start);
    start += rows[place].length;
  }
  return bytes;
}

/** @param {Uint8Array} bytes @param {number} rowBytes @returns {Data} */
export function packed(bytes, rowBytes) {
  if (bytes.length <= MOST_SPELT_BYTES) return toHex(bytes);
  const [rows, order] = [/** @type {DataView[]} */ ([]), /** @type {number[]} */ ([])];
  for (
    let start = 0;
    start < bytes.length && rows.length * rowBytes <= MOST_DISTINCT_BYTES;
    start += rowBytes
  ) {
    const row = new DataView(
      bytes.buffer,
      bytes.byteOffset + start,
      Math.min(rowBytes, bytes.length - start),
    );
    const place = rows.findLastIndex((other) => areEqual(row, other));
    order.push(place < 0 ? rows.push(row) - 1 : place);
  }
  return {
    rows: rows.map((row) => toHex(new Uint8Array(row.buffer, row.byteOffset, row.byteLength))),
    order,
  };
}

/** @param {DataView} one @param {DataView} other */
function areEqual(one, other) {
  const length = one.byteLength;
  if (length !== other.byteLength) return false;
  let at = 0;
  for (; at + 4 <= length; at += 4) if (one.getInt32(at, true) !== other.getInt32(at, true)) return false;
  for (; at < length; at++) if (one.getUint8(at) !== other.getUint8(at)) return false;
  return true;
}
