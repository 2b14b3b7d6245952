// Phaser 4.3.0: CanvasTexture.refresh forgets the texture's filter and wrap.
import Phaser from "phaser";

const scene = await new Promise((resolve) => {
  function create() {
    resolve(this);
  }
  new Phaser.Game({ type: Phaser.WEBGL, width: 8, height: 8, scene: { create } });
});
const texture = scene.textures.createCanvas("a", 2, 2);
texture.setFilter(Phaser.Textures.FilterMode.NEAREST);
texture.setWrap(Phaser.Textures.WrapMode.CLAMP_TO_EDGE);
texture.refresh();

const { gl } = scene.renderer;
const sampling = [gl.TEXTURE_MAG_FILTER, gl.TEXTURE_WRAP_S].map((name) =>
  gl.getTexParameter(gl.TEXTURE_2D, name),
);
console.log(`expected ${[gl.NEAREST, gl.CLAMP_TO_EDGE]}, got ${sampling}`);
