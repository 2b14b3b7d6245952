// WebGPU's devices, buffers and textures, and the three queue calls that upload to them.
import { observeUpload, sourceBytes } from "../calls.js";
import { emit } from "../events.js";
import { bytesOf } from "../hashing.js";
import { imagePixels } from "../images.js";
import { facts, factsOf, observe, patch } from "../patch.js";
import { blockOf, gridOf, imageKey, Owner, Resource, resourceOf } from "../resources.js";
import { toInteger } from "../gl/arguments.js";
/** @import { Box, Grid, TextureWrite } from "../events.js" */
/** @import { Image } from "../resources.js" */

/** @param {GPUDevice} device */
export function deviceOwner(device) {
  return factsOf(device, () => {
    const owner = new Owner(device);
    device.lost.then(owner.lose.bind(owner));
    return owner;
  });
}

/** A canvas's texture is first seen when it is used. @param {GPUBuffer | GPUTexture} handle */
export const gpuResource = (handle) => resourceOf(handle) ?? makeResource(handle);

/** @param {GPUBuffer | GPUTexture} handle @param {Owner} [owner] */
function makeResource(handle, owner) {
  const resource = new Resource(handle instanceof GPUBuffer ? "buffer" : "texture", handle, owner);
  resource.isImmutable = true;
  if (handle instanceof GPUBuffer) {
    resource.bytes = handle.size;
    resource.acceptsUploads = Boolean(handle.usage & GPUBufferUsage.COPY_DST);
    const roles = /** @type {const} */ (["UNIFORM", "VERTEX", "INDEX", "STORAGE"]);
    resource.role = roles.find((role) => handle.usage & GPUBufferUsage[role])?.toLowerCase() ?? "";
  } else {
    const { width, height, depthOrArrayLayers: depth, format, sampleCount: samples } = handle;
    resource.acceptsUploads = Boolean(handle.usage & GPUTextureUsage.COPY_DST);
    resource.role = handle.dimension === "3d" ? "3d" : depth > 1 ? "2d-array" : "2d";
    const chain = resource.mipChain({ width, height, depth, format, samples }, handle.mipLevelCount);
    chain.forEach((image, level) => resource.define(imageKey(level), image));
  }
  emit.made?.(resource);
  return resource;
}

/** @param {any} value A sequence or a dictionary. @param {string[]} keys @param {number} absent @returns {number[]} */
function coordinates(value = [], keys, absent) {
  if ("next" in value) throw new TypeError("the call has used this iterable up");
  const items = Symbol.iterator in value ? [...value] : [];
  return keys.map((key, index) => toInteger(items[index] ?? value[key] ?? absent));
}

/** @param {GPUTexelCopyTextureInfo} destination @param {GPUExtent3D} size @returns {TextureWrite & {box: Box}} */
export function textureWrite({ texture, origin, mipLevel = 0 }, size) {
  const [resource, key, [across, down]] = [gpuResource(texture), imageKey(mipLevel), blockOf(texture.format)];
  const [x, y, z] = coordinates(origin, ["x", "y", "z"], 0);
  const [width, height, depth] = coordinates(size, ["width", "height", "depthOrArrayLayers"], 1);
  const box = { x: x / across, y: y / down, z, width: width / across, height: height / down, depth };
  const isAccepted = resource.state === "live" && resource.acceptsUploads && resource.images.has(key);
  return { resource, key, box, texels: width * height * depth, isCompressed: across > 1, isAccepted };
}

/** @param {TextureWrite} write An accepted one. @returns {Grid} */
const gridFor = ({ resource, key }) => gridOf(/** @type {Image} */ (resource.images.get(key)));

/** @param {GPUQueue} _ @param {any[]} args */
function writeBuffer(_, args) {
  const buffer = gpuResource(args[0]);
  const offset = toInteger(args[1]);
  const isAccepted = buffer.state === "live" && buffer.acceptsUploads && offset % 4 === 0;
  emit.bufferWritten?.(buffer, offset, sourceBytes(args[2], args[3], args[4]), isAccepted);
}

/** @param {GPUQueue} _ @param {any[]} args */
function writeTexture(_, [destination, data, { offset = 0, bytesPerRow = 0, rowsPerImage = 0 }, size]) {
  const write = textureWrite(destination, size);
  const stencil = destination.aspect === "stencil-only" ? { unit: 1, encoding: "stencil" } : undefined;
  const [{ width, height, depth }, unit] = [
    write.box,
    stencil?.unit ?? blockOf(destination.texture.format)[2],
  ];
  const rows = {
    bytes: bytesOf(data),
    start: toInteger(offset),
    rowStride: toInteger(bytesPerRow),
    imageStride: bytesPerRow * rowsPerImage,
  };
  if ((height > 1 && bytesPerRow < width * unit) || (depth > 1 && !rows.imageStride))
    write.isAccepted = false;
  write.read = () => ({ grid: { ...gridFor(write), ...stencil }, rows, unit });
  emit.textureWritten?.(write);
}

/** @param {GPUQueue} _ @param {any[]} args */
function copyExternalImage(_, [from, destination, size]) {
  const { texture, colorSpace = "srgb", premultipliedAlpha = false } = destination;
  const write = textureWrite(destination, size);
  write.isAccepted &&= Boolean(texture.usage & GPUTextureUsage.RENDER_ATTACHMENT);
  write.read = () => {
    const [x, y] = coordinates(from.origin, ["x", "y"], 0);
    const { rows, unit, encoding } = imagePixels(from.source, x, y, !texture.format.includes("8"));
    const grid = { ...gridFor(write), unit, encoding: `${encoding} ${colorSpace} ${premultipliedAlpha}` };
    return {
      grid,
      rows: { ...rows, flipped: from.flipY },
      unit: blockOf(texture.format)[2],
      host: from.source,
    };
  };
  emit.textureWritten?.(write);
}

export function watchWebGpuUploads() {
  observe(GPU.prototype, "requestAdapter", (_, __, promise) => emit.waiting?.(promise));
  observe(GPUAdapter.prototype, "requestDevice", (_, __, promise) => {
    emit.waiting?.(promise);
    promise.then(() => emit.opened?.("WebGPU")).catch(() => {});
  });
  observe(GPUDevice.prototype, "destroy", (device) => deviceOwner(device).lose());
  observe(GPUDevice.prototype, "create(Buffer|Texture)", (device, [descriptor], handle) => {
    makeResource(handle, deviceOwner(device));
    if (descriptor.mappedAtCreation) facts.set(handle, "mapped at creation");
  });
  for (const { prototype } of [GPUBuffer, GPUTexture])
    observe(prototype, "destroy", (handle) => gpuResource(handle).end("deleted"));
  observe(GPUBuffer.prototype, "getMappedRange", (buffer, [offset = 0], range) => {
    if (!(buffer.usage & GPUBufferUsage.MAP_READ) || facts.has(buffer))
      emit.mapped?.(gpuResource(buffer), offset, range);
  });
  patch(GPUBuffer.prototype, "unmap", (original, buffer, args) => {
    facts.delete(buffer);
    emit.unmapping?.(gpuResource(buffer));
    return original.apply(buffer, args);
  });
  observeUpload(GPUQueue.prototype, "writeBuffer", writeBuffer, 2);
  observeUpload(GPUQueue.prototype, "writeTexture", writeTexture);
  observeUpload(GPUQueue.prototype, "copyExternalImageToTexture", copyExternalImage);
}
