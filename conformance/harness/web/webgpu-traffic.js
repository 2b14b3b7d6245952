/** Watches WebGPU, which cannot be asked how a sampler, view or pass was made. */

import { watch } from "./spy.js";
import { traffic } from "./traffic.js";

/** @type {WeakMap<object, any>} */
export const descriptors = new WeakMap();
/** @type {WeakMap<GPUBuffer, {range: Uint8Array, before: Uint8Array}[]>} */
const mappings = new WeakMap();

/**
 * @param {any} destination
 * @param {any} size
 */
function noteTextureUpload({ texture, mipLevel = 0 }, size) {
  const [width, height = 1] = "width" in size ? [size.width, size.height] : size;
  const bytesPerTexel = texture.format.startsWith("bc1") ? 0.5 : 4;
  traffic?.toTexture([texture.width, texture.height], mipLevel, width * height * bytesPerTexel);
}

/** @param {GPUBuffer} buffer */
function noteMappedWrites(buffer) {
  for (const { range, before } of mappings.get(buffer) ?? []) {
    // Whole 16-byte rows, from the first that changed to the last.
    const first = range.findIndex((byte, index) => byte !== before[index]);
    const last = range.findLastIndex((byte, index) => byte !== before[index]);
    if (first >= 0) traffic?.toBuffer(range.subarray(first & ~15, (last | 15) + 1));
  }
  mappings.delete(buffer);
}

export function watchWebGPU() {
  const { createTexture } = GPUDevice.prototype;
  GPUDevice.prototype.createTexture = function (descriptor) {
    const isCopyable = (descriptor.sampleCount ?? 1) === 1 && descriptor.format.includes("8unorm");
    return createTexture.call(this, {
      ...descriptor,
      usage: descriptor.usage | (isCopyable ? GPUTextureUsage.COPY_SRC : 0),
    });
  };
  const { unmap } = GPUBuffer.prototype;
  GPUBuffer.prototype.unmap = function () {
    noteMappedWrites(this);
    return unmap.call(this);
  };
  watch(GPUBuffer.prototype, /^getMappedRange$/, (buffer, _, mapped) => {
    const range = new Uint8Array(mapped);
    if (traffic) mappings.set(buffer, [...(mappings.get(buffer) ?? []), { range, before: range.slice() }]);
  });
  watch(GPUDevice.prototype, /^createSampler$/, (_, [descriptor], sampler) =>
    descriptors.set(sampler, { ...descriptor }),
  );
  watch(GPUTexture.prototype, /^createView$/, (texture, [descriptor], view) =>
    descriptors.set(view, { ...descriptor, texture }),
  );
  watch(GPUCommandEncoder.prototype, /^beginRenderPass$/, (_, [{ colorAttachments }], pass) => {
    const view = [...colorAttachments][0]?.view;
    const { texture = view, baseMipLevel = 0 } = descriptors.get(view) ?? {};
    descriptors.set(pass, texture && baseMipLevel === 0 ? [texture.width, texture.height] : []);
  });
  watch(GPURenderPassEncoder.prototype, /^draw(Indexed)?$/, (pass, [, instances = 1]) => {
    traffic?.draws.push({ size: descriptors.get(pass), instances });
  });
  watch(GPUQueue.prototype, /^writeBuffer$/, (_, [, , source, offset, size]) =>
    traffic?.toBuffer(source, offset, size),
  );
  watch(
    GPUQueue.prototype,
    /^writeTexture$/,
    (_, [destination, , , size]) => traffic && noteTextureUpload(destination, size),
  );
  const copy = (/** @type {unknown} */ _, /** @type {any[]} */ [, destination, size]) =>
    traffic && noteTextureUpload(destination, size);
  watch(GPUQueue.prototype, /^copyExternalImageToTexture$/, copy);
  watch(GPUCommandEncoder.prototype, /^copyBufferToTexture$/, copy);
}
