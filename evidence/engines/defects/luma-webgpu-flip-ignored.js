// luma.gl 9.4.2, WebGPU: copyExternalImage() ignores flipY.
import { Texture, luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgpuAdapter } from "@luma.gl/webgpu";

const device = await luma.createDevice({ adapters: [webgpuAdapter] });
const image = new OffscreenCanvas(1, 2);
image.getContext("2d").fillRect(0, 1, 1, 1); // Only the bottom row is opaque.
const usage = Texture.RENDER | Texture.COPY_DST | Texture.COPY_SRC;
const texture = new DynamicTexture(device, { width: 1, height: 2, usage });
(await texture.ready).copyExternalImage({ image, flipY: true });

const [, , , alpha] = new Uint8Array(await texture.readAsync());
console.log(`expected 255, got ${alpha}`);
