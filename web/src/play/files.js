// Takes records that are opened, dropped or pasted, and saves one.

import { byId, html } from "../dom.js";
import { field, showDialog } from "./dialogs.js";

/** The Rust code refuses a file of this size, so no more of one is read. */
const TOO_MANY_BYTES = 256 * 2 ** 20 + 1;

/** @typedef {{name: string, bytes: Uint8Array}} Source */

/**
 * @param {(source: Source) => void} onRecord
 * @param {(error: unknown) => void} onError
 */
export function watchForRecords(onRecord, onError) {
  /** @param {File | undefined} file */
  const takeFile = (file) =>
    file?.slice(0, TOO_MANY_BYTES).arrayBuffer().then((bytes) => onRecord({ name: file.name, bytes: new Uint8Array(bytes) }), onError);
  /** @param {string} text */
  const takeText = (text) => onRecord({ name: "the pasted text", bytes: new TextEncoder().encode(text) });
  /** @param {DataTransfer | null} data */
  const take = (data) => (data?.files.length ? takeFile(data.files[0]) : takeText(data?.getData("text/plain") ?? ""));

  const chooser = field("file");
  byId("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    await takeFile(chooser.files?.[0]);
    // Choosing the same file again must count as a change.
    chooser.value = "";
  });
  byId("paste").addEventListener("click", async () => {
    if (await showDialog("paste-dialog")) takeText(field("pasted").value);
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer);
  });
  document.addEventListener("paste", (event) => document.querySelector("dialog[open]") || take(event.clipboardData));
}

/** @param {string} kif */
export function download(kif) {
  const href = URL.createObjectURL(new Blob([kif], { type: "application/octet-stream" }));
  html("a", { href, download: "shishi.kif" }).click();
  URL.revokeObjectURL(href);
}
