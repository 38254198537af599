// The viewer page, as its users meet it.

import { expect, type Page } from "@playwright/test";

import { built, ISLE, test } from "./support.ts";

const SITE = built("web");
const OVER_THE_ISLE = "#data=/data/&map=Isle&at=-100,-100,60&look=0,-90";

async function visit(page: Page, address: string, subject: string): Promise<void> {
  await page.goto(address);
  await expect(page.locator("#subject")).toHaveText(subject);
  await expect(page.locator("#curtain")).toBeHidden();
}

test("the controls change the demo, and the URL keeps the place", async ({ page, serve }) => {
  await visit(page, await serve(SITE), "Demo valley");
  await page.getByTitle("Rain").click();
  await page.getByTitle("See as a ghost").click();
  await page.getByLabel("Time of day").fill("1170");
  await expect(page).toHaveURL(/time=19:30&weather=rain&ghost/);

  await page.reload();
  await expect(page.locator("#clock")).toHaveText("19:30");
  await expect(page.getByLabel("Rain")).toBeChecked();
  await expect(page.getByTitle("See as a ghost")).toHaveAttribute("aria-pressed", "true");
});

test("the keyboard moves, picks, helps and takes a screenshot", async ({ page, serve }) => {
  await visit(page, (await serve(SITE, ISLE)) + OVER_THE_ISLE, "Isle");
  await page.locator("#picture").focus();
  await page.keyboard.press("Enter");
  await expect(page.locator("#inspector")).toContainText("Isle_32_32.adt");

  await page.keyboard.down("KeyD");
  await expect(page).not.toHaveURL(/at=-100,-100,60/);
  await page.keyboard.up("KeyD");

  const download = page.waitForEvent("download");
  await page.keyboard.press("KeyP");
  expect((await download).suggestedFilename()).toBe("benilla-Isle.png");
  await page.keyboard.press("KeyH");
  await expect(page.locator("#help")).toContainText("Getting around");
});

test("a folder's models are searched, and names stay text", async ({ page, serve }) => {
  await visit(page, await serve(SITE), "Demo valley");
  await page.locator("#folder-input").setInputFiles(ISLE);
  await expect(page.locator("#subject")).toHaveText("Isle");

  await page.locator("#tabs").getByText("Models").click();
  await page.getByLabel("Search models").fill("props bold");
  await expect(page.locator("#entries").getByRole("option")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(page.locator("#subject")).toHaveText("<b>bold.m2");
  await page.getByText("1 file not found").click();
  await expect(page.locator("#missing-files")).toHaveText("<i>absent.blp");
});

test("a model that comes with its texture lacks nothing", async ({ page, serve }) => {
  await visit(page, await serve(SITE), "Demo valley");
  const files = ["sail.m2", "snow.blp"].map((name) => built(`web-test/dropped/${name}`));
  await page.locator("#files-input").setInputFiles(files);
  await expect(page.locator("#subject")).toHaveText("sail.m2");
  await expect(page.locator("#show-missing")).toBeHidden();
});

test("a folder that is not the game's is called so", async ({ page, serve }) => {
  await visit(page, await serve(SITE), "Demo valley");
  await page.locator("#folder-input").setInputFiles("tests/project");
  await expect(page.locator("#notices")).toContainText("That is not the game’s folder");
  await expect(page.locator("#subject")).toHaveText("Demo valley");
});

test("a link to another host's files asks before it reads them", async ({ page, serve }) => {
  await page.goto(`${await serve(SITE)}#data=https://files.invalid/&map=Isle`);
  await expect(page.locator("#address-from-link")).toBeVisible();
});

test("a browser without WebGPU is told so", async ({ page, serve }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  await page.goto(await serve(SITE));
  await expect(page.getByRole("alert")).toContainText("This page needs WebGPU");
});

test("a lost device is opened again", async ({ page, serve }) => {
  await visit(page, await serve(SITE), "Demo valley");
  // The next frame's submission loses its device, as a driver's reset would.
  await page.workers()[0]?.evaluate(() => {
    const method = "createCommandEncoder";
    const original = Object.getOwnPropertyDescriptor(GPUDevice.prototype, method) ?? {};
    GPUDevice.prototype[method] = function (this: GPUDevice) {
      Object.defineProperty(GPUDevice.prototype, method, original);
      this.destroy();
      return this.createCommandEncoder();
    };
  });
  await expect(page.locator("#notices")).toContainText("The graphics device is back.");
  const download = page.waitForEvent("download");
  await page.getByLabel("Save a screenshot").click();
  expect((await download).suggestedFilename()).toBe("benilla-demo.png");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("every control fits, and a tap names what is there", async ({ page, serve }) => {
    await visit(page, (await serve(SITE, ISLE)) + OVER_THE_ISLE, "Isle");
    for (const control of await page.locator("#app :is(button, label):visible").all()) {
      await expect(control).toBeInViewport({ ratio: 1 });
    }
    expect((await page.locator("#subject").boundingBox())?.width).toBeGreaterThan(60);
    await page.touchscreen.tap(180, 300);
    await expect(page.locator("#inspector")).toContainText("Isle_32_32.adt");
  });
});
