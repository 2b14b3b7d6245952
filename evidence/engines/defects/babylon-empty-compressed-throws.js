// Babylon.js 9.37.1, WebGL: a compressed RawCubeTexture that has no data yet throws.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Scene } from "@babylonjs/core/scene.js";

const scene = new Scene(new Engine(document.createElement("canvas")));
const { TEXTUREFORMAT_RGBA: format, TEXTURETYPE_UNSIGNED_BYTE: type } = Constants;
const sampling = Constants.TEXTURE_NEAREST_SAMPLINGMODE;
let outcome = "a texture";
try {
  new RawCubeTexture(scene, null, 4, format, type, false, false, sampling, "COMPRESSED_RGBA_S3TC_DXT1_EXT");
} catch (error) {
  outcome = error.name;
}
console.log(`expected a texture, got ${outcome}`);
