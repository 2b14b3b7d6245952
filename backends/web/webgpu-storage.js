// An engine's textures and buffers on WebGPU.

import { BLOCKS, isCompressed } from "./formats.js";
import { packing } from "./texels.js";
import { copyTexels, generateMips } from "./webgpu-passes.js";
import { paint } from "./webgpu-sprites.js";
import { samplerDescriptor } from "./webgpu-textures.js";

/** @import { BufferLayout } from "./engine-buffer.js" */
/** @import { Conversion, Image, Sampling } from "./engine-texture.js" */
/** @import { Format } from "./formats.js" */
/** @import { Box, TextureLayout } from "./texels.js" */

export const VIEW_DIMENSIONS = /** @type {const} */ ({
  "2d": "2d",
  array: "2d-array",
  cube: "cube",
  "3d": "3d",
});
const BUFFER_USAGES = /** @type {const} */ ({
  vertex: "VERTEX",
  index: "INDEX",
  uniform: "UNIFORM",
  storage: "STORAGE",
});
const ROW_ALIGNMENT = 256;

export class WebGPUTextureStorage {
  /**
   * @param {GPUDevice} device
   * @param {TextureLayout} layout
   */
  constructor(device, layout) {
    const { dimension, format, width, height, layers, levels } = layout;
    const { TEXTURE_BINDING, COPY_DST, COPY_SRC, RENDER_ATTACHMENT } = GPUTextureUsage;
    this.device = device;
    this.layout = layout;
    this.texture = device.createTexture({
      size: [width, height, layers],
      dimension: dimension === "3d" ? "3d" : "2d",
      format: /** @type {GPUTextureFormat} */ (format),
      mipLevelCount: levels,
      usage: TEXTURE_BINDING | COPY_DST | COPY_SRC | (isRenderable(device, format) ? RENDER_ATTACHMENT : 0),
    });
    const { depth = false, samples: sampleCount = 1 } = layout.attachments ?? {};
    /** @param {GPUTextureFormat} own */
    const attachment = (own) =>
      device.createTexture({ size: [width, height], format: own, sampleCount, usage: RENDER_ATTACHMENT });
    /** What a render target has besides its texture. */
    this.attachments = {
      samples: sampleCount > 1 ? attachment(this.texture.format) : undefined,
      depth: depth ? attachment("depth24plus") : undefined,
    };
  }

  /**
   * @param {Box} box
   * @param {Uint8Array} packed
   */
  write(box, packed) {
    const block = BLOCKS[this.layout.format];
    const { bytesPerRow, rowsPerImage } = packing(this.layout.format, box);
    // A copy is of whole blocks, even where a small level ends inside one.
    const size = [(bytesPerRow / block.bytes) * block.width, rowsPerImage * block.height, box.layers];
    const destination = { texture: this.texture, mipLevel: box.level, origin: [box.x, box.y, box.z] };
    this.device.queue.writeTexture(destination, packed, { bytesPerRow, rowsPerImage }, size);
  }

  /**
   * @param {Image} source
   * @param {Conversion} conversion
   */
  writeImage(source, { flipY, premultiply }) {
    const { texture } = this;
    const destination = { texture, premultipliedAlpha: premultiply };
    this.device.queue.copyExternalImageToTexture({ source, flipY }, destination, [
      texture.width,
      texture.height,
    ]);
  }

  generateMips() {
    generateMips(this.device, this.texture);
  }

  /** @param {WebGPUTextureStorage} source */
  copyFrom(source) {
    copyTexels(this.device, source.texture, this.texture, this.attachments);
  }

  async read() {
    const [{ device, texture }, { width, height }] = [this, this.layout];
    const bytesPerRow = ROW_ALIGNMENT * Math.ceil((4 * width) / ROW_ALIGNMENT);
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
    try {
      const encoder = device.createCommandEncoder();
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
      device.queue.submit([encoder.finish()]);
      await buffer.mapAsync(GPUMapMode.READ);
      const [rows, texels] = [buffer.getMappedRange(), new Uint8Array(4 * width * height)];
      for (let y = 0; y < height; y++)
        texels.set(new Uint8Array(rows, y * bytesPerRow, 4 * width), 4 * width * y);
      return texels;
    } finally {
      buffer.destroy();
    }
  }

  /** @param {import("./engine-mesh.js").Drawn[]} sprites */
  paint(sprites) {
    paint(this.device, sprites, this.texture);
  }

  /** @param {Sampling} sampling */
  bind(sampling) {
    const { texture } = this;
    const view = texture.createView({ dimension: VIEW_DIMENSIONS[this.layout.dimension] });
    return { texture, view, sampler: this.device.createSampler(samplerDescriptor(sampling)) };
  }

  free() {
    for (const each of [this.texture, ...Object.values(this.attachments)]) each?.destroy();
  }
}

export class WebGPUBufferStorage {
  /**
   * @param {GPUDevice} device
   * @param {BufferLayout} layout
   */
  constructor(device, layout) {
    const usage =
      GPUBufferUsage[BUFFER_USAGES[layout.role]] | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
    this.device = device;
    this.layout = layout;
    this.buffer = device.createBuffer({ size: layout.byteLength, usage });
  }

  /**
   * @param {number} offset
   * @param {Uint8Array} bytes
   */
  write(offset, bytes) {
    this.device.queue.writeBuffer(this.buffer, offset, bytes);
  }

  bind() {
    return { buffer: this.buffer };
  }

  free() {
    this.buffer.destroy();
  }
}

/**
 * Images, generated levels and render targets all need a format that can be rendered to.
 * @param {GPUDevice} device
 * @param {Format} format
 */
function isRenderable(device, format) {
  if (format === "rg11b10ufloat") return device.features.has("rg11b10ufloat-renderable");
  return !isCompressed(format) && format !== "rgba8snorm" && format !== "rgb9e5ufloat";
}
