// playcanvas 2.24.3, WebGL: an array texture is uploaded with the flipY and premultiplyAlpha of the upload before it.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
new pc.Texture(device, { flipY: true }).setSource(canvas);
const levels = [[new Uint8Array([255, 255, 255, 255])]];
const array = new pc.Texture(device, { width: 1, height: 1, arrayLength: 1, levels });

const [red] = await array.read(0, 0, 1, 1, { immediate: true });
console.log(`expected 255, got ${red}`);
