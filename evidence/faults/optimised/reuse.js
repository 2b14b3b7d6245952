// A resource that is redefined with the same layout keeps its storage.

import { isSameLayout, markAllDirty } from "./layouts.js";

export const reusing = (Engine) =>
  class extends Engine {
    redefine(resource, description) {
      const replacement = this.create(description);
      if (resource.storage && this.fits(resource.storage.layout, replacement.layout)) {
        [replacement.storage, resource.storage] = [resource.storage, null];
        this.overwrite(replacement);
      }
      this.dispose(resource);
      return replacement;
    }

    fits(old, layout) {
      return isSameLayout(old, layout);
    }

    overwrite(resource) {
      markAllDirty(resource);
    }
  };
