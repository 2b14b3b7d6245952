/** Runs calls on a WebGL2 context, and counts the bytes, texels or blocks that they changed. */

import { driverName, openContext } from "../../../conformance/harness/web/gpu/contexts.js";
import { loadImages } from "../../../conformance/harness/web/values.js";
import { WebGLSurface } from "../../../conformance/harness/web/profiles/counters/webgl-calls.js";
import { measureBlock } from "./blocks.js";
import { SOURCE_BYTE, fillSources } from "./memory.js";
import { TexelReader } from "./texels.js";

/** @import { Step } from "../../../conformance/harness/web/steps.js" */
/** @import { Block } from "./blocks.js" */
/** @import { Level } from "./texels.js" */

/** Repeated, it is a valid block in every family, whose texels all differ from those of a block of zeros. */
const BLOCK_BYTE = 0x22;
const NO_CALL = { args: [] };
const FAMILY_EXTENSIONS = {
  S3TC: "WEBGL_compressed_texture_s3tc",
  RGTC: "EXT_texture_compression_rgtc",
  BPTC: "EXT_texture_compression_bptc",
  ETC1: "WEBGL_compressed_texture_etc1",
  ETC2: "WEBGL_compressed_texture_etc",
  ASTC: "WEBGL_compressed_texture_astc",
  PVRTC: "WEBGL_compressed_texture_pvrtc",
};

const gl = openContext();
const reader = new TexelReader(gl);
const FACES = [0, 1, 2, 3, 4, 5].map((face) => gl.TEXTURE_CUBE_MAP_POSITIVE_X + face);
let surface = new WebGLSurface(gl);

/** @param {Step[]} requests */
export async function observe(requests) {
  await loadImages(requests);
  const observations = requests.map(observeCall);
  const families = Object.entries(FAMILY_EXTENSIONS)
    .filter(([, extension]) => gl.getExtension(extension))
    .map(([family]) => family);
  return { version: await driverName("webgl"), families, observations };
}

/** @param {Step} request */
function observeCall(request) {
  if (!request.readBack) return { refused: run(request, surface.prepare(request), 0) };
  surface.prepare(NO_CALL);
  const block = request.layout && measureBlock(gl, request.layout);
  // A new surface makes new destinations, which WebGL clears.
  surface = new WebGLSurface(gl);
  const args = surface.prepare(request);
  if (!request.call.includes("Sub")) defineWithZeros(request, args);
  return block ? observeTexture(request, args, block) : observeBuffer(request, args);
}

/**
 * @param {Step} request
 * @param {any[]} args
 * @param {number} byte
 */
function run(request, args, byte) {
  fillSources(args, byte);
  if (request.pixelBuffer) {
    const size = gl.getBufferParameter(gl.PIXEL_UNPACK_BUFFER, gl.BUFFER_SIZE);
    gl.bufferSubData(gl.PIXEL_UNPACK_BUFFER, 0, new Uint8Array(size).fill(byte));
  }
  if (gl.getError()) throw new Error(`GL error outside the call under test, at ${JSON.stringify(request)}`);
  /** @type {any} */ (gl)[request.call](...args);
  const error = gl.getError();
  return error ? `GL error 0x${error.toString(16)}` : null;
}

/**
 * A call that replaces its destination cannot be prefilled, so it is compared with itself on zeros.
 * A cube can be sampled only when it has all its faces.
 * @param {Step} request
 * @param {any[]} args
 */
function defineWithZeros(request, [target, ...rest]) {
  const blank = rest.map((value) =>
    request.image && typeof value === "object" ? new ImageData(32, 32) : value,
  );
  for (const each of FACES.includes(target) ? FACES : [target]) run(request, [each, ...blank], 0);
}

/**
 * @param {Step} request
 * @param {any[]} args
 */
function observeBuffer(request, args) {
  const refused = run(request, args, SOURCE_BYTE);
  const bytes = new Uint8Array(gl.getBufferParameter(args[0], gl.BUFFER_SIZE));
  gl.getBufferSubData(args[0], 0, bytes);
  return { refused, changed: bytes.filter(Boolean).length };
}

/**
 * @param {Step} request
 * @param {any[]} args
 * @param {Block} block
 */
function observeTexture(request, args, block) {
  const point = FACES.includes(args[0]) ? gl.TEXTURE_CUBE_MAP : args[0];
  const levels = request.storage ? [0, 1] : [args[1]];
  const read = () => levels.map((level) => reader.read(point, level, request.sampler));
  const before = read();
  const refused = run(request, args, request.call.startsWith("compressed") ? BLOCK_BYTE : SOURCE_BYTE);
  const blocks = read().reduce((sum, after, index) => sum + changedBlocks(before[index], after, block), 0);
  return { refused, changed: blocks * block.size };
}

/**
 * @param {Level} before
 * @param {Level} after
 * @param {Block} block
 */
function changedBlocks(before, { width, height, bits }, block) {
  const corners = new Set();
  for (let word = 0; word < bits.length; word++) {
    if (bits[word] === before.bits[word]) continue;
    const texel = word >> 2;
    const [x, y] = [texel % width, Math.floor(texel / width) % height];
    corners.add(texel - (x % block.width) - (y % block.height) * width);
  }
  return corners.size;
}
