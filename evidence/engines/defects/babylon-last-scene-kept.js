// Babylon.js 9.37.1, both engines: a module's variable keeps the last rendered scene alive after dispose(), with its engine.
import { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";

function createAndDispose() {
  const engine = new Engine(document.createElement("canvas"));
  const scene = new Scene(engine);
  new Camera("camera", Vector3.Zero(), scene);
  scene.render();
  engine.dispose();
  return new WeakRef(engine);
}
const reference = createAndDispose();

await new Promise((resolve) => setTimeout(resolve, 100));
await globalThis.gc({ type: "major", execution: "async" }); // needs --js-flags=--expose-gc
console.log(`expected collected, got ${reference.deref() ? "retained" : "collected"}`);
