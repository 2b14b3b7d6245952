// A texture on the host, and the part of it that the GPU lacks. Its texels are premultiplied.

const clamp = (value, most) => Math.min(Math.max(value, 0), most);

export class Image {
  constructor(description) {
    this.define(description);
  }

  define({ width, height, flipY, sampling, data }) {
    Object.assign(this, { width, height, flipY, sampling, dirty: null });
    this.texels = new Uint8Array(4 * width * height);
    if (data.length) this.write({ x: 0, y: 0, width, height, data: data[0] });
  }

  get whole() {
    return { left: 0, top: 0, right: this.width, bottom: this.height };
  }

  write({ x, y, width, height, data }) {
    const top = this.flipY ? this.height - y - height : y;
    for (let row = 0; row < height; row++) {
      const from = 4 * width * (this.flipY ? height - 1 - row : row);
      const to = 4 * ((top + row) * this.width + x);
      this.texels.set(data.subarray(from, from + 4 * width), to);
      this.premultiply(this.texels.subarray(to, to + 4 * width));
    }
    this.mark({ left: x, top, right: x + width, bottom: top + height });
  }

  premultiply(texels) {
    for (let at = 0; at < texels.length; at += 4) {
      const alpha = texels[at + 3] / 255;
      if (alpha === 1) continue;
      for (let channel = at; channel < at + 3; channel++)
        texels[channel] = Math.round(texels[channel] * alpha);
    }
  }

  mark(box) {
    const { left, top, right, bottom } = this.dirty ?? box;
    this.dirty = {
      left: Math.min(left, box.left),
      top: Math.min(top, box.top),
      right: Math.max(right, box.right),
      bottom: Math.max(bottom, box.bottom),
    };
  }

  /** Past an edge of the image, that edge is repeated. */
  part({ left, top, right, bottom }) {
    const texels = new Uint32Array(this.texels.buffer);
    const part = new Uint32Array((right - left) * (bottom - top));
    for (let y = top, at = 0; y < bottom; y++) {
      const row = clamp(y, this.height - 1) * this.width;
      for (let x = left; x < right; x++) part[at++] = texels[row + clamp(x, this.width - 1)];
    }
    return new Uint8Array(part.buffer);
  }
}
