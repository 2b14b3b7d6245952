// The `phaser` target: a Game with one Scene, on the WebGL1 context that Phaser opens for itself.

import Phaser from "phaser";

import { Stage, styles } from "./stage.js";
import { targetPart, texturePart } from "./textures.js";

/** @import { Adapter } from "gpuconform" */

export const kinds = [
  ...["views", "canvas", "image", "shared-sources", "sampling-changes"],
  ...["flip-images", "flip-arrays", "premultiply-images", "premultiply-arrays"],
  ...["redefinition", "loss", "while-lost", "drawing-while-lost", "collectable"],
  ...["translucent-sprites", "scaled-sprites", "render-layers"],
];

export const lacks = {
  bitmap: "a TextureSource is an element or a Uint8Array",
  "video-frame": "a TextureSource is an element or a Uint8Array",
  "late-data": "a Texture is made with its source",
  "supplied-mips": "only compressed textures bring their levels",
  "generated-mips": "a game has one mipmapFilter for all textures, and only for powers of two",
  "tiled-sprites": "a TileSprite always repeats, and setWrap is only for powers of two",
  meshes: "a Mesh2D has no vertex colours",
};

/** @returns {Promise<Adapter<Phaser.Textures.Texture, never, Phaser.Textures.DynamicTexture>>} */
export async function createWebGLEngine() {
  const scene = await start();
  const { game } = scene;
  const stage = new Stage(scene);
  const step = () => game.step(performance.now(), 0);
  /** @param {Phaser.Textures.Texture} texture */
  function remove(texture) {
    stage.release(texture);
    scene.textures.remove(texture);
  }

  // The suite says when a frame is due.
  game.loop.stop();
  return {
    styles,
    texture: texturePart(scene, remove),
    target: targetPart(scene, remove),
    show({ width, height, sprites, layers }) {
      for (const { target, sprites } of layers) target.fill(0x000000).draw(stage.arrange(sprites)).render();
      if (width !== game.scale.width || height !== game.scale.height) game.scale.resize(width, height);
      stage.arrange(sprites);
      step();
      return game.canvas;
    },
    // Phaser hears of the restored context by itself.
    restore() {},
    close() {
      // A game is destroyed in its next step.
      game.destroy(true);
      step();
    },
  };
}

/** @returns {Promise<Phaser.Scene>} */
function start() {
  return new Promise((resolve) => {
    new Phaser.Game({
      type: Phaser.WEBGL,
      width: 1,
      height: 1,
      pixelArt: true,
      banner: false,
      input: false,
      audio: { noAudio: true },
      scene: {
        /** @this {Phaser.Scene} */
        create() {
          resolve(this);
        },
      },
    });
  });
}
