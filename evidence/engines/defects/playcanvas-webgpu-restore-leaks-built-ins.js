// playcanvas 2.24.3, WebGPU: each recovery from a lost device leaves two more built-in textures.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"), { deviceTypes: ["webgpu"] });
const before = device.textures.size;
// A page cannot lose a device at will, so this calls the handler that the engine gives to `GPUDevice.lost`.
for (let i = 0; i < 3; i++) await device.handleDeviceLost({ reason: "unknown" });

console.log(`expected 0, got ${device.textures.size - before}`);
