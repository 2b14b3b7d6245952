// luma.gl 9.4.2, WebGL: Device.destroy() leaves the listeners that keep the canvas and its context alive.
import { luma } from "@luma.gl/core";
import { webgl2Adapter } from "@luma.gl/webgl";

async function createAndDestroy() {
  const canvas = document.createElement("canvas");
  const device = await luma.createDevice({ adapters: [webgl2Adapter], createCanvasContext: { canvas } });
  device.destroy();
  return new WeakRef(canvas);
}
const reference = await createAndDestroy();

await new Promise((resolve) => setTimeout(resolve, 100));
await globalThis.gc({ type: "major", execution: "async" }); // needs --js-flags=--expose-gc
console.log(`expected collected, got ${reference.deref() ? "retained" : "collected"}`);
