// Messages over the picture. A screen reader says each as it appears.

import { BenillaError } from "benilla-web";
import { createElement, X } from "lucide";

import { byId, element } from "./dom";
import { reasonOf } from "./format";

const NOTE_MS = 4000;

const notices = byId("notices", HTMLElement);

/** Says something that needs no answer, for a few seconds. */
export function showNote(text: string): void {
  const note = element("div", "notice note card", element("div", "", text));
  notices.querySelector(".note")?.remove();
  notices.append(note);
  setTimeout(() => {
    note.remove();
  }, NOTE_MS);
}

/** Says what could not be done, and why, until the user closes it or tries something else. */
export function showFailure(title: string, error: unknown, advice?: string): void {
  // The user has chosen something else meanwhile, so nothing has failed.
  if (error instanceof BenillaError && error.code === "superseded") return;
  const text = element("div", "", element("strong", "", title));
  if (advice) text.append(element("p", "", advice));
  text.append(element("p", "muted", reasonOf(error)));
  const close = element("button", "", createElement(X, { "aria-hidden": "true" }));
  close.ariaLabel = "Close the message";
  close.addEventListener("click", () => {
    clearFailure();
    byId("picture", HTMLElement).focus();
  });
  clearFailure();
  notices.prepend(element("div", "notice failure card", text, close));
}

export function clearFailure(): void {
  notices.querySelector(".failure")?.remove();
}

/** Lets some work go on, and shows its failure under a title. */
export function attempt(title: string, work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    showFailure(title, error);
  });
}

/** Has a screen reader say something that others can see already. */
export function announce(text: string): void {
  byId("spoken", HTMLElement).replaceChildren(element("span", "", text));
}
