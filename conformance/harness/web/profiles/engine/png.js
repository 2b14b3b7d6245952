/** Writes RGBA8 as a PNG. The browser's own encoder reads a canvas, which has already premultiplied the colours. */

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
const EIGHT_BIT_RGBA = [8, 6, 0, 0, 0];

/** @param {number} word */
const bigEndian = (word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 0xff);

/** @param {number[]} bytes */
function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

/** @param {string} type @param {Iterable<number>} data */
function chunk(type, data) {
  const body = [...new TextEncoder().encode(type), ...data];
  return [...bigEndian(body.length - type.length), ...body, ...bigEndian(crc32(body))];
}

/** @param {Uint8Array} texels @param {number} width @param {number} height @returns {Promise<string>} A character a byte. */
export async function encodePng(texels, width, height) {
  // Each row starts with the number of its filter, and 0 is none.
  const rows = new Uint8Array(texels.length + height);
  for (let row = 0; row < height; row++)
    rows.set(texels.subarray(4 * width * row, 4 * width * (row + 1)), (4 * width + 1) * row + 1);
  const deflated = new Response(new Response(rows).body?.pipeThrough(new CompressionStream("deflate")));
  const file = [
    ...SIGNATURE,
    ...chunk("IHDR", [...bigEndian(width), ...bigEndian(height), ...EIGHT_BIT_RGBA]),
    ...chunk("IDAT", new Uint8Array(await deflated.arrayBuffer())),
    ...chunk("IEND", []),
  ];
  return file.map((byte) => String.fromCharCode(byte)).join("");
}
