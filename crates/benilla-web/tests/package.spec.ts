// The packed package, as a fresh Vite project uses it.

import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect, type JSHandle, type Page } from "@playwright/test";
import type { BenillaError, Camera, Viewer } from "benilla-web";
import { build } from "vite";

import { built, ISLE, test } from "./support.ts";

const MAX_GZIPPED_BYTES = 1_500_000;
const MAX_MEMORY_BYTES = 400 * 2 ** 20;
const OVER_THE_ISLE: Camera = { eye: [-100, -100, 60], yaw: 0, pitch: -60 };
const TOWN = path.join(process.env.BENILLA_TEST_DATA ?? "", "town");

let project: string;

test.beforeAll(async () => {
  project = mkdtempSync(path.join(tmpdir(), "benilla-project-"));
  cpSync("tests/project", project, { recursive: true });
  execSync(`npm pack --silent --pack-destination "${project}"`);
  const install = "npm install --prefer-offline --no-audit --no-fund ./benilla-web-0.1.0.tgz";
  execSync(`npm init --yes && ${install}`, { cwd: project });
  await build({ root: project, configFile: false, logLevel: "error" });
});

test.afterAll(() => {
  rmSync(project, { recursive: true });
});

async function start(page: Page, address: string): Promise<JSHandle<Viewer>> {
  await page.goto(address);
  return page.evaluateHandle(() => starting);
}

/** The number of colours in a picture of the viewer's, and the mean of its red, green and blue. */
function look(viewer: JSHandle<Viewer>): Promise<{ colors: number; mean: number[] }> {
  return viewer.evaluate(async (viewer) => {
    const { data, width, height } = await viewer.pixels();
    const sum = (channel: number) =>
      data.reduce((sum, byte, at) => (at % 4 === channel ? sum + byte : sum), 0);
    const mean = [0, 1, 2].map((channel) => sum(channel) / (width * height));
    return { colors: new Set(new Uint32Array(data.buffer)).size, mean };
  });
}

/** The share of the bytes of the viewer's picture that are within `bound` of those of a PNG. */
function shareWithin(viewer: JSHandle<Viewer>, png: Buffer, bound: number): Promise<number> {
  return viewer.evaluate(
    async (viewer, { png, bound }) => {
      const { data, width, height } = await viewer.pixels();
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context?.drawImage(await createImageBitmap(new Blob([new Uint8Array(png)])), 0, 0);
      const other = context?.getImageData(0, 0, width, height).data ?? [];
      const near = data.filter((byte, at) => Math.abs(byte - (other[at] ?? NaN)) <= bound);
      return near.length / data.length;
    },
    { png: [...png], bound },
  );
}

test("the compressed WebAssembly is within its budget", () => {
  const module = path.join(project, "node_modules/benilla-web/wasm/benilla_web_bg.wasm");
  const bytes = gzipSync(readFileSync(module), { level: 9 }).length;
  console.log(`the WebAssembly has ${statSync(module).size} bytes, and ${bytes} with gzip`);
  expect(bytes).toBeLessThanOrEqual(MAX_GZIPPED_BYTES);
});

test("the demo follows the time, the weather and the ghost", async ({ page, serve }) => {
  const viewer = await start(page, await serve(path.join(project, "dist")));
  await viewer.evaluate((viewer) => viewer.showDemo());
  await viewer.evaluate((viewer) => viewer.setPaused(true));
  const noon = await look(viewer);
  expect(noon.colors).toBeGreaterThan(2000);

  await viewer.evaluate((viewer) => viewer.setTime(0));
  expect((await look(viewer)).mean[1]).toBeLessThan(0.7 * (noon.mean[1] ?? 0));
  await viewer.evaluate((viewer) => viewer.setTime(720));
  await viewer.evaluate((viewer) => viewer.setWeather("snow"));
  const snowing = await look(viewer);
  expect(snowing.mean).not.toEqual(noon.mean);
  await viewer.evaluate((viewer) => viewer.setGhost(true));
  expect((await look(viewer)).mean).not.toEqual(snowing.mean);
});

test("the demo is the command's, on the canvas and when read back", async ({ page, serve }) => {
  const viewer = await start(page, await serve(path.join(project, "dist")));
  await viewer.evaluate(async (viewer) => {
    await viewer.setPaused(true);
    await viewer.showDemo();
    await viewer.settled();
  });
  expect(await shareWithin(viewer, await page.locator("canvas").screenshot(), 0)).toBe(1);
  // SwiftShader snaps vertices more coarsely than the command's backend, which moves some edges.
  const native = readFileSync(built("web-test/demo.png"));
  expect(await shareWithin(viewer, native, 4)).toBeGreaterThan(0.98);
});

