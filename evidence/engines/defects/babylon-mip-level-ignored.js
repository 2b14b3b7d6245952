// Babylon.js 9.37.1, WebGL: RawTexture.updateMipLevel() uploads to level 0, whatever the level.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";

const engine = new Engine(document.createElement("canvas"));
const texture = new RawTexture(new Uint8Array(4 * 4 * 4), 4, 4, Constants.TEXTUREFORMAT_RGBA, engine);
texture.updateMipLevel(new Uint8Array(2 * 2 * 4).fill(255), 1);
console.log(`expected 255, got ${(await texture.readPixels(0, 1))[0]}`);
