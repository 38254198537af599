import { Screen, type Stage } from "../../wasm/benilla_web.js";
import { BenillaError } from "../errors.js";
import type { Setup } from "../protocol.js";
import type { Size } from "../types.js";
import { toSentError } from "./failure.js";
import { sleep } from "./time.js";

/** A device that is opened this often within the time below is given up. */
const MAX_REOPENINGS = 5;
const REOPENINGS_MS = 30_000;
/** A browser needs a moment to start its GPU process again. Each try waits this much longer. */
const RETRY_MS = 500;
const POLL_MS = 4;

/** The canvas and its device, which is opened again when it is lost. */
export class Display {
  readonly #setup: Setup;
  readonly #onChange: (device: "lost" | "restored") => void;
  #screen: Promise<Screen>;
  /** When the device was lately opened again. */
  #reopenings: number[] = [];
  #lastPicture: Promise<unknown> = Promise.resolve();
  #isCutDue = false;

  private constructor(setup: Setup, screen: Screen, onChange: (it: "lost" | "restored") => void) {
    this.#setup = setup;
    this.#screen = Promise.resolve(screen);
    this.#onChange = onChange;
  }

  static async open(setup: Setup, onChange: (it: "lost" | "restored") => void): Promise<Display> {
    return new Display(setup, await Screen.open(setup.canvas, setup.antialias), onChange);
  }

  /** Has the next frame carry nothing on from the last, since the scene is another. */
  cut(): void {
    this.#isCutDue = true;
  }

  /** Draws a frame, and resolves once the device has finished it. */
  draw(stage: Stage): Promise<void> {
    return this.#use((screen) => {
      screen.draw(stage);
      return screen.finished();
    });
  }

  /** Takes a picture, after those that were asked for before it. */
  pixels(stage: Stage, { width, height }: Size): Promise<ImageData> {
    const take = () =>
      this.#use(async (screen) => {
        screen.startPicture(stage, width, height);
        for (;;) {
          await sleep(POLL_MS);
          const rgba = screen.takePicture();
          if (rgba) return new ImageData(new Uint8ClampedArray(rgba), width, height);
        }
      });
    const picture = this.#lastPicture.then(take, take);
    this.#lastPicture = picture;
    return picture;
  }

  /** Does some work, and again on a new device if this one fails. */
  async #use<T>(work: (screen: Screen) => Promise<T>): Promise<T> {
    for (;;) {
      const opening = this.#screen;
      const screen = await opening;
      try {
        if (this.#isCutDue) screen.cut();
        this.#isCutDue = false;
        return await work(screen);
      } catch (thrown) {
        // Other work has met the failure first, and has freed this screen.
        if (opening !== this.#screen) continue;
        const { code, message } = toSentError(thrown);
        if (code !== "device") throw thrown;
        screen.free();
        this.#screen = this.#reopen(message);
      }
    }
  }

  async #reopen(reason: string): Promise<Screen> {
    this.#onChange("lost");
    for (;;) {
      this.#reopenings = this.#reopenings.filter((at) => performance.now() - at < REOPENINGS_MS);
      if (this.#reopenings.length >= MAX_REOPENINGS) throw new BenillaError("device", reason);
      await sleep(this.#reopenings.length * RETRY_MS);
      this.#reopenings.push(performance.now());
      const { canvas, antialias } = this.#setup;
      const screen = await Screen.open(canvas, antialias).catch(() => undefined);
      if (!screen) continue;
      this.#onChange("restored");
      return screen;
    }
  }
}
