// Babylon.js 9.37.1, both engines: updateUInt() and updateInt() alter an integer whose bits are a signalling NaN.
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";

const engine = new Engine(document.createElement("canvas"));
const block = new UniformBuffer(engine);
block.addUniform("color", 1);
block.updateUInt("color", 0xff800040);
console.log(`expected ff800040, got ${new Uint32Array(block.getData().buffer)[0].toString(16)}`);
