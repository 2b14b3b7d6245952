// Phaser 4.3.0: TextureSource.update swaps the two filters. With mipmaps that is an error, and they are lost.
import Phaser from "phaser";

const scene = await new Promise((resolve) => {
  function create() {
    resolve(this);
  }
  new Phaser.Game({
    type: Phaser.WEBGL,
    width: 8,
    height: 8,
    mipmapFilter: "LINEAR_MIPMAP_LINEAR",
    scene: { create },
  });
});
const image = Object.assign(new Image(), { src: scene.game.canvas.toDataURL() });
await image.decode();
scene.textures.addImage("a", image).source[0].update();

const { gl } = scene.renderer;
const minFilter = gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER);
console.log(`expected ${[gl.LINEAR_MIPMAP_LINEAR, gl.NO_ERROR]}, got ${[minFilter, gl.getError()]}`);
