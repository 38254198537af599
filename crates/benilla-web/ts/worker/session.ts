import init, { Loaded, Stage } from "../../wasm/benilla_web.js";
import { BenillaError } from "../errors.js";
import type { Calls, Notice, SentSource, Setup } from "../protocol.js";
import type {
  Camera,
  Content,
  Control,
  Figure,
  Marker,
  Mode,
  Size,
  Statistics,
  ViewState,
  Weather,
} from "../types.js";
import { loadContent, type OpenData, openData } from "./data.js";
import { Display } from "./display.js";
import { toSentError } from "./failure.js";
import { FrameLoop } from "./frames.js";
import { toPicked } from "./picked.js";
import { drawPin } from "./pin.js";
import { Reporter } from "./reporter.js";
import { TileLoader } from "./tiles.js";

/** A picture that stands still is drawn this often, so that a lost device is noticed. */
const STILL_FRAME_MS = 10_000;

/** What is on the canvas. */
interface Shown {
  content: Content;
  /** Settles once the first picture is whole, or will never be. */
  firstPicture?: Promise<unknown>;
  cost?: Pick<Statistics, "firstPictureMs" | "firstPictureBytes">;
}

/** The worker's side of a viewer. It joins the data, the stage and the display. */
export class Session implements Calls {
  readonly #memory: WebAssembly.Memory;
  readonly #display: Display;
  readonly #reporter: Reporter;
  readonly #stage = new Stage();
  readonly #frames = new FrameLoop();
  readonly #tiles: TileLoader = new TileLoader(this.#stage, () => {
    if (this.#tiles.isLoading) this.#redrawTime = 0;
    this.#reporter.problems(this.#stage.takeProblems());
    this.#reportProgress();
  });
  #data: OpenData | undefined;
  #shown: Shown | undefined;
  /** The last size of the canvas at which it showed. */
  #size: Size = { width: 640, height: 360 };
  #isVisible = false;
  /** When to draw even if nothing has moved. Any other change to the scene sets it to 0. */
  #redrawTime = 0;
  #openings = 0;
  #frameCount = 0;
  #markerCount = 0;

  private constructor(memory: WebAssembly.Memory, display: Display, reporter: Reporter) {
    this.#memory = memory;
    this.#display = display;
    this.#reporter = reporter;
  }

  static async start(setup: Setup, notify: (notice: Notice) => void): Promise<Session> {
    const { memory } = await init().catch((thrown: unknown) => {
      throw new BenillaError("network", `the viewer's WebAssembly did not load: ${String(thrown)}`);
    });
    const display = await Display.open(setup, (device) => {
      notify({ type: "device", device });
    });
    const reporter = new Reporter(notify);
    const session = new Session(memory, display, reporter);
    session.resize(setup.size);
    void session.#frames.run(
      (elapsedMs) => session.#drawFrame(elapsedMs),
      (thrown) => {
        reporter.failure(toSentError(thrown));
      },
    );
    return session;
  }

  resize(size: Size) {
    this.#isVisible = size.width > 0 && size.height > 0;
    if (this.#isVisible) this.#size = size;
    this.#stage.resize(this.#size.width, this.#size.height);
  }

  async open(source: SentSource) {
    const turn = ++this.#openings;
    const data = await openData(source, () => {
      this.#reportProgress();
    });
    if (turn !== this.#openings) {
      data.game.free();
      throw new BenillaError("superseded", "other files were opened meanwhile");
    }
    this.#data?.game.free();
    this.#data = data;
    return { name: data.name, maps: data.game.maps() };
  }

  listModels() {
    return this.#game().models();
  }

  async show(content: Content, camera?: Camera) {
    const startTime = performance.now();
    const loaded = content.kind === "demo" ? Loaded.demo() : loadContent(this.#game(), content);
    this.#stage.show(loaded, camera);
    this.#display.cut();
    const shown: Shown = { content };
    this.#shown = shown;
    const drawn = this.#drawFirstPicture(shown, startTime);
    shown.firstPicture = drawn.catch(() => undefined);
    await drawn;
    return this.#changed();
  }

  setCamera(camera: Camera) {
    this.#stage.setCamera(camera);
    return this.#changed();
  }

  setMode(mode: Mode) {
    this.#stage.setMode(mode);
    return this.#changed();
  }

  walkFrom(figure: Figure) {
    this.#stage.walkFrom(figure);
    return this.#changed();
  }

  setTime(minute: number) {
    this.#stage.setTime(minute);
    return this.#changed();
  }

  setWeather(weather: Weather) {
    this.#stage.setWeather(weather);
    return this.#changed();
  }

  setGhost(ghost: boolean) {
    this.#stage.setGhost(ghost);
    return this.#changed();
  }

  setPaused(paused: boolean) {
    this.#stage.setPaused(paused);
    return this.#changed();
  }

  setAnimation(index: number) {
    this.#stage.setAnimation(index);
    return this.#changed();
  }

  setSkin(index: number) {
    this.#stage.setSkin(index);
    return this.#changed();
  }

  keyHelp() {
    return Stage.keyHelp();
  }

  hold(control: Control, down: boolean) {
    this.#stage.hold(control, down);
  }

  key(code: string, down: boolean) {
    if (down) this.#reporter.note(this.#stage.pressKey(code));
    else this.#stage.releaseKey(code);
    this.#redrawTime = 0;
  }

  releaseAll() {
    this.#stage.releaseAll();
  }

  drag(right: number, down: number, steering: boolean) {
    this.#stage.drag(right, down, steering);
  }

  scroll(notches: number) {
    this.#stage.scroll(notches);
  }

  pinch(scale: number) {
    this.#stage.pinch(scale);
  }

  pick(x: number, y: number) {
    const picked = this.#stage.pick(x, y);
    return picked && toPicked(picked);
  }

  addMarker(marker: Marker) {
    const { width, height, data } = drawPin(marker);
    const id = ++this.#markerCount;
    this.#stage.addMarker(id, marker.position, width, height, new Uint8Array(data.buffer));
    this.#redrawTime = 0;
    return id;
  }

  removeMarker(id: number) {
    this.#stage.removeMarker(id);
    this.#redrawTime = 0;
  }

  clearMarkers() {
    this.#stage.clearMarkers();
    this.#redrawTime = 0;
  }

  async settled() {
    do {
      await this.#shown?.firstPicture;
      await this.#tiles.load();
    } while (this.#tiles.isFirstPicture);
    await this.#freshFrame();
  }

  pixels(size = this.#size) {
    if (![size.width, size.height].every((side) => side === side >>> 0 && side > 0)) {
      throw new BenillaError("invalid", "invalid size: its sides are not positive whole numbers");
    }
    return this.#display.pixels(this.#stage, size);
  }

  statistics(): Statistics {
    return {
      bytesRead: this.#data?.folder.bytesRead ?? 0,
      reads: this.#data?.folder.reads ?? 0,
      wasmBytes: this.#memory.buffer.byteLength,
      frames: this.#frameCount,
      ...this.#shown?.cost,
    };
  }

  #game() {
    if (!this.#data) throw new BenillaError("no-data", "no game files are open");
    return this.#data.game;
  }

  async #drawFirstPicture(shown: Shown, startTime: number): Promise<void> {
    const checkStillShown = () => {
      if (this.#shown !== shown) throw new BenillaError("superseded", "something else is shown");
    };
    this.#tiles.isFirstPicture = true;
    try {
      await this.#tiles.load();
      checkStillShown();
      await this.#freshFrame();
      checkStillShown();
      const firstPictureBytes = this.#data?.folder.bytesRead ?? 0;
      shown.cost = { firstPictureMs: performance.now() - startTime, firstPictureBytes };
    } finally {
      if (this.#shown === shown) this.#tiles.isFirstPicture = false;
    }
  }

  #freshFrame(): Promise<void> {
    this.#redrawTime = 0;
    return this.#frames.next();
  }

  async #drawFrame(elapsedMs: number): Promise<void> {
    if (!this.#shown) return;
    this.#stage.advance(elapsedMs);
    this.#tiles.load().catch((thrown: unknown) => {
      this.#reporter.failure(toSentError(thrown));
    });
    const now = performance.now();
    if (this.#isVisible && (this.#stage.hasMoved() || now >= this.#redrawTime)) {
      this.#redrawTime = this.#tiles.isLoading ? 0 : now + STILL_FRAME_MS;
      await this.#display.draw(this.#stage);
      this.#frameCount += 1;
    }
    this.#reporter.state(() => this.#state());
  }

  #state(): ViewState | undefined {
    return this.#shown && { content: this.#shown.content, ...this.#stage.state() };
  }

  /** Notes that a call has changed the view, and gives the state for its answer. */
  #changed(): ViewState | undefined {
    this.#reporter.forgetState();
    this.#redrawTime = 0;
    return this.#state();
  }

  #reportProgress(): void {
    const { isLoading, missingTiles } = this.#tiles;
    const bytesRead = this.#data?.folder.bytesRead ?? 0;
    this.#reporter.progress({ loading: isLoading, bytesRead, missingTiles });
  }
}
