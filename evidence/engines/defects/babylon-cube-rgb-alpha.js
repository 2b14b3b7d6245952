// Babylon.js 9.37.1, WebGL: a raw cube texture of RGB bytes gets an alpha of 1/255.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Scene } from "@babylonjs/core/scene.js";

const engine = new Engine(document.createElement("canvas"));
const faces = Array(6).fill(new Uint8Array(3));
const texture = new RawCubeTexture(new Scene(engine), faces, 1, Constants.TEXTUREFORMAT_RGB);
console.log(`expected 255, got ${(await texture.readPixels())[3]}`);
