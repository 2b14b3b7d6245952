// Gives each image a cell of a page. A full page is packed anew, which closes the gaps, before another is opened.

export class Page {
  /** By image, the corner of its first texel. */
  places = new Map();
  shelf = { right: 0, top: 0, bottom: 0 };
  hasGaps = false;

  /** Each image's edge is repeated in a gutter, so that no filter reaches its neighbours. */
  constructor(gl, { width, height, gutter }, sampling) {
    Object.assign(this, { gl, width, height, gutter, sampling, texture: gl.createTexture() });
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl[sampling.filter.toUpperCase()]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl[sampling.minFilter.toUpperCase()]);
    this.clamp();
  }

  /** WebGL1 samples black from a texture that repeats, unless its sides are powers of two. */
  clamp() {
    const { gl } = this;
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
  }

  /** Whether it had room. */
  add(image) {
    const [width, height] = [image.width + 2 * this.gutter, image.height + 2 * this.gutter];
    let { right, top, bottom } = this.shelf;
    if (right + width > this.width) [right, top] = [0, bottom];
    if (!this.holds(right + width, top + height)) return false;
    this.shelf = { right: right + width, top, bottom: Math.max(bottom, top + height) };
    this.settle(image, { x: right + this.gutter, y: top + this.gutter });
    return true;
  }

  holds(right, bottom) {
    return right <= this.width && bottom <= this.height;
  }

  settle(image, place) {
    this.places.set(image, place);
    image.mark(image.whole);
  }

  remove(image) {
    this.places.delete(image);
    this.hasGaps = true;
  }

  /** Returns the images that no longer fit. */
  repack() {
    const images = [...this.places.keys()];
    Object.assign(this, { places: new Map(), shelf: { right: 0, top: 0, bottom: 0 }, hasGaps: false });
    return images.filter((image) => !this.add(image));
  }

  upload(image, dirty) {
    const { gl } = this;
    const [{ x, y }, box] = [this.places.get(image), this.withGutter(image, dirty)];
    const area = [x + box.left, y + box.top, box.right - box.left, box.bottom - box.top];
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, ...area, gl.RGBA, gl.UNSIGNED_BYTE, image.part(box));
  }

  withGutter({ width, height }, { left, top, right, bottom }) {
    return {
      left: left || -this.gutter,
      top: top || -this.gutter,
      right: right === width ? right + this.gutter : right,
      bottom: bottom === height ? bottom + this.gutter : bottom,
    };
  }

  /** u and v at the image's top left, and at its bottom right. */
  coordinates(image) {
    const { x, y } = this.places.get(image);
    return [
      x / this.width,
      y / this.height,
      (x + image.width) / this.width,
      (y + image.height) / this.height,
    ];
  }
}

export class Atlas {
  sharedPage = { width: 64, height: 64, gutter: 1 };
  longestShared = 32;
  pages = new Set();
  pageOf = new Map();

  constructor(gl, parts) {
    Object.assign(this, { gl, parts });
  }

  /** This may move other images. */
  admit(image) {
    if (this.pageOf.has(image)) return;
    const { width, height, sampling } = image;
    const isShared = Math.max(width, height) <= this.longestShared;
    const homeless = [];
    let page = [...this.pages].find((each) => {
      if (!isShared || !this.suits(each, image)) return false;
      if (each.add(image)) return true;
      if (each.hasGaps) homeless.push(...each.repack());
      return each.add(image);
    });
    if (!page) {
      page = new this.parts.Page(
        this.gl,
        isShared ? this.sharedPage : { width, height, gutter: 0 },
        sampling,
      );
      page.add(image);
      this.pages.add(page);
    }
    this.pageOf.set(image, page);
    for (const each of homeless) this.pageOf.delete(each);
    for (const each of homeless) this.admit(each);
  }

  suits({ sampling }, image) {
    return sampling.filter === image.sampling.filter && sampling.minFilter === image.sampling.minFilter;
  }

  flush(image) {
    if (image.dirty) this.pageOf.get(image).upload(image, image.dirty);
    image.dirty = null;
  }

  evict(image) {
    const page = this.pageOf.get(image);
    if (!this.pageOf.delete(image)) return;
    page.remove(image);
    if (!page.places.size) this.free(page);
  }

  free(page) {
    this.pages.delete(page);
    this.gl.deleteTexture(page.texture);
  }
}
