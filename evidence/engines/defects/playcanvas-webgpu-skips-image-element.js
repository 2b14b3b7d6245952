// playcanvas 2.24.3, WebGPU: an image element is never uploaded.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"), { deviceTypes: ["webgpu"] });
const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
canvas.getContext("2d").fillRect(0, 0, 1, 1);
const image = Object.assign(new Image(), { src: canvas.toDataURL() });
await image.decode();
const texture = new pc.Texture(device, { width: 1, height: 1 });
texture.setSource(image);

const [, , , alpha] = await texture.read(0, 0, 1, 1, { immediate: true });
console.log(`expected 255, got ${alpha}`);
