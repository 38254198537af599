// Small helpers for the page's elements. Text only ever enters the page as text, never as markup.

/** Finds an element of index.html, and checks its type. */
export function byId<T extends Element>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} with the id ${id}.`);
  return found;
}

/** Makes an element. A string among the children becomes a text node. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Sets an element's text if that has changed, so that a screen reader does not say it again. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** The radio buttons inside an element, each of which stands for one of some values. */
export class RadioGroup<Value extends string> {
  readonly #buttons = new Map<Value, HTMLInputElement>();

  constructor(id: string, values: readonly Value[], onChoose: (value: Value) => void) {
    const group = byId(id, HTMLElement);
    for (const value of values) {
      const button = group.querySelector<HTMLInputElement>(`input[value="${value}"]`);
      if (!button) throw new Error(`The group ${id} has no button for ${value}.`);
      button.addEventListener("change", () => {
        onChoose(value);
      });
      this.#buttons.set(value, button);
    }
  }

  select(chosen: Value): void {
    for (const [value, button] of this.#buttons) button.checked = value === chosen;
  }

  enableOnly(enabled: readonly Value[]): void {
    for (const [value, button] of this.#buttons) button.disabled = !enabled.includes(value);
  }
}
