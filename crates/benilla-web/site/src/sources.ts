// The ways to hand game files to the page: choosing them, dropping them, or typing their address.

import type { DataSource } from "benilla-web";

import { byId } from "./dom";

/** Calls `open` with whatever the user gives, before the event that brought it has ended. */
export function connectSources(open: (source: DataSource) => void): void {
  // Unlike `showDirectoryPicker`, an input works in every browser, and under Program Files.
  for (const kind of ["folder", "files"]) {
    const input = byId(`${kind}-input`, HTMLInputElement);
    byId(`choose-${kind}`, HTMLElement).addEventListener("click", () => {
      input.click();
    });
    input.addEventListener("change", () => {
      open([...(input.files ?? [])]);
      // Choosing the same files again is then a change too.
      input.value = "";
    });
  }

  byId("choose-address", HTMLElement).addEventListener("click", () => {
    askForAddress();
  });
  byId("address-form", HTMLElement).addEventListener("submit", () => {
    open(byId("address-input", HTMLInputElement).value.trim());
  });
  connectDrop(open);
}

/** Opens the dialog for a web address, with one filled in if it is given. */
export function askForAddress(address?: string): void {
  if (address !== undefined) byId("address-input", HTMLInputElement).value = address;
  byId("address-from-link", HTMLElement).hidden = address === undefined;
  byId("address", HTMLDialogElement).showModal();
}

function connectDrop(open: (source: DataSource) => void): void {
  const zone = byId("drop-zone", HTMLElement);
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  // Once the zone shows it covers the window, so leaving it is leaving the page.
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.hidden = false;
  });
  zone.addEventListener("dragleave", () => {
    zone.hidden = true;
  });
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    zone.hidden = true;
    open(event.dataTransfer);
  });
}
