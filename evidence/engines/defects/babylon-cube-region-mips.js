// Babylon.js 9.37.1, WebGL: updateTextureData() cannot generate the levels of a cube texture.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Scene } from "@babylonjs/core/scene.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const faces = Array(6).fill(new Uint8Array(2 * 2 * 4));
const [format, type] = [Constants.TEXTUREFORMAT_RGBA, Constants.TEXTURETYPE_UNSIGNED_BYTE];
const texture = new RawCubeTexture(new Scene(engine), faces, 2, format, type, true);
engine.updateTextureData(texture.getInternalTexture(), new Uint8Array(4), 0, 0, 1, 1, 0, 0, true);
console.log(`expected 0, got ${gl.getError()}`); // 1280 is INVALID_ENUM
