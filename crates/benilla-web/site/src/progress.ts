import type { Progress, Viewer } from "benilla-web";

import { byId, setText } from "./dom";
import { counted } from "./format";

/** The card that shows what the page is waiting for: a task of its own, or tiles around the camera. */
export class ProgressCard {
  /** What each unfinished task is called. */
  readonly #tasks = new Map<Promise<unknown>, string>();
  #progress: Progress = { loading: false, bytesRead: 0, missingTiles: 0 };
  /** The most tiles that have been missing since none were. */
  #tileCount = 0;

  constructor(viewer: Viewer) {
    viewer.on("progress", (progress) => {
      this.#progress = progress;
      this.#tileCount = progress.loading ? Math.max(this.#tileCount, progress.missingTiles) : 0;
      this.#show();
    });
  }

  /** Shows a label until some work has ended. */
  async during<T>(label: string, work: Promise<T>): Promise<T> {
    this.#tasks.set(work, label);
    this.#show();
    try {
      return await work;
    } finally {
      this.#tasks.delete(work);
      this.#show();
    }
  }

  #show(): void {
    const { loading, bytesRead, missingTiles } = this.#progress;
    const task = [...this.#tasks.values()].at(-1);
    byId("progress", HTMLElement).hidden = !loading && task === undefined;
    setText(byId("progress-text", HTMLElement), task ?? "Loading");

    const details = [];
    if (missingTiles > 0) details.push(`${counted(missingTiles, "tile")} to go`);
    if (bytesRead > 0) details.push(`${(bytesRead / 1e6).toFixed(1)} MB read`);
    setText(byId("progress-detail", HTMLElement), details.join(" · "));

    const bar = byId("progress-bar", HTMLProgressElement);
    const share = 1 - missingTiles / this.#tileCount;
    // With no value the bar sweeps, which shows more life than an empty one.
    if (share > 0) bar.value = share;
    else bar.removeAttribute("value");
  }
}
