/** Scene objects that outlive a frame, as an application's do. Each frame takes as many as it needs, in order. @template T */
export class Reusable {
  /** @type {T[]} */
  #all = [];
  #taken = 0;
  #make;

  /** @param {() => T} make */
  constructor(make) {
    this.#make = make;
  }

  take() {
    return (this.#all[this.#taken++] ??= this.#make());
  }

  /** Gives those that were taken, and makes them free again. */
  takeBack() {
    const taken = this.#all.slice(0, this.#taken);
    this.#taken = 0;
    return taken;
  }
}
