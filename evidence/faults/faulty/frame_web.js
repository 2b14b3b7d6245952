// Faults in the web backend's frames. frame_web.toml has the clause that each one breaks.

import { FrameCache } from "../../../backends/web/frame-cache.js";
import { webglFrameDriver } from "../../../backends/web/webgl-frames.js";
import { webgpuFrameDriver } from "../../../backends/web/webgpu-frames.js";
import { changedDriver, during, renderers } from "../web-parts.js";

export default {
  "Ranges are rounded out to 256 bytes"() {
    const change = (driver) => ({
      writeVertexBuffer(buffer, data, { offset, length }) {
        const extra = offset % 256;
        driver.writeVertexBuffer(buffer, data, { offset: offset - extra, length: length + extra });
      },
    });
    return renderers({
      webglFrames: changedDriver(webglFrameDriver, change),
      webgpuFrames: changedDriver(webgpuFrameDriver, change),
    });
  },

  "A dynamic buffer is uploaded in every frame"() {
    class Frames extends FrameCache {
      vertexBuffer(source) {
        const { id, version, data, usage } = source;
        const entry = this.vertices.get(id);
        if (entry?.version === version && usage === "dynamic") {
          this.driver.writeVertexBuffer(entry.buffer, data, { offset: 0, length: data.length });
        }
        return super.vertexBuffer(source);
      }
    }
    return renderers({ Frames });
  },

  "A material's new colour is never written"() {
    class Frames extends FrameCache {
      uniformBuffer(uniform) {
        return ("map" in uniform && this.uniforms.get(uniform)?.buffer) || super.uniformBuffer(uniform);
      }
    }
    return renderers({ Frames });
  },

  "Targets are rendered after the passes that read them"() {
    class Frames extends FrameCache {
      render(scene, indexes) {
        const { submit } = this.driver;
        const pictures = new Set(indexes).size;
        const picturesFirst = (passes) => submit([...passes.slice(-pictures), ...passes.slice(0, -pictures)]);
        return during(this.driver, { submit: picturesFirst }, () => super.render(scene, indexes));
      }
    }
    return renderers({ Frames });
  },

  "A canvas is never uploaded again"() {
    class Frames extends FrameCache {
      hostImage(host) {
        return this.hosts.get(host)?.image ?? super.hostImage(host);
      }
    }
    return renderers({ Frames });
  },

  "An engine's own uniform buffer is written in every frame"() {
    const webgpuFrames = changedDriver(webgpuFrameDriver, (driver) => ({
      submit(passes) {
        driver.createUniformBuffer(new Float32Array([1, 0, 0, 1]));
        driver.submit(passes);
      },
    }));
    return renderers({ webgpuFrames });
  },
};
