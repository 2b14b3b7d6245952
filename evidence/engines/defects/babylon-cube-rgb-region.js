// Babylon.js 9.37.1, WebGL: updateTextureData() sends RGB to a cube texture that was widened to RGBA.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Scene } from "@babylonjs/core/scene.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const faces = Array(6).fill(new Uint8Array(3));
const texture = new RawCubeTexture(new Scene(engine), faces, 1, Constants.TEXTUREFORMAT_RGB);
engine.updateTextureData(texture.getInternalTexture(), new Uint8Array(3), 0, 0, 1, 1);
console.log(`expected 0, got ${gl.getError()}`); // 1282 is INVALID_OPERATION
