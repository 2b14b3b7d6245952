// Babylon.js 9.37.1, both engines: a material keeps the last texture that it was asked about, which may be any in its scene.
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import { RawCubeTexture } from "@babylonjs/core/Materials/Textures/rawCubeTexture.js";
import { Scene } from "@babylonjs/core/scene.js";

const engine = new Engine(document.createElement("canvas"));
const scene = new Scene(engine);
new ShaderMaterial("unrelated", scene, "unused");
function createAndDispose() {
  const texture = new RawCubeTexture(scene, null, 1);
  texture.dispose();
  return new WeakRef(texture);
}
const reference = createAndDispose();

await new Promise((resolve) => setTimeout(resolve));
await globalThis.gc({ type: "major", execution: "async" }); // needs --js-flags=--expose-gc
console.log(`expected collected, got ${reference.deref() ? "retained" : "collected"}`);
