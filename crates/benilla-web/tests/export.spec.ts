// The page of `benilla map`, with its own copy of Leaflet.

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";

import { built, test } from "./support.ts";

const EXPORT = built("web-test/export");
const PLACE = "#-100.0,-200.0,6";

test("the page works from disk, and keeps its place in its URL", async ({ page }) => {
  await page.goto(pathToFileURL(`${EXPORT}/index.html`).href + PLACE);
  await expect(page.locator("img.leaflet-tile-loaded[src$='.png']").first()).toBeVisible();
  await page.mouse.click(500, 280);
  await expect(page.locator("#position")).toHaveText(
    /x -(99|100)\.\d, y -(199|200)\.\d, tile 32_32/,
  );
  await page.keyboard.press("ArrowDown");
  await expect(page).not.toHaveURL(new RegExp(PLACE));
  await expect(page.locator("#failure")).toBeHidden();
});

const MARKERS = JSON.stringify([{ x: -100, y: -200, name: "<b>Café</b>" }]);
const ENCODINGS = {
  "UTF-8": Buffer.from(MARKERS),
  "UTF-8 with a mark": Buffer.from(`\uFEFF${MARKERS}\r\n`),
  "UTF-16": Buffer.from(`\uFEFF${MARKERS}`, "utf16le"),
};
for (const [encoding, bytes] of Object.entries(ENCODINGS)) {
  test(`a marker's name stays text, in ${encoding}`, async ({ page, serve }) => {
    writeFileSync(`${EXPORT}/markers.json`, bytes);
    await page.goto((await serve(EXPORT)) + PLACE);
    await page.locator("canvas").hover();
    await expect(page.getByRole("tooltip")).toHaveText("<b>Café</b>");
  });
}

test("markers that cannot be read are reported, and the map shows", async ({ page, serve }) => {
  writeFileSync(`${EXPORT}/markers.json`, '[{ "x": 1 }]');
  await page.goto((await serve(EXPORT)) + PLACE);
  await expect(page.locator("#failure")).toContainText("Marker 1 of markers.json");
  await expect(page.locator("img.leaflet-tile-loaded[src$='.png']").first()).toBeVisible();
});
