// pixi.js 8.23.0, WebGL: new data of another length is lost if a range is updated before the next draw.
import * as PIXI from "pixi.js";

const renderer = await PIXI.autoDetectRenderer({ preference: "webgl" });
const buffer = new PIXI.Buffer({ data: Float32Array.of(1, 1, 1), usage: PIXI.BufferUsage.VERTEX });
renderer.buffer.updateBuffer(buffer);
buffer.data = Float32Array.of(2, 2);
buffer.data[0] = 3;
buffer.update(4, 0);
renderer.buffer.updateBuffer(buffer);

const { gl } = renderer;
const held = new Float32Array(2);
gl.getBufferSubData(gl.ARRAY_BUFFER, 0, held);
console.log(`expected 3,2, got ${held}`);
