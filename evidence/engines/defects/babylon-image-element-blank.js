// Babylon.js 9.37.1, WebGPU: a Texture whose buffer is an image element is ready, but blank. It works on WebGL.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.dom.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";

const engine = new WebGPUEngine(document.createElement("canvas"));
await engine.initAsync();
const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
canvas.getContext("2d").fillRect(0, 0, 1, 1);
const image = Object.assign(new Image(), { src: canvas.toDataURL() });
await image.decode();

const texture = new Texture("data:image", engine, { buffer: image, noMipmap: true });
console.log(`expected 255, got ${(await texture.readPixels())[3]}`);
