// playcanvas 2.24.3, WebGPU: a module's variable keeps the last device that drew alive after destroy().
import * as pc from "playcanvas";

async function drawAndDestroy() {
  const canvas = document.createElement("canvas");
  const graphicsDevice = await pc.createGraphicsDevice(canvas, { deviceTypes: [pc.DEVICETYPE_WEBGPU] });
  const app = new pc.Application(canvas, { graphicsDevice });
  const [camera, box] = [new pc.Entity(), new pc.Entity()];
  camera.addComponent("camera");
  box.addComponent("render", { type: "box" });
  app.root.addChild(camera);
  app.root.addChild(box);
  app.render();
  app.destroy();
  return new WeakRef(graphicsDevice);
}
const reference = await drawAndDestroy();

await new Promise((resolve) => setTimeout(resolve, 100));
await globalThis.gc({ type: "major", execution: "async" }); // needs --js-flags=--expose-gc
console.log(`expected collected, got ${reference.deref() ? "retained" : "collected"}`);
