// Babylon.js 9.37.1, WebGL: a raw cube texture is allocated as RGBA, whatever its format.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Scene } from "@babylonjs/core/scene.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
new RawCubeTexture(new Scene(engine), Array(6).fill(new Uint8Array(1)), 1, Constants.TEXTUREFORMAT_R);
console.log(`expected 0, got ${gl.getError()}`); // 1282 is INVALID_OPERATION
