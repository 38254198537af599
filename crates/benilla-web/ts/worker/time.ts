/** Waits, and meanwhile lets the worker take calls and draw. */
export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Makes a function that runs `work` soon after it is called, and at most once an interval. */
export function throttled(intervalMs: number, work: () => void): () => void {
  let lastRun = -Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const run = () => {
    clearTimeout(timer);
    timer = undefined;
    lastRun = performance.now();
    work();
  };
  return () => {
    const wait = lastRun + intervalMs - performance.now();
    // No timer fires during a long read, so what is due runs at once.
    if (wait <= 0) run();
    else timer ??= setTimeout(run, wait);
  };
}
