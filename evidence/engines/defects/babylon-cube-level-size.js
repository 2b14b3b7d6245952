// Babylon.js 9.37.1, WebGL: updateRawCubeTexture() gives every level the size of level 0.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const faces = (size) => Array(6).fill(new Uint8Array(size * size * 4));
const [format, type] = [Constants.TEXTUREFORMAT_RGBA, Constants.TEXTURETYPE_UNSIGNED_BYTE];
const texture = engine.createRawCubeTexture(
  faces(2),
  2,
  format,
  type,
  true,
  false,
  Constants.TEXTURE_TRILINEAR_SAMPLINGMODE,
);
engine.updateRawCubeTexture(texture, faces(1), format, type, false, null, 1);
console.log(`expected 0, got ${gl.getError()}`); // 1282 is INVALID_OPERATION
