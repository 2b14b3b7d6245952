// Babylon.js on WebGL 2.

import { Engine } from "@babylonjs/core/Engines/engine.js";

import { adapt } from "./adapter.js";

export { KINDS as kinds, LACKS as lacks } from "./adapter.js";

// An older release uses sRGB storage only if it is told to.
const OPTIONS = { forceSRGBBufferSupportState: true };

/** Babylon recovers from a loss only if it is given the canvas, not the context. @param {WebGL2RenderingContext} gl */
export const createWebGLEngine = (gl) => adapt(new Engine(gl.canvas, false, OPTIONS));
