// playcanvas 2.24.3, WebGPU: premultiplyAlpha has no effect on a typed array, as it has on WebGL.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"), { deviceTypes: ["webgpu"] });
const levels = [new Uint8Array([255, 255, 255, 51])];
const texture = new pc.Texture(device, { width: 1, height: 1, premultiplyAlpha: true, levels });

const [red] = await texture.read(0, 0, 1, 1, { immediate: true });
console.log(`expected 51, got ${red}`);
