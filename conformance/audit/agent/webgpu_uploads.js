// WebGPU's buffers and textures, and the three queue calls that upload to them.
import { bytesOf } from "./hashing.js";
import { awaited, observe, observeUpload, sourceBytes } from "./hooks.js";
import { imagePixels } from "./images.js";
import { countActivity, uploadBuffer, uploadTexture } from "./ledger.js";
import { options, progress, Resource } from "./resources.js";
/** @import { Box } from "./shadow.js" */

class Itself {
  /** @param {object} object */
  constructor(object) {
    return object;
  }
}

/** Puts a private field on the API's own object: as invisible to the page as a WeakMap, and much quicker. */
class Stamp extends Itself {
  #resource;

  /** @param {object} handle @param {Resource} resource */
  constructor(handle, resource) {
    super(handle);
    this.#resource = resource;
  }

  /** @param {object} handle */
  static read(handle) {
    return #resource in handle ? handle.#resource : undefined;
  }
}

/** @type {WeakSet<GPUQueue>} */
const lostQueues = new WeakSet();

/** @param {GPUBuffer | GPUTexture} handle */
export function gpuResource(handle) {
  let resource = Stamp.read(handle);
  if (resource) return resource;
  if (handle instanceof GPUBuffer) {
    resource = new Resource("buffer", handle);
    resource.size = handle.size;
    resource.writable = Boolean(handle.usage & GPUBufferUsage.COPY_DST);
    const roles = /** @type {const} */ (["UNIFORM", "VERTEX", "INDEX", "STORAGE"]);
    resource.role = roles.find((role) => handle.usage & GPUBufferUsage[role])?.toLowerCase() ?? "";
  } else {
    resource = new Resource("texture", handle);
    const { width, height, depth, unit } = levelGrid(handle, 0);
    resource.size = width * height * depth * unit;
  }
  resource.label = handle.label;
  new Stamp(handle, resource);
  return resource;
}

/** Depth formats with no stated layout are taken as four bytes a texel. @param {GPUTexture} texture */
function blockOf(texture) {
  return options.blocks[texture.format] ?? [1, 1, 4];
}

/** @param {GPUTexture} texture @param {number} level */
function levelGrid(texture, level) {
  const [blockWidth, blockHeight, unit] = blockOf(texture);
  const side = (/** @type {number} */ full) => Math.max(1, full >> level);
  return {
    width: Math.ceil(side(texture.width) / blockWidth),
    height: Math.ceil(side(texture.height) / blockHeight),
    depth: texture.dimension === "3d" ? side(texture.depthOrArrayLayers) : texture.depthOrArrayLayers,
    unit,
    encoding: "",
  };
}

/** @param {any} value An array or a dictionary. @param {string[]} keys @param {number} absent @returns {number[]} */
function coordinates(value = [], keys, absent) {
  if (!Array.isArray(value) && !ArrayBuffer.isView(value) && Symbol.iterator in value) {
    throw new TypeError("the call has used this iterable up");
  }
  return keys.map((key, index) => value[index] ?? value[key] ?? absent);
}

/** @param {GPUTexelCopyTextureInfo} destination @param {GPUExtent3D} size @returns {Box} */
export function destinationBox(destination, size) {
  const [blockWidth, blockHeight] = blockOf(destination.texture);
  const [x, y, z] = coordinates(destination.origin, ["x", "y", "z"], 0);
  const [width, height, depth] = coordinates(size, ["width", "height", "depthOrArrayLayers"], 1);
  return {
    x: x / blockWidth,
    y: y / blockHeight,
    z,
    width: width / blockWidth,
    height: height / blockHeight,
    depth,
  };
}

/** @param {GPUQueue} queue @param {GPUTexelCopyTextureInfo} destination */
function acceptsTexels(queue, { texture, mipLevel = 0 }) {
  return (
    !lostQueues.has(queue) && texture.usage & GPUTextureUsage.COPY_DST && mipLevel < texture.mipLevelCount
  );
}

export function watchWebGpuUploads() {
  observe(GPU.prototype, "requestAdapter", (_, __, promise) => awaited(promise));
  observe(GPUAdapter.prototype, "requestDevice", (_, __, promise) =>
    awaited(promise, (/** @type {GPUDevice} */ device) => {
      progress.apis.add("WebGPU");
      device.lost.then(() => lostQueues.add(device.queue));
    }),
  );
  observe(GPUDevice.prototype, "destroy", (device) => lostQueues.add(device.queue));
  for (const { prototype } of [GPUBuffer, GPUTexture]) {
    observe(prototype, "destroy", (handle) => gpuResource(handle).destroy());
  }
  observe(GPUBuffer.prototype, "getMappedRange", (buffer, [offset = 0], range) => {
    if (buffer.usage & GPUBufferUsage.MAP_READ && !mappedAtCreation.has(buffer)) return;
    countActivity("mapped_bytes", range.byteLength);
    gpuResource(buffer).forgetRange(offset, range.byteLength);
  });
  /** @type {WeakSet<GPUBuffer>} */
  const mappedAtCreation = new WeakSet();
  observe(GPUDevice.prototype, "createBuffer", (_, [descriptor], buffer) => {
    if (descriptor.mappedAtCreation) mappedAtCreation.add(buffer);
  });
  observe(GPUBuffer.prototype, "unmap", (buffer) => mappedAtCreation.delete(buffer));

  observeUpload(
    GPUQueue.prototype,
    "writeBuffer",
    (queue, args, shape) => {
      if (lostQueues.has(queue) || args[1] % 4 !== 0) return;
      uploadBuffer(shape, gpuResource(args[0]), args[1], sourceBytes(args[2], args[3], args[4]));
    },
    2,
  );

  observeUpload(GPUQueue.prototype, "writeTexture", (queue, [destination, data, layout, size], shape) => {
    if (!acceptsTexels(queue, destination)) return;
    const { texture, mipLevel = 0, aspect = "all" } = destination;
    const [grid, box] = [levelGrid(texture, mipLevel), destinationBox(destination, size)];
    if (aspect === "stencil-only") Object.assign(grid, { unit: 1, encoding: aspect });
    const rowStride = layout.bytesPerRow ?? 0;
    const imageStride = rowStride * (layout.rowsPerImage ?? 0);
    if ((box.height > 1 && rowStride < box.width * grid.unit) || (box.depth > 1 && imageStride === 0)) return;
    const rows = { bytes: bytesOf(data), start: layout.offset ?? 0, rowStride, imageStride };
    uploadTexture(shape, gpuResource(texture), mipLevel, grid, box, rows, false);
  });

  observeUpload(
    GPUQueue.prototype,
    "copyExternalImageToTexture",
    (queue, [from, destination, size], shape) => {
      const { texture, mipLevel = 0, colorSpace = "srgb", premultipliedAlpha = false } = destination;
      if (!acceptsTexels(queue, destination) || !(texture.usage & GPUTextureUsage.RENDER_ATTACHMENT)) return;
      const [x, y] = coordinates(from.origin, ["x", "y"], 0);
      const { rows, unit, encoding } = imagePixels(from.source, x, y);
      const grid = {
        ...levelGrid(texture, mipLevel),
        unit,
        encoding: `${encoding} ${colorSpace} ${premultipliedAlpha}`,
      };
      const box = destinationBox(destination, size);
      uploadTexture(shape, gpuResource(texture), mipLevel, grid, box, { ...rows, flipped: from.flipY }, true);
    },
  );
}
