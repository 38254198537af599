// The screen that covers the page until the first picture, and again if drawing cannot go on.

import { BenillaError } from "benilla-web";

import { byId } from "./dom";
import { reasonOf } from "./format";

const curtain = byId("curtain", HTMLElement);
const app = byId("app", HTMLElement);

/** Shows the picture and its controls, unless the viewer has failed meanwhile. */
export function raiseCurtain(): void {
  if (curtain.classList.contains("failed")) return;
  curtain.className = "raised";
  app.inert = false;
}

/** Covers the page, and says why nothing can be drawn. */
export function showFatalError(error: unknown): void {
  const { title, advice } = explain(error);
  byId("curtain-title", HTMLElement).textContent = title;
  byId("curtain-text", HTMLElement).textContent = advice;
  byId("curtain-detail", HTMLElement).textContent = reasonOf(error);
  byId("reload", HTMLButtonElement).onclick = () => {
    location.reload();
  };
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  curtain.className = "failed";
  app.inert = true;
}

function explain(error: unknown): { title: string; advice: string } {
  if (error instanceof BenillaError && error.code === "no-webgpu") {
    return {
      title: "This page needs WebGPU",
      advice: isSecureContext
        ? "Open it in a recent Chrome, Edge, Safari or Firefox, with graphics acceleration turned on."
        : "Browsers offer WebGPU only to pages from an https address or from localhost.",
    };
  }
  return {
    title: "The viewer has stopped",
    advice: "Your place is kept in this page’s address. A game folder must be opened again.",
  };
}
