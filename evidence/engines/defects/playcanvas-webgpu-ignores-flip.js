// playcanvas 2.24.3, WebGPU: flipY has no effect on a canvas.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"), { deviceTypes: ["webgpu"] });
const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 2 });
canvas.getContext("2d").fillRect(0, 1, 1, 1); // Only the bottom row is opaque.
const texture = new pc.Texture(device, { width: 1, height: 2, flipY: true });
texture.setSource(canvas);

const [, , , alpha] = await texture.read(0, 0, 1, 1, { immediate: true });
console.log(`expected 255, got ${alpha}`);
