import type { Problem, Viewer } from "benilla-web";

import { byId, element } from "./dom";
import { counted, sentence } from "./format";

/** A quiet count of the files that the picture lacks, which opens a list of them. */
export class MissingFiles {
  readonly #button = byId("show-missing", HTMLButtonElement);
  readonly #files = byId("missing-files", HTMLElement);
  readonly #notes = byId("missing-notes", HTMLElement);

  constructor(viewer: Viewer) {
    viewer.on("problems", (problems) => {
      for (const problem of problems) this.#add(problem);
      this.#summarize();
    });
    this.#button.addEventListener("click", () => {
      byId("missing", HTMLDialogElement).showModal();
    });
  }

  /** Forgets the problems of what was shown before. */
  clear(): void {
    this.#files.replaceChildren();
    this.#notes.replaceChildren();
    this.#summarize();
  }

  #add({ kind, file, message }: Problem): void {
    if (kind === "missing" && file)
      this.#files.append(element("li", "", element("code", "", file)));
    else this.#notes.append(element("li", "", sentence(message)));
  }

  #summarize(): void {
    const files = this.#files.childElementCount;
    const notes = this.#notes.childElementCount;
    const parts = [];
    if (files > 0) parts.push(`${counted(files, "file")} not found`);
    if (notes > 0) parts.push(counted(notes, "note"));
    byId("missing-summary", HTMLElement).textContent = parts.join(", ");
    this.#button.hidden = parts.length === 0;
  }
}
