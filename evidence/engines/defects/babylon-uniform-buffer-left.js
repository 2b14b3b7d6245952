// Babylon.js 9.37.1, WebGL: engine.dispose() does not delete a UniformBuffer.
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";

const canvas = document.createElement("canvas");
const engine = new Engine(canvas);
const gl = canvas.getContext("webgl2");
const block = new UniformBuffer(engine);
block.addUniform("color", 4);
block.create();
const buffer = block.getBuffer().underlyingResource;
engine.dispose();
console.log(`expected deleted, got ${gl.isBuffer(buffer) ? "alive" : "deleted"}`);
