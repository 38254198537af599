import type { Content, MapEntry } from "benilla-web";

import { byId, element, RadioGroup, setText } from "./dom";
import { DEMO, type Entry, isSameContent, mapEntry, modelEntry, search } from "./entries";
import { splitPath } from "./format";
import { VirtualList } from "./virtual-list";

const TABS = ["maps", "models"] as const;
type Tab = (typeof TABS)[number];

/** Where the style sheet lets the panel cover the picture. */
const narrowScreen = matchMedia("(width < 60rem)");

/** The panel that opens game files, and lists their maps and models. */
export class Library {
  readonly #panel = byId("library", HTMLElement);
  readonly #toggle = byId("library-toggle", HTMLButtonElement);
  readonly #query = byId("search", HTMLInputElement);
  readonly #box = byId("entries", HTMLElement);
  readonly #tabs = new RadioGroup("tabs", TABS, (tab) => {
    this.#showTab(tab);
  });
  readonly #list: VirtualList<Entry>;
  /** A list that is still being read has no entries. */
  #entries: Partial<Record<Tab, Entry[]>> = {};
  #tab: Tab = "maps";
  #current: Content = DEMO.content;

  constructor(onChoose: (content: Content) => void) {
    this.#list = new VirtualList<Entry>(this.#box, {
      render: ({ title, detail, tag }) => [
        element("span", "one-line", title),
        element("span", "one-line detail muted", detail),
        element("span", "tag muted", tag),
      ],
      isCurrent: ({ content }) => isSameContent(content, this.#current),
      choose: ({ content }) => {
        this.uncoverPicture();
        onChoose(content);
      },
    });
    this.#connectPanel();
    this.#connectSearch();
    this.setOpen(!narrowScreen.matches);
  }

  setOpen(isOpen: boolean): void {
    if (!isOpen && this.#panel.contains(document.activeElement)) this.#toggle.focus();
    this.#panel.hidden = !isOpen;
    this.#toggle.ariaExpanded = String(isOpen);
  }

  /** Closes the panel on a screen that has no room for both it and the picture. */
  uncoverPicture(): void {
    if (narrowScreen.matches) this.setOpen(false);
  }

  /** Lists the maps of newly opened files. Their models follow by {@link setModels}. */
  setSource(name: string, maps: MapEntry[]): void {
    const hadFocus = this.#panel.contains(document.activeElement);
    this.#entries = { maps: [...maps.map(mapEntry), DEMO] };
    byId("source-name", HTMLElement).textContent = name;
    byId("map-count", HTMLElement).textContent = String(maps.length);
    byId("model-count", HTMLElement).textContent = "";
    byId("catalog", HTMLElement).hidden = false;
    this.#showWelcome(false);
    this.#showTab(maps.length > 0 ? "maps" : "models");
    // The button that opened the files has just been hidden.
    if (hadFocus) this.#box.focus();
  }

  setModels(names: string[]): void {
    this.#entries.models = names.map(modelEntry);
    byId("model-count", HTMLElement).textContent = names.length.toLocaleString("en");
    if (this.#tab === "models") this.#filter();
  }

  /** Marks what is in the picture. */
  setCurrent(content: Content): void {
    this.#current = content;
    this.#list.refresh();
  }

  /** Asks for the game files that a link's place needs, or with nothing stops asking. */
  askFor(content: Content | undefined): void {
    const request = byId("awaited", HTMLElement);
    request.hidden = !content;
    if (!content) return;
    byId("awaited-name", HTMLElement).textContent = this.titleOf(content);
    this.#showWelcome(true);
    this.setOpen(true);
  }

  /** What the lists call something. */
  titleOf(content: Content): string {
    const entry = this.#entries.maps?.find((map) => isSameContent(map.content, content));
    return entry?.title ?? ("name" in content ? splitPath(content.name).file : DEMO.title);
  }

  #connectPanel(): void {
    this.#toggle.addEventListener("click", () => {
      this.setOpen(this.#toggle.ariaExpanded !== "true");
    });
    this.#panel.addEventListener("keydown", ({ key, target }) => {
      // In a search field, Escape first empties the field.
      const emptiesSearch = target === this.#query && this.#query.value !== "";
      if (key === "Escape" && !emptiesSearch) this.setOpen(false);
    });
    const change = byId("change-source", HTMLElement);
    change.addEventListener("click", () => {
      this.#showWelcome(change.ariaExpanded !== "true");
    });
  }

  #connectSearch(): void {
    this.#query.addEventListener("input", () => {
      this.#filter();
    });
    this.#query.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.#list.chooseActive();
      else if (event.key === "ArrowDown") this.#box.focus();
      else return;
      event.preventDefault();
    });
  }

  #showWelcome(isShown: boolean): void {
    byId("welcome", HTMLElement).hidden = !isShown;
    byId("change-source", HTMLElement).ariaExpanded = String(isShown);
  }

  #showTab(tab: Tab): void {
    this.#tab = tab;
    this.#tabs.select(tab);
    this.#box.ariaLabel = tab;
    this.#query.ariaLabel = `Search ${tab}`;
    this.#query.placeholder = `Search ${tab}`;
    this.#query.value = "";
    this.#filter();
  }

  #filter(): void {
    const entries = this.#entries[this.#tab];
    const found = search(entries ?? [], this.#query.value);
    this.#list.setItems(found);
    this.#box.hidden = found.length === 0;
    setText(byId("search-result", HTMLElement), this.#describe(entries, found.length));
  }

  #describe(entries: Entry[] | undefined, found: number): string {
    if (!entries) return `Listing the ${this.#tab}…`;
    if (entries.length === 0) return `These files list no ${this.#tab}.`;
    if (found === 0) return `No ${this.#tab} have all of those words.`;
    return this.#query.value.trim() ? `${found.toLocaleString("en")} found` : "";
  }
}
