// Babylon.js 9.37.1, WebGPU: a write whose offset is not a multiple of 4 reads from before its array.
import "@babylonjs/core/Engines/AbstractEngine/abstractEngine.dom.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { WebGPUEngine } from "@babylonjs/core/Engines/webgpuEngine.js";

const engine = new WebGPUEngine(document.createElement("canvas"));
await engine.initAsync();
const buffer = new VertexBuffer(engine, new Uint8Array(8), "color", { updatable: true, size: 4 });
let outcome = "no error";
try {
  buffer.updateDirectly(Uint8Array.of(1, 2), 1, true);
} catch (error) {
  outcome = error.name;
}
console.log(`expected no error, got ${outcome}`);
