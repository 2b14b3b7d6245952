// Babylon.js 9.37.1, both engines: a restored texture lacks what updateTextureData() wrote.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const texture = new RawTexture(new Uint8Array(8), 2, 1, Constants.TEXTUREFORMAT_RGBA, engine, false);
engine.updateTextureData(texture.getInternalTexture(), new Uint8Array(4).fill(255), 0, 0, 1, 1);

const extension = gl.getExtension("WEBGL_lose_context");
engine.onContextLostObservable.add(() => setTimeout(() => extension.restoreContext()));
extension.loseContext();
await new Promise((resolve) => engine.onContextRestoredObservable.add(resolve));
console.log(`expected 255, got ${(await texture.readPixels())[0]}`);
