// The engine, which is its own adapter. It opens a WebGL1 canvas, and has no use for the harness's context.

import { Atlas, Page } from "./atlas.js";
import { Batcher } from "./batcher.js";
import { Image } from "./image.js";

export const kinds = [
  ...["views", "flip-arrays", "premultiply-arrays", "shared-sources", "late-data"],
  ...["redefinition", "loss", "while-lost", "sampling-changes", "translucent-sprites", "scaled-sprites"],
];

export class Engine {
  constructor(parts) {
    this.parts = parts;
    this.gl = document.createElement("canvas").getContext("webgl", { antialias: false, depth: false });
    this.batcher = new parts.Batcher(this.gl);
    this.atlas = new parts.Atlas(this.gl, parts);
    this.batcher.start();
  }

  create(description) {
    return new this.parts.Image(description);
  }

  update(image, change) {
    image.write(change);
  }

  redefine(image, description) {
    this.atlas.evict(image);
    image.define(description);
  }

  setSampling(image, sampling) {
    this.atlas.evict(image);
    image.sampling = sampling;
  }

  dispose(image) {
    this.atlas.evict(image);
  }

  show({ width, height, sprites }) {
    // A page that is packed anew moves its images, so all have their places before any is drawn.
    for (const { texture } of sprites) this.atlas.admit(texture);
    this.resize(width, height);
    this.batcher.begin(width, height);
    for (const sprite of sprites) this.addSprite(sprite);
    this.batcher.flush();
    return this.gl.canvas;
  }

  resize(width, height) {
    const { canvas } = this.gl;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }

  addSprite(sprite) {
    const page = this.atlas.pageOf.get(sprite.texture);
    this.atlas.flush(sprite.texture);
    this.batcher.add(page, sprite, page.coordinates(sprite.texture));
  }

  /** The pages are forgotten, since it is an error to delete an object of the lost context. */
  restore() {
    this.atlas = new this.parts.Atlas(this.gl, this.parts);
    this.batcher.start();
  }

  close() {
    for (const page of this.atlas.pages) this.atlas.free(page);
    this.batcher.close();
  }
}

/** The target's engine function, with any of its classes replaced. */
export function spriteEngine(replaced = {}) {
  const parts = { Engine, Image, Page, Atlas, Batcher, ...replaced };
  return { createWebGLEngine: () => new parts.Engine(parts) };
}
