// Runs a web build in Chromium as if it were a program: node run.js FOLDER -- FLAGS…
// The files that the flags name are read and written here, and the game's output is printed.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";

import { launch } from "./support/browser.js";
import { serve } from "./support/server.js";

const INPUTS = ["level", "load", "replay", "input", "script"];
const OUTPUTS = ["save", "record", "dump", "schema"];

/**
 * Each flag's name, with its value or "".
 * @param {string[]} words
 * @returns {Array<[string, string]>}
 */
function parseFlags(words) {
  /** @type {Array<[string, string]>} */
  const flags = [];
  for (const word of words) {
    const flag = /^--([^=]+)=?(.*)$/s.exec(word);
    const last = flags.at(-1);
    if (flag) flags.push([flag[1], flag[2]]);
    else if (last?.[1] === "") last[1] = word;
    else throw new Error(`"${word}" follows no flag`);
  }
  return flags;
}

const [folder, separator, ...words] = process.argv.slice(2);
if (!folder || separator !== "--") {
  console.error("usage: node run.js FOLDER -- FLAGS…");
  process.exit(2);
}

const site = await serve(folder);
const query = new URLSearchParams();
/** @type {Map<string, string>} Where each download goes. */
const outputs = new Map();
for (const [flag, value] of parseFlags(words)) {
  const isFile = [...INPUTS, ...OUTPUTS].includes(flag) && value !== "-";
  const name = isFile ? `${flag}-${basename(value)}` : value;
  if (isFile && INPUTS.includes(flag)) site.extraFiles.set(name, await readFile(value));
  else if (isFile) outputs.set(name, value);
  query.append(flag, name);
}

const browser = await launch();
try {
  const page = await browser.newPage();
  page.on("console", (line) => (line.type() === "log" ? console.log : console.error)(line.text()));
  const downloads = [...outputs].map(async ([name, path]) => {
    const predicate = (/** @type {import("playwright-core").Download} */ file) => file.suggestedFilename() === name;
    await (await page.waitForEvent("download", { predicate, timeout: 0 })).saveAs(path);
  });
  // A game that fails may write none.
  const written = Promise.all(downloads);
  written.catch(() => {});
  await page.goto(`${site.url}?${query}`);
  const root = page.locator("html[data-state=ended], html[data-state=failed]");
  await root.waitFor({ state: "attached", timeout: 0 });
  if ((await root.getAttribute("data-state")) === "ended") await written;
  else process.exitCode = 1;
} finally {
  await browser.close();
  site.close();
}
