// playcanvas 2.24.3, WebGL: setSource() with an image of another size writes it into the old storage.
import * as pc from "playcanvas";

const device = await pc.createGraphicsDevice(document.createElement("canvas"));
function square(side) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d").fillRect(0, 0, side, side);
  return canvas;
}
const texture = new pc.Texture(device, { mipmaps: false });
texture.setSource(square(2));
texture.setSource(square(4));

const [, , , alpha] = await texture.read(3, 3, 1, 1, { immediate: true });
console.log(`expected 255, got ${alpha}`);
