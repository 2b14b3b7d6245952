// Upload counters for a WebGPU queue: a target for the `counters` profile.
// Run: gpuconform certify examples/queue-counters.mjs

const totals = { calls: 0, buffer: 0, texture: 0 };

/** @type {WeakSet<GPUQueue>} */
const wrappedQueues = new WeakSet();

export function readCounters() {
  return {
    "gpu.uploadCalls": totals.calls,
    "gpu.uploadBytes": totals.buffer + totals.texture,
    "gpu.uploadBytes.buffer": totals.buffer,
    "gpu.uploadBytes.texture": totals.texture,
  };
}

/** @param {GPUQueue} queue */
export function wrapWebGPU(queue) {
  if (wrappedQueues.has(queue)) return;
  wrappedQueues.add(queue);
  wrap(queue, "writeBuffer", "buffer", writeBufferBytes);
  wrap(queue, "writeTexture", "texture", writeTextureBytes);
  wrap(queue, "copyExternalImageToTexture", "texture", imageBytes);
}

/**
 * @param {GPUQueue} queue
 * @param {"writeBuffer" | "writeTexture" | "copyExternalImageToTexture"} method
 * @param {"buffer" | "texture"} kind
 * @param {(...args: any[]) => number} measure
 */
function wrap(queue, method, kind, measure) {
  const original = queue[method];
  /** @param {unknown[]} args */
  queue[method] = function (...args) {
    totals.calls += 1;
    try {
      const bytes = measure(...args);
      if (Number.isSafeInteger(bytes) && bytes > 0) totals[kind] += bytes;
    } catch {
      // Bad arguments are for the original to report (HOOK-5).
    }
    return Reflect.apply(original, this, args);
  };
}

/**
 * @param {GPUBuffer} _buffer
 * @param {number} _bufferOffset
 * @param {AllowSharedBufferSource & {BYTES_PER_ELEMENT?: number}} data
 * @param {number} [dataOffset]
 * @param {number} [size]
 */
function writeBufferBytes(_buffer, _bufferOffset, data, dataOffset = 0, size) {
  const unit = data.BYTES_PER_ELEMENT ?? 1;
  const available = data.byteLength - dataOffset * unit;
  return size === undefined ? available : Math.min(size * unit, available);
}

/**
 * @param {GPUTexelCopyTextureInfo} destination
 * @param {AllowSharedBufferSource} data
 * @param {GPUTexelCopyBufferLayout} layout
 * @param {GPUExtent3D} size
 */
function writeTextureBytes({ texture }, data, { offset = 0, bytesPerRow }, size) {
  const available = data.byteLength - offset;
  if (bytesPerRow === undefined) return available;
  const { height, depth } = extent(size);
  return Math.min(bytesPerRow * Math.ceil(height / blockHeight(texture.format)) * depth, available);
}

/**
 * @param {GPUCopyExternalImageSourceInfo} _source
 * @param {GPUCopyExternalImageDestInfo} _destination
 * @param {GPUExtent3D} copySize
 */
function imageBytes(_source, _destination, copySize) {
  const { width, height, depth } = extent(copySize);
  return 4 * width * height * depth;
}

/**
 * Only an array is iterated: any other iterable might give its items just once (HOOK-6).
 * @param {GPUExtent3D} size
 */
function extent(size) {
  const fields = /** @type {GPUExtent3DDict} */ (size);
  const [width, height = 1, depth = 1] = Array.isArray(size)
    ? size
    : [fields.width, fields.height, fields.depthOrArrayLayers];
  return { width, height, depth };
}

/** @param {GPUTextureFormat} format */
function blockHeight(format) {
  if (/^(bc|etc2-|eac-)/.test(format)) return 4;
  return Number(/^astc-\d+x(\d+)/.exec(format)?.[1] ?? 1);
}
