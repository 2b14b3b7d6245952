// luma.gl 9.4.2, WebGPU: a 3D sRGB texture with mipmaps cannot be created.
import { luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgpuAdapter } from "@luma.gl/webgpu";

const device = await luma.createDevice({ type: "webgpu", adapters: [webgpuAdapter] });
device.handle.pushErrorScope("validation");
const data = [{ width: 1, height: 1, data: new Uint8Array(4) }];
const props = { dimension: "3d", format: "rgba8unorm-srgb", mipmaps: true, data };
await new DynamicTexture(device, props).ready.catch(() => {});
const error = await device.handle.popErrorScope();
console.log(`expected no error, got ${error?.constructor.name ?? "no error"}`);
