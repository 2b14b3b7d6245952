// The `pixi-webgl` target: pixi's WebGLRenderer.

import * as PIXI from "pixi.js";

import { engineOf } from "./engine.js";
import { lacks as lackedByBoth } from "./kinds.js";
import { OPTIONS, Renderer } from "./renderer.js";

export { kinds } from "./kinds.js";
export { Scene } from "./scene.js";
export { Texture } from "./texture.js";

export const lacks = { ...lackedByBoth, "storage-buffers": "WebGL has none" };

/** @extends {Renderer<PIXI.WebGLRenderer>} */
class WebGLRenderer extends Renderer {
  /** pixi hears of the restored context by itself. */
  restore() {}
}

/** @param {WebGL2RenderingContext} context */
async function start(context) {
  const native = new PIXI.WebGLRenderer();
  await native.init({ ...OPTIONS, context, canvas: /** @type {HTMLCanvasElement} */ (context.canvas) });
  return native;
}

/** @param {WebGL2RenderingContext} context */
export async function createWebGLRenderer(context) {
  return new WebGLRenderer(
    await start(context),
    ({ texture }, source) => texture.getGlSource(source).texture,
  );
}

/** @param {WebGL2RenderingContext} context */
export async function createWebGLEngine(context) {
  return { ...engineOf(await start(context)), restore() {} };
}
