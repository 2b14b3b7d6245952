// playcanvas 2.24.3, WebGL: RenderTarget.copy() is cut to the scissor rectangle of the last pass.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
function target(value) {
  const levels = [new Uint8Array(8).fill(value)];
  const colorBuffer = new pc.Texture(device, { width: 2, height: 1, mipmaps: false, levels });
  const made = new pc.RenderTarget({ colorBuffer, depth: false });
  device.initRenderTarget(made);
  return made;
}
const [source, destination] = [target(255), target(0)];
// A pass into a smaller target leaves this.
device.setScissor(0, 0, 1, 1);
destination.copy(source, true);

const [red] = await destination.colorBuffer.read(1, 0, 1, 1, { immediate: true });
console.log(`expected 255, got ${red}`);
