// luma.gl 9.4.2, WebGL: the enum of etc2-rgba8unorm is that of another format.
import { luma } from "@luma.gl/core";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
device.createTexture({ format: "etc2-rgba8unorm", width: 4, height: 4, data: new Uint8Array(16) });
console.log(`expected 0, got ${device.gl.getError()}`); // 1281 is INVALID_VALUE
