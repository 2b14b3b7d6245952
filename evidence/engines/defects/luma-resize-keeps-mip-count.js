// luma.gl 9.4.2, both APIs: resize() keeps the level count that "auto" gave the old size.
import { luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
const texture = new DynamicTexture(device, { width: 1, height: 1, mipmaps: true, mipLevels: "auto" });
await texture.ready;
texture.resize({ width: 4, height: 4 });
console.log(`expected 3, got ${texture.texture.mipLevels}`);
