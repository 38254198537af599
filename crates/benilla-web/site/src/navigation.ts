import { BenillaError, type Camera, type Content, type DataSource, type Viewer } from "benilla-web";

import { raiseCurtain } from "./curtain";
import { byId, setText } from "./dom";
import { DEMO, isSameContent } from "./entries";
import { clearInspector } from "./inspector";
import { Library } from "./library";
import { MissingFiles } from "./missing";
import { attempt, clearFailure, showFailure } from "./notices";
import { formatPlace, parsePlace, type Place } from "./place";
import { ProgressCard } from "./progress";
import { askForAddress } from "./sources";

/** The URL follows the camera this often. Safari refuses more than 100 changes in 30 seconds. */
const URL_DELAY_MS = 500;

/** Decides what is shown, from the user's choices and the page's URL, and keeps the URL up to date. */
export class Navigation {
  readonly #viewer: Viewer;
  readonly #progress: ProgressCard;
  readonly #missing: MissingFiles;
  readonly #library = new Library((content) => void this.#choose(content));
  /** The files that are open, with their address if they are on the web. */
  #data: { address: string | undefined } | undefined;
  /** A link's place that waits for its game files. The URL keeps it meanwhile. */
  #awaited: Place | undefined;
  /** How many links are being followed. The URL keeps a link until it has been reached. */
  #journeys = 0;
  #shown: Content | undefined;
  #urlTimer: number | undefined;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    this.#progress = new ProgressCard(viewer);
    this.#missing = new MissingFiles(viewer);
    viewer.on("state", ({ content }) => {
      this.#noteShown(content);
      this.#scheduleUrl();
    });
    addEventListener("hashchange", () => {
      attempt("That link could not be followed", this.followUrl());
    });
  }

  /** The page's address for the place as it is now. */
  currentLink(): string {
    const { state } = this.#viewer;
    if (!state) return location.href;
    return new URL(formatPlace(state, this.#data?.address), location.href).href;
  }

  /** Goes where the URL says. Where that cannot be shown, the demo is. */
  async followUrl(): Promise<void> {
    const place = parsePlace(location.hash);
    this.#journeys += 1;
    try {
      clearFailure();
      this.#await(undefined);
      const needsAddress = place.data !== undefined && place.data !== this.#data?.address;
      const needsFiles = !this.#data && place.content.kind !== "demo";
      if (needsAddress || needsFiles) await this.#seekFiles(place);
      else await this.#goTo(place);
      if (!this.#viewer.state) await this.#viewer.showDemo();
    } finally {
      this.#journeys -= 1;
      this.#scheduleUrl();
    }
  }

  /** Opens game files. It goes on to the place that waits for them, or to the only thing in them. */
  async open(source: DataSource): Promise<void> {
    clearFailure();
    const opening = this.#progress.during("Opening the files", this.#viewer.open(source));
    const opened = await opening.catch(showOpenFailure);
    if (!opened) return;
    const data = { address: typeof source === "string" ? source : undefined };
    this.#data = data;
    this.#library.setSource(opened.name, opened.maps);
    this.#library.setOpen(true);
    this.#scheduleUrl();

    const awaited = this.#awaited;
    if (awaited) {
      if (awaited.content.kind !== "demo") this.#library.uncoverPicture();
      await this.#goTo(awaited);
      if (this.#awaited === awaited) this.#await(undefined);
    }
    const models = await this.#viewer.listModels();
    if (this.#data !== data) return;
    this.#library.setModels(models);

    const [map] = opened.maps;
    const [model] = models;
    if (awaited && awaited.content.kind !== "demo") return;
    if (map && opened.maps.length === 1) await this.#choose({ kind: "map", name: map.name });
    else if (!map && model && models.length === 1)
      await this.#choose({ kind: "model", name: model });
  }

  /** Opens a link's files if they are on this host. Otherwise that is for the user to do. */
  async #seekFiles(place: Place): Promise<void> {
    this.#await(place);
    if (place.data === undefined) return;
    if (URL.parse(place.data, location.href)?.origin === location.origin) {
      await this.open(place.data);
    } else {
      askForAddress(place.data);
    }
  }

  async #goTo(place: Place): Promise<void> {
    const viewer = this.#viewer;
    await viewer.setTime(place.minute);
    await viewer.setWeather(place.weather);
    await viewer.setGhost(place.ghost);
    const isShown = await this.#show(place.content, place.camera);
    if (isShown && place.figure) attempt("The walk could not go on", viewer.walkFrom(place.figure));
  }

  async #choose(content: Content): Promise<void> {
    clearFailure();
    this.#await(undefined);
    await this.#show(content);
  }

  /** Shows something, or says why not and returns false. */
  async #show(content: Content, camera?: Camera): Promise<boolean> {
    const title = this.#library.titleOf(content);
    this.#missing.clear();
    try {
      await this.#progress.during(`Loading ${title}`, this.#viewer.show(content, { camera }));
      return true;
    } catch (error) {
      showFailure(`${title} could not be shown`, error);
      return false;
    }
  }

  #await(place: Place | undefined): void {
    this.#awaited = place;
    this.#library.askFor(place?.content.kind === "demo" ? undefined : place?.content);
    this.#scheduleUrl();
  }

  #noteShown(content: Content): void {
    if (this.#shown && isSameContent(content, this.#shown)) return;
    this.#shown = content;
    const title = this.#library.titleOf(content);
    setText(byId("subject", HTMLElement), title);
    byId("picture", HTMLElement).ariaLabel = `Picture of ${title}`;
    document.title = isSameContent(content, DEMO.content) ? "benilla" : `${title} · benilla`;
    this.#library.setCurrent(content);
    clearInspector();
    raiseCurtain();
  }

  #scheduleUrl(): void {
    if (this.#urlTimer !== undefined) return;
    this.#urlTimer = window.setTimeout(() => {
      this.#urlTimer = undefined;
      if (this.#awaited || this.#journeys > 0) return;
      history.replaceState(null, "", this.currentLink());
    }, URL_DELAY_MS);
  }
}

function showOpenFailure(error: unknown): undefined {
  if (error instanceof BenillaError && error.code === "not-game-data") {
    const advice = "Choose the folder that holds WoW.exe, or its Data folder, of version 1.12.1.";
    showFailure("That is not the game’s folder", error, advice);
  } else {
    showFailure("The files could not be opened", error);
  }
}
