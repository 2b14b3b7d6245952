// Babylon.js 9.37.1, WebGL: updateIndices() ignores its offset, and replaces the whole buffer.
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const mesh = new Mesh("mesh", new Scene(engine));
mesh.setVerticesData("position", new Float32Array(9));
mesh.setIndices(Uint16Array.of(0, 1, 2, 0, 1, 2), null, true);
mesh.updateIndices(Uint16Array.of(2, 1), 4, true);

gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, mesh.geometry.getIndexBuffer().underlyingResource);
console.log(`expected 12 bytes, got ${gl.getBufferParameter(gl.ELEMENT_ARRAY_BUFFER, gl.BUFFER_SIZE)} bytes`);
