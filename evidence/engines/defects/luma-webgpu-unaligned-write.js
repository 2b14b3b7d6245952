// luma.gl 9.4.2, WebGPU: three 16-bit indices can be given to a new buffer, but cannot be written to it.
import { Buffer, luma } from "@luma.gl/core";
import { webgpuAdapter } from "@luma.gl/webgpu";

const device = await luma.createDevice({ adapters: [webgpuAdapter] });
const data = new Uint16Array([0, 1, 2]);
const buffer = device.createBuffer({ data, usage: Buffer.INDEX | Buffer.COPY_DST });
let outcome = "no error";
try {
  buffer.write(data);
} catch (error) {
  outcome = error.name;
}
console.log(`expected no error, got ${outcome}`);
