import { defineConfig } from "@playwright/test";

/** With these, headless Chromium has WebGPU on any machine. */
const SWIFTSHADER = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** `cargo xtask web test` builds what these tests need, and runs them. */
export default defineConfig({
  testDir: "tests",
  outputDir: "../../target/web-test/results",
  reporter: "list",
  // A software device takes every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1000, height: 560 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: SWIFTSHADER,
    },
  },
});
