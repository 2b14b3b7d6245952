/** What reaches the API while the target works, as the watchers report it. */

import { mix } from "../../observe/web/hashing.js";
import { toHex } from "./steps.js";

/** @import { Binding, Listener } from "../../observe/web/events.js" */
/** @import { Owner, Resource } from "../../observe/web/resources.js" */

const BC1_BYTES_PER_TEXEL = 0.5;

export class Traffic {
  /** Reading a source back takes time, and only a frame is judged by it. */
  static digestsTexels = false;

  /** @type {Record<string, any>[]} */
  uploads = [];
  /** @type {{size: number[], instances: number}[]} */
  draws = [];
  hasAllocated = false;
  /** The textures that the last draw could sample. @type {ReturnType<typeof sampledAmong>} */
  sampled = [];

  get textureBytes() {
    return this.uploads.reduce((sum, upload) => sum + (upload.size?.length ? upload.bytes : 0), 0);
  }
}

/** Gives nothing for a context or device that is not being recorded. @type {((owner?: Owner) => Traffic | undefined) | null} */
let trafficOf = null;

/** @param {typeof trafficOf} into @param {() => any} work */
export async function recording(into, work) {
  trafficOf = into;
  try {
    return await work();
  } finally {
    trafficOf = null;
  }
}

/** @param {Resource | undefined} texture */
export function baseSize(texture) {
  const image = texture?.kind === "texture" && texture.images.get(0);
  return image ? [image.width, image.height] : [];
}

/** Of an array of samplers, only the first counts. @param {Binding[]} bindings */
function sampledAmong(bindings) {
  const shared = bindings.find(({ sampler, uniform }) => sampler && !uniform)?.sampler;
  return bindings
    .filter(({ resource, uniform }) =>
      uniform
        ? uniform.type === WebGL2RenderingContext.SAMPLER_2D && uniform.name.endsWith("[0]")
        : resource?.kind === "texture",
    )
    .map(({ resource, view, sampler = shared, uniform }) => {
      const texture = uniform && resource?.state !== "live" ? null : resource?.handle.deref();
      return { texture, view, sampler, bindsNoSampler: !sampler };
    });
}

/** @type {WeakMap<Resource, {offset: number, range: Uint8Array, before: Uint8Array}[]>} */
const mappings = new WeakMap();

/** @param {Resource} buffer @param {number} offset @param {Uint8Array} bytes */
function noteBytes(buffer, offset, bytes) {
  trafficOf?.(buffer.owner)?.uploads.push({ to: "buffer", data: toHex(bytes), into: buffer.id, offset });
}

/** @param {import("../../observe/web/events.js").TextureWrite} write */
function digestOf({ key, box, read }) {
  const rows = Traffic.digestsTexels ? read?.()?.rows : undefined;
  return rows && mix(key, [box, rows.start, rows.bytes]);
}

/** @type {Listener} */
export const listener = {
  // Any call can raise an error, which is looked for on the contexts that a step reached.
  called: (owner) => trafficOf?.(owner),
  // Traffic that was not understood must not pass for no traffic.
  unfollowed(error) {
    if (error && trafficOf) throw error;
  },
  defined(resource, key) {
    const traffic = resource.role === "2d" && key === 0 && trafficOf?.(resource.owner);
    if (traffic) traffic.hasAllocated = true;
  },
  bufferWritten: noteBytes,
  uniformsSet(owner, size, floats) {
    const data = () =>
      toHex(new Uint8Array(floats ? Float32Array.from(floats).buffer : new ArrayBuffer(size)));
    trafficOf?.(owner)?.uploads.push({ to: "uniform", data: data() });
  },
  textureWritten(write) {
    const { resource, key, texels, isCompressed } = write;
    const [traffic, bytes] = [trafficOf?.(resource.owner), texels * (isCompressed ? BC1_BYTES_PER_TEXEL : 4)];
    // WebGL fixes a texture's kind, and the profiles' are 2D. In WebGPU a 2D view may show a layer of any.
    const isFlat = resource.role === "2d" || typeof resource.images.get(0)?.format === "string";
    const size = key === 0 && isFlat ? baseSize(resource) : [];
    traffic?.uploads.push({ to: "texture", size, bytes, into: resource.id, digest: digestOf(write) });
  },
  textureCopied: (_, __, write) => listener.textureWritten?.(write),
  mapped(buffer, offset, mapped) {
    const range = new Uint8Array(mapped);
    if (trafficOf?.(buffer.owner))
      mappings.set(buffer, [...(mappings.get(buffer) ?? []), { offset, range, before: range.slice() }]);
  },
  unmapping(buffer) {
    for (const { offset, range, before } of mappings.get(buffer) ?? []) {
      // Whole 16-byte rows, from the first that changed to the last.
      const first = range.findIndex((byte, index) => byte !== before[index]);
      const last = range.findLastIndex((byte, index) => byte !== before[index]);
      if (first >= 0) noteBytes(buffer, offset + (first & ~15), range.subarray(first & ~15, (last | 15) + 1));
    }
    mappings.delete(buffer);
  },
  drew({ owner, color }, instances, bindings) {
    const traffic = trafficOf?.(owner);
    if (traffic) traffic.sampled = sampledAmong(bindings());
    if (color?.resource.owner)
      traffic?.draws.push({ size: color.key === 0 ? baseSize(color.resource) : [], instances });
  },
};
