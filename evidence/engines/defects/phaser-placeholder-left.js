// Phaser 4.3.0: a destroyed game leaves a texture behind.
import Phaser from "phaser";

const made = [];
const { createTexture } = WebGLRenderingContext.prototype;
WebGLRenderingContext.prototype.createTexture = function () {
  made.push(createTexture.call(this));
  return made.at(-1);
};

const scene = await new Promise((resolve) => {
  function create() {
    resolve(this);
  }
  new Phaser.Game({ type: Phaser.WEBGL, width: 8, height: 8, scene: { create } });
});
const { gl } = scene.renderer;
scene.game.destroy(true);
await new Promise((resolve) => scene.game.events.once(Phaser.Core.Events.DESTROY, resolve));

console.log(`expected 0, got ${made.filter((texture) => gl.isTexture(texture)).length}`);
