// The `pixi-webgl` target: pixi's WebGLRenderer.

import * as PIXI from "pixi.js";

import { OPTIONS, Renderer } from "./renderer.js";

export { Scene } from "./scene.js";
export { Texture } from "./texture.js";

/** @extends {Renderer<PIXI.WebGLRenderer>} */
class WebGLRenderer extends Renderer {
  /** pixi hears of the restored context by itself. */
  restore() {}
}

/** @param {WebGL2RenderingContext} context */
export async function createWebGLRenderer(context) {
  const native = new PIXI.WebGLRenderer();
  await native.init({ ...OPTIONS, context, canvas: /** @type {HTMLCanvasElement} */ (context.canvas) });
  return new WebGLRenderer(native, ({ texture }, source) => texture.getGlSource(source).texture);
}
