// Phaser 4.3.0: restoring a context deletes a framebuffer of the lost one, which is an error.
import Phaser from "phaser";

const scene = await new Promise((resolve) => {
  function create() {
    resolve(this);
  }
  new Phaser.Game({ type: Phaser.WEBGL, width: 8, height: 8, scene: { create } });
});
const { renderer } = scene;
const heard = (event) => new Promise((resolve) => renderer.once(event, () => setTimeout(resolve)));
const extension = renderer.gl.getExtension("WEBGL_lose_context");
scene.textures.addDynamicTexture("target", 2, 2);

extension.loseContext();
await heard(Phaser.Renderer.Events.LOSE_WEBGL);
renderer.gl.getError();
extension.restoreContext();
await heard(Phaser.Renderer.Events.RESTORE_WEBGL);
console.log(`expected 0, got ${renderer.gl.getError()}`); // 1282 is INVALID_OPERATION
