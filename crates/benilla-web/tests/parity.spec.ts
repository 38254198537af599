// The parity scenes on the browser's WebGPU, against the CPU backend.

import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";

import { built, test } from "./support.ts";

/** The exports of benilla-web-parity. */
interface ParityModule {
  default(): Promise<unknown>;
  programs(): Map<string, string>;
  Parity: { open(): Promise<{ scenes(): string[]; run(name: string): Promise<string[]> }> };
}

const MODULE = "/benilla_web_parity.js";

test.beforeEach(async ({ page, serve }) => {
  writeFileSync(built("web-test/parity/index.html"), "<!doctype html><title>Parity</title>");
  await page.goto(await serve(built("web-test/parity")));
});

test("the browser's compiler accepts every program", async ({ page }) => {
  const messages = await page.evaluate(async (url) => {
    const module = (await import(url)) as ParityModule;
    await module.default();
    const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
    if (!device) throw new Error("there is no WebGPU adapter");
    // The specification forbids this, and naga accepts it.
    const forbidden = "fn f(a: u32) -> u32 { return a >> 1u & 3u; }";
    const found: Record<string, string[]> = {};
    for (const [name, code] of module.programs().set("forbidden", forbidden)) {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      found[name] = messages.map(({ lineNum, message }) => `${lineNum}: ${message}`);
    }
    return found;
  }, MODULE);
  expect(messages).toHaveProperty("terrain_general");
  const refused = Object.entries(messages).filter(([, lines]) => lines.length > 0);
  expect(Object.fromEntries(refused)).toEqual({ forbidden: expect.any(Array) });
});

test("every scene passes its gates and keeps its laws", async ({ page }) => {
  test.setTimeout(1_200_000);
  const parity = await page.evaluateHandle(async (url) => {
    const module = (await import(url)) as ParityModule;
    await module.default();
    return module.Parity.open();
  }, MODULE);
  const scenes = await parity.evaluate((parity) => parity.scenes());
  expect(scenes).toContain("demo");
  for (const scene of scenes) {
    const failures = await parity.evaluate((parity, name) => parity.run(name), scene);
    expect.soft(failures, scene).toEqual([]);
  }
});
