// A person's actions, carried out one after another however slow the link is.

export class Queue {
  #last = Promise.resolve();
  #waiting = 0;
  #failures = 0;

  get isBusy() {
    return this.#waiting > 0;
  }

  /** An action that fails takes those behind it along, since they were meant to follow it. */
  add(action) {
    const failures = this.#failures;
    const turn = this.#last.then(async () => {
      try {
        if (failures === this.#failures) await action();
      } catch (error) {
        this.#failures += 1;
        throw error;
      } finally {
        this.#waiting -= 1;
      }
    });
    this.#waiting += 1;
    this.#last = turn.catch(() => {});
    return turn;
  }
}
