// The link, the screenshot and the help, by their buttons and their keys.

import type { Viewer } from "benilla-web";

import { byId, element } from "./dom";
import { splitPath } from "./format";
import { attempt, showNote } from "./notices";

/** How long a browser gets to start saving a picture before its memory is freed. */
const DOWNLOAD_MS = 60_000;

/** `currentLink` gives the page's address for the place as it is now. */
export function connectActions(viewer: Viewer, currentLink: () => string): void {
  const screenshot = () => {
    attempt("The screenshot could not be saved", saveScreenshot(viewer));
  };
  const help = () => {
    byId("help", HTMLDialogElement).showModal();
  };
  byId("screenshot", HTMLElement).addEventListener("click", screenshot);
  byId("show-help", HTMLElement).addEventListener("click", help);
  byId("copy-link", HTMLElement).addEventListener("click", () => {
    attempt("The link could not be copied", copyLink(currentLink()));
  });

  // The package leaves these keys to the page. F12 stays the browser's.
  const commands: Partial<Record<string, () => void>> = { KeyP: screenshot, KeyH: help, F1: help };
  byId("picture", HTMLElement).addEventListener("keydown", (event) => {
    const command = commands[event.code];
    if (!command || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    command();
  });
  attempt("The keys could not be listed", listKeys(viewer));
}

async function copyLink(link: string): Promise<void> {
  await navigator.clipboard.writeText(link);
  showNote("A link to this place is on the clipboard.");
}

async function saveScreenshot(viewer: Viewer): Promise<void> {
  const content = viewer.state?.content;
  const subject = content && "name" in content ? splitPath(content.name).file : "demo";
  const link = element("a", "");
  link.href = URL.createObjectURL(await viewer.picture());
  link.download = `benilla-${subject.replace(/\.\w+$/, "").replace(/[^\w-]+/g, "_")}.png`;
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, DOWNLOAD_MS);
  showNote(`The screenshot is ${link.download}, among your downloads.`);
}

/** Fills the help with the keys that the viewer shares with `benilla view`. */
async function listKeys(viewer: Viewer): Promise<void> {
  const rows = (await viewer.keyHelp()).map(({ label, meaning }) => {
    const isGesture = /^[a-z]/.test(label);
    const keys = label.split(" ").filter((key) => key !== "F12");
    const term = isGesture ? [label] : keys.map((key) => element("kbd", "", key));
    return element("div", "", element("dt", "", ...term), element("dd", "", meaning));
  });
  byId("keys", HTMLElement).prepend(...rows);
}
