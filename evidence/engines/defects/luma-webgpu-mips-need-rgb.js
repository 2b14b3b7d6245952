// luma.gl 9.4.2, WebGPU: no levels can be generated for a format of one or two channels.
import { luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgpuAdapter } from "@luma.gl/webgpu";

const device = await luma.createDevice({ adapters: [webgpuAdapter] });
const props = {
  format: "r8unorm",
  width: 2,
  height: 2,
  data: new Uint8Array(4),
  mipmaps: true,
  mipLevels: "auto",
};
const outcome = await new DynamicTexture(device, props).ready.then(
  () => "no error",
  (error) => error.name,
);
console.log(`expected no error, got ${outcome}`);
