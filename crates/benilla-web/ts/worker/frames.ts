/** Someone who waits for a frame. */
type Waiter = (frame: Promise<void>) => void;

/** Draws a frame at each refresh of the display, and never more than two ahead of the device. */
export class FrameLoop {
  #waiters: Waiter[] = [];
  /** Ends the wait for the next refresh. */
  #wake: (() => void) | undefined;

  /** `draw` gets the milliseconds since the last frame, and resolves when its frame is finished. */
  async run(
    draw: (elapsedMs: number) => Promise<void>,
    onFailure: (thrown: unknown) => void,
  ): Promise<never> {
    let lastTime = performance.now();
    let lastFrame = Promise.resolve();
    for (;;) {
      if (this.#waiters.length === 0) await this.#refresh();
      const now = performance.now();
      const frame = draw(now - lastTime);
      lastTime = now;
      for (const waiter of this.#waiters.splice(0)) waiter(frame);
      const beforeLast = lastFrame;
      lastFrame = frame.catch(onFailure);
      await beforeLast;
    }
  }

  /** Resolves once a frame that has not yet begun is finished. A hidden page draws one for it. */
  next(): Promise<void> {
    return new Promise((resolve) => {
      this.#waiters.push(resolve);
      this.#wake?.();
    });
  }

  #refresh(): Promise<void> {
    return new Promise((resolve) => {
      const request = requestAnimationFrame(() => {
        resolve();
      });
      this.#wake = () => {
        cancelAnimationFrame(request);
        resolve();
      };
    });
  }
}
