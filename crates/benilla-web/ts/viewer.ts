import { Connection } from "./connection.js";
import { BenillaError } from "./errors.js";
import { attachInput } from "./input.js";
import type { Notice } from "./protocol.js";
import { toSentSource } from "./source.js";
import type {
  Camera,
  Content,
  Control,
  DataSource,
  Figure,
  KeyHelp,
  Marker,
  Mode,
  OpenedData,
  Picked,
  Problem,
  Progress,
  ShowOptions,
  Size,
  Statistics,
  Unit,
  ViewerOptions,
  ViewState,
  Weather,
} from "./types.js";

/** What {@link Viewer.on} can listen for, and what the listener is given. */
export interface ViewerEvents {
  /** The content, the camera, the time or the like has changed. At most ten times a second. */
  state: ViewState;
  /** Loading has begun, got further or ended. */
  progress: Progress;
  /** Files are missing or damaged. Each is named once for the content that needs it. */
  problems: Problem[];
  /** The canvas was clicked or tapped, without a drag. It needs the `input` option. */
  click: { x: number; y: number; picked: Picked | undefined };
  /** A key has changed nothing, for this reason, such as that there is no ground to walk on. */
  note: string;
  /** The graphics device was lost, or is back. The viewer recovers by itself. */
  device: "lost" | "restored";
  /** Something failed outside any call. After `device` or `stopped`, create another viewer. */
  error: BenillaError;
}

/** Sharper displays than this cost much and gain little. */
const MAX_PIXEL_RATIO = 2;
/** Every WebGPU device takes a picture this wide and high. */
const MAX_SIDE = 8192;

/**
 * Draws the game's world on a canvas. Loading and drawing happen in a worker.
 *
 * ```ts
 * const viewer = await Viewer.create(canvas);
 * await viewer.open("/WoW/Data/");
 * await viewer.showMap("Azeroth", { camera: { eye: [-8950, -132, 110], yaw: 0, pitch: -8 } });
 * ```
 *
 * A call that fails rejects with a {@link BenillaError}, and leaves the data and the picture as they
 * were. The time, the weather, the ghost and a pause outlast the content.
 */
