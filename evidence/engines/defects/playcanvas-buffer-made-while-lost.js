// playcanvas 2.24.3, WebGL: a buffer that is filled while the context is lost is never made on the restored one.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
const next = (event) => new Promise((resolve) => device.once(event, () => setTimeout(resolve)));
const { gl } = device;
const extension = gl.getExtension("WEBGL_lose_context");
extension.loseContext();
await next("devicelost");
new pc.IndexBuffer(device, pc.INDEXFORMAT_UINT16, 3, pc.BUFFER_STATIC, new Uint16Array([0, 1, 2]));
extension.restoreContext();
await next("devicerestored");

console.log(`expected 0, got ${gl.getError()}`); // 1282 is INVALID_OPERATION
