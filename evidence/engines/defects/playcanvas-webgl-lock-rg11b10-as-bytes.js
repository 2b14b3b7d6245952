// playcanvas 2.24.3, WebGL: lock() gives an RG11B10F texture a Uint8Array, which WebGL refuses.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
const texture = new pc.Texture(device, { format: pc.PIXELFORMAT_RG11B10F, mipmaps: false });
texture.lock();
texture.unlock();

console.log(`expected 0, got ${device.gl.getError()}`); // 1282 is INVALID_OPERATION
