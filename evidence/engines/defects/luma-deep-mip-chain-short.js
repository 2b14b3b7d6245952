// luma.gl 9.4.2, both APIs: the levels of a 3D DynamicTexture are counted without its depth.
import { luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
const texture = new DynamicTexture(device, {
  dimension: "3d",
  width: 1,
  height: 1,
  depth: 4,
  mipLevels: "auto",
});
await texture.ready;
console.log(`expected 3, got ${texture.texture.mipLevels}`);
