/**
 * Tells WebGPURenderer that a frame begins, since it updates some data only once in each.
 * An older release counts frames by the display, and has no public way to be told.
 * @param {any} renderer
 */
export function beginFrame(renderer) {
  if (renderer.updateFrame) renderer.updateFrame();
  else renderer._nodes?.nodeFrame.update();
}