test("a map comes by range requests, and is picked and marked", async ({ page, serve }) => {
  const viewer = await start(page, await serve(path.join(project, "dist"), ISLE));
  const { maps } = await viewer.evaluate((viewer) => viewer.open("/data/"));
  expect(maps.map(({ name }) => name)).toEqual(["Isle"]);
  await viewer.evaluate((viewer, camera) => viewer.showMap("isle", { camera }), OVER_THE_ISLE);

  const picked = await viewer.evaluate((viewer) => viewer.pick(160, 90));
  expect(picked).toMatchObject({ kind: "terrain", tile: "32_32" });
  const [x = NaN, , z = NaN] = picked?.point ?? [];
  expect((x + 100) / (60 - z)).toBeCloseTo(Math.tan(Math.PI / 6), 2);
  const { bytesRead } = await viewer.evaluate((viewer) => viewer.statistics());
  expect(bytesRead).toBeLessThan(0.8 * statSync(path.join(ISLE, "Data/terrain.MPQ")).size);

  await viewer.evaluate((viewer) => viewer.setPaused(true));
  await viewer.evaluate((viewer) => viewer.settled());
  const bare = await look(viewer);
  await viewer.evaluate((viewer) => viewer.addMarker({ position: [-88, -100, 40], label: "X" }));
  expect(await look(viewer)).not.toEqual(bare);
  await viewer.evaluate((viewer) => viewer.clearMarkers());
  expect(await look(viewer)).toEqual(bare);
});

test("a chosen folder gives its models and its units", async ({ page, serve }) => {
  const viewer = await start(page, await serve(path.join(project, "dist")));
  await page.locator("input").setInputFiles(ISLE);
  await viewer.evaluate((viewer) => viewer.open(document.querySelector("input")?.files ?? []));
  expect(await viewer.evaluate((viewer) => viewer.listModels())).toContain("hut.wmo");

  await viewer.evaluate((viewer) => viewer.showModel("hut.wmo"));
  expect(await viewer.evaluate(({ state }) => state?.mode)).toBe("orbit");
  const hut = await look(viewer);
  await viewer.evaluate((viewer) => viewer.showUnit({ race: "human" }));
  expect(await look(viewer)).not.toEqual(hut);
});

test("a call that fails says why, and leaves the picture", async ({ page, serve }) => {
  const viewer = await start(page, await serve(path.join(project, "dist"), ISLE));
  const codes = await viewer.evaluate(async (viewer) => {
    const code = (call: Promise<unknown>) =>
      call.catch((error: unknown) => (error as BenillaError).code);
    await viewer.showDemo();
    return [
      await code(viewer.showMap("Isle")),
      await code(viewer.open("/elsewhere/")),
      await code(viewer.open([new File(["text"], "notes.txt")])),
      await code(viewer.open("/data/").then(() => viewer.showMap("Atlantis"))),
      await code(viewer.setCamera({ eye: [NaN, 0, 0], yaw: 0, pitch: 0 })),
      await code(viewer.pixels({ width: 1e6, height: 1e6 })),
    ];
  });
  expect(codes.join(" ")).toBe("no-data not-game-data not-game-data not-found invalid invalid");
  expect((await look(viewer)).colors).toBeGreaterThan(2000);
});

test("a flight over the town stays within the memory's budget", async ({ page, serve }) => {
  test.skip(!existsSync(TOWN), "it needs BENILLA_TEST_DATA");
  const viewer = await start(page, await serve(path.join(project, "dist"), TOWN));
  const statistics = await viewer.evaluate(async (viewer) => {
    await viewer.setPaused(true);
    await viewer.open("/data/");
    await viewer.showMap("Azeroth", { camera: { eye: [-8854, -113, 93], yaw: 0, pitch: 4 } });
    for (let step = 0; step < 12; step++) {
      const angle = (step * Math.PI) / 3;
      const radius = step % 2 === 0 ? 150 : 900;
      const eye = [-8850 - radius * Math.cos(angle), -130 - radius * Math.sin(angle), 150] as const;
      await viewer.setCamera({ eye, yaw: step * 60, pitch: -15 });
      await viewer.settled();
    }
    return viewer.statistics();
  });
  console.log(statistics);
  expect(statistics.wasmBytes).toBeLessThan(MAX_MEMORY_BYTES);
  expect(statistics.firstPictureBytes).toBeLessThan(statistics.bytesRead);
});
