import { element } from "./dom";

/** How many rows are kept beyond each edge, so that a quick scroll shows no gap. */
const SPARE_ROWS = 8;

/** How a list shows its items, and what choosing one does. */
export interface ListRules<Item> {
  /** The contents of an item's row. */
  render(item: Item): Node[];
  /** Whether the item is the one in the picture. */
  isCurrent(item: Item): boolean;
  choose(item: Item): void;
}

/**
 * A list box that has elements only for the rows in view, so that its length costs nothing.
 *
 * The style sheet gives every row one height, and places it by its `--index`.
 */
export class VirtualList<Item> {
  readonly #box: HTMLElement;
  readonly #rules: ListRules<Item>;
  /** The part of the box that scrolls. It is as high as all rows together. */
  readonly #content = element("div", "rows");
  readonly #rows = new Map<number, HTMLElement>();
  #items: readonly Item[] = [];
  /** The index of the row that the keyboard is on. */
  #active = 0;

  constructor(box: HTMLElement, rules: ListRules<Item>) {
    this.#box = box;
    this.#rules = rules;
    this.#content.role = "presentation";
    box.append(this.#content);
    box.addEventListener("scroll", () => {
      this.refresh();
    });
    box.addEventListener("keydown", (event) => {
      this.#onKey(event);
    });
    new ResizeObserver(() => {
      this.refresh();
    }).observe(box);
  }

  /** Replaces the items, and goes to the top. */
  setItems(items: readonly Item[]): void {
    this.#items = items;
    this.#active = 0;
    this.#rows.clear();
    this.#content.replaceChildren();
    this.#content.style.setProperty("--count", String(items.length));
    this.#box.scrollTop = 0;
    this.refresh();
  }

  /** Chooses the item that the keyboard is on. */
  chooseActive(): void {
    const item = this.#items[this.#active];
    if (item !== undefined) this.#rules.choose(item);
  }

  /** Makes the rows that have come into view, drops those that have left, and marks the rest. */
  refresh(): void {
    const wanted = this.#indicesInView();
    // A screen reader loses its place if the active row goes.
    wanted.add(this.#active);
    for (const [index, row] of this.#rows) {
      if (wanted.has(index)) continue;
      row.remove();
      this.#rows.delete(index);
    }
    for (const index of wanted) {
      const item = this.#items[index];
      if (item === undefined) continue;
      const row = this.#rows.get(index) ?? this.#addRow(index, item);
      row.ariaSelected = String(this.#rules.isCurrent(item));
      row.classList.toggle("active", index === this.#active);
    }
    this.#box.setAttribute("aria-activedescendant", this.#rows.get(this.#active)?.id ?? "");
  }

  /** It is 0 while the list is hidden or empty. */
  get #rowHeight(): number {
    return this.#content.offsetHeight / Math.max(this.#items.length, 1);
  }

  #indicesInView(): Set<number> {
    const indices = new Set<number>();
    const height = this.#rowHeight;
    if (height === 0) return indices;
    const { scrollTop, clientHeight } = this.#box;
    const first = Math.floor(scrollTop / height) - SPARE_ROWS;
    const last = Math.ceil((scrollTop + clientHeight) / height) + SPARE_ROWS;
    for (let index = first; index <= last; index++) indices.add(index);
    return indices;
  }

  #addRow(index: number, item: Item): HTMLElement {
    const row = element("div", "row", ...this.#rules.render(item));
    row.id = `${this.#box.id}-${index}`;
    row.role = "option";
    row.ariaPosInSet = String(index + 1);
    row.ariaSetSize = String(this.#items.length);
    row.style.setProperty("--index", String(index));
    row.addEventListener("click", () => {
      this.#activate(index);
      this.chooseActive();
    });
    // A screen reader on a phone walks the elements in their order.
    const later = [...this.#rows.keys()].filter((other) => other > index);
    this.#content.insertBefore(row, this.#rows.get(Math.min(...later)) ?? null);
    this.#rows.set(index, row);
    return row;
  }

  #onKey(event: KeyboardEvent): void {
    const page = Math.floor(this.#box.clientHeight / this.#rowHeight);
    switch (event.key) {
      case "ArrowDown":
        this.#activate(this.#active + 1);
        break;
      case "ArrowUp":
        this.#activate(this.#active - 1);
        break;
      case "PageDown":
        this.#activate(this.#active + page);
        break;
      case "PageUp":
        this.#activate(this.#active - page);
        break;
      case "Home":
        this.#activate(0);
        break;
      case "End":
        this.#activate(this.#items.length - 1);
        break;
      case "Enter":
      case " ":
        this.chooseActive();
        break;
      default:
        return;
    }
    event.preventDefault();
  }

  #activate(index: number): void {
    this.#active = Math.max(Math.min(index, this.#items.length - 1), 0);
    this.refresh();
    this.#rows.get(this.#active)?.scrollIntoView({ block: "nearest" });
  }
}
