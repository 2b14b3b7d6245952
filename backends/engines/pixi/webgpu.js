// The `pixi-webgpu` target: pixi's WebGPURenderer.

import * as PIXI from "pixi.js";

import { OPTIONS, Renderer } from "./renderer.js";

export { Scene } from "./scene.js";
export { Texture } from "./texture.js";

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
export async function createWebGPURenderer(device) {
  return new WebGPURenderer(await start(device), ({ texture }, source) => texture.getGpuSource(source));
}
