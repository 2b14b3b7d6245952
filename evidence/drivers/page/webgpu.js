/** Runs calls on a WebGPU queue, and counts the bytes of the prefill that they replaced. */

import { driverName, openDevice } from "../../../conformance/harness/web/gpu/contexts.js";
import { loadImages, materialise } from "../../../conformance/harness/web/values.js";
import { SOURCE_BYTE, fillSources } from "./memory.js";

/** @import { Step } from "../../../conformance/harness/web/steps.js" */

const PREFILL = 0xee;
// Roomy enough for any destination, so that no read-back depends on the model's block sizes.
const LAYOUT = { bytesPerRow: 512, rowsPerImage: 32 };
const LEVEL_BYTES = 512 * 32 * 8;
const PREFILLED = new Uint8Array(2 * LEVEL_BYTES).fill(PREFILL);
const FAMILY_FEATURES = { S3TC: "bc", RGTC: "bc", BPTC: "bc", ETC2: "etc2", ASTC: "astc" };

/** @param {Step[]} requests */
export async function observe(requests) {
  await loadImages(requests);
  const device = await openDevice();
  const observations = [];
  for (const request of requests) observations.push(await observeCall(device, request));
  const families = Object.entries(FAMILY_FEATURES)
    .filter(([, feature]) => device.features.has(`texture-compression-${feature}`))
    .map(([family]) => family);
  return { version: await driverName("webgpu"), families, observations };
}

/**
 * @param {GPUDevice} device
 * @param {Step} request
 */
async function observeCall(device, { call, args: described, readBack }) {
  /** @type {any} */
  let destination;
  const args = materialise(described, (value) => (destination = create(device, value, call)));
  const { aspect } = described[0];
  fillSources(args, SOURCE_BYTE);
  if (readBack) prefill(device, destination, aspect);
  const before = readBack && countPrefill(device, destination, aspect);
  device.pushErrorScope("validation");
  let thrown;
  try {
    /** @type {any} */ (device.queue)[call](...args);
  } catch (error) {
    thrown = String(error);
  }
  const error = device.popErrorScope();
  const after = readBack && countPrefill(device, destination, aspect);
  const changed = readBack ? (await before) - (await after) : undefined;
  destination.destroy();
  return { refused: (await error)?.message ?? thrown ?? null, changed };
}

/**
 * @param {GPUDevice} device
 * @param {Step} description
 * @param {string} call
 */
function create(device, { format, width, height, depth }, call) {
  if (call === "writeBuffer") {
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
    return device.createBuffer({ size: PREFILLED.length, usage });
  }
  const drawn = call === "writeTexture" ? 0 : GPUTextureUsage.RENDER_ATTACHMENT;
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC | drawn;
  return device.createTexture({ size: [width, height, depth], format, usage, mipLevelCount: 2 });
}

/**
 * @param {GPUTexture} texture
 * @param {GPUTextureAspect} [aspect]
 */
function levelsOf(texture, aspect) {
  return [0, 1].map((mipLevel) => ({
    place: { texture, mipLevel, aspect },
    size: [texture.width >> mipLevel, texture.height >> mipLevel, texture.depthOrArrayLayers],
  }));
}

/**
 * @param {GPUDevice} device
 * @param {GPUBuffer | GPUTexture} destination
 * @param {GPUTextureAspect} [aspect]
 */
function prefill({ queue }, destination, aspect) {
  if (destination instanceof GPUBuffer) queue.writeBuffer(destination, 0, PREFILLED);
  else
    for (const { place, size } of levelsOf(destination, aspect))
      queue.writeTexture(place, PREFILLED, LAYOUT, size);
}

/**
 * The copy is submitted before this returns its promise.
 * @param {GPUDevice} device
 * @param {GPUBuffer | GPUTexture} destination
 * @param {GPUTextureAspect} [aspect]
 */
async function countPrefill(device, destination, aspect) {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: PREFILLED.length, usage });
  const encoder = device.createCommandEncoder();
  if (destination instanceof GPUBuffer) {
    encoder.copyBufferToBuffer(destination, 0, buffer, 0, buffer.size);
  } else {
    for (const { place, size } of levelsOf(destination, aspect))
      encoder.copyTextureToBuffer(place, { buffer, offset: place.mipLevel * LEVEL_BYTES, ...LAYOUT }, size);
  }
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = new Uint8Array(buffer.getMappedRange());
  let count = 0;
  for (let index = 0; index < bytes.length; index++) if (bytes[index] === PREFILL) count++;
  buffer.destroy();
  return count;
}
