/** Watches WebGPU, which cannot be asked how a sampler, view or pass was made. */

import { watch } from "./spy.js";
import { trafficOf } from "./traffic.js";

/** @type {WeakMap<object, any>} */
export const descriptors = new WeakMap();
/** @type {WeakMap<GPUBuffer, {range: Uint8Array, before: Uint8Array}[]>} */
const mappings = new WeakMap();
/** @type {WeakMap<GPUBuffer | GPUTexture, GPUDevice>} */
const devices = new WeakMap();
// A descriptor may be any object, with getters on its prototype, and may be reused after the call.
const SAMPLER_MEMBERS =
  "magFilter minFilter mipmapFilter addressModeU addressModeV lodMaxClamp maxAnisotropy".split(" ");
const VIEW_MEMBERS = ["format", "baseMipLevel", "mipLevelCount"];

/**
 * @param {any} descriptor
 * @param {string[]} members
 */
function copyOf(descriptor, members) {
  return Object.fromEntries(members.map((member) => [member, descriptor?.[member]]));
}

/** @param {GPUBuffer | GPUTexture} resource */
function trafficTo(resource) {
  return trafficOf(devices.get(resource));
}

/**
 * @param {any} destination
 * @param {any} size
 */
function noteTextureUpload({ texture, mipLevel = 0 }, size) {
  const traffic = trafficTo(texture);
  if (!traffic) return;
  const [width, height = 1] = "width" in size ? [size.width, size.height] : size;
  const bytesPerTexel = texture.format.startsWith("bc1") ? 0.5 : 4;
  traffic.toTexture([texture.width, texture.height], mipLevel, width * height * bytesPerTexel);
}

/** @param {GPUBuffer} buffer */
function noteMappedWrites(buffer) {
  for (const { range, before } of mappings.get(buffer) ?? []) {
    // Whole 16-byte rows, from the first that changed to the last.
    const first = range.findIndex((byte, index) => byte !== before[index]);
    const last = range.findLastIndex((byte, index) => byte !== before[index]);
    if (first >= 0) trafficTo(buffer)?.toBuffer(range.subarray(first & ~15, (last | 15) + 1));
  }
  mappings.delete(buffer);
}

/** @param {unknown[]} resources */
function sampledAmong(resources) {
  const sampler = resources.find((resource) => resource instanceof GPUSampler);
  return resources.flatMap((resource) => {
    const view = resource instanceof GPUTextureView ? resource : undefined;
    const texture = view ? descriptors.get(view).texture : resource;
    return texture instanceof GPUTexture ? { texture, view, sampler, bindsNoSampler: !sampler } : [];
  });
}

export function watchWebGPU() {
  const { createTexture } = GPUDevice.prototype;
  GPUDevice.prototype.createTexture = function (descriptor) {
    const isCopyable = (descriptor.sampleCount ?? 1) === 1 && descriptor.format.includes("8unorm");
    const usage = descriptor.usage | (isCopyable ? GPUTextureUsage.COPY_SRC : 0);
    return createTexture.call(this, Object.create(descriptor, { usage: { value: usage } }));
  };
  watch(GPUDevice.prototype, /^create(Buffer|Texture)$/, (device, _, made) => devices.set(made, device));
  const { unmap } = GPUBuffer.prototype;
  GPUBuffer.prototype.unmap = function () {
    noteMappedWrites(this);
    return unmap.call(this);
  };
  watch(GPUBuffer.prototype, /^getMappedRange$/, (buffer, _, mapped) => {
    const range = new Uint8Array(mapped);
    if (trafficTo(buffer))
      mappings.set(buffer, [...(mappings.get(buffer) ?? []), { range, before: range.slice() }]);
  });
  watch(GPUDevice.prototype, /^createSampler$/, (_, [descriptor], sampler) =>
    descriptors.set(sampler, copyOf(descriptor, SAMPLER_MEMBERS)),
  );
  watch(GPUTexture.prototype, /^createView$/, (texture, [descriptor], view) =>
    descriptors.set(view, { ...copyOf(descriptor, VIEW_MEMBERS), texture }),
  );
  watch(GPUCommandEncoder.prototype, /^beginRenderPass$/, (_, [{ colorAttachments }], pass) => {
    const view = [...colorAttachments][0]?.view;
    const { texture = view, baseMipLevel = 0 } = descriptors.get(view) ?? {};
    const size = texture && baseMipLevel === 0 ? [texture.width, texture.height] : [];
    descriptors.set(pass, { texture, size, groups: [] });
  });
  watch(GPUDevice.prototype, /^createBindGroup$/, (_, [{ entries }], group) =>
    descriptors.set(
      group,
      Array.from(entries, (entry) => entry.resource),
    ),
  );
  watch(GPURenderPassEncoder.prototype, /^setBindGroup$/, (pass, [index, group]) => {
    descriptors.get(pass).groups[index] = descriptors.get(group) ?? [];
  });
  watch(GPURenderPassEncoder.prototype, /^draw(Indexed)?$/, (pass, [, instances = 1]) => {
    const { texture, size, groups } = descriptors.get(pass);
    const traffic = trafficTo(texture);
    traffic?.draws.push({ size, instances });
    if (traffic?.notesSampled) traffic.sampled = sampledAmong(groups.flat());
  });
  watch(GPUQueue.prototype, /^writeBuffer$/, (_, [buffer, , source, offset, size]) =>
    trafficTo(buffer)?.toBuffer(source, offset, size),
  );
  watch(GPUQueue.prototype, /^writeTexture$/, (_, [destination, , , size]) =>
    noteTextureUpload(destination, size),
  );
  const copy = (/** @type {unknown} */ _, /** @type {any[]} */ [, destination, size]) =>
    noteTextureUpload(destination, size);
  watch(GPUQueue.prototype, /^copyExternalImageToTexture$/, copy);
  watch(GPUCommandEncoder.prototype, /^copyBufferToTexture$/, copy);
}
