import type { Stage } from "../../wasm/benilla_web.js";
import { sleep } from "./time.js";

/** How long loading goes on before calls and frames get their turn. */
const SLICE_MS = 8;
/** Until the first picture is whole, loading matters more than the frame rate. */
const FIRST_PICTURE_SLICE_MS = 50;

/** Loads the tiles around the camera, in slices between the frames. */
export class TileLoader {
  /** Whether only the tiles in view are loaded. */
  isFirstPicture = false;
  isLoading = false;
  missingTiles = 0;
  readonly #stage: Stage;
  readonly #onSlice: () => void;
  #running: Promise<void> | undefined;

  constructor(stage: Stage, onSlice: () => void) {
    this.#stage = stage;
    this.#onSlice = onSlice;
  }

  /** Starts loading unless that is under way, and resolves when nothing is left to load. */
  load(): Promise<void> {
    this.#running ??= this.#loadSlices().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  async #loadSlices(): Promise<void> {
    for (;;) {
      const end = performance.now() + (this.isFirstPicture ? FIRST_PICTURE_SLICE_MS : SLICE_MS);
      this.isLoading = this.#stage.load(this.isFirstPicture, () => performance.now() < end);
      this.missingTiles = this.#stage.missingTiles();
      this.#onSlice();
      if (!this.isLoading) return;
      await sleep(0);
    }
  }
}
