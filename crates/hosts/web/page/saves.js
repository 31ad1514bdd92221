// The dialog in which a player exports a slot as a file, or imports one.

import * as files from "./files.js";
import { stage } from "./stage.js";
import { element, hasStopped, onStop } from "./status.js";

/** Far more than a browser's storage holds, even of a save that is text. */
const MAX_IMPORT_BYTES = 64 << 20;

const dialog = element("saves", HTMLDialogElement);
const fileField = element("import-file", HTMLInputElement);
const slotField = element("import-slot", HTMLInputElement);
const outcome = element("import-outcome", HTMLElement);

/**
 * After an import the game gets no more ticks, and starts again when the dialog closes. Its world is
 * older than the import, so an autosave would write over that.
 */
export let hasImported = false;

/** @returns {boolean} */
export function pausesGame() {
  return dialog.open || hasImported;
}

/** @param {import("./host.js").Host} host */
export function connect(host) {
  element("open-saves", HTMLElement).onclick = () => {
    outcome.textContent = "";
    showSlots(host);
    dialog.showModal();
  };
  dialog.onclose = () => (hasImported ? location.reload() : stage.focus());
  onStop(() => dialog.close());
  fileField.onchange = () => {
    // A browser numbers a second download of the same name.
    const name = fileField.files?.[0]?.name.replace(/ ?\(\d+\)(?=\.save$)/, "") ?? "";
    slotField.value = host.slotOfFile(name) ?? slotField.value;
    showSlots(host);
  };
  slotField.oninput = () => showSlots(host);
  element("import", HTMLFormElement).onsubmit = async (event) => {
    event.preventDefault();
    const [file, slot] = [fileField.files?.[0], slotField.value];
    if (!file) return;
    const failure = await importFile(host, file, slot);
    hasImported ||= failure === undefined;
    outcome.textContent = failure ?? `It is now in the slot “${slot}”.`;
    if (hasImported && !dialog.open) location.reload();
    if (!hasStopped()) showSlots(host);
  };
}

/**
 * @param {import("./host.js").Host} host
 * @param {File} file
 * @param {string} slot
 * @returns {Promise<string | undefined>} Why it failed, if it did.
 */
async function importFile(host, file, slot) {
  if (file.size > MAX_IMPORT_BYTES) return `${file.name}: it is larger than the limit of 64 MB`;
  const bytes = await file.arrayBuffer().catch(() => undefined);
  if (!bytes || hasStopped()) return `${file.name}: cannot read it`;
  return host.importSave(slot, file.name, new Uint8Array(bytes));
}

/** @param {import("./host.js").Host} host */
function showSlots(host) {
  const parts = host.slots();
  const names = parts.filter((_, index) => index % 2 === 0);
  const rows = names.map((name, index) => row(name, parts[2 * index + 1]));
  element("slots", HTMLElement).replaceChildren(...rows);
  element("slot-names", HTMLElement).replaceChildren(...names.map((name) => new Option(name, name)));
  const isTaken = names.includes(slotField.value);
  element("import-button", HTMLElement).textContent = isTaken ? "Replace that slot’s save" : "Import";
}

/**
 * @param {string} name
 * @param {string} path
 * @returns {HTMLElement}
 */
function row(name, path) {
  const time = document.createElement("time");
  time.textContent = new Date(files.describe(path)?.[1] ?? 0).toLocaleString();
  const button = document.createElement("button");
  button.textContent = "Export";
  button.onclick = () => files.download(path);
  const item = document.createElement("li");
  item.append(name, time, button);
  return item;
}
