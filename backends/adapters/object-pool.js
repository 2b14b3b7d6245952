// Scene objects that serve again in each frame, as an application's do.

/** @template Item */
export class ObjectPool {
  /** @type {Map<() => Item, {items: Item[], taken: number}>} */
  #shelves = new Map();

  /** Begins a frame. The same calls of `take` then give the same objects as in the last one. */
  rewind() {
    for (const shelf of this.#shelves.values()) shelf.taken = 0;
  }

  /** @template {Item} Made @param {() => Made} make Objects are kept by the function that made them. */
  take(make) {
    const shelf = this.#shelves.get(make) ?? { items: [], taken: 0 };
    this.#shelves.set(make, shelf);
    return /** @type {Made} */ (shelf.items[shelf.taken++] ??= make());
  }

  *[Symbol.iterator]() {
    for (const { items } of this.#shelves.values()) yield* items;
  }
}
