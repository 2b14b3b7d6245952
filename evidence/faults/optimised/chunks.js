// A large upload is sent in pieces, so that the browser never copies much at once.

import { BLOCKS } from "../../../backends/web/formats.js";
import { packing, readBox } from "../../../backends/web/texels.js";
import { MIB } from "./sizes.js";

function runs(total, step) {
  return Array.from({ length: Math.ceil(total / step) }, (_, index) => ({
    start: index * step,
    length: Math.min(step, total - index * step),
  }));
}

export const chunkedTexture = (Storage) =>
  class extends Storage {
    bandBytes = MIB;
    mostRows = 4096;
    mostLayers = 16;

    write(box, packed) {
      const given = { ...box, dimension: "array", format: this.layout.format };
      for (const layers of runs(box.layers, this.mostLayers)) {
        for (const rows of runs(box.height, this.bandHeight(box))) {
          const size = { width: box.width, height: rows.length, layers: layers.length };
          const piece = { level: 0, x: 0, y: rows.start, z: layers.start, ...size };
          const place = { ...box, ...size, y: box.y + piece.y, z: box.z + piece.z };
          super.write(place, this.dataOf(given, packed, piece));
        }
      }
    }

    /** In texels, and of whole blocks. */
    bandHeight(box) {
      const { format } = this.layout;
      const rows = Math.floor(this.bandBytes / packing(format, box).bytesPerRow);
      return BLOCKS[format].height * Math.max(1, Math.min(rows, this.mostRows));
    }

    dataOf(given, packed, piece) {
      return readBox(given, packed, piece);
    }
  };

export const chunkedBuffer = (Storage) =>
  class extends Storage {
    chunkBytes = MIB;

    write(offset, bytes) {
      for (const { start, length } of this.chunks(bytes.length)) {
        super.write(offset + start, bytes.subarray(start, start + length));
      }
    }

    chunks(total) {
      return runs(total, this.chunkBytes);
    }
  };
