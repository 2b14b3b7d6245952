// Babylon.js 9.37.1, both engines: after a partial updateDirectly(), a restore leaves the whole buffer zero.
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const mesh = new Mesh("mesh", new Scene(engine));
mesh.setVerticesData("position", new Float32Array(9).fill(7), true);
mesh.geometry.updateVerticesDataDirectly("position", Float32Array.of(1, 2, 3), 3);

const extension = gl.getExtension("WEBGL_lose_context");
engine.onContextLostObservable.add(() => setTimeout(() => extension.restoreContext()));
extension.loseContext();
await new Promise((resolve) => engine.onContextRestoredObservable.add(resolve));

const first = new Float32Array(1);
gl.bindBuffer(gl.ARRAY_BUFFER, mesh.getVertexBuffer("position").getBuffer().underlyingResource);
gl.getBufferSubData(gl.ARRAY_BUFFER, 0, first);
console.log(`expected 7, got ${first}`);
