// Phaser 4.3.0: Texture.setSource ignores a Uint8Array.
import Phaser from "phaser";

const scene = await new Promise((resolve) => {
  function create() {
    resolve(this);
  }
  new Phaser.Game({ type: Phaser.WEBGL, width: 8, height: 8, scene: { create } });
});
const texture = scene.textures.addUint8Array("a", Uint8Array.of(10, 0, 0, 255), 1, 1);
texture.setSource(Uint8Array.of(200, 0, 0, 255), 0, false, 1, 1);
scene.add.image(0, 0, "a").setOrigin(0);

const { red } = await new Promise((resolve) => scene.renderer.snapshotPixel(0, 0, resolve));
console.log(`expected 200, got ${red}`);
