/** Copies between core textures, and reads from them. */

import { Buffer } from "@luma.gl/core";

/** @import { CopyRegion } from "gpuconform" */
/** @import { Texture } from "@luma.gl/core" */

/** @param {Texture} destinationTexture @param {Texture} sourceTexture @param {CopyRegion} region */
export function copy(destinationTexture, sourceTexture, { sourceX, sourceY, x, y, width, height }) {
  const { device } = sourceTexture;
  device.commandEncoder.copyTextureToTexture({
    sourceTexture,
    origin: [sourceX, sourceY, 0],
    destinationTexture,
    destinationOrigin: [x, y, 0],
    width,
    height,
  });
  device.submit();
}

/** A core texture is read through a buffer of the application's. @param {Texture} texture */
export async function read(texture) {
  const { byteLength } = texture.computeMemoryLayout();
  const buffer = texture.device.createBuffer({ byteLength, usage: Buffer.COPY_DST | Buffer.MAP_READ });
  try {
    return packed(texture, await texture.readBuffer({}, buffer).readAsync());
  } finally {
    buffer.destroy();
  }
}

/** Drops the padding of the rows that were read. @param {Texture} texture @param {Uint8Array} bytes */
export function packed(texture, bytes) {
  const { bytesPerRow, bytesPerPixel } = texture.computeMemoryLayout();
  const rowLength = texture.width * bytesPerPixel;
  const texels = new Uint8Array(rowLength * texture.height);
  for (let y = 0; y < texture.height; y++)
    texels.set(bytes.subarray(y * bytesPerRow, y * bytesPerRow + rowLength), y * rowLength);
  return texels;
}
