// Babylon.js 9.37.1, both engines: updateIndices() at an offset keeps only the new indices, and draws and restores those.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.dom.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";

const engine = new WebGPUEngine(document.createElement("canvas"));
await engine.initAsync();
const mesh = new Mesh("mesh", new Scene(engine));
mesh.setVerticesData("position", new Float32Array(9));
mesh.setIndices(Uint16Array.of(0, 1, 2, 0, 1, 2), null, true);
mesh.updateIndices(Uint16Array.of(2, 1), 4);
console.log(`expected 6 indices, got ${mesh.getTotalIndices()} indices`);
