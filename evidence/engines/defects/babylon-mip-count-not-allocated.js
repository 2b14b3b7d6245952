// Babylon.js 9.37.1, WebGPU: mipLevelCount allocates no levels unless the texture also generates them.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.dom.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";

const engine = new WebGPUEngine(document.createElement("canvas"));
await engine.initAsync();
const [format, type] = [Constants.TEXTUREFORMAT_RGBA, Constants.TEXTURETYPE_UNSIGNED_BYTE];
const [generateMipMaps, mode, mipLevelCount] = [false, Constants.TEXTURE_TRILINEAR_SAMPLINGMODE, 3];
const texture = engine.createRawTexture(
  null,
  4,
  4,
  format,
  generateMipMaps,
  false,
  mode,
  null,
  type,
  0,
  false,
  mipLevelCount,
);
console.log(`expected 3 levels, got ${texture._hardwareTexture.underlyingResource.mipLevelCount}`);
