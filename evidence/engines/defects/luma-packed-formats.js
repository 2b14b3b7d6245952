// luma.gl 9.4.2, both APIs: a packed format is taken for one byte a texel, so writeData() is refused.
import { luma } from "@luma.gl/core";
import { webgl2Adapter } from "@luma.gl/webgl";

const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: true });
const texture = device.createTexture({ format: "rgb10a2unorm", width: 1, height: 1 });
texture.writeData(new Uint32Array([0xffffffff]));
console.log(`expected 0, got ${device.gl.getError()}`); // 1282 is INVALID_OPERATION
