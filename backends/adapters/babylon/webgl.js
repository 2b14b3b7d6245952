// Babylon.js on WebGL 2.

import { Engine } from "@babylonjs/core/Engines/engine.js";

import { adapt } from "./adapter.js";

export { KINDS as kinds, LACKS as lacks } from "./adapter.js";

/** Babylon recovers from a loss only if it is given the canvas, not the context. @param {WebGL2RenderingContext} gl */
export const createWebGLEngine = (gl) => adapt(new Engine(gl.canvas, false));
