// luma.gl 9.4.2, WebGL: a compressed texture gets no storage, so a layer or a face cannot be written.
import { luma } from "@luma.gl/core";
import { DynamicTexture } from "@luma.gl/engine";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
const block = { width: 4, height: 4, data: new Uint8Array(8) };
const props = { dimension: "2d-array", format: "bc1-rgba-unorm", depth: 2, data: [block, block] };
await new DynamicTexture(device, props).ready;
console.log(`expected 0, got ${device.gl.getError()}`); // 1282 is INVALID_OPERATION
