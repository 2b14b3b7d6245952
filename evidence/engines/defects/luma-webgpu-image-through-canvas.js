// luma.gl 9.4.2, WebGPU on a software adapter: an image loses the colour of its translucent texels.
import { Texture, luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgpuAdapter } from "@luma.gl/webgpu";

const device = await luma.createDevice({ adapters: [webgpuAdapter] });
const texel = new ImageData(new Uint8ClampedArray([200, 0, 0, 1]), 1, 1);
const data = await createImageBitmap(texel, { premultiplyAlpha: "none" });
const texture = new DynamicTexture(device, {
  data,
  usage: Texture.RENDER | Texture.COPY_DST | Texture.COPY_SRC,
});
await texture.ready;

const [red] = new Uint8Array(await texture.readAsync());
console.log(`expected 200, got ${red}`);
