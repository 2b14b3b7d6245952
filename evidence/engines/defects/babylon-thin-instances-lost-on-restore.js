// Babylon.js 9.37.1, both engines: thin instances that have been updated get matrices of zeros after a restore.
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { Scene } from "@babylonjs/core/scene.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const mesh = CreatePlane("plane", {}, new Scene(engine));
const matrices = new Float32Array(Matrix.Identity().asArray());
mesh.thinInstanceSetBuffer("matrix", matrices, 16, false);
matrices[12] = 7;
mesh.thinInstanceBufferUpdated("matrix");

const extension = gl.getExtension("WEBGL_lose_context");
engine.onContextLostObservable.add(() => setTimeout(() => extension.restoreContext()));
extension.loseContext();
await new Promise((resolve) => engine.onContextRestoredObservable.add(resolve));

const stored = new Float32Array(16);
gl.bindBuffer(gl.COPY_READ_BUFFER, mesh.getVertexBuffer("world0").getBuffer().underlyingResource);
gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, stored);
console.log(`expected 7, got ${stored[12]}`);
