// playcanvas 2.24.3, WebGPU: a texture of a format that cannot be rendered to is invalid.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"), { deviceTypes: ["webgpu"] });
device.wgpu.pushErrorScope("validation");
new pc.Texture(device, { format: pc.PIXELFORMAT_RGB9E5, mipmaps: false });

const error = await device.wgpu.popErrorScope();
console.log(`expected no error, got ${error?.constructor.name ?? "no error"}`);
