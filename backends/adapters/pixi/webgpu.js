// The `pixi-webgpu` target: pixi's WebGPURenderer.

import * as PIXI from "pixi.js";

import { isBefore, lacking, lackingBefore } from "../lacks.js";
import { engineOf } from "./engine.js";
import { kinds as kindsOfBoth, lacks as lackedByBoth } from "./kinds.js";
import { OPTIONS, Renderer } from "./renderer.js";

export { Scene } from "./scene.js";
export { Texture } from "./texture.js";

export const kinds = [...kindsOfBoth, "storage-buffers"];

export const lacks = {
  ...lackedByBoth,
  ...lacking(
    ["r8unorm", "rg8unorm", "rgba8unorm-srgb", "r16float", "rgb10a2unorm"].map(
      (format) => `3d+generated-mips+${format}`,
    ),
    "pixi makes the levels of a volume only in rgba8unorm and rgba16float",
  ),
  ...lacking(
    ["texture-reads", "target-reads"],
    "extract.pixels reads through a canvas, which divides by alpha",
  ),
  ...lackingBefore(PIXI.VERSION, "8.20", ["storage-buffers", "float-targets"]),
  ...lackingBefore(PIXI.VERSION, "8.21", ["loss", "while-lost", "drawing-while-lost"]),
};

const adapter = /** @type {GPUAdapter} */ (await navigator.gpu?.requestAdapter());

/** @extends {Renderer<PIXI.WebGPURenderer>} */
class WebGPURenderer extends Renderer {
  /**
   * pixi replaces only a device that it opened: on another's, an application makes a new renderer.
   * @param {GPUDevice} device
   */
  async restore(device) {
    this.native.destroy();
    this.native = await start(device);
  }
}

/** @param {GPUDevice} device */
async function start(device) {
  const native = new PIXI.WebGPURenderer();
  await native.init({ ...OPTIONS, gpu: { adapter, device } });
  return native;
}

/** @param {GPUDevice} device */
async function createRenderer(device) {
  return new WebGPURenderer(await start(device), ({ texture }, source) => texture.getGpuSource(source));
}

/** Until 8.7, pixi took no device but its own. */
export const createWebGPURenderer = isBefore(PIXI.VERSION, "8.7") ? undefined : createRenderer;

/** pixi opens its own device here, because that is the only one that it replaces after a loss. */
export async function createWebGPUEngine() {
  const native = new PIXI.WebGPURenderer();
  await native.init(OPTIONS);
  let { gpu } = native;
  return {
    ...engineOf(native),
    async restore() {
      while (native.gpu === gpu) await new Promise((resolve) => setTimeout(resolve));
      gpu = native.gpu;
    },
  };
}
