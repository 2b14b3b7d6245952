// Babylon.js 9.37.1, WebGPU, and cube textures on WebGL: packed RGB texels are widened as if each had three elements.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.dom.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";

const engine = new WebGPUEngine(document.createElement("canvas"));
await engine.initAsync();
const [format, type] = [Constants.TEXTUREFORMAT_RGB, Constants.TEXTURETYPE_UNSIGNED_INT_10F_11F_11F_REV];
const texture = new RawTexture(
  Uint32Array.of(0x781e03c0),
  1,
  1,
  format,
  engine,
  false,
  false,
  Constants.TEXTURE_NEAREST_SAMPLINGMODE,
  type,
);

const bytes = await texture.readPixels(0, 0, new Uint8Array(256), true, true);
console.log(`expected 781e03c0, got ${new Uint32Array(bytes.buffer)[0].toString(16)}`);
