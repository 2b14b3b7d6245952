// playcanvas 2.24.3, WebGPU: RGB8 data, filled as in the example of Texture, is read as four bytes a pixel.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"), { deviceTypes: ["webgpu"] });
const texture = new pc.Texture(device, { width: 2, height: 1, format: pc.PIXELFORMAT_RGB8, mipmaps: false });
texture.lock().set([10, 20, 30, 40, 50, 60]);
texture.unlock();

const [red] = await texture.read(1, 0, 1, 1, { immediate: true });
console.log(`expected 40, got ${red}`);
