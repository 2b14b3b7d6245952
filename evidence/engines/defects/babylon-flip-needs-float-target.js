// Babylon.js 9.37.1, WebGPU: invertY is done by a float render pass, which an integer texture cannot take.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.dom.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";

const engine = new WebGPUEngine(document.createElement("canvas"));
await engine.initAsync();
const [format, type] = [Constants.TEXTUREFORMAT_RGBA_INTEGER, Constants.TEXTURETYPE_UNSIGNED_BYTE];
const [invertY, mode] = [true, Constants.TEXTURE_NEAREST_SAMPLINGMODE];

engine._device.pushErrorScope("validation");
new RawTexture(new Uint8Array(8), 1, 2, format, engine, false, invertY, mode, type);
console.log(
  `expected no error, got ${(await engine._device.popErrorScope()) ? "a validation error" : "no error"}`,
);
