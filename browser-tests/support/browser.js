// Starts Chromium: the one that `CHROMIUM` names, or else the one on the path.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

/** With these it has WebGPU in software, and without them only WebGL2. */
export const WEBGPU_FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/**
 * @param {string[]} flags
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch(flags = []) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("Chromium is not on the path. Install it, or name it in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-quic", ...flags] });
}
