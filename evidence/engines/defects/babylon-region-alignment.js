// Babylon.js 9.37.1, WebGL: updateTextureData() expects rows padded to 4 bytes, unless an earlier upload changed that.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const texture = new RawTexture(new Uint8Array(4 * 2), 4, 2, Constants.TEXTUREFORMAT_R, engine, false);
engine.updateTextureData(texture.getInternalTexture(), new Uint8Array(3 * 2), 0, 0, 3, 2);
console.log(`expected 0, got ${gl.getError()}`); // 1282 is INVALID_OPERATION