export class Viewer {
  readonly #canvas: HTMLCanvasElement;
  readonly #events = new EventTarget();
  readonly #disposal = new AbortController();
  readonly #connection = new Connection((error) => {
    this.#emit("error", error);
  });
  #state: ViewState | undefined;

  private constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
  }

  /**
   * Takes over a canvas for good. Give it a size in CSS, which the picture then follows.
   *
   * @throws `no-webgpu`, or `invalid` for a canvas that has been drawn on or had a viewer.
   */
  static async create(canvas: HTMLCanvasElement, options: ViewerOptions = {}): Promise<Viewer> {
    if (!("gpu" in navigator)) {
      const why = isSecureContext
        ? "this browser has no WebGPU"
        : "WebGPU needs https or localhost";
      throw new BenillaError("no-webgpu", why);
    }
    const viewer = new Viewer(canvas);
    try {
      await viewer.#start(options);
    } catch (error) {
      viewer.dispose();
      throw error;
    }
    return viewer;
  }

  /** How the content was last looked at. There is none until something is shown. */
  get state(): ViewState | undefined {
    return this.#state;
  }

  /** Listens for an event, and returns a function that stops listening. */
  on<K extends keyof ViewerEvents>(
    type: K,
    listener: (value: ViewerEvents[K]) => void,
  ): () => void {
    const forward = (event: Event) => {
      listener((event as CustomEvent<ViewerEvents[K]>).detail);
    };
    this.#events.addEventListener(type, forward, { signal: this.#disposal.signal });
    return () => {
      this.#events.removeEventListener(type, forward);
    };
  }

  /**
   * Opens game data in place of any before it, and lists its maps. Nothing is uploaded, and only
   * the archives' tables are read. The canvas keeps its content.
   *
   * @throws `not-game-data`, `network`, `bad-data`, `invalid` or `superseded`.
   */
  async open(source: DataSource): Promise<OpenedData> {
    return this.#connection.call("open", await toSentSource(source));
  }

  /**
   * Lists the names of the open data's `.m2` and `.wmo` files, in order, without WMO groups.
   * Where there is no map, `.adt` files are listed too.
   *
   * @throws `no-data`.
   */
  listModels(): Promise<string[]> {
    return this.#connection.call("listModels");
  }

  /**
   * Shows anything, such as the `content` of a saved {@link ViewState}, and removes the markers.
   * It resolves at the first picture in which nothing in view is still loading.
   *
   * @throws `no-data`, `not-found`, `bad-data`, `invalid` or `superseded`.
   */
  async show(content: Content, options: ShowOptions = {}): Promise<void> {
    this.#setState(await this.#connection.call("show", content, options.camera));
  }

  /** {@link show}s the generated valley, which needs no data. */
  showDemo(options?: ShowOptions): Promise<void> {
    return this.show({ kind: "demo" }, options);
  }

  /** {@link show}s a map, by its name in any case or by its id. Tiles follow the camera. */
  showMap(name: string, options?: ShowOptions): Promise<void> {
    return this.show({ kind: "map", name }, options);
  }

  /** {@link show}s one `.m2`, `.wmo` or `.adt`, by its name in the data. */
  showModel(name: string, options?: ShowOptions): Promise<void> {
    return this.show({ kind: "model", name }, options);
  }

  /** {@link show}s a creature or a character, as the game's tables dress it. */
  showUnit(unit: Unit, options?: ShowOptions): Promise<void> {
    return this.show({ kind: "unit", unit }, options);
  }

  /** Puts the camera somewhere. An orbit goes on if its subject is ahead, and otherwise it flies. */
  async setCamera(camera: Camera): Promise<void> {
    this.#setState(await this.#connection.call("setCamera", camera));
  }

  /**
   * Flies, walks or orbits.
   *
   * @throws `invalid` if there is no ground to stand on, or no model to orbit.
   */
  async setMode(mode: Mode): Promise<void> {
    this.#setState(await this.#connection.call("setMode", mode));
  }

  /** Puts the figure somewhere, and walks on from there. */
  async walkFrom(figure: Figure): Promise<void> {
    this.#setState(await this.#connection.call("walkFrom", figure));
  }

  /** Sets the minute of the day: 720 is noon. */
  async setTime(minute: number): Promise<void> {
    this.#setState(await this.#connection.call("setTime", minute));
  }

  /** Changes the weather, at once. */
  async setWeather(weather: Weather): Promise<void> {
    this.#setState(await this.#connection.call("setWeather", weather));
  }

  /** Shows the world as the dead see it, or as the living do. */
  async setGhost(ghost: boolean): Promise<void> {
    this.#setState(await this.#connection.call("setGhost", ghost));
  }

  /** Stops or starts animations, water and weather. A paused picture is drawn only when it changes. */
  async setPaused(paused: boolean): Promise<void> {
    this.#setState(await this.#connection.call("setPaused", paused));
  }

  /** Plays one of the state's `animations`. */
  async setAnimation(index: number): Promise<void> {
    this.#setState(await this.#connection.call("setAnimation", index));
  }

  /** Puts on one of the state's `skins`. */
  async setSkin(index: number): Promise<void> {
    this.#setState(await this.#connection.call("setSkin", index));
  }

  /** Lists the keys and the gestures. Those for a screenshot and for help are left to the page. */
  keyHelp(): Promise<KeyHelp[]> {
    return this.#connection.call("keyHelp");
  }

  /** Presses or releases a control, as a key does: for buttons on a touch screen. */
  hold(control: Control, down: boolean): Promise<void> {
    return this.#connection.call("hold", control, down);
  }

  /** Finds what is at a place on the canvas, in CSS pixels from its top left corner. */
  pick(x: number, y: number): Promise<Picked | undefined> {
    const { clientWidth, clientHeight } = this.#canvas;
    return this.#connection.call("pick", x / clientWidth, y / clientHeight);
  }

  /** Adds a marker to what is shown, and returns its id. */
  addMarker(marker: Marker): Promise<number> {
    return this.#connection.call("addMarker", marker);
  }

  /** Removes a marker. One that has gone already is passed over. */
  removeMarker(id: number): Promise<void> {
    return this.#connection.call("removeMarker", id);
  }

  /** Removes every marker. */
  clearMarkers(): Promise<void> {
    return this.#connection.call("clearMarkers");
  }

  /** Resolves once everything in reach of the camera has been loaded and drawn. */
  settled(): Promise<void> {
    return this.#connection.call("settled");
  }

  /** Takes a picture of what has been loaded, at the canvas's size or another. */
  pixels(size?: Size): Promise<ImageData> {
    return this.#connection.call("pixels", size);
  }

  /** Takes a picture as {@link pixels} does, and makes a PNG of it. */
  async picture(size?: Size): Promise<Blob> {
    const pixels = await this.pixels(size);
    const canvas = new OffscreenCanvas(pixels.width, pixels.height);
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
    return canvas.convertToBlob({ type: "image/png" });
  }

  /** Measures what has been read, how much memory is taken, and the time to the first picture. */
  statistics(): Promise<Statistics> {
    return this.#connection.call("statistics");
  }

  /** Ends the worker, which frees its memory and the device. Calls then reject with `stopped`. */
  dispose(): void {
    this.#disposal.abort();
    this.#connection.stop(new BenillaError("stopped", "the viewer has been disposed of"));
  }

  async #start({ input = true, pixelRatio, antialias }: ViewerOptions): Promise<void> {
    const canvas = this.#canvas;
    const { signal } = this.#disposal;
    if (pixelRatio !== undefined && !(pixelRatio > 0)) {
      throw new BenillaError("invalid", "invalid pixelRatio: it is not a positive number");
    }
    const measure = () => drawnSize(canvas, pixelRatio);
    await this.#connection.start({ canvas: takeOver(canvas), size: measure(), antialias }, (it) => {
      this.#hear(it);
    });

    const observer = new ResizeObserver(() => {
      this.#connection.send("resize", measure());
    });
    observer.observe(canvas);
    signal.addEventListener("abort", () => {
      observer.disconnect();
    });
    if (input) {
      attachInput(canvas, signal, this.#connection, (x, y) => {
        this.#click(x, y);
      });
    }
  }

  #click(x: number, y: number): void {
    this.pick(x, y).then(
      (picked) => {
        this.#emit("click", { x, y, picked });
      },
      (error: unknown) => {
        this.#emit("error", error as BenillaError);
      },
    );
  }

  #hear(notice: Notice): void {
    switch (notice.type) {
      case "state":
        this.#setState(notice.state);
        break;
      case "progress":
        this.#emit("progress", notice.progress);
        break;
      case "problems":
        this.#emit("problems", notice.problems);
        break;
      case "note":
        this.#emit("note", notice.note);
        break;
      case "device":
        this.#emit("device", notice.device);
        break;
      case "error":
        this.#connection.fail(new BenillaError(notice.error.code, notice.error.message));
        break;
    }
  }

  #setState(state: ViewState | undefined): void {
    if (!state) return;
    this.#state = state;
    this.#emit("state", state);
  }

  #emit<K extends keyof ViewerEvents>(type: K, detail: ViewerEvents[K]): void {
    this.#events.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

function takeOver(canvas: HTMLCanvasElement): OffscreenCanvas {
  // A canvas with no size in CSS takes that of its picture, and the two would grow each other.
  canvas.style.contain = "size";
  canvas.style.containIntrinsicSize = `${canvas.width}px ${canvas.height}px`;
  try {
    return canvas.transferControlToOffscreen();
  } catch {
    throw new BenillaError("invalid", "the canvas is in use; a viewer needs a new one");
  }
}

function drawnSize({ clientWidth, clientHeight }: HTMLElement, pixelRatio?: number): Size {
  const wanted = pixelRatio ?? Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
  const ratio = Math.min(wanted, MAX_SIDE / Math.max(clientWidth, clientHeight, 1));
  return { width: Math.round(clientWidth * ratio), height: Math.round(clientHeight * ratio) };
}
