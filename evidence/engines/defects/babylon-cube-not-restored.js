// Babylon.js 9.37.1, both engines: a RawCubeTexture is not rebuilt after a loss.
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Scene } from "@babylonjs/core/scene.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const texture = new RawCubeTexture(new Scene(engine), Array(6).fill(new Uint8Array(4).fill(255)), 1);

const extension = gl.getExtension("WEBGL_lose_context");
engine.onContextLostObservable.add(() => setTimeout(() => extension.restoreContext()));
extension.loseContext();
await new Promise((resolve) => engine.onContextRestoredObservable.add(resolve));
console.log(`expected 255, got ${(await texture.readPixels())[0]}`);
