// Starts the watchers. This must run before the page makes a context or a device.
import { emit } from "./events.js";
import { watchOnly } from "./patch.js";
import { formats } from "./resources.js";
import { watchWebGlInputs } from "./gl/inputs.js";
import { watchWebGlPasses } from "./gl/passes.js";
import { stateOf, watchWebGlState } from "./gl/state.js";
import { watchWebGlUploads } from "./gl/uploads.js";
import { watchWebGpuCommands } from "./webgpu/commands.js";
import { deviceOwner, watchWebGpuUploads } from "./webgpu/uploads.js";

/**
 * @param {import("./resources.js").Formats} tables @param {import("./events.js").Listener} listener
 * @param {(receiver: object) => boolean} [isWatched] The arguments of other receivers' calls are never read.
 */
export function watch(tables, listener, isWatched = () => true) {
  Object.assign(formats, tables);
  Object.assign(emit, listener);
  watchOnly(isWatched);
  watchWebGlState();
  watchWebGlUploads();
  watchWebGlInputs();
  watchWebGlPasses();
  if (!navigator.gpu) return;
  watchWebGpuUploads();
  watchWebGpuCommands();
}

/** A restored context is a new owner. @param {WebGL2RenderingContext | GPUDevice} handle */
export const ownerOf = (handle) => ("queue" in handle ? deviceOwner(handle) : stateOf(handle).owner);
